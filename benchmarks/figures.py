"""The figures of the manual, from the saved results."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from summaries import means, paper_scores

from silencer.results.display.palette import PALETTE

NAMES = {
    "auto": "auto (the default)",
    "leiden": "Leiden",
    "infomap": "Infomap",
    "spectral": "Spectral",
    "silencer": "The paper's Silencer",
    "danmf": "DANMF",
}
COLOURS = dict(zip(NAMES, PALETTE, strict=False))
MARKERS = dict(zip(NAMES, "os^Dvp", strict=True))


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 3.6), dpi=110, layout="constrained")
    panels = figure.subplots(1, count, sharey=True)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    return figure, list(panels)


def _against_noise(axes: Axes, scores: pd.Series, method: str, **style: object) -> None:
    """A line through the scores of the clean graphs and of those with added edges."""
    scores = scores.rename({"none": "add share=0"}).filter(like="add share=")
    shares = [100 * float(noise.partition("=")[2]) for noise in scores.index]
    axes.plot(shares, scores, color=COLOURS[method], marker=MARKERS[method], **style)
    axes.set_xticks(shares, [f"{share:.0f}%" for share in shares])


def accuracy() -> Figure:
    figure, panels = _panels(2)
    suites = {
        "14 real networks, k not given": means("real", "ari", "noise", k_given=False),
        "9 classic networks, k given": means("robustness", "ari", "noise"),
    }
    for axes, (title, table) in zip(panels, suites.items(), strict=True):
        for method in (method for method in NAMES if method in table):
            width = 3 if method == "auto" else 1.3
            _against_noise(axes, table[method], method, label=NAMES[method], linewidth=width)
        axes.set(title=title, xlabel="False edges added", ylim=(0, 0.7))
        axes.legend(frameon=False, loc="lower left")
    panels[0].set_ylabel("Mean ARI with the true classes")
    return figure


def measurers() -> Figure:
    table, (figure, panels) = means("measurers", "ami", "noise"), _panels(4)
    for axes, method in zip(panels, ("silencer", "danmf", "leiden", "infomap"), strict=True):
        _against_noise(axes, table[f"{method}+decoys"], method, label="with decoys")
        _against_noise(axes, table[method], method, label="plain", linestyle="--", mfc="white")
        axes.set(title=NAMES[method], xlabel="False edges added", ylim=(0, 0.65))
        axes.legend(frameon=False, loc="lower left")
    panels[0].set_ylabel("Mean AMI over 23 networks")
    return figure


def reproduction() -> Figure:
    scores = paper_scores("table2", "table4", "table6", "table7").dropna(subset="paper")
    is_ours = scores.index.get_level_values("method").str.startswith("silencer")
    figure, panels = _panels(2)
    titles = {"faithful": "Faithful", "tuned": "Tuned, with the start and the read-out"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.8)
        rivals, ours = scores[~is_ours], scores[is_ours]
        axes.scatter(rivals.paper, rivals[column], 14, PALETTE[0], alpha=0.6, label="Its rivals")
        axes.scatter(ours.paper, ours[column], 22, PALETTE[1], "D", label="Silencer")
        axes.set(title=title, xlabel="NMI in the paper", xlim=(0, 1), ylim=(0, 1))
    panels[0].set_ylabel("NMI here")
    panels[1].legend(frameon=False, loc="lower right")
    return figure


FIGURES = (accuracy, measurers, reproduction)
