"""What the page's script explores: the nodes, the edges and every level, packed into text."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.columns import EdgeTable, node_table
from silencer.results.display.drawing import oriented, suspect_nodes
from silencer.results.display.page.view import View
from silencer.results.display.palette import PALETTE, UNPLACED
from silencer.results.display.summary import verdict
from silencer.results.findings import SUSPECT, Findings

#: A page holds this many edges, and as many nodes as they can join.
MOST_EDGES = 200_000
MOST_NODES = 2 * MOST_EDGES


def selection(views: list[View], edges: EdgeTable) -> tuple[Array, EdgeTable]:
    """The nodes and the edges that the page holds.

    Past the limits, suspects take up to half of the edges. The others are those among the most
    central members of each community, so that it can be drawn. Nodes are chosen likewise, and
    each also keeps one edge into its community.
    """
    n, suspects = len(views[0].result.nodes), len(views[0].reasons)
    if len(edges) <= MOST_EDGES and n <= MOST_NODES:
        return np.arange(n), edges
    sources, targets = edges.sources, edges.targets
    node_turn, edge_turn, anchors = np.full(n, n), np.full(len(edges), float(n)), np.full(n, -1)
    for view in views:
        places, ranks = view.communities.places(), view.communities.ranks
        node_turn = np.minimum(node_turn, places)
        rows = suspects + np.flatnonzero((ranks[sources] == ranks[targets])[suspects:])
        i, j = sources[rows], targets[rows]
        # The members of a large community come sooner, or thousands of small ones would take all.
        turn = np.maximum(places[i], places[j]) / np.sqrt(np.bincount(ranks))[ranks[i]]
        edge_turn[rows] = np.minimum(edge_turn[rows], turn)
        # A node's anchor is its edge to its most central neighbour, at the finest level with one.
        best = np.full(n, n * len(edges))
        np.minimum.at(
            best, np.append(i, j), places[np.append(j, i)] * len(edges) + np.tile(rows, 2)
        )
        anchors = np.where(best < n * len(edges), best % len(edges), anchors)
    edge_turn[: min(suspects, MOST_EDGES // 2)] = -1
    rows = _earliest(edge_turn, MOST_EDGES)
    node_turn[suspect_nodes(views[0].result)] = -1
    node_turn[sources[rows]] = node_turn[targets[rows]] = -2
    nodes, anchors = _earliest(node_turn, MOST_NODES), anchors[anchors >= 0]
    anchors = anchors[np.isin(sources[anchors], nodes) & np.isin(targets[anchors], nodes)]
    return nodes, edges.rows(np.union1d(rows, anchors))


def _earliest(turns: Array, count: int) -> Array:
    return np.sort(np.argsort(turns, kind="stable")[:count])


def packed(
    result: Findings, views: list[View], nodes: Array, edges: EdgeTable, **more: object
) -> str:
    """JSON, compressed with gzip, in Base64. A node is its position among `nodes`."""
    graph, position = result.given_graph(), np.full(len(result.nodes), -1)
    position[nodes] = np.arange(len(nodes))
    A, columns = graph.sparse("the page"), edges.columns
    noise = columns.get("noise_probability")
    suspects = 0 if noise is None else int((noise > SUSPECT).sum())
    sources, targets, one_way = oriented(graph, edges.sources, edges.targets)
    finest = views[-1].communities.ranks[nodes]
    of_nodes, sentences = node_table(result)
    node_noise, sides = (
        of_nodes[name][nodes] if name in of_nodes else None
        for name in ("noise_probability", "side")
    )
    doubted = suspect_nodes(result)
    doubted = doubted[position[doubted] >= 0]
    data = more | {
        "names": [str(name) for name in result.nodes[nodes].tolist()],
        "degrees": np.diff(A.indptr)[nodes],
        "sides": sides,
        "nodeNoise": _rounded(node_noise, 3),
        "suspectNodes": position[doubted],
        "nodeReasons": [sentences[of_nodes["reason"][node]] for node in doubted],
        "complete": len(edges) == A.nnz // 2,
        "edges": {
            "source": position[sources],
            "target": position[targets],
            "oneWay": None if graph.arcs is None else one_way.astype(np.int8),
            "noise": _rounded(noise, 3),
            "weight": [float(f"{weight:.6g}") for weight in columns["weight"].tolist()],
            "shared": columns["shared_neighbours"],
            "bridge": columns["bridge"].astype(np.int8),
            "likeness": _rounded(columns.get("likeness"), 2),
        },
        "suspects": suspects,
        "missing": _missing(views[0].missing, position),
        "finest": finest,
        "levels": [_level(view, nodes, position, finest, suspects) for view in views],
        "level": result.level,
        "palette": PALETTE,
        "unplaced": UNPLACED,
    }
    text = json.dumps(data, separators=(",", ":"), default=np.ndarray.tolist, allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def doubt(result: Findings) -> str:
    """What stands against the communities of this level, if anything."""
    why = result.hierarchy[result.level].doubt if result.hierarchy else None
    return verdict(None, result)[1] if why or result.has_structure is False else ""


def _missing(pairs: EdgeTable | None, position: Array) -> dict[str, Any]:
    if pairs is None:
        return {"source": []}
    ends = {"source": position[pairs.sources], "target": position[pairs.targets]}
    return ends | {"score": _rounded(pairs.columns["score"], 3)}


def _level(
    view: View, nodes: Array, position: Array, finest: Array, suspects: int
) -> dict[str, Any]:
    """A community is its rank, and the nodes without one have the rank after the last.

    Levels nest, so a level gives the rank of each `finest` community and not of each node.
    """
    result, communities, confidence = view.result, view.communities, view.result.confidence
    ranks = communities.ranks[nodes]
    # Only communities with a node on the page are listed, which past the limits may not be all.
    held = np.unique(ranks[ranks < len(communities)])
    holder = np.zeros(finest.max() + 1, int)
    holder[finest] = np.searchsorted(held, ranks)
    further = view.further | {"node": position[view.further["node"]]}
    shown = (further["node"] >= 0) & np.isin(further["community"], communities.labels[held])
    sentences = {text: code for code, text in enumerate(dict.fromkeys(view.reasons[:suspects]))}
    return {
        "holder": holder,
        "doubt": doubt(result),
        # By node.
        "place": communities.places()[nodes],
        "edgesInside": communities.edges_inside[nodes],
        "confidence": None if confidence is None else np.round(100 * confidence[nodes]).astype(int),
        # By community.
        "label": communities.labels[held],
        "size": np.append(communities.sizes[held], (communities.ranks == len(communities)).sum()),
        "inside": _rounded(communities.cohesion[held], 2),
        "tied": communities.tied[held].astype(np.int8),
        "stability": None if view.stability is None else _rounded(view.stability[held], 2),
        "traits": view.traits and [view.traits[rank] for rank in held],
        "further": {
            "node": further["node"][shown],
            "label": further["community"][shown],
            "strength": _rounded(further["strength"][shown], 2),
        },
        "edgeReasons": {
            "values": list(sentences),
            "codes": [sentences[text] for text in view.reasons[:suspects]],
        },
        "missingReasons": view.missing.sentences if view.missing else [],
    }


def _rounded(values: Array | None, decimals: int) -> Array | None:
    """JSON has null for NaN."""
    if values is None:
        return None
    rounded = np.round(values.astype(np.float64), decimals).astype(object)
    rounded[np.isnan(values)] = None
    return rounded
