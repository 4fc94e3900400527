"""The network as discs and lines: every node if they are few, else one disc for each community."""

from dataclasses import dataclass, replace

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.wording import counted
from silencer.results.columns import node_columns
from silencer.results.communities import Communities
from silencer.results.display.palette import MOST_COMMUNITIES, colour
from silencer.results.display.summary import suspects
from silencer.results.findings import SUSPECT, Findings
from silencer.results.layout import ASPECT, MOST_NODES, edges_between, lay_out, pack, spring

MOST_EDGES = 6000
LINKS_EACH = 3

WIDTH = 1000
_HEIGHT = 620
#: Half the side of a square that looks as large as a disc of radius 1.
SQUARE = 0.85


@dataclass(frozen=True)
class Disc:
    centre: complex
    radius: float
    colour: str
    title: str
    label: str = ""
    #: A node of the second side of a two-mode graph.
    square: bool = False
    suspect: bool = False

    @property
    def caption(self) -> str:
        """A community's number in a form that cannot be taken for a node's name."""
        return f"C{self.label}" if self.label.isdigit() else self.label


@dataclass(frozen=True)
class Line:
    start: complex
    end: complex
    #: "inside" a community, "between" two, or "suspect".
    kind: str
    width: float
    #: The places of its two discs in the drawing's list.
    discs: tuple[int, int]
    title: str
    #: An arc that has no opposite: it goes from `start` to `end`.
    one_way: bool = False


@dataclass(frozen=True)
class Drawing:
    #: The nodes in their order, or the communities.
    discs: list[Disc]
    lines: list[Line]
    #: The ground under each community's nodes; none where the discs are communities.
    grounds: list[Disc]
    height: float

    def arrowheads(self) -> list[tuple[Line, list[complex]]]:
        """For each arc that goes one way, the corners of a triangle that touches its target."""
        heads = []
        for line in self.lines:
            if line.one_way and (way := line.end - line.start):
                way, size = way / abs(way), 3 + 3 * line.width
                tip = line.end - way * self.discs[line.discs[1]].radius
                heads.append((line, [tip, *(tip - way * size * (1 + s) for s in (0.4j, -0.4j))]))
        return heads


def draw(graph: Graph, result: Findings, communities: Communities) -> Drawing:
    few = graph.n_nodes <= MOST_NODES and graph.sparse("a drawing").nnz <= 2 * MOST_EDGES
    return (_nodes if few else _communities)(graph, result, communities)


def suspect_nodes(result: Findings) -> Array:
    """The most suspect first."""
    noise = np.zeros(0) if result.node_noise is None else result.node_noise
    found = np.flatnonzero(noise > SUSPECT)
    return found[np.argsort(-noise[found], kind="stable")]


def oriented(graph: Graph, ends: Array, other_ends: Array) -> tuple[Array, Array, Array]:
    """Linked pairs as sources and targets, and whether each is an arc that has no opposite."""
    if graph.arcs is None or not len(ends):
        return ends, other_ends, np.zeros(len(ends), bool)
    there, back = graph.arcs[ends, other_ends] > 0, graph.arcs[other_ends, ends] > 0
    return np.where(there, ends, other_ends), np.where(there, other_ends, ends), there != back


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
    sides = node_columns(replace(result, graph=graph)).get("side", np.zeros(len(names)))
    doubted, discs = set(suspect_nodes(result).tolist()), []
    for i, ground in enumerate(grounds[rank] for rank in ranks):
        title = f"{names[i]} ({ground.title})"
        discs.append(
            Disc(places[i], radii[i], ground.colour, title, "", sides[i] > 0, i in doubted)
        )
    width = float(np.clip(22 / np.sqrt(A.nnz / 2), 0.35, 1.4))
    lines = []
    for i, j, one_way in zip(*oriented(graph, *edge_list(A)[:2]), strict=True):
        kind = "suspect" if suspect[i, j] else "inside" if ranks[i] == ranks[j] else "between"
        stroke = max(1.25 * width, 1.3) if suspect[i, j] else width
        title = f"{names[i]} {'→' if one_way else '–'} {names[j]}"
        lines.append(Line(places[i], places[j], kind, stroke, (i, j), title, one_way))
    return _fitted(discs, lines, grounds)


def _communities(graph: Graph, result: Findings, communities: Communities) -> Drawing:
    shown = min(len(communities), MOST_COMMUNITIES)
    ends = communities.edges_among_largest(graph.sparse("a drawing"), shown)
    edges = edges_between(communities.ranks, shown, *ends)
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
            (i, j),
            f"communities {labels[i]} and {labels[j]}: {counted(edges[i, j], 'edge')}"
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
