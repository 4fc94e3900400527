"""The drawing of a result, with matplotlib."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle
from matplotlib.patheffects import withStroke

from silencer.results.communities import rank_communities
from silencer.results.display.drawing import SQUARE, WIDTH, Disc, draw
from silencer.results.display.palette import ALERT, MOST_COMMUNITIES
from silencer.results.findings import Findings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES = 9
_LINES = {
    "between": {"color": "#9aa2af", "alpha": 0.5},
    "inside": {"color": "#6b7280", "alpha": 0.4},
    "suspect": {"color": ALERT, "alpha": 0.8, "linestyle": "dashed"},
}


def plot(result: Findings, ax: "Axes | None") -> "Axes":
    graph = result.given_graph()
    communities = rank_communities(graph.sparse("a drawing"), np.asarray(result.labels))
    drawing = draw(graph, result, communities)
    height = drawing.height
    if ax is None:
        from matplotlib import pyplot

        size = _INCHES, _INCHES * height / WIDTH + 0.7
        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    # matplotlib takes sizes in points, and this many make one unit of the drawing.
    scale = ax.bbox.width / ax.figure.dpi * 72 / WIDTH

    ax.add_collection(_shapes(drawing.grounds, alpha=0.11, zorder=0))
    key: dict[str, Any] = {}
    for kind, style in _LINES.items():
        lines = [line for line in drawing.lines if line.kind == kind]
        ends = [[(end.real, end.imag) for end in (line.start, line.end)] for line in lines]
        widths = [1.3 * scale * line.width for line in lines]
        if lines:
            strokes = LineCollection(ends, linewidths=widths, zorder=1, **style)
            ax.add_collection(strokes)
            if kind == "suspect":
                key["suspect edge" if drawing.grounds else "mostly suspect edges"] = strokes
    if any(disc.suspect for disc in drawing.discs):
        key["suspect node"] = Line2D([], [], ls="", marker="o", mec=ALERT, mfc="none", mew=2)
    if key:
        ax.legend(
            key.values(), key, ncols=2, loc="upper left", bbox_to_anchor=(0, 0.02), frameon=False
        )
    if heads := drawing.arrowheads():
        corners = [[(corner.real, corner.imag) for corner in head] for _, head in heads]
        shades = [_LINES[line.kind]["color"] for line, _ in heads]
        ax.add_collection(PolyCollection(corners, facecolors=shades, alpha=0.7, zorder=1))
    rims = [ALERT if disc.suspect else "white" for disc in drawing.discs]
    widths = [scale * (3 if disc.suspect else 1) for disc in drawing.discs]
    ax.add_collection(_shapes(drawing.discs, edgecolor=rims, linewidth=widths, zorder=2))

    labels = [(disc.centre - 1j * (disc.radius + 8), disc.caption) for disc in drawing.grounds]
    labels += [(d.centre, d.caption) for d in drawing.discs if d.label and d.radius > 8]
    halo = [withStroke(linewidth=2.5, foreground="white")]
    for at, label in labels:
        ax.text(at.real, at.imag, label, ha="center", va="center", size=9, path_effects=halo)
    shown = len(communities) if drawing.grounds else MOST_COMMUNITIES
    title = "Nodes by community" if drawing.grounds else "Communities, sized by their nodes"
    title += f": the largest {shown} of {len(communities):,}" * (shown < len(communities))
    title += " (do not rely on them)" * (result.has_structure is False)
    ax.set(xlim=(0, WIDTH), ylim=(height, 0), aspect="equal", title=title)
    ax.set_axis_off()
    return ax


def _shapes(discs: list[Disc], **style: Any) -> PatchCollection:
    return PatchCollection(
        list(map(_shape, discs)), facecolor=[disc.colour for disc in discs], **style
    )


def _shape(disc: Disc) -> Circle | Rectangle:
    x, y, half = disc.centre.real, disc.centre.imag, SQUARE * disc.radius
    if disc.square:
        return Rectangle((x - half, y - half), 2 * half, 2 * half)
    return Circle((x, y), disc.radius)
