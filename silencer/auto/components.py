"""A graph's components, each decided by its own edges, and their results put together again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from silencer.auto.labels import components, level_by_size
from silencer.auto.measuring import Measured
from silencer.auto.trust import NEARLY_ALL
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.results.level import Level

# So many of the largest components are scanned one by one, if they have this many edges. The
# others are pooled, and each is one community unless it has firm parts.
_MOST_SCANNED, _FEWEST_EDGES = 16, 20
# Components are communities worth vouching for if this share of their edges closes a cycle. In a
# random graph, all but the largest are trees.
_CYCLES = 0.1


class Part(NamedTuple):
    """One component, or the pool of the small ones, or a whole graph."""

    graph: Graph
    #: The positions of its nodes in the whole graph, in ascending order.
    positions: Array
    is_pool: bool = False

    @classmethod
    def whole(cls, graph: Graph) -> "Part":
        return cls(graph, np.arange(graph.n_nodes))


def parts_of(graph: Graph) -> list[Part]:
    """The largest components, the largest first, and then the pool of any others."""
    A = graph.sparse("auto")
    component = components(A)
    edges = np.bincount(component, np.diff(A.indptr)) / 2
    if np.count_nonzero(edges) == 1:
        return [Part.whole(graph)]
    largest, *others = np.argsort(-np.bincount(component), kind="stable")[:_MOST_SCANNED]
    scanned = [largest, *(c for c in others if edges[c] >= _FEWEST_EDGES)]
    members = [np.flatnonzero(component == c) for c in scanned]
    parts = [Part(graph.subgraph(nodes), nodes) for nodes in members]
    edges[scanned] = 0
    rest = np.flatnonzero(edges[component])
    return [*parts, Part(graph.subgraph(rest), rest, is_pool=True)] if len(rest) else parts


def joined_levels(
    graph: Graph, parts: Sequence[Part], found: Sequence[tuple[list[Level], int]]
) -> tuple[list[Level], int]:
    """The largest component's levels, with the others' at the same distance from the default."""
    if len(parts) == 1:
        return found[0]
    linked = sum(len(part.positions) for part in parts)
    found = [
        each if part.is_pool or len(part.positions) > NEARLY_ALL * linked else _or_whole(*each)
        for part, each in zip(parts, found, strict=True)
    ]
    (main, default), joined = found[0], []
    for number, level in enumerate(main):
        labels, confidence = np.full(graph.n_nodes, -1), np.zeros(graph.n_nodes)
        each: list[float] = []
        for part, (levels, own_default) in zip(parts, found, strict=True):
            own = levels[np.clip(own_default + number - default, 0, len(levels) - 1)]
            labels[part.positions] = own.labels + len(each)
            confidence[part.positions] = own.confidence
            each += own.community_stability.tolist()
        if level.n_communities == 1 and _are_cohesive(parts[1:]):
            level = replace(level, stability=1.0, doubt=None)
        level = replace(
            level, labels=labels, confidence=confidence, community_stability=np.array(each)
        )
        joined.append(level_by_size(level))
    return joined, default


def _or_whole(levels: list[Level], default: int) -> tuple[list[Level], int]:
    """A component among others is one community, if its own division cannot be relied on."""
    level = levels[default]
    if level.has_structure is not False:
        return levels, default
    ones = np.ones(len(level.labels))
    whole = replace(level, labels=0 * level.labels, confidence=ones, community_stability=ones[:1])
    return [whole], 0


def _are_cohesive(others: Sequence[Part]) -> bool:
    """Whether the other components divide a graph whose largest one is a single community."""
    graphs = [part.graph.sparse("auto") for part in others]
    nodes, edges = sum(A.shape[0] for A in graphs), sum(A.nnz // 2 for A in graphs)
    count = sum(components(A).max() + 1 for A in graphs)
    return edges - nodes + count > _CYCLES * edges


def joined_silencing(
    graph: Graph, parts: Sequence[Part], found: Sequence[Measured]
) -> tuple[dict[str, float], Callable[[], csr_array]]:
    """The figures that a run logs of the first pass, and a function that builds 1 - W."""
    Ws, figures = zip(*(each.first_pass for each in found), strict=True)
    sizes = [len(W) for W in Ws]

    def silenced() -> csr_array:
        sources, targets, _ = edge_list(graph.sparse("auto"))
        W = _by_edge(parts, sources)(Ws)
        return from_edges(graph.n_nodes, sources, targets, 1 - W).astype(np.float32)

    means = {name: np.average([f[name] for f in figures], weights=sizes) for name in figures[0]}
    return means, silenced


def joined_nodes(graph: Graph, parts: Sequence[Part], found: Sequence[Measured]) -> dict[str, Any]:
    """The fields of a `Result` that describe the false nodes."""
    probability = np.zeros(graph.n_nodes)
    drivers: dict[str, Array] = {}
    for part, each in zip(parts, found, strict=True):
        positions = part.positions[each.edges.linked]
        probability[positions] = each.nodes.probability
        for kind, values in each.nodes.drivers.items():
            drivers.setdefault(kind, np.zeros(graph.n_nodes, np.float32))[positions] = values
    return {"node_noise": probability, "node_drivers": drivers}


def joined_noise(
    graph: Graph, parts: Sequence[Part], found: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    """The fields of a `Result` that describe the noise, from those of the parts."""
    if len(parts) == 1:
        return found[0]
    sources, targets, _ = edge_list(graph.sparse("auto"))
    by_edge = _by_edge(parts, sources)
    probability = by_edge([noise["edge_noise"].data for noise in found])
    nothing = [np.zeros(noise["edge_noise"].nnz, np.float32) for noise in found]
    drivers = [noise["edge_drivers"] for noise in found]
    return {
        "edge_noise": coo_array((probability, (sources, targets)), (graph.n_nodes,) * 2),
        "edge_drivers": {
            kind: by_edge(
                [each.get(kind, zero) for each, zero in zip(drivers, nothing, strict=True)]
            )
            for kind in dict.fromkeys(kind for each in drivers for kind in each)
        },
        "noise_share": float(probability.mean()),
    }


def _by_edge(parts: Sequence[Part], sources: Array) -> Callable[[Sequence[Array]], Array]:
    """A function that puts the values of the parts' edges into the order of the whole graph's."""
    owner = np.zeros(max(part.positions[-1] for part in parts) + 1, np.int8)
    for number, part in enumerate(parts):
        owner[part.positions] = number
    # Within a part, the edges already have that order.
    order = np.empty(len(sources), np.intp)
    order[np.argsort(owner[sources], kind="stable")] = np.arange(len(sources))
    return lambda values: np.concatenate(values)[order]
