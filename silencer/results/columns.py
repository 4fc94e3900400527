"""What a result says of each node and each edge, as named arrays. Every output is made of these."""

from collections.abc import Container
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.sparse import issparse

from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.results.findings import SUSPECT, Findings
from silencer.results.reasons import node_reasons, reasons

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
    """The community, the confidence (NaN where undefined), and any levels, sides and noise."""
    labels = np.asarray(result.labels)
    known = np.nan if result.confidence is None else np.asarray(result.confidence, np.float64)
    levels = {f"level_{number}": level.labels for number, level in enumerate(result.hierarchy)}
    columns = {"community": labels, "confidence": np.where(labels >= 0, known, np.nan)} | levels
    if result.graph is not None and (sides := _sides(result.graph)) is not None:
        columns["side"] = sides
    if result.node_noise is not None:
        columns["noise_probability"] = result.node_noise
    return columns


def node_table(result: Findings) -> tuple[Columns, list[str]]:
    """`node_columns` and, if the nodes are scored, "reason": positions in a list of sentences."""
    columns = node_columns(result)
    if result.node_noise is None or result.graph is None:
        return columns, []
    degree = np.diff(result.graph.sparse("a table of nodes").indptr)
    positions, sentences = node_reasons(result.node_noise, degree, result.node_drivers)
    return columns | {"reason": positions}, sentences


def at_suspect_nodes(result: Findings, edges: EdgeTable, threshold: float = SUSPECT) -> Array:
    """Which edges have an end that is false with more than this probability."""
    if result.node_noise is None:
        return np.zeros(len(edges), bool)
    suspect = result.node_noise > threshold
    return suspect[edges.sources] | suspect[edges.targets]


def edge_table(result: Findings) -> EdgeTable:
    """Every linked pair with its evidence. Scored ones come the most suspect first."""
    noise = result.edge_noise
    if noise is None:
        sources, targets, _ = edge_list(result.given_graph().sparse("a table of edges"))
        return EdgeTable(sources, targets, _evidence(result, sources, targets), [])
    columns = {"noise_probability": noise.data}
    sentences: list[str] = []
    if result.graph is not None and noise.nnz:
        columns |= _evidence(result, noise.row, noise.col)
        context = _context(result, noise.row, noise.col)
        columns["reason"], sentences = reasons(columns | context, result.edge_drivers)
        if "both_ways" in context:
            columns["both_ways"] = context["both_ways"]
    return EdgeTable(noise.row, noise.col, columns, sentences).rows(_ranking(result))


def suspects_reasons(
    result: Findings, edges: EdgeTable, partitions: list[Array]
) -> list[tuple[Array, list[str]]]:
    """For each of these partitions, `reasons` for the suspects that head the `edge_table`."""
    if "reason" not in edges.columns:
        return [(np.zeros(0, int), []) for _ in partitions]
    facts, ranking = (
        edges.columns | _context(result, edges.sources, edges.targets),
        _ranking(result),
    )
    drivers, found = {kind: x[ranking] for kind, x in result.edge_drivers.items()}, []
    for labels in partitions:
        facts["between_communities"] = _between(labels, edges.sources, edges.targets)
        positions, sentences = reasons(facts, drivers)
        found.append((positions[facts["noise_probability"] > SUSPECT], sentences))
    return found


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
    degree = np.diff(A.indptr)
    columns = {
        # SciPy cannot index with arrays that were unpickled, as those from another process are.
        "weight": A[sources.copy(), targets.copy()],
        "source_degree": degree[sources],
        "target_degree": degree[targets],
        "shared_neighbours": shared_neighbours(A, sources, targets),
        "between_communities": _between(labels, sources, targets),
        "bridge": are_bridges(A, sources, targets),
    }
    return columns if result.edge_likeness is None else columns | {"likeness": result.edge_likeness}


def _between(labels: Array, sources: Array, targets: Array) -> Array:
    ours, theirs = labels[sources], labels[targets]
    return (ours != theirs) & (ours >= 0) & (theirs >= 0)


def _context(result: Findings, sources: Array, targets: Array) -> Columns:
    """What the reasons need to know of the scored edges, besides their evidence."""
    graph = result.given_graph()
    facts = {"suspect_end": at_suspect_nodes(result, EdgeTable(sources, targets, {}, []))}
    if (arcs := graph.arcs) is not None:
        facts["both_ways"] = (arcs[sources, targets] > 0) & (arcs[targets, sources] > 0)
    if (sides := _sides(graph)) is not None:
        facts["same_side"] = sides[sources] == sides[targets]
    return facts


def _sides(graph: Graph) -> Array | None:
    """Those that were declared, or else those that the edges show."""
    if graph.sides is not None or not issparse(graph.adjacency):
        return graph.sides
    from silencer.measurer.sides import infer_sides  # numba is slow to import

    return infer_sides(graph.adjacency)


def _ranking(result: Findings) -> Array:
    """The most suspect edge first. Between equal probabilities, the drivers decide."""
    probability = result.scored_edges().data
    if not result.edge_drivers:
        return np.argsort(-probability, kind="stable")
    return np.lexsort((-reduce(np.add, result.edge_drivers.values()), -probability))
