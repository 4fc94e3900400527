"""The network as discs and lines: every node if they are few, else one disc for each community."""

from dataclasses import dataclass, replace

import numpy as np

from silencer.core.graph import Graph, edge_list
from silencer.core.wording import counted
from silencer.results.communities import Communities
from silencer.results.display.palette import MOST_COMMUNITIES, colour
from silencer.results.display.summary import suspects
from silencer.results.findings import Findings
from silencer.results.layout import ASPECT, MOST_NODES, edges_between, lay_out, pack, spring

MOST_EDGES = 6000
LINKS_EACH = 3

WIDTH = 1000
_HEIGHT = 620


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
    #: The nodes in their order, or the communities.
    discs: list[Disc]
    lines: list[Line]
    #: The ground under each community's nodes; none where the discs are communities.
    grounds: list[Disc]
    height: float


def draw(graph: Graph, result: Findings, communities: Communities) -> Drawing:
    few = graph.n_nodes <= MOST_NODES and graph.sparse("a drawing").nnz <= 2 * MOST_EDGES
    return (_nodes if few else _communities)(graph, result, communities)


def _nodes(graph: Graph, result: Findings, communities: Communities) -> Drawing:
    A, ranks = graph.sparse("a drawing"), communities.ranks
    suspect = np.zeros(A.shape, bool)
    suspect[suspects(result)] = True
    suspect |= suspect.T
    degree = np.diff(A.indptr)
    radii = 0.28 + 0.34 * np.sqrt(degree / degree.max())
    places, centres, extents = lay_out(A, communities)
    labels = [*map(str, communities.labels), "none"]
    grounds = [
        Disc(centre, extent, colour(communities, rank), f"community {label}", label)
        for rank, (centre, extent, label) in enumerate(zip(centres, extents, labels, strict=False))
    ]

    names = graph.nodes.tolist()
    discs = [
        Disc(places[i], radii[i], grounds[rank].colour, f"{names[i]} ({grounds[rank].title})")
        for i, rank in enumerate(ranks)
    ]
    width = float(np.clip(22 / np.sqrt(A.nnz / 2), 0.35, 1.4))
    lines = [
        Line(places[i], places[j], "suspect", max(1.25 * width, 1.3), f"{names[i]} – {names[j]}")
        if suspect[i, j]
        else Line(places[i], places[j], "inside" if ranks[i] == ranks[j] else "between", width)
        for i, j in zip(*edge_list(A)[:2], strict=True)
    ]
    return _fitted(discs, lines, grounds)


def _communities(graph: Graph, result: Findings, communities: Communities) -> Drawing:
    shown = min(len(communities), MOST_COMMUNITIES)
    edges = edges_between(communities.ranks, shown, *edge_list(graph.sparse("a drawing"))[:2])
    suspect = edges_between(communities.ranks, shown, *suspects(result))
    ranks, labels = list(range(shown)), list(map(str, communities.labels[:shown]))
    if communities.ranks.max() == len(communities):
        ranks, labels = [*ranks, len(communities)], [*labels, "none"]
        edges, suspect = np.pad(edges, (0, 1)), np.pad(suspect, (0, 1))
    sizes = np.bincount(communities.ranks)[ranks]
    strongest = np.zeros(edges.shape, bool)
    np.put_along_axis(strongest, np.argsort(-edges, kind="stable")[:, :LINKS_EACH], True, axis=1)
    links = edges * (strongest | strongest.T)
    radii = np.maximum(np.sqrt(sizes / sizes.max()), 0.06)
    centres = pack(spring(links), 1.15 * radii + 0.6 * radii.mean(), ASPECT)

    discs = [
        Disc(
            at, radius, colour(communities, rank), f"community {label}: {counted(n, 'node')}", label
        )
        for at, radius, rank, label, n in zip(centres, radii, ranks, labels, sizes, strict=True)
    ]
    widest = float(min(28 / np.sqrt(len(ranks)), 12))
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
