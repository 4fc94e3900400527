"""Edges as an input lists them, and the rules that make one graph of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import EdgeData, Graph
from silencer.core.standard_form import is_directed
from silencer.core.wording import counted, quoted
from silencer.io import limits

#: When edges that are not declared undirected count as arcs: always; if they are the entries
#: of a matrix that is not symmetric; if a list has some but not all pairs both ways; or never.
Direction = Literal["declared", "matrix", "list", "none"]


@dataclass(frozen=True, eq=False)
class EdgeList:
    """`sources` and `targets` index `nodes`, and may hold loops and repeats."""

    nodes: Array
    sources: Array
    targets: Array
    weights: Array | None = None
    #: What the reader chose or left out, for the summary.
    notes: list[str] = field(default_factory=list)
    #: Where the input lists an edge, such as "line 7".
    place: Callable[[int], str] | None = None
    #: Whether the input declares an edge undirected, for each edge or for all.
    undirected: Array | bool = False
    direction: Direction = "list"
    #: The column or attribute that holds the weights.
    weight_name: str | int | None = None
    #: As in `Graph`.
    sides: Array | None = None
    kinds: tuple[str, ...] = ()
    geometric: bool = False
    #: The nodes' attributes, by name.
    node_data: dict[str, Array] = field(default_factory=dict)
    #: The edges' attributes, by name, apart from the weights.
    edge_data: dict[str, Array] = field(default_factory=dict)
    #: Two names that may have been meant as one.
    lookalikes: list[str] = field(default_factory=list)

    def noting(self, *notes: str) -> "EdgeList":
        return replace(self, notes=[*self.notes, *notes])

    def where(self, keep: Array) -> "EdgeList":
        """Only these edges of a table or a matrix, on the same nodes."""
        kept, place = np.flatnonzero(keep), self.place
        return replace(
            self,
            sources=self.sources[kept],
            targets=self.targets[kept],
            weights=None if self.weights is None else self.weights[kept],
            undirected=np.broadcast_to(self.undirected, len(keep))[kept],
            place=place and (lambda edge: place(kept[edge])),
        )

    def without_zeros(self) -> "EdgeList":
        """The entries of a matrix, where 0 is no edge, and 1 throughout is no weight."""
        edges = self if self.weights is None else self.where(self.weights != 0)
        return replace(edges, weights=None) if np.all(edges.weights == 1) else edges

    def without(self, nodes: Array) -> "EdgeList":
        """Without the nodes that this mask marks, and without their edges."""
        rows = nodes[self.sources] | nodes[self.targets]
        note = f"skipped {counted(int(rows.sum()), 'row')} with an unknown end"
        return self.where(~rows).reordered(np.flatnonzero(~nodes)).noting(note)

    def sorted(self) -> "EdgeList":
        """The same edges, on text names in an order that depends on the names alone."""
        import pyarrow as pa
        import pyarrow.compute as pc

        names = pa.array(self.nodes, pa.large_string())
        # Shorter first puts whole numbers of any size in their natural order.
        numbers = pc.all(pc.ascii_is_decimal(names)).as_py()
        keys = {"length": pc.binary_length(names)} if numbers else {}
        keys["name"] = names
        order = pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys])
        return self.reordered(order.to_numpy())

    def reordered(self, order: Array) -> "EdgeList":
        """With only the nodes at `order`, which must include the ends of all edges."""
        rank = np.empty(len(self.nodes), np.int32)
        rank[order] = np.arange(len(order))
        return replace(
            self,
            nodes=self.nodes[order],
            sources=rank.take(self.sources),
            targets=rank.take(self.targets),
            sides=None if self.sides is None else self.sides[order],
            node_data={name: values[order] for name, values in self.node_data.items()},
        )


def objects(items: Iterable[Any]) -> Array:
    """A flat array of the items themselves, even where they are tuples."""
    return np.fromiter(items, dtype=object)


def first_edge(edges: EdgeList) -> str:
    """The first edge that is kept, as it was understood; or ""."""
    differ = edges.sources != edges.targets
    if edges.weights is not None:
        differ &= edges.weights > 0
    if not differ.any():
        return ""
    row = int(differ.argmax())
    source, target = map(quoted, edges.nodes[[edges.sources[row], edges.targets[row]]].tolist())
    weight = "" if edges.weights is None else f" with weight {edges.weights[row]:.12g}"
    return f"first edge {source} to {target}{weight}"


def merge(edges: EdgeList, count_repeats: bool = False, drop_negative: bool = False) -> Graph:
    """The graph, with a summary of what was merged and dropped."""
    n, weights = len(edges.nodes), None if count_repeats else edges.weights
    limits.check(n, limits.NODES, "nodes")
    keep = edges.sources != edges.targets
    loops, negative = len(keep) - int(keep.sum()), 0
    if weights is not None:
        _check_weights(edges, weights, drop_negative)
        negative = int((keep & (weights < 0)).sum())
        keep &= weights > 0
    kept = int(keep.sum())
    A, arcs, distinct = _matrices(edges, keep, weights)
    weighted, pairs = weights is not None or count_repeats, A.nnz // 2
    for M in (A,) if arcs is None else (A, arcs):
        M.data = M.data.astype(np.float64, copy=False) if weighted else np.ones(M.nnz)
    with np.errstate(over="ignore"):
        require(np.isfinite(A.data.sum()), "the weights are too large to add up")

    size = counted(pairs, "weighted edge" if weighted else "unweighted edge")
    summary = [f"{counted(n, 'node')}, {size}"]
    if arcs is not None:
        summary.append(f"directed, with {counted(arcs.nnz - pairs, 'pair')} linked both ways")
    elif distinct > pairs and edges.direction == "list":
        summary.append(f"{counted(distinct - pairs, 'pair')} linked both ways")
    if edges.sides is not None:
        second = int(edges.sides.sum())
        summary.append(f"a two-mode graph of {n - second:,} and {counted(second, 'node')}")
    changes = [
        ("merged {}", kept - distinct, "repeated edge"),
        ("dropped {}", loops, "self-loop"),
        ("dropped {} of weight 0", len(keep) - kept - loops - negative, "edge"),
        ("dropped {} of negative weight", negative, "edge"),
        ("{} without an edge", int((np.diff(A.indptr) == 0).sum()), "node"),
    ]
    summary += [text.format(counted(count, noun)) for text, count, noun in changes if count]
    summary += [*edges.notes, first_edge(edges)] if kept else edges.notes
    columns = {name: values[keep] for name, values in edges.edge_data.items()}
    # These parts are in form by construction, and a check would pass over every edge again.
    made: dict[str, Any] = {"nodes": edges.nodes, "adjacency": A, "arcs": arcs}
    return Graph(
        **made,
        summary="; ".join(summary),
        node_data=edges.node_data,
        edge_data=EdgeData(edges.sources[keep], edges.targets[keep], columns) if columns else None,
        sides=edges.sides,
        kinds=edges.kinds,
        geometric=edges.geometric,
        filtered_by=edges.weight_name if kept + loops < len(keep) else None,
        _checked=made,
    )


def _matrices(
    edges: EdgeList, keep: Array, weights: Array | None
) -> tuple[csr_array, csr_array | None, int]:
    """The adjacency, the arcs if there is direction, and the number of edges without repeats.

    Weights of one direction add up and the two directions give their maximum, so that an input
    which lists both does not double. Edges that are declared undirected always add up.
    """

    def listed(rows: Array) -> csr_array:
        ends = [end[rows].astype(np.int32, copy=False) for end in (edges.sources, edges.targets)]
        values = np.ones(len(ends[0]), np.int32) if weights is None else weights[rows]
        return csr_array((values, tuple(ends)), (len(edges.nodes),) * 2)

    arcs = listed(keep & np.logical_not(edges.undirected))
    A, distinct = arcs + arcs.T if weights is None else arcs.maximum(arcs.T), arcs.nnz
    if edges.direction == "matrix":
        directed = is_directed(arcs)
    else:
        one_way = {"declared": arcs.nnz > 0, "list": A.nnz // 2 < arcs.nnz < A.nnz, "none": False}
        directed = one_way[edges.direction]
    if np.any(edges.undirected):
        ties = listed(keep & edges.undirected)
        ties += ties.T
        A, distinct = A + ties, distinct + ties.nnz // 2
        arcs = arcs + ties if directed else arcs
    return A, arcs if directed else None, distinct


def _check_weights(edges: EdgeList, weights: Array, drop_negative: bool) -> None:
    bad = np.flatnonzero(~(np.isfinite(weights) & (drop_negative | (weights >= 0))))
    if len(bad):
        row = int(bad[0])
        source, target = edges.nodes[[edges.sources[row], edges.targets[row]]].tolist()
        remedy = "correct it, or pass --ignore-weights"
        if np.isfinite(weights[row]):
            remedy = (
                "pass --drop-negative to leave such edges out, or --ignore-weights to keep them"
            )
        raise InputError(
            (f"{edges.place(row)}: " if edges.place else "")
            + f"the edge from {source!r} to {target!r} has weight {weights[row]:g}; "
            f"weights must be finite and not negative: {remedy}"
        )
