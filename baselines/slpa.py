"""SLPA (Xie, Szymanski and Liu 2011): label propagation in which a node remembers what it heard."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.method import Abilities
from silencer.results.result import Result


@dataclass(frozen=True)
class SLPA:
    """It chooses the number of communities, which may overlap, and ignores k."""

    rounds: int = 100
    #: A node belongs to each label that fills this share of its memory, and to its commonest.
    threshold: float = 0.3
    abilities = Abilities()

    def __post_init__(self) -> None:
        require(self.rounds >= 1, f"rounds must be 1 or more, not {self.rounds}")
        require(0 < self.threshold <= 1, f"threshold must be from 0 to 1, not {self.threshold}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A, n = graph.sparse("slpa"), graph.n_nodes
        memory = np.arange(n, dtype=np.int32)[:, None].repeat(self.rounds + 1, axis=1)
        _propagate(A.indptr, A.indices, A.data, memory, stream(seed, "slpa"))
        linked = np.diff(A.indptr) > 0
        heard = np.flatnonzero(linked).repeat(self.rounds + 1), memory[linked].ravel()
        shares = csr_array((np.ones(len(heard[0])), heard), (n, n)) / (self.rounds + 1)
        commonest, entries = shares.argmax(axis=1), shares.tocoo()
        kept = (entries.data >= self.threshold) | (entries.col == commonest[entries.row])
        used, columns = np.unique(entries.col[kept], return_inverse=True)
        cover = csr_array((entries.data[kept], (entries.row[kept], columns)), (n, len(used)))
        return Result(graph.nodes, np.where(linked, used.searchsorted(commonest), -1), cover=cover)


@allocating_kernel
def _propagate(
    indptr: Array, indices: Array, weights: Array, memory: Array, rng: np.random.Generator
) -> None:
    """In turn, each node hears a random memory from each neighbour, and keeps the loudest."""
    n = len(memory)
    length, votes = np.ones(n, np.int64), np.zeros(n)
    for _ in range(memory.shape[1] - 1):
        for i in np.argsort(rng.random(n)):
            neighbours = indices[indptr[i] : indptr[i + 1]]
            said = [memory[j, int(rng.random() * length[j])] for j in neighbours]
            for place, label in enumerate(said):
                # The jitter breaks ties at random.
                votes[label] += weights[indptr[i] + place] * (1 + 1e-9 * rng.random())
            loudest = i
            for label in said:
                loudest = label if votes[label] > votes[loudest] else loudest
            for label in said:
                votes[label] = 0
            memory[i, length[i]] = loudest
            length[i] += 1
