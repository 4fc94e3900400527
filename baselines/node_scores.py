"""Simple indices that rank the nodes as false ones: the rivals of the decoy nodes.

Each is a method whose communities are Leiden's. Its `node_noise` is its index, scaled to lie from
0 to 1. That ranks the nodes, and is no probability.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from silencer.baselines.leiden import Leiden
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph, edge_list
from silencer.core.metrics import indicator
from silencer.core.progress import Callback
from silencer.method import Abilities
from silencer.results.edge_statistics import shared_neighbours
from silencer.results.result import Result


class _NodeIndex:
    abilities = Abilities()

    def index(self, A: csr_array, labels: Array) -> Array:
        """From the adjacency without its weights. It is higher for a more suspect node."""
        raise NotImplementedError

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A, result = graph.sparse("a node index").sign(), Leiden().detect(graph, k, seed, callback)
        return replace(result, node_noise=self.index(A, result.labels) * (A.sum(axis=1) > 0))


@dataclass(frozen=True)
class Degree(_NodeIndex):
    """The more edges a node has, the more suspect it is."""

    def index(self, A: csr_array, labels: Array) -> Array:
        return A.sum(axis=1) / A.shape[0]


@dataclass(frozen=True)
class Clustering(_NodeIndex):
    """A low clustering coefficient is suspect, and among equal ones that of more partners."""

    def index(self, A: csr_array, labels: Array) -> Array:
        i, j, _ = edge_list(A)
        shared, degree = shared_neighbours(A, i, j), A.sum(axis=1)
        linked = np.bincount(np.append(i, j), np.tile(shared, 2), len(degree))
        return 1 - (linked + 1e-6) / (degree * (degree - 1) + 1e-6)


@dataclass(frozen=True)
class Participation(_NodeIndex):
    """The chance that two of a node's edges lead to different communities."""

    def index(self, A: csr_array, labels: Array) -> Array:
        counts = A @ indicator(labels)
        return 1 - (counts * counts).sum(axis=1) / A.sum(axis=1).clip(1) ** 2


@dataclass(frozen=True)
class Scan(_NodeIndex):
    """SCAN's hubs and outliers, the nodes that it leaves outside every cluster (Xu et al. 2007).

    No one ε suits every graph. So the index is 1 less the highest ε at which the node is in a
    cluster, and ranks the nodes for every ε at once.

    Parameters
    ----------
    mu : int, default=3
        The similar nodes that the core of a cluster needs, counting itself.
    """

    mu: int = 3

    def __post_init__(self) -> None:
        require(self.mu >= 2, f"mu must be 2 or more, not {self.mu}")

    def index(self, A: csr_array, labels: Array) -> Array:
        (i, j), degree = A.nonzero(), np.diff(A.indptr)
        similar = (shared_neighbours(A, i, j) + 2) / np.sqrt((degree[i] + 1.0) * (degree[j] + 1))
        ranked, can = similar[np.lexsort((-similar, i))], degree >= self.mu - 1
        as_core = np.zeros(len(degree))
        as_core[can] = ranked[A.indptr[:-1][can] + self.mu - 2]
        highest = as_core.copy()
        np.maximum.at(highest, i, np.minimum(similar, as_core[j]))
        return 1 - highest.clip(0, 1)
