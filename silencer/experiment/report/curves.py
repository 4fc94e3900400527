"""The figures that are curves: accuracy against noise, sensitivity and convergence."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib import color_sequences
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from silencer.experiment.report.panels import Plate, by_dataset, leading, panels
from silencer.experiment.report.runs import is_reference, main_metric, metric
from silencer.experiment.report.tables import METRICS, MOST_COLUMNS
from silencer.experiment.tracking.store import open_store

_MARKERS = "os^vD<>PX*hpd8"


def against_noise(runs: pd.DataFrame, reference: str) -> Iterator[Plate]:
    variants = list(runs.variant.drop_duplicates().sort_values())
    if not 0 < len(variants) <= MOST_COLUMNS:
        return
    colours = [*color_sequences["tab10"], *color_sequences["tab20b"][::4]]
    ours = set(runs.variant[is_reference(runs, reference)])
    for name in ("nmi", "ari") if main_metric(runs) == "nmi" else ("modularity",):
        datasets = by_dataset(runs.assign(value=metric(runs, name)).dropna(subset="value"))
        if not datasets:
            continue
        figure, axes = panels(len(datasets))
        handles: dict[int, Any] = {}
        for ax, (dataset, some) in zip(axes, datasets, strict=True):
            noises = list(some.noise.drop_duplicates().sort_values())
            for variant, own in some.groupby("variant", observed=True):
                cells = own.groupby("noise", observed=True).value.agg(["mean", "std"])
                i = variants.index(variant)
                # A small shift keeps the error bars of one noise level from hiding each other.
                x = [noises.index(noise) + (i / len(variants) - 0.5) / 4 for noise in cells.index]
                handles[i] = ax.errorbar(
                    x,
                    cells["mean"],
                    cells["std"].fillna(0),
                    color="black" if {variant} == ours else colours[i],
                    marker=_MARKERS[i],
                    markersize=4,
                    linewidth=1.2,
                    elinewidth=0.5,
                )
            ax.set_xticks(range(len(noises)), [noise.replace(" ", "\n") for noise in noises])
            ax.set(title=dataset, ylabel=METRICS[name].title)
        order = sorted(handles)
        figure.legend(
            [handles[i] for i in order],
            [variants[i] for i in order],
            loc="outside lower center",
            ncols=2 * min(len(axes), 3),
            frameon=False,
        )
        caption = f"{METRICS[name].title} against noise: mean and standard deviation over seeds."
        yield Plate(f"noise_{name}", caption, figure)


def _one_at_a_time(runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each numeric setting that varies, the runs along its longest line through the others."""
    settings = pd.DataFrame(list(runs.settings), index=runs.index).drop(columns="settings")
    for key in settings.columns[settings.nunique() > 1]:
        x = pd.to_numeric(settings[key], errors="coerce")
        rest = settings.drop(columns=key).fillna("").agg("\n".join, axis=1)
        lengths = x.groupby(rest).nunique()
        if lengths.max() > 1:
            yield key, runs.assign(x=x)[rest == lengths.idxmax()]


def sensitivity(runs: pd.DataFrame, reference: str) -> Iterator[Plate]:
    name = main_metric(runs)
    lines = [
        (f"{method} on {dataset}", key, line)
        for dataset, some in by_dataset(runs.assign(value=metric(runs, name)))
        for method, own in some[some.trials.isna()].groupby("method")
        for key, line in _one_at_a_time(own)
    ]
    if not lines:
        return
    figure, axes = panels(len(lines), columns=2)
    for ax, (title, key, line) in zip(axes, lines, strict=True):
        for noise, some in line.groupby("noise", observed=True):
            cells = some.groupby("x").value.agg(["mean", "std"]).fillna(0)
            ax.plot(cells.index, cells["mean"], marker="o", markersize=3, label=noise)
            spread = cells["mean"] - cells["std"], cells["mean"] + cells["std"]
            ax.fill_between(cells.index, *spread, alpha=0.15, linewidth=0)
        if 0 < 50 * line.x.min() < line.x.max():
            ax.set_xscale("log")
            ax.xaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        ax.set(title=title, xlabel=key, ylabel=METRICS[name].title)
        ax.legend(frameon=False, fontsize=7)
    caption = "One setting varied with the others held: mean and standard deviation over seeds."
    yield Plate("sensitivity", caption, figure)


def _relative_history(run_id: str, key: str) -> tuple[list[int], list[float]]:
    history = sorted(open_store().get_metric_history(run_id, key), key=lambda m: m.step)
    return [m.step + 1 for m in history], [m.value / (history[-1].value or 1) for m in history]


def convergence(runs: pd.DataFrame, reference: str) -> Iterator[Plate]:
    if not (datasets := by_dataset(leading(runs, reference, "loss"))):
        return
    figure, axes = panels(len(datasets))
    for ax, (dataset, some) in zip(axes, datasets, strict=True):
        variant = some.variant.iloc[0]
        for run in some[some.variant == variant].drop_duplicates("noise").itertuples():
            (line,) = ax.plot(*_relative_history(run.id, "loss"), label=run.noise)
            ax.plot(*_relative_history(run.id, "loss_decoder"), ":", color=line.get_color())
        ax.set(title=f"{variant} on {dataset}", xlabel="sweep", ylabel="loss / last loss")
        ax.ticklabel_format(axis="y", useOffset=False)
        ax.legend(frameon=False, fontsize=7)
    caption = (
        "The objective (solid) and the reconstruction loss (dotted) after each sweep, for the "
        "first seed. The objective may jump at the start of a round, when gamma grows."
    )
    yield Plate("convergence", caption, figure)


FIGURES = (against_noise, sensitivity, convergence)
