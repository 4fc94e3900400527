"""The graph that every reader, noise and method shares."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Adjacency, Array, SparseLowRank
from silencer.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Graph:
    """An undirected graph. `nodes`, the rows of `adjacency` and `truth` share one order.

    Parameters
    ----------
    nodes : ndarray of shape (n,)
        The distinct names of the nodes.
    adjacency : csr_array of shape (n, n)
        Symmetric and float64, with sorted int32 indices, positive entries and an empty diagonal.
        Mixed noise leaves a sparse-plus-low-rank operator in its place.
    truth : ndarray of shape (n,), optional
        Class numbers from 0, and -1 for a node whose class is unknown.
    summary : str, optional
        The line in which `read_graph` says what it read, merged and dropped.

    Examples
    --------
    >>> import numpy as np
    >>> from scipy.sparse import csr_array
    >>> from silencer import Graph
    >>> path = csr_array([[0.0, 1.0, 0.0], [1.0, 0.0, 2.0], [0.0, 2.0, 0.0]])
    >>> graph = Graph(np.array(["ann", "bob", "cat"]), path, truth=np.array([0, 0, 1]))
    >>> graph.n_nodes, graph.n_classes
    (3, 2)
    """

    nodes: Array
    adjacency: Adjacency
    truth: Array | None = None
    summary: str = field(default="", kw_only=True)

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_classes(self) -> int | None:
        return None if self.truth is None else len(np.unique(self.truth[self.truth >= 0]))

    def sparse(self, user: str) -> csr_array:
        """The CSR adjacency, for a `user` that cannot work on a dense operator."""
        if isinstance(self.adjacency, SparseLowRank):
            raise InputError(
                f"{user} needs a sparse graph, and mixed noise joins every pair of nodes; "
                "silencer, silencer_nmf, nmf, danmf and spectral accept it"
            )
        return self.adjacency


def from_edges(n: int, sources: Array, targets: Array, weights: Array | None = None) -> csr_array:
    """The adjacency of `n` nodes, from edges that each appear once and are not loops."""
    weights = np.ones(len(sources)) if weights is None else weights.astype(np.float64)
    half = csr_array((weights, (sources.astype(np.int32), targets.astype(np.int32))), (n, n))
    return half + half.T


def edge_list(A: csr_array) -> tuple[Array, Array, Array]:
    """Sources, targets and weights of the edges, each once with source < target, in order."""
    rows = np.repeat(np.arange(A.shape[0], dtype=A.indices.dtype), np.diff(A.indptr))
    upper = rows < A.indices
    return rows[upper], A.indices[upper], A.data[upper]
