"""The network as discs and lines: every node if they are few, else one disc for each community."""

from dataclasses import dataclass, replace

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.communities import Communities
from silencer.core.graph import Graph, edge_list
from silencer.core.result import Result
from silencer.core.words import counted
from silencer.display.page.palette import MOST_COMMUNITIES, colour
from silencer.display.page.placement import pack, spring
from silencer.display.summary import suspects

MOST_NODES = 500
MOST_EDGES = 6000
LINKS_EACH = 3

WIDTH = 1000
_HEIGHT = 620
_ASPECT = 1.6


@dataclass(frozen=True)
class Disc:
    centre: complex
    radius: float
    colour: str
    title: str
    label: str = ""


@dataclass(frozen=True)
class Line:
    start: complex
    end: complex
    #: "inside" a community, "between" two, or "suspect".
    kind: str
    width: float
    title: str = ""


@dataclass(frozen=True)
class Drawing:
    discs: list[Disc]
    lines: list[Line]
    #: The ground under each community's nodes; none where the discs are communities.
    grounds: list[Disc]
    height: float


def draw(graph: Graph, result: Result, communities: Communities) -> Drawing:
    few = graph.n_nodes <= MOST_NODES and graph.sparse("a drawing").nnz <= 2 * MOST_EDGES
    return (_nodes if few else _communities)(graph, result, communities)


def _nodes(graph: Graph, result: Result, communities: Communities) -> Drawing:
    A, ranks = graph.sparse("a drawing"), communities.ranks
    linked = (A > 0).toarray().astype(float)
    suspect = np.zeros(A.shape, bool)
    suspect[suspects(result)] = True
    suspect |= suspect.T
    degree = linked.sum(axis=1)
    radii = 0.28 + 0.34 * np.sqrt(degree / degree.max())

    belongs = ranks[:, None] == np.arange(ranks.max() + 1)
    extents = 1.15 * np.sqrt(belongs.sum(axis=0)) + 0.4
    between = belongs.T @ linked @ belongs
    np.fill_diagonal(between, 0)
    centres = pack(spring(between), 1.08 * extents + 0.8, _ASPECT)
    places = centres[ranks]
    # A node starts on the side of its community that faces its other neighbours.
    outward = np.sign(places - places[:, None])
    lean = (linked * outward).sum(axis=1) / np.maximum(degree, 1)
    grounds = []
    for rank, group in enumerate(belongs.T):
        start = spring(linked[np.ix_(group, group)]) + 2 * lean[group]
        offsets = pack(start, np.ones(len(start)))
        offsets *= (extents[rank] - 0.9) / max(np.abs(offsets).max(), 1)
        places[group] += offsets
        label = str(communities.labels[rank]) if rank < len(communities) else "none"
        grounds.append(
            Disc(
                centres[rank], extents[rank], colour(communities, rank), f"community {label}", label
            )
        )

    names = graph.nodes.tolist()
    discs = [
        Disc(places[i], radii[i], grounds[rank].colour, f"{names[i]} ({grounds[rank].title})")
        for i, rank in enumerate(ranks)
    ]
    width = float(np.clip(22 / np.sqrt(A.nnz / 2), 0.35, 1.4))
    lines = [
        Line(places[i], places[j], "suspect", 1.25 * width, f"{names[i]} – {names[j]}")
        if suspect[i, j]
        else Line(places[i], places[j], "inside" if ranks[i] == ranks[j] else "between", width)
        for i, j in zip(*edge_list(A)[:2], strict=True)
    ]
    return _fitted(discs, lines, grounds)


def _communities(graph: Graph, result: Result, communities: Communities) -> Drawing:
    shown = min(len(communities), MOST_COMMUNITIES)
    if not shown:
        return Drawing([], [], [], 0)
    ranks = np.minimum(communities.ranks, shown)

    def between(sources: Array, targets: Array) -> Array:
        cells = ranks[sources] * (shown + 1) + ranks[targets]
        counts = np.bincount(cells, minlength=(shown + 1) ** 2).reshape(shown + 1, -1)[:-1, :-1]
        np.fill_diagonal(counts, 0)
        return counts + counts.T

    edges, suspect = between(*edge_list(graph.sparse("a drawing"))[:2]), between(*suspects(result))
    strongest = np.zeros(edges.shape, bool)
    np.put_along_axis(strongest, np.argsort(-edges, kind="stable")[:, :LINKS_EACH], True, axis=1)
    links = edges * (strongest | strongest.T)
    radii = np.maximum(np.sqrt(communities.sizes[:shown] / communities.sizes[0]), 0.06)
    centres = pack(spring(links), 1.15 * radii + 0.6 * radii.mean(), _ASPECT)

    labels = communities.labels[:shown]
    discs = [
        Disc(
            centres[rank],
            radii[rank],
            colour(communities, rank),
            f"community {label}: {counted(communities.sizes[rank], 'node')}",
            str(label),
        )
        for rank, label in enumerate(labels)
    ]
    widest = float(min(28 / np.sqrt(shown), 12))
    lines = [
        Line(
            centres[i],
            centres[j],
            "suspect" if 2 * suspect[i, j] > edges[i, j] else "between",
            widest * np.sqrt(edges[i, j] / edges.max()),
            f"{labels[i]} – {labels[j]}: {counted(edges[i, j], 'edge')}"
            + (f", {suspect[i, j]:,} suspect" if suspect[i, j] else ""),
        )
        for i, j in np.argwhere(np.triu(links))
    ]
    return _fitted(discs, lines, [])


def _fitted(discs: list[Disc], lines: list[Line], grounds: list[Disc]) -> Drawing:
    """The shapes, moved and scaled to the page."""
    centres, radii = map(
        np.array, zip(*((d.centre, d.radius) for d in discs + grounds), strict=True)
    )
    low = complex((centres.real - radii).min(), (centres.imag - radii).min())
    size = complex((centres.real + radii).max(), (centres.imag + radii).max()) - low
    margin = 24
    scale = min((WIDTH - 2 * margin) / size.real, (_HEIGHT - 2 * margin) / size.imag)
    scale = min(scale, 36) if grounds else scale
    height = scale * size.imag + 2 * margin
    shift = complex(WIDTH, height) / 2 - scale * (low + size / 2)

    def moved(shapes: list[Disc]) -> list[Disc]:
        return [
            replace(d, centre=scale * d.centre + shift, radius=scale * d.radius) for d in shapes
        ]

    lines = [replace(x, start=scale * x.start + shift, end=scale * x.end + shift) for x in lines]
    return Drawing(moved(discs), lines, moved(grounds), height)
