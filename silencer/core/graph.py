"""The graph that every reader, noise and method shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Adjacency, Array, SparseLowRank
from silencer.core.errors import InputError


class EdgeData(NamedTuple):
    """Attributes of edges, with a row for each edge that the input lists, repeats included."""

    #: The positions of its two nodes.
    sources: Array
    targets: Array
    columns: dict[str, Array]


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
    node_data : dict of ndarray, optional
        The attributes that a file or an object gave its nodes, by name, in the order of `nodes`.
        None stands where a node lacks one. No method sees them.
    edge_data : EdgeData, optional
        The same for its edges, apart from the weights. GraphML and GEXF output keeps them.
    attributes : csr_array or ndarray of shape (n, d), optional
        What is known of the nodes, as numbers that a method may use on request. A row of zeros
        means that nothing is known of that node. A sparse matrix holds counts, such as of words;
        the columns of a dense one are on comparable scales.
    attribute_names : sequence of d str, optional
        What each column stands for, such as "age", "dept=Sales" or "title: neural".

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
    node_data: dict[str, Array] = field(default_factory=dict, kw_only=True)
    edge_data: EdgeData | None = field(default=None, kw_only=True)
    attributes: csr_array | Array | None = field(default=None, kw_only=True)
    attribute_names: Sequence[str] | None = field(default=None, kw_only=True)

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


def is_standard(A: object) -> bool:
    """Whether a square matrix has the form that `Graph` describes, in a few passes over it."""
    if not (isinstance(A, csr_array) and A.dtype == np.float64 and A.indices.dtype == np.int32):
        return False
    positive = A.data.min(initial=1) > 0 and np.isfinite(A.data.max(initial=0))
    if not (positive and A.has_canonical_format) or A.diagonal().any():
        return False
    # A matrix and its transpose agree on a random vector only if they are equal.
    probe = np.random.default_rng(0).random(A.shape[0])
    return np.allclose(A @ probe, A.T @ probe, rtol=1e-12, atol=0)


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
