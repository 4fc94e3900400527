"""The manual's pictures of results: python benchmarks/pictures.py"""

from unittest.mock import patch

import numpy as np
from matplotlib.figure import Figure
from stored import PICTURES

import silencer
from silencer.auto import detector
from silencer.core.metrics import agreement
from silencer.noise.random import Add
from silencer.results.display.palette import PALETTE


def scan() -> Figure:
    """What auto measures at each scale, beside the truth that it does not see."""
    graph = Add(0.25).apply(silencer.load_dataset("digits"), 0).graph
    with patch.object(detector, "levels_of", wraps=detector.levels_of) as levels_of:
        result = silencer.detect(graph)
    found = levels_of.call_args.args[0]
    scales, truth = found.scales, graph.truth[found.edges.linked]
    counts = [scale.count for scale in scales]
    ari = [np.mean([agreement(truth, run)["ari"] for run in scale.runs]) for scale in scales]

    figure = Figure(figsize=(9, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for name, colour, marker, label in (
        ("stability", PALETTE[0], "o", "Stability between runs"),
        ("prediction", PALETTE[1], "s", "Prediction of hidden edges"),
    ):
        values = [getattr(scale, name) if scale.count >= 2 else np.nan for scale in scales]
        axes.plot(counts, values, color=colour, marker=marker, label=label)
    axes.plot(counts, ari, "--", color="grey", label="ARI with the truth, unseen by auto")
    for number, level in enumerate(result.hierarchy):
        is_default, place = number == result.level, level.n_communities
        axes.axvline(place, color=PALETTE[2], linewidth=3 if is_default else 1, alpha=0.6)
        axes.text(place, 1.04, "default" if is_default else f"level {number}", ha="center")
    ticks = [tick for tick in (2, 5, 10, 20, 50, 100, 200, 500) if tick <= max(counts)]
    axes.set(xscale="log", xlim=(1.8, None), ylim=(0, 1.02), xlabel="Communities at a scale")
    axes.set_xticks(ticks, map(str, ticks))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    return figure


def detect() -> Figure:
    graph = Add(0.1).apply(silencer.load_dataset("football"), 0).graph
    figure = Figure(figsize=(9, 6.3), dpi=100, layout="constrained")
    silencer.detect(graph).plot(figure.subplots())
    return figure


if __name__ == "__main__":
    for draw in scan, detect:
        draw().savefig(PICTURES / f"{draw.__name__}.png")
