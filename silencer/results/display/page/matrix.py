"""The adjacency matrix as a picture, ordered by community."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.results.communities import Communities
from silencer.results.display.palette import ALERT, MOST_COMMUNITIES, PALETTE
from silencer.results.display.summary import suspects
from silencer.results.findings import Findings

MOST_CELLS = 400

_BETWEEN = "#4b5563"


def shown_nodes(communities: Communities) -> Array:
    """The nodes in order; with many communities only the largest, or no block could be seen."""
    if len(communities) > MOST_COMMUNITIES:
        return communities.order[: communities.starts[MOST_COMMUNITIES]]
    return communities.order


def nodes_per_cell(communities: Communities) -> int:
    return -(-len(shown_nodes(communities)) // MOST_CELLS)


def matrix_picture(graph: Graph, result: Findings, communities: Communities) -> str:
    """A PNG as a data URL. Past `MOST_CELLS` nodes, a cell stands for several and shows density."""
    order, ranks = shown_nodes(communities), communities.ranks
    n, side = len(order), min(len(order), MOST_CELLS)
    cell = np.full(graph.n_nodes, -1)
    cell[order] = np.arange(n) * side // n

    def count(sources: Array, targets: Array) -> Array:
        rows, columns = cell[sources], cell[targets]
        shown = (rows >= 0) & (columns >= 0)
        half = np.bincount(rows[shown] * side + columns[shown], minlength=side**2)
        return half.reshape(side, side) + half.reshape(side, side).T

    ends = communities.edges_among_largest(graph.sparse("a picture"), ranks[order[-1]] + 1)
    edges, suspect = count(*ends), count(*suspects(result))
    rank = ranks[order[(2 * np.arange(side) + 1) * n // (2 * side)]]
    colours = np.array([ImageColor.getrgb(shade) for shade in PALETTE])[rank % len(PALETTE)]
    inside = ((rank[:, None] == rank) & (rank < len(communities)))[..., None]
    ink = np.where(inside, colours[:, None], ImageColor.getrgb(_BETWEEN))
    ink[2 * suspect > edges] = ImageColor.getrgb(ALERT)
    paper = np.where(inside, 0.88 * 255 + 0.12 * colours[:, None], 255)
    full = np.quantile(edges[inside[..., 0] & (edges > 0)].tolist() or [1], 0.75)
    density = np.minimum(edges / full, 1)[..., None] ** 0.5
    pixels = (paper + density * (ink - paper)).astype(np.uint8)

    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
