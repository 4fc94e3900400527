"""The graph that every reader, noise and method shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.core import standard_form
from silencer.core.adjacency import Adjacency, Array, SparseLowRank
from silencer.core.errors import InputError, require

_CONVERSIONS = {
    "nodes": standard_form.as_nodes,
    "truth": standard_form.as_truth,
    "cover": standard_form.as_cover,
    "sides": standard_form.as_sides,
    "attributes": standard_form.as_attributes,
}


class EdgeData(NamedTuple):
    """Attributes of edges, with a row for each edge that the input lists, repeats included."""

    #: The positions of its two nodes.
    sources: Array
    targets: Array
    columns: dict[str, Array]


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph. `nodes`, the rows of `adjacency` and `truth` share one order.

    Each part is checked once, and brought into the form below: any square matrix serves as the
    adjacency. `dataclasses.replace` checks only the parts that it replaces.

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
        The attributes that a file, an object or a table gave the nodes, by name, in their order.
        None stands where a node lacks one. No method sees them.
    edge_data : EdgeData, optional
        The same for its edges, apart from the weights. GraphML and GEXF output keeps them.
    attributes : csr_array or ndarray of shape (n, d), optional
        What is known of the nodes, as numbers that a method may use on request. A row of zeros
        means that nothing is known of that node. A sparse matrix holds counts, such as of words;
        the columns of a dense one are on comparable scales.
    attribute_names : sequence of d str, optional
        What each column stands for, such as "age", "dept=Sales" or "title: neural".
    sides : int8 ndarray of shape (n,), optional
        0 or 1 for each node of a two-mode graph. A few edges may lie inside a side.
    arcs : csr_array of shape (n, n), optional
        Where direction was given, entry (i, j) is the weight of the arc from i to j. It links the
        same pairs as `adjacency`. When only the adjacency is replaced, the arcs follow: they go
        and change weight with their edges, and a new edge gets one arc.
    kinds : tuple of str, optional
        Where kinds of node share ids, the words that stand before the ids in `nodes`: "paper" and
        "author" for the names "paper 1" and "author 1". In a two-mode graph, side 0 comes first.
    filtered_by : str or int, optional
        The column or edge attribute in which a weight of 0 or less made the reader drop a row.
    false_edges : ndarray of shape (k, 2), optional
        The positions of the ends of the edges that are known to be false. No method sees them.
    cover : csr_array of shape (n, groups), optional
        True groups that may overlap, with a 1 for each membership. `truth` then knows the nodes
        that are in exactly one. No method sees it. It is dropped when `replace` changes the number
        of nodes.
    geometric : bool, optional
        Whether the edges join points to their nearest neighbours. `auto` then keeps communities
        apart only where a gap lies between them.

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
    sides: Array | None = field(default=None, kw_only=True)
    arcs: csr_array | None = field(default=None, kw_only=True)
    false_edges: Array | None = field(default=None, kw_only=True)
    cover: csr_array | None = field(default=None, kw_only=True)
    kinds: tuple[str, ...] = field(default=(), kw_only=True)
    filtered_by: str | int | None = field(default=None, kw_only=True)
    geometric: bool = field(default=False, kw_only=True)
    #: The parts that are known to be in form, by name. `replace` hands them to the new graph.
    _checked: dict[str, Any] = field(default_factory=dict, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        parts, known = vars(self), self._checked
        for name, convert in _CONVERSIONS.items():
            if parts[name] is not None and parts[name] is not known.get(name):
                parts[name] = convert(parts[name])
        if self.cover is not None and self.cover is known.get("cover"):
            parts["cover"] = self.cover if self.n_nodes == len(known["nodes"]) else None
        self._check_shapes()
        if self.adjacency is not known.get("adjacency") or self.arcs is not known.get("arcs"):
            parts["adjacency"], parts["arcs"] = self._standard_edges()
        parts["_checked"] = {name: parts[name] for name in (*_CONVERSIONS, "adjacency", "arcs")}

    def _check_shapes(self) -> None:
        n, X, names = self.n_nodes, self.attributes, self.attribute_names
        shape = np.shape(self.adjacency)
        require(
            shape == (n, n), f"a Graph of {n:,} nodes cannot have an adjacency of shape {shape}"
        )
        for name, values in [("truth", self.truth), ("sides", self.sides), *self.node_data.items()]:
            require(
                values is None or getattr(values, "shape", (len(values),)) == (n,),
                f"a Graph's {name} must have a value for each of its {n:,} nodes",
            )
        require(
            self.cover is None or self.cover.shape[:-1] == (n,),
            f"a Graph's cover must have a row for each of its {n:,} nodes",
        )
        if (pairs := self.false_edges) is not None:
            are_pairs = isinstance(pairs, np.ndarray) and pairs.shape[1:] == (2,)
            require(
                are_pairs and pairs.dtype.kind in "iu" and ((pairs >= 0) & (pairs < n)).all(),
                "a Graph's false_edges must be an array with two positions of nodes in each row",
            )
        if X is not None:
            require(
                X.ndim == 2 and X.shape[0] == n and X.shape[1],
                f"a Graph's attributes need a row for each of {n:,} nodes, "
                f"and have the shape {X.shape}",
            )
            require(
                names is None or len(names) == X.shape[1],
                "a Graph's attributes need one name for each column",
            )

    def _standard_edges(self) -> tuple[Adjacency, csr_array | None]:
        A: Any = self.adjacency
        arcs, known = self.arcs, self._checked
        if isinstance(A, SparseLowRank):
            return A, None
        if A is not known.get("adjacency"):
            A = standard_form.as_weights(A, "an adjacency matrix")
            if not standard_form.is_symmetric(A):
                # A replacement that sets only one of (i, j) and (j, i) does not give direction.
                if arcs is None and not known and standard_form.is_directed(A):
                    return A.maximum(A.T), A
                A = A.maximum(A.T)
        if arcs is None:
            return A, None
        if arcs is known.get("arcs"):
            before = known["nodes"]
            require(
                len(before) == self.n_nodes or np.array_equal(before, self.nodes[: len(before)]),
                "a Graph's arcs cannot follow when nodes are removed; use subgraph, or pass arcs",
            )
            return A, standard_form.following(arcs, known["adjacency"], A)
        require(np.shape(arcs) == A.shape, f"a Graph's arcs must have the shape {A.shape}")
        arcs = standard_form.as_weights(arcs, "a Graph's arcs")
        pairs = arcs + arcs.T
        require(
            np.array_equal(pairs.indptr, A.indptr) and np.array_equal(pairs.indices, A.indices),
            "a Graph's arcs must link the same pairs as its adjacency",
        )
        return A, arcs

    def subgraph(self, positions: Any) -> "Graph":
        """The nodes at `positions`, in that order, with their edges and all that is known of them.

        A boolean mask serves as well.
        """
        rows = np.arange(self.n_nodes)[positions if len(positions) else slice(0)]
        A, edge_data, false_edges = self.adjacency, self.edge_data, self.false_edges
        if isinstance(A, SparseLowRank):
            A = SparseLowRank(A.sparse[rows][:, rows], A.left[rows], A.right[rows])
        else:
            A = A[rows][:, rows].sorted_indices()
        moved = np.full(self.n_nodes, -1, np.int32)
        moved[rows] = np.arange(len(rows))
        if false_edges is not None:
            false_edges = moved[false_edges][(moved[false_edges] >= 0).all(axis=1)]
        if edge_data is not None:
            sources, targets = moved[edge_data.sources], moved[edge_data.targets]
            kept = (sources >= 0) & (targets >= 0)
            columns = {name: values[kept] for name, values in edge_data.columns.items()}
            edge_data = EdgeData(sources[kept], targets[kept], columns)
        return Graph(
            self.nodes[rows],
            A,
            None if self.truth is None else self.truth[rows],
            node_data={name: values[rows] for name, values in self.node_data.items()},
            edge_data=edge_data,
            attributes=None if self.attributes is None else self.attributes[rows],
            attribute_names=self.attribute_names,
            kinds=self.kinds,
            geometric=self.geometric,
            filtered_by=self.filtered_by,
            sides=None if self.sides is None else self.sides[rows],
            arcs=None if self.arcs is None else self.arcs[rows][:, rows].sorted_indices(),
            false_edges=false_edges,
            cover=None if self.cover is None else self.cover[rows],
        )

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
                "choose a method that takes it, such as silencer"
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
