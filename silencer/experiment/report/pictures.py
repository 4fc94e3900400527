"""The figures made from artifacts: small graphs with their mistakes, and heat maps of W."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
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
from silencer.experiment.report.panels import Plate, by_dataset, leading, panels
from silencer.experiment.report.runs import is_reference, main_metric, metric
from silencer.experiment.tracking.heatmaps import SHADES, heat_map
from silencer.experiment.tracking.snapshots import load_snapshot
from silencer.experiment.tracking.store import open_store

_MOST = 6
_RED = "#d62728"
# Colours for classes, without the red that marks mistakes.
_CLASSES = np.delete(colormaps["tab20"](np.r_[0:20:2, 1:20:2]), [3, 13], axis=0)


def _drawing(run_id: str) -> dict[str, Array] | None:
    if all(item.path != "drawing.json" for item in open_store().list_artifacts(run_id)):
        return None
    with TemporaryDirectory() as folder:
        path = Path(open_store().download_artifacts(run_id, "drawing.json", folder))
        stored = json.loads(path.read_text())
    pairs = {
        key: np.array(stored[key], int).reshape(-1, 2) for key in ("edges", "added", "removed")
    }
    return pairs | {key: np.array(stored[key] or stored["labels"]) for key in ("truth", "labels")}


def misplaced(truth: Array, labels: Array) -> Array:
    """The nodes that the best one-to-one matching of communities to classes gets wrong."""
    classes, communities = indicator(truth), indicator(labels)
    rows, columns = linear_sum_assignment((classes.T @ communities).toarray(), maximize=True)
    right = (classes[:, rows] * communities[:, columns]).sum(axis=1) > 0
    return (~right | (labels < 0)) & (truth >= 0)


def _draw_graph(ax: Axes, title: str, drawing: dict[str, Array], places: Array) -> None:
    removed = set(map(tuple, drawing["removed"]))
    kept = [edge for edge in drawing["edges"] if tuple(edge) not in removed]
    ax.add_collection(LineCollection(list(places[kept]), colors="#c4c4c4", linewidths=0.5))
    for key, style in (("added", "solid"), ("removed", "dashed")):
        lines = list(places[drawing[key]])
        ax.add_collection(LineCollection(lines, colors=_RED, linewidths=0.9, linestyles=style))
    wrong, size = misplaced(drawing["truth"], drawing["labels"]), 400 / len(places) ** 0.5
    ax.scatter(
        places[:, 0], places[:, 1], s=size, c=_CLASSES[drawing["truth"] % len(_CLASSES)], zorder=2
    )
    ax.scatter(
        places[wrong, 0],
        places[wrong, 1],
        s=1.8 * size,
        c="none",
        edgecolors=_RED,
        linewidths=1.5,
        zorder=3,
    )
    ax.set_title(f"{title}: {wrong.sum()} misplaced")
    ax.set_axis_off()


def graphs(runs: pd.DataFrame, reference: str) -> Iterator[Plate]:
    runs = runs.assign(value=metric(runs, main_metric(runs)), ours=is_reference(runs, reference))
    for number, (dataset, some) in enumerate(by_dataset(runs, _MOST), 1):
        some = some[some.noise == some.noise.max()]
        first = some[some.seed == some.seed.min()]
        # The reference, DANMF as in the paper, and then the best on average over all seeds.
        means = some.groupby("variant", observed=True).value.mean()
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
        caption = (
            f"{dataset} under {run.noise}, seed {run.seed}. Colours are the true classes, where "
            "known. Red edges were added (solid) or removed (dashed); rings mark misplaced nodes."
        )
        yield Plate(f"graph_{number}", caption, figure)


def _snapshots(run_id: str) -> dict[int, csr_array]:
    if not open_store().list_artifacts(run_id, "weights"):
        return {}
    with TemporaryDirectory() as folder:
        paths = Path(open_store().download_artifacts(run_id, "weights", folder)).glob("*.npz")
        return {
            int(path.stem.removeprefix("round_")): load_snapshot(path) for path in sorted(paths)
        }


def weights(runs: pd.DataFrame, reference: str) -> Iterator[Plate]:
    shown: list[tuple[str, Any, csr_array]] = []
    for dataset, some in by_dataset(leading(runs, reference, "gamma"), _MOST):
        run = next(some[some.noise == some.noise.max()].itertuples())
        if rounds := _snapshots(run.id):
            numbers = [number for number in rounds if rounds[number].nnz] or list(rounds)
            for number in (numbers[0], numbers[-1]):
                title = f"{run.variant} on {dataset}, {run.noise}, round {number}"
                shown.append((title, _drawing(run.id), rounds[number]))
    if not shown:
        return
    figure, axes = panels(len(shown), columns=2, height=2.2)
    figure.set_figwidth(11)
    for ax, (title, drawing, silenced) in zip(axes, shown, strict=True):
        rows, columns = silenced.shape
        image = ax.imshow(
            heat_map(silenced),
            aspect="auto",
            interpolation="nearest",
            extent=(-0.5, columns - 0.5, rows - 0.5, -0.5),
            **SHADES,
        )
        ax.set(xlabel="node", ylabel="node" if rows == columns else "community")
        ax.set_title(title, pad=10)
        ax.locator_params(axis="y", integer=True)
        if drawing:
            touched = np.unique([*drawing["added"], *drawing["removed"]])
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
        "nodes that noise touched."
    )
    yield Plate("weights", caption, figure)


FIGURES = (graphs, weights)
