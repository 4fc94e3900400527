"""What a result says of each node and each edge, as named arrays. Every output is made of these."""

from collections.abc import Container
from dataclasses import dataclass
from functools import reduce

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.results.findings import Findings
from silencer.results.reasons import reasons

Columns = dict[str, Array]


@dataclass(frozen=True, eq=False)
class EdgeTable:
    #: The ends, as positions in the result's nodes.
    sources: Array
    targets: Array
    #: If there is a column "reason", it holds positions in `sentences`.
    columns: Columns
    sentences: list[str]

    def __len__(self) -> int:
        return len(self.sources)

    def rows(self, chosen: Array | slice) -> "EdgeTable":
        columns = {name: values[chosen] for name, values in self.columns.items()}
        return EdgeTable(self.sources[chosen], self.targets[chosen], columns, self.sentences)


def node_columns(result: Findings) -> Columns:
    """The community, the confidence, which is NaN where it is undefined, any levels and sides."""
    labels = np.asarray(result.labels)
    known = np.nan if result.confidence is None else np.asarray(result.confidence, np.float64)
    levels = {f"level_{number}": level.labels for number, level in enumerate(result.hierarchy)}
    columns = {"community": labels, "confidence": np.where(labels >= 0, known, np.nan)} | levels
    if result.graph is not None and result.graph.sides is not None:
        columns["side"] = result.graph.sides
    return columns


def edge_table(result: Findings) -> EdgeTable:
    """Every linked pair with its evidence. Scored ones have a reason, the most suspect first."""
    noise = result.edge_noise
    if noise is None:
        sources, targets, _ = edge_list(result.given_graph().sparse("a table of edges"))
        return EdgeTable(sources, targets, _evidence(result, sources, targets), [])
    columns = {"noise_probability": noise.data}
    sentences: list[str] = []
    if result.graph is not None and noise.nnz:
        columns |= _evidence(result, noise.row, noise.col)
        directions = _directions(result.graph, noise.row, noise.col)
        two_mode = _is_two_mode(result.graph)
        columns["reason"], sentences = reasons(columns | directions, result.edge_drivers, two_mode)
        columns |= directions
    return EdgeTable(noise.row, noise.col, columns, sentences).rows(_ranking(result))


def arc_table(result: Findings) -> EdgeTable:
    """`edge_table`, but where the graph has arcs, each is a row with its own ends and weight."""
    pairs = edge_table(result)
    if result.graph is None or (arcs := result.graph.arcs) is None:
        return pairs
    ends = np.column_stack([pairs.sources, pairs.targets])
    weights = np.column_stack(
        [arcs[pairs.sources, pairs.targets], arcs[pairs.targets, pairs.sources]]
    )
    pair, way = np.nonzero(weights)
    columns = pairs.rows(pair).columns | {"weight": weights[pair, way]}
    for name, other in ("source_degree", "target_degree"), ("target_degree", "source_degree"):
        columns[name] = np.where(way, pairs.columns[other][pair], columns[name])
    return EdgeTable(ends[pair, way], ends[pair, 1 - way], columns, pairs.sentences)


def free_name(name: str, taken: Container) -> str:
    """A name for a column of ours that leaves the user's own of that name alone."""
    while name in taken:
        name = f"silencer_{name}"
    return name


def _evidence(result: Findings, sources: Array, targets: Array) -> Columns:
    from silencer.results.edge_statistics import (  # numba is slow to import
        are_bridges,
        shared_neighbours,
    )

    A, labels = result.given_graph().sparse("a table of edges"), np.asarray(result.labels)
    degree, ours, theirs = np.diff(A.indptr), labels[sources], labels[targets]
    columns = {
        "weight": A[sources, targets],
        "source_degree": degree[sources],
        "target_degree": degree[targets],
        "shared_neighbours": shared_neighbours(A, sources, targets),
        "between_communities": (ours != theirs) & (ours >= 0) & (theirs >= 0),
        "bridge": are_bridges(A, sources, targets),
    }
    return columns if result.edge_likeness is None else columns | {"likeness": result.edge_likeness}


def _directions(graph: Graph, sources: Array, targets: Array) -> Columns:
    if (arcs := graph.arcs) is None:
        return {}
    return {"both_ways": (arcs[sources, targets] > 0) & (arcs[targets, sources] > 0)}


def _is_two_mode(graph: Graph) -> bool:
    from silencer.measurer.sides import infer_sides

    return graph.sides is not None or infer_sides(graph.sparse("a table of edges")) is not None


def _ranking(result: Findings) -> Array:
    """The most suspect edge first. Between equal probabilities, the drivers decide."""
    probability = result.scored_edges().data
    if not result.edge_drivers:
        return np.argsort(-probability, kind="stable")
    return np.lexsort((-reduce(np.add, result.edge_drivers.values()), -probability))
