"""Edges as an input lists them, and the rules that make one undirected graph of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.words import counted
from silencer.io import limits


@dataclass(frozen=True, eq=False)
class Edges:
    """`sources` and `targets` index `nodes`, and may hold loops and repeats."""

    nodes: Array
    sources: Array
    targets: Array
    weights: Array | None = None
    #: What the reader chose or left out, for the summary.
    notes: list[str] = field(default_factory=list)
    #: Where the input lists an edge, such as "line 7".
    place: Callable[[int], str] | None = None

    def sorted(self) -> "Edges":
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

    def reordered(self, order: Array) -> "Edges":
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        sources, targets = rank.take(self.sources), rank.take(self.targets)
        return replace(self, nodes=self.nodes[order], sources=sources, targets=targets)


def objects(items: Iterable[Any]) -> Array:
    """A flat array of the items themselves, even where they are tuples."""
    return np.fromiter(items, dtype=object)


def merge(edges: Edges, count_repeats: bool = False) -> tuple[Graph, str]:
    """The graph, and a line that says what was merged and dropped.

    Weights of one direction add up and the two directions give their maximum, so that an input
    which lists both does not double.
    """
    n, weights = len(edges.nodes), None if count_repeats else edges.weights
    limits.check(n, limits.NODES, "nodes")
    keep = edges.sources != edges.targets
    loops = len(keep) - int(keep.sum())
    if weights is not None:
        _check_weights(edges, weights)
        keep &= weights > 0
    kept = int(keep.sum())
    ends = [end[keep].astype(np.int32, copy=False) for end in (edges.sources, edges.targets)]
    values = np.ones(kept, np.int32) if weights is None else weights[keep]
    arcs = csr_array((values, tuple(ends)), (n, n))
    del ends, values
    A = (arcs + arcs.T if weights is None else arcs.maximum(arcs.T)).astype(np.float64, copy=False)
    weighted = weights is not None or count_repeats
    if not weighted:
        A.data[:] = 1
    with np.errstate(over="ignore"):
        require(np.isfinite(A.data.sum()), "the weights are too large to add up")

    changes = [
        ("merged {}", kept - A.nnz // 2, "repeated edge"),
        ("dropped {}", loops, "self-loop"),
        ("dropped {} of weight 0", len(keep) - kept - loops, "edge"),
        ("{} without an edge", int((np.diff(A.indptr) == 0).sum()), "node"),
    ]
    size = counted(A.nnz // 2, "weighted edge" if weighted else "unweighted edge")
    summary = [f"{counted(n, 'node')}, {size}"]
    summary += [text.format(counted(count, noun)) for text, count, noun in changes if count]
    return Graph(edges.nodes, A), "; ".join(summary + edges.notes)


def _check_weights(edges: Edges, weights: Array) -> None:
    bad = np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))
    if len(bad):
        row = int(bad[0])
        source, target = edges.nodes[[edges.sources[row], edges.targets[row]]].tolist()
        raise InputError(
            (f"{edges.place(row)}: " if edges.place else "")
            + f"the edge from {source!r} to {target!r} has weight {weights[row]:g}; "
            "weights must be finite and not negative"
        )
