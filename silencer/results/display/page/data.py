"""What the page's script explores: the nodes, the edges and every level, packed into text."""

import base64
import gzip
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.results.columns import EdgeTable
from silencer.results.communities import CENTRAL_NODES, Communities, rank_communities
from silencer.results.display.palette import PALETTE, UNPLACED
from silencer.results.findings import SUSPECT, Findings
from silencer.results.traits import distinctive

#: A page holds this many edges, and as many nodes as they can join.
MOST_EDGES = 200_000
MOST_NODES = 2 * MOST_EDGES


@dataclass(frozen=True, eq=False)
class View:
    """The result as it is at one level."""

    result: Findings
    communities: Communities
    #: By rank. A method that does not measure it has None.
    stability: Array | None
    #: By rank, if the graph has attributes.
    traits: list[list[str]] | None

    @classmethod
    def of(cls, result: Findings) -> "View":
        graph, labels = result.given_graph(), np.asarray(result.labels)
        communities, stability, traits = (
            rank_communities(graph.sparse("the page"), labels),
            None,
            None,
        )
        if result.hierarchy:
            stability = result.hierarchy[result.level].community_stability[communities.labels]
        if graph.attributes is not None:
            found = distinctive(graph.attributes, graph.attribute_names, labels)
            traits = [found[label] for label in communities.labels.tolist()]
        return cls(result, communities, stability, traits)


def selection(views: list[View], edges: EdgeTable) -> tuple[Array, EdgeTable]:
    """The nodes and the edges that the page holds.

    Past the limits these are the edges that head the table with their ends, and then the most
    central nodes of every community.
    """
    edges, n = edges.rows(slice(MOST_EDGES)), len(views[0].result.nodes)
    if n <= MOST_NODES:
        return np.arange(n), edges
    edges, place = edges.rows(slice(MOST_EDGES // 2)), np.full(n, n)
    for view in views:
        place = np.minimum(place, view.communities.places())
    place[edges.sources] = place[edges.targets] = -1
    return np.sort(np.argsort(place, kind="stable")[:MOST_NODES]), edges


def packed(result: Findings, views: list[View], nodes: Array, edges: EdgeTable) -> str:
    """JSON, compressed with gzip, in Base64. A node is its position among `nodes`."""
    A, position = result.given_graph().sparse("the page"), np.full(len(result.nodes), -1)
    position[nodes] = np.arange(len(nodes))
    columns, noise = edges.columns, edges.columns.get("noise_probability")
    finest = views[-1].communities.ranks[nodes]
    data = {
        "names": [str(name) for name in result.nodes[nodes].tolist()],
        "degrees": np.diff(A.indptr)[nodes],
        "complete": len(edges) == A.nnz // 2,
        "edges": {
            "source": position[edges.sources],
            "target": position[edges.targets],
            "noise": None
            if noise is None
            else np.where(noise > 0.9, noise.round(12), noise.round(4)),
            "weight": [float(f"{weight:.6g}") for weight in columns["weight"].tolist()],
            "shared": columns["shared_neighbours"],
            "bridge": columns["bridge"].astype(np.int8),
            "likeness": _rounded(columns.get("likeness"), 2),
            "reason": columns.get("reason"),
        },
        "reasons": edges.sentences,
        "suspects": 0 if noise is None else int((noise > SUSPECT).sum()),
        "finest": finest,
        "levels": [_level(view, nodes, finest) for view in views],
        "level": result.level,
        "palette": PALETTE,
        "unplaced": UNPLACED,
    }
    text = json.dumps(data, separators=(",", ":"), default=np.ndarray.tolist, allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _level(view: View, nodes: Array, finest: Array) -> dict[str, Any]:
    """A community is its rank, and the nodes without one have the rank after the last.

    Levels nest, so a level gives the rank of each `finest` community and not of each node.
    """
    communities, confidence = view.communities, view.result.confidence
    ranks = communities.ranks[nodes]
    # Only communities with a node on the page are listed, which past the limits may not be all.
    held = np.unique(ranks[ranks < len(communities)])
    holder = np.zeros(finest.max() + 1, int)
    holder[finest] = np.searchsorted(held, ranks)
    places = communities.places()[nodes]
    return {
        "holder": holder,
        # A central node's place in its community, from 1, and 0 for any other node.
        "place": np.where(places < CENTRAL_NODES, places + 1, 0),
        "confidence": None if confidence is None else np.round(100 * confidence[nodes]).astype(int),
        "label": communities.labels[held],
        "size": np.append(communities.sizes[held], (communities.ranks == len(communities)).sum()),
        "inside": _rounded(communities.cohesion[held], 2),
        "stability": None if view.stability is None else _rounded(view.stability[held], 2),
        "traits": view.traits and [view.traits[rank] for rank in held],
    }


def _rounded(values: Array | None, decimals: int) -> Array | None:
    """JSON has null for NaN."""
    if values is None:
        return None
    rounded = np.round(values.astype(np.float64), decimals).astype(object)
    rounded[np.isnan(values)] = None
    return rounded
