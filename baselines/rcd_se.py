"""RobustECD-SE (Zhou et al. 2021): the consensus over graphs with likely edges added.

Eight similarity indices each propose several sets of new edges. The partitions of those graphs
agree on some cores, and the indices vote every other node into one.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.hashing import fingerprint
from silencer.compute.limits import require_memory, require_time
from silencer.compute.reuse import remember
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array, degrees
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.core.seeds import stream
from silencer.method import Abilities
from silencer.noise.changes import edge_codes
from silencer.results.result import Result

from .consensus import consensus
from .labels import tidy
from .rcd import RobustECD, rewired
from .similarity import INDICES, Similarity

_SMALLEST_CORE = 4
_CORES_AT_ONCE = 64
_SECONDS_PER_WALK = 1e-7
_BYTES_PER_NEW_EDGE = 3000


def attach_strays(similarity: Similarity, cores: Array) -> Array:
    """Move each node labelled -1 to the core that most indices find most like it.

    An index that finds no core at all like the node abstains.
    """
    strays, count = np.flatnonzero(cores < 0), cores.max() + 1
    walks = (similarity.A @ similarity.degree)[strays].sum() + 4 * similarity.A.nnz
    require_time(walks * ceil(count / _CORES_AT_ONCE) * _SECONDS_PER_WALK, "rcd_se")
    sizes = np.bincount(cores[cores >= 0])
    choice, most = np.zeros((len(INDICES), len(strays)), int), np.zeros((len(INDICES), len(strays)))
    for first in range(0, count, _CORES_AT_ONCE):
        block = np.arange(first, min(first + _CORES_AT_ONCE, count))
        means = (cores[:, None] == block) / sizes[block]
        for voter, index in enumerate(INDICES):
            scores = similarity.times(index, strays, means)
            better = scores.max(axis=1) > most[voter]
            choice[voter, better] = first + scores.argmax(axis=1)[better]
            most[voter, better] = scores.max(axis=1)[better]
    voted = most > 0
    ballots = (np.ones(voted.sum()), (voted.nonzero()[1], choice[voted]))
    labels = cores.copy()
    winners = csr_array(ballots, (len(strays), count)).argmax(axis=1)
    labels[strays] = np.where(voted.any(axis=0), winners, -1)
    return labels


@dataclass(frozen=True)
class RCDSE(RobustECD):
    """Add edges between similar nodes many times, and take the consensus of the partitions.

    Parameters
    ----------
    detector : Method, default=DANMF()
        The method to improve.
    beta_a : float, default=0.5
        The budget of new edges, as a share of the edges.
    search : {"warm_danmf", "louvain", "detector"}, default="warm_danmf"
        What runs on each rewired graph.
    warm_sweeps : int, default=5
        How many sweeps warm_danmf takes from the input graph's fit.
    samples : int, default=10
        How many sets of new edges each index proposes.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(RCDSE(samples=2), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    beta_a: float = 0.5
    samples: int = 10
    label = "rcd_se"

    @property
    def abilities(self) -> Abilities:
        return Abilities() if self.search == "louvain" else super().abilities

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.samples >= 1, f"samples must be 1 or more, not {self.samples}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        A = graph.sparse("rcd_se")
        similarity, key = Similarity(A), ("rcd_se", fingerprint(A), self.beta_a, self.samples, seed)
        additions = remember(key, lambda: self.additions(graph, similarity, seed))
        plain, partition = self.searcher(graph, k, seed, callback)
        partitions = []
        with serial_blas():
            for added in additions:
                partitions.append(partition(rewired(A, added, added[:0])))
                callback(Progress("ensemble", len(partitions), len(additions)))

        linked, groups = degrees(A) > 0, np.full(graph.n_nodes, -1)
        if partitions:
            groups[linked] = consensus(np.column_stack(partitions)[linked])
        cores = tidy(A, np.where(np.bincount(groups + 1)[groups + 1] >= _SMALLEST_CORE, groups, -1))
        if cores.max() < 0:
            notes = self.notes | {"fallback": "no core was found, so the input graph's partition"}
            return Result(graph.nodes, plain, notes=notes)
        labels = attach_strays(similarity, cores) if cores.min() < 0 else cores
        return Result(
            graph.nodes, labels, measures={"partitions": len(partitions)}, notes=self.notes
        )

    def additions(self, graph: Graph, similarity: Similarity, seed: int) -> list[Array]:
        """The sets of new edges, as codes. An index that scores too few pairs proposes none."""
        rng, edges = stream(seed, "rcd_se"), edge_codes(graph)
        count = ceil(self.beta_a * len(edges))
        require_memory(count * _BYTES_PER_NEW_EDGE, "rcd_se")
        sets = []
        for index in INDICES:
            for _ in range(self.samples):
                if (added := similarity.new_edges(index, count, edges, rng)) is None:
                    break
                sets.append(added)
        return sets
