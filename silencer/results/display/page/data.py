"""What the page's script explores: the nodes, the edges and every level."""

from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.columns import EdgeTable, node_table
from silencer.results.display.drawing import oriented, suspect_nodes
from silencer.results.display.page.packing import Rounded
from silencer.results.display.page.view import View
from silencer.results.display.palette import PALETTE, UNPLACED
from silencer.results.display.summary import verdict
from silencer.results.findings import Findings

#: A page holds every node, every suspect edge, and this many other edges.
MOST_EDGES = 10_000_000


def held_edges(views: list[View], edges: EdgeTable) -> EdgeTable:
    """Past the limit, those among each community's most central members, which its drawing has."""
    suspects = len(views[0].edge_reasons[0])
    if len(edges) <= suspects + MOST_EDGES:
        return edges
    i, j, turn = edges.sources, edges.targets, np.full(len(edges), np.inf)
    for view in views:
        places, ranks = view.communities.places(), view.communities.ranks
        # The members of a large community come sooner, or thousands of small ones would take all.
        place = np.maximum(places[i], places[j]) / np.sqrt(np.bincount(ranks))[ranks[i]]
        turn = np.minimum(turn, np.where(ranks[i] == ranks[j], place, np.inf))
    turn[:suspects] = -1
    return edges.rows(np.sort(np.argsort(turn, kind="stable")[: suspects + MOST_EDGES]))


def contents(
    result: Findings, views: list[View], edges: EdgeTable, missing: EdgeTable
) -> dict[str, Any]:
    """A node is its position in the result, and an edge or a suggestion its row."""
    graph, columns = result.given_graph(), edges.columns
    A, finest = graph.sparse("the page"), views[-1].communities.ranks
    sources, targets, one_way = oriented(graph, edges.sources, edges.targets)
    (of_nodes, sentences), doubted = node_table(result), suspect_nodes(result)
    weights, weight_codes = np.unique(columns["weight"], return_inverse=True)
    return {
        "names": [str(name) for name in result.nodes.tolist()],
        "degrees": np.diff(A.indptr),
        "sides": of_nodes.get("side"),
        "nodeNoise": _chances(result.node_noise),
        "suspectNodes": doubted,
        "nodeReasons": [sentences[of_nodes["reason"][node]] for node in doubted],
        "complete": len(edges) == A.nnz // 2,
        "edges": {
            "source": sources,
            "target": targets,
            "oneWay": None if graph.arcs is None else one_way,
            "chance": _chances(columns.get("noise_probability")),
            "weight": {
                "values": [float(f"{x:.6g}") for x in weights.tolist()],
                "codes": weight_codes,
            },
            "shared": columns["shared_neighbours"],
            "bridge": columns["bridge"],
            "likeness": _hundredths(columns.get("likeness")),
        },
        "missing": {
            "source": missing.sources,
            "target": missing.targets,
            "chance": _chances(missing.columns["score"]),
        },
        "suspects": len(views[0].edge_reasons[0]),
        "finest": finest,
        "levels": [_level(view, finest) for view in views],
        "level": result.level,
        "palette": PALETTE,
        "unplaced": UNPLACED,
    }


def doubt(result: Findings) -> str:
    """What stands against the communities of this level, if anything."""
    why = result.hierarchy[result.level].doubt if result.hierarchy else None
    return verdict(None, result)[1] if why or result.has_structure is False else ""


def _level(view: View, finest: Array) -> dict[str, Any]:
    """A community is its rank, and the nodes without one have the rank after the last.

    Levels nest, so a level gives the rank of each `finest` community and not of each node.
    """
    communities, further = view.communities, view.further
    holder, by_label = np.zeros(finest.max() + 1, int), np.argsort(communities.labels)
    holder[finest] = communities.ranks
    # A method's own cover may have a community that is no node's first.
    shown = np.isin(further["community"], communities.labels)
    ranks = by_label[np.searchsorted(communities.labels[by_label], further["community"][shown])]
    return {
        "holder": holder,
        "doubt": doubt(view.result),
        # By node.
        "place": communities.places(),
        "edgesInside": communities.edges_inside,
        "confidence": _hundredths(view.result.confidence),
        # By community.
        "label": communities.labels,
        "size": np.bincount(communities.ranks, minlength=len(communities) + 1),
        "inside": _hundredths(communities.cohesion[: len(communities)]),
        "tied": communities.tied,
        "stability": _hundredths(view.stability),
        "traits": view.traits,
        "further": {
            "node": further["node"][shown],
            "rank": ranks,
            "strength": _hundredths(further["strength"][shown]),
        },
        "edgeReasons": {"codes": view.edge_reasons[0], "values": view.edge_reasons[1]},
        "missingReasons": view.missing_reasons,
    }


def _hundredths(values: Array | None) -> Rounded | None:
    return None if values is None else Rounded(values, 2)


def _chances(values: Array | None) -> Rounded | None:
    """An estimate is never certain, so rounding must not make it 0 or 1."""
    return None if values is None else Rounded(np.clip(values, 0.001, 0.999), 3)
