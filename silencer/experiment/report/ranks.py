"""Critical-difference diagrams (Demšar 2006): mean ranks, joined where they do not differ."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from silencer.core.adjacency import Array
from silencer.experiment.report.cells import over_datasets
from silencer.experiment.report.panels import Plate, panels
from silencer.experiment.report.selection import Selection
from silencer.experiment.report.statistics import ALPHA, rank_methods
from silencer.experiment.report.tables import p_value, slug

_MOST_PANELS = 12


def cliques(ranks: Array, difference: float) -> list[tuple[int, int]]:
    """In sorted `ranks`, the ends of each longest run that spans less than `difference`."""
    lasts = np.searchsorted(ranks, ranks + difference) - 1
    return [
        (first, int(last))
        for first, last in enumerate(lasts)
        if last > first and (first == 0 or last > lasts[first - 1])
    ]


def _draw(ax: Axes, noise: str, scores: pd.DataFrame) -> None:
    ranking, k = rank_methods(scores.to_numpy()), scores.shape[1]
    ranks = pd.Series(ranking.mean_ranks, scores.columns).sort_values(kind="stable")
    # Nemenyi's test follows Friedman's, so without a difference overall no pair has one.
    difference = ranking.critical_difference if ranking.p < ALPHA else np.inf
    bars = cliques(ranks.to_numpy(), difference)
    for line, (first, last) in enumerate(bars, 1):
        ends = ranks.iloc[[first, last]]
        ax.plot(ends, [line / 2] * 2, color="black", lw=3, solid_capstyle="round", clip_on=False)
    top, half = len(bars) / 2 + 0.8, (k + 1) // 2
    for place, (name, rank) in enumerate(ranks.items()):
        left = place < half
        edge, depth = (1, top + place) if left else (k, top + k - 1 - place)
        ax.plot([rank, rank, edge], [0, depth, depth], color="#555555", lw=0.8, clip_on=False)
        ax.annotate(
            f"{name} ({rank:.2f})",
            (edge, depth),
            (-5 if left else 5, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
        )
    ax.set(xlim=(1, k), ylim=(top + half - 0.3, 0), yticks=[])
    ax.set_xticks(range(1, k + 1, 1 + k // 20))
    ax.xaxis.tick_top()
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    under = {"all": "All noises", "none": "No noise"}.get(noise, noise)
    ax.set_title(
        f"{under}: {len(scores)} data sets, Friedman {p_value(ranking.p)}, "
        f"critical difference {ranking.critical_difference:.2f}"
    )


def diagrams(cells: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    for name in selection.compared[:1]:
        kind = selection.metrics[name]
        for half, blocks in over_datasets(cells[cells.metric == name]):
            shown = [item for item in blocks.items() if item[1].shape[1] > 1][-_MOST_PANELS:]
            if not shown:
                continue
            most = max(block.shape[1] for _, block in shown)
            figure, axes = panels(len(shown), columns=1, height=1.0 + 0.16 * most)
            figure.set_figwidth(8)
            for ax, (noise, block) in zip(axes, shown, strict=True):
                _draw(ax, noise, block * kind.sense)
            caption = (
                "Rank 1 is the best. A bar joins methods that Friedman's test and then Nemenyi's "
                f"cannot tell apart at {ALPHA}."
            )
            title = f"Critical-difference diagram: mean rank by {kind.title}{half}"
            yield Plate(f"ranks_{slug(name)}" + "_no_k" * bool(half), title, caption, figure)
