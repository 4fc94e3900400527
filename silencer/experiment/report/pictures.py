"""The figures made from artifacts: small graphs with their mistakes, and heat maps of W."""

import json
from collections.abc import Iterator
from typing import Any

import networkx
import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.metrics import indicator
from silencer.experiment.named_runs import metric
from silencer.experiment.report.panels import Plate, by_dataset, leading, panels
from silencer.experiment.report.selection import Selection
from silencer.experiment.tracking.heatmaps import SHADES, heat_map, silencing_rounds
from silencer.experiment.tracking.snapshots import load_snapshot
from silencer.experiment.tracking.store import downloaded, read_artifact

_MOST = 6
_RED, _UNKNOWN = "#d62728", (0.85, 0.85, 0.85, 1)
# Up to this many changed edges are drawn at full strength.
_RED_EDGES = 20
# Colours for classes, without the red that marks noise.
_CLASSES = np.delete(colormaps["tab20"](np.r_[0:20:2, 1:20:2]), [3, 13], axis=0)


def _drawing(run_id: str) -> dict[str, Array] | None:
    if not (text := read_artifact(run_id, "drawing.json")):
        return None
    stored = json.loads(text)
    pairs = {
        key: np.array(stored[key], int).reshape(-1, 2) for key in ("edges", "added", "removed")
    }
    return pairs | {key: np.array(stored[key]) for key in ("truth", "labels") if stored[key]}


def misplaced(truth: Array, labels: Array) -> Array:
    """The nodes that the best one-to-one matching of communities to classes gets wrong."""
    classes, communities = indicator(truth), indicator(labels)
    rows, columns = linear_sum_assignment((classes.T @ communities).toarray(), maximize=True)
    right = (classes[:, rows] * communities[:, columns]).sum(axis=1) > 0
    return (~right | (labels < 0)) & (truth >= 0)


def _draw_graph(ax: Axes, title: str, drawing: dict[str, Array], places: Array) -> None:
    removed = set(map(tuple, drawing["removed"]))
    kept = [edge for edge in drawing["edges"] if tuple(edge) not in removed]
    ax.add_collection(LineCollection(list(places[kept]), colors="#9a9a9a", linewidths=0.4))
    # Changed edges are long, and cross the whole drawing. The more there are, the fainter they get.
    changed = len(drawing["added"]) + len(drawing["removed"])
    faint = {"alpha": min(0.9, max(_RED_EDGES / max(changed, 1), 0.03)), "zorder": 0}
    for key, style in (("added", "solid"), ("removed", "dashed")):
        lines = list(places[drawing[key]])
        ax.add_collection(LineCollection(lines, colors=_RED, lw=0.8, linestyles=style, **faint))
    labels, size = drawing["labels"], 400 / len(places) ** 0.5
    groups = drawing.get("truth", labels)
    colours = np.where(groups[:, None] < 0, _UNKNOWN, _CLASSES[groups % len(_CLASSES)])
    ax.scatter(places[:, 0], places[:, 1], s=size, c=colours, zorder=2)
    if "truth" in drawing:
        wrong = misplaced(drawing["truth"], labels)
        x, y = places[wrong].T
        ax.scatter(x, y, s=1.8 * size, c="none", edgecolors="black", linewidths=1.2, zorder=3)
        ax.set_title(f"{title}: {wrong.sum()} misplaced")
    else:
        found = len(np.unique(labels[labels >= 0]))
        ax.set_title(f"{title}: {found} {'community' if found == 1 else 'communities'}")
    ax.set_axis_off()


def graphs(runs: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    runs = runs.assign(value=metric(runs, selection.main), ours=selection.is_reference(runs))
    for number, (dataset, some) in enumerate(by_dataset(runs, _MOST), 1):
        some = some[some.noise == some.noise.max()]
        first = some[some.seed == some.seed.min()]
        # The reference, DANMF as in the paper, and then the best on average over all seeds.
        means = some.groupby("variant", observed=True).value.mean()
        means *= selection.metrics[selection.main].sense
        ranked = first.assign(mean=means[first.variant].to_numpy(), base=first.method == "danmf")
        ranked = ranked.sort_values(["ours", "base", "mean"])
        shown = [
            (run, drawing) for run in ranked[-3:].itertuples() if (drawing := _drawing(run.id))
        ]
        if not shown:
            continue
        network = networkx.empty_graph(len(shown[0][1]["labels"]))
        network.add_edges_from(shown[0][1]["edges"].tolist())
        layout = networkx.spring_layout(network, iterations=200, seed=0)
        figure, axes = panels(len(shown), height=3.6)
        for ax, (run, drawing) in zip(axes, shown, strict=True):
            _draw_graph(ax, run.variant, drawing, np.array([layout[node] for node in network]))
        drawing = shown[0][1]
        colours = "the true classes, and rings mark misplaced nodes"
        caption = (
            f"Seed {run.seed}. Colours are "
            f"{colours if 'truth' in drawing else 'the communities that each method found'}."
        )
        if len(drawing["added"]) or len(drawing["removed"]):
            caption += (
                f" Red edges are noise: {len(drawing['added'])} added (solid) and "
                f"{len(drawing['removed'])} removed (dashed)."
            )
        under = "" if run.noise == "none" else f" (noise: {run.noise})"
        yield Plate(f"graph_{number}", f"Communities of {dataset}{under}", caption, figure)


def _snapshots(run_id: str) -> dict[int, csr_array]:
    with downloaded(run_id, "weights") as folder:
        paths = sorted(folder.glob("*.npz")) if folder else []
        return {int(path.stem.removeprefix("round_")): load_snapshot(path) for path in paths}


def _weighing(runs: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """The runs with a W: the paper's, or else a measurer's."""
    own = leading(runs, selection, "gamma")
    return own if len(own) else leading(runs, selection, "mean_weight")


def weights(runs: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    shown: list[tuple[str, Any, csr_array]] = []
    for dataset, some in by_dataset(_weighing(runs, selection), _MOST):
        run = next(some[some.noise == some.noise.max()].itertuples())
        if rounds := _snapshots(run.id):
            numbers = silencing_rounds(rounds)
            for number in sorted({numbers[0], numbers[-1]}):
                title = f"{run.variant} on {dataset}, {run.noise}, round {number}"
                shown.append((title, _drawing(run.id), rounds[number]))
    if not shown:
        return
    figure, axes = panels(len(shown), columns=2, height=2.2)
    figure.set_figwidth(11)
    for ax, (title, drawing, silenced) in zip(axes, shown, strict=True):
        rows, columns = silenced.shape
        extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
        W = heat_map(silenced)
        image = ax.imshow(W, aspect="auto", interpolation="nearest", extent=extent, **SHADES)
        ax.set(xlabel="node", ylabel="node" if rows == columns else "community")
        ax.set_title(title, pad=10)
        ax.locator_params(axis="y", integer=True)
        touched = np.unique([*drawing["added"], *drawing["removed"]]) if drawing else np.empty(0)
        if 0 < len(touched) <= columns / 2:
            top: dict[str, Any] = {
                "transform": ax.get_xaxis_transform(),
                "clip_on": False,
                "in_layout": False,
            }
            ax.plot(touched, [1.03] * len(touched), "v", color=_RED, markersize=3, **top)
    figure.colorbar(image, ax=axes, label="W", shrink=min(1, 4 / len(axes)))
    caption = (
        "W in the first round, and in the last that silences anything, for the first seed. Where "
        "nodes share a column it shows their lowest weight. On small graphs, red marks are the "
        "nodes that noise touched, unless it touched most."
    )
    yield Plate("weights", "The weights W", caption, figure)


FIGURES = (graphs, weights)
