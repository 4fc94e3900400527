"""The figures that are curves: scores against noise, sensitivity and convergence."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import color_sequences
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from silencer.experiment.named_runs import metric
from silencer.experiment.report.panels import Plate, by_dataset, leading, panels
from silencer.experiment.report.selection import Selection
from silencer.experiment.report.tables import slug
from silencer.experiment.tracking.store import open_store

_MARKERS = "os^vD<>PX*hpd8"
_COLOURS = [*color_sequences["tab10"], *color_sequences["tab20b"][::4]]
# More bands than this hide each other, so they become error bars.
_MOST_BANDS = 4
_MOST_DOTS = 40
# Points closer than this share of a panel's height cover each other.
_COVERED = 0.01


def against_noise(runs: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    """A figure for each metric and kind of noise. The clean graph is level 0 of every kind."""
    kinds = [kind for kind in runs.sort_values("noise").noise_kind.unique() if kind != "none"]
    for name in selection.drawn:
        title = selection.metrics[name].title
        scored = runs.assign(value=metric(runs, name)).dropna(subset="value")
        for kind in kinds or ["none"]:
            met = scored.dataset.isin(scored.dataset[scored.noise_kind == kind])
            some = scored[met & scored.noise_kind.isin([kind, "none"])]
            if not 0 < some.variant.nunique() <= _MOST_DOTS:
                continue
            file = slug(f"noise_{name}" + f"_{kind}" * (len(kinds) > 1))
            caption = "Mean and standard deviation over seeds."
            few = len(runs.variant.cat.categories) <= len(_MARKERS)
            if few and some.level.notna().all() and some.level.nunique() > 1:
                caption += " A line that covers another is dashed, with hollow marks."
                yield Plate(
                    file, f"{title} against noise: {kind}", caption, _lines(some, selection, title)
                )
            else:
                some = some[some.noise == some.noise.max()]
                under = "without noise" if kind == "none" else f"(noise: {some.noise.max()})"
                yield Plate(file, f"{title} {under}", caption, _dots(some, title))


def _spread(runs: pd.DataFrame, by: str) -> pd.DataFrame:
    return runs.groupby(by, observed=True).value.agg(["mean", "std"]).fillna(0)


def _curve(ax: Axes, cells: pd.DataFrame, band: bool = True, **style: Any) -> Line2D:
    """The means as a line, and their spread as a band or as error bars."""
    (line,) = ax.plot(cells.index, cells["mean"], markersize=4, linewidth=1.4, **style)
    low, high = cells["mean"] - cells["std"], cells["mean"] + cells["std"]
    if band:
        ax.fill_between(cells.index, low, high, color=line.get_color(), alpha=0.12, linewidth=0)
    else:
        ax.vlines(cells.index, low, high, color=line.get_color(), linewidth=0.5)
    return line


def _show_ties(ax: Axes) -> None:
    """Dash each line that covers another, and ring its points, so that those below show."""
    close = _COVERED * np.ptp(ax.get_ylim())
    layers: list[tuple[pd.Series, int]] = []
    for line in ax.lines:
        points = pd.Series(np.asarray(line.get_ydata()), np.asarray(line.get_xdata()))
        # Two close points make a stretch of line, and a line of one point is covered by one.
        covered = [
            layer
            for below, layer in layers
            if ((points - below).abs() < close).sum() >= min(2, len(below))
        ]
        layer = max(covered, default=-1) + 1
        layers.append((points, layer))
        if layer:
            dash = 16 / (layer + 1)
            line.set(dashes=(dash, 16 - dash), markersize=4 + 3 * layer, markerfacecolor="none")


def _lines(runs: pd.DataFrame, selection: Selection, title: str) -> Any:
    variants = list(runs.variant.cat.categories)
    ours = set(runs.variant[selection.is_reference(runs)])
    styles: dict[str, dict[str, Any]] = {
        variant: {"color": "black" if {variant} == ours else colour, "marker": marker}
        for variant, colour, marker in zip(variants, _COLOURS, _MARKERS, strict=False)
        if (runs.variant == variant).any()
    }
    datasets = by_dataset(runs)
    figure, axes = panels(len(datasets))
    for ax, (dataset, some) in zip(axes, datasets, strict=True):
        for variant, own in some.groupby("variant", observed=True):
            _curve(ax, _spread(own, "level"), len(variants) <= _MOST_BANDS, **styles[variant])
        _show_ties(ax)
        ax.set(title=dataset, xlabel=runs.level_key.max(), ylabel=title)
        ax.locator_params(axis="x", nbins=5)
    figure.legend(
        [Line2D([], [], markersize=4, **style) for style in styles.values()],
        list(styles),
        loc="outside lower center",
        ncols=max(3, 2 * min(len(axes), 3)),
        frameon=False,
    )
    return figure


def _dots(runs: pd.DataFrame, title: str) -> Any:
    """The methods one below the other, where there is no range of levels to draw them along."""
    datasets = by_dataset(runs)
    figure, axes = panels(len(datasets), height=0.8 + 0.22 * runs.variant.nunique())
    for ax, (dataset, some) in zip(axes, datasets, strict=True):
        cells = _spread(some, "variant")
        ax.errorbar(cells["mean"], range(len(cells)), xerr=cells["std"], fmt="o", markersize=4)
        ax.set_yticks(range(len(cells)), cells.index)
        ax.set(title=dataset, xlabel=title, ylim=(len(cells) - 0.5, -0.5))
        ax.locator_params(axis="x", nbins=4)
    return figure


def _one_at_a_time(runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each numeric setting that varies, the most runs that differ in it alone."""
    settings = pd.DataFrame(list(runs.settings), index=runs.index).drop(columns="settings")
    for key in settings.columns[settings.nunique() > 1]:
        x = pd.to_numeric(settings[key], errors="coerce")
        rest = settings.drop(columns=key).fillna("").agg("\n".join, axis=1)
        lengths = x.groupby(rest).nunique()
        if lengths.max() > 1:
            yield key, runs.assign(x=x)[rest == lengths.idxmax()]


def sensitivity(runs: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    name = selection.main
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
            _curve(ax, _spread(some.dropna(subset="value"), "x"), marker="o", label=noise)
        _show_ties(ax)
        if 0 < 50 * line.x.min() < line.x.max():
            ax.set_xscale("log")
            ax.xaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
        ax.set(title=title, xlabel=key, ylabel=selection.metrics[name].title)
        ax.legend(frameon=False, fontsize=7)
    caption = "One setting varied with the others held: mean and standard deviation over seeds."
    yield Plate(
        "sensitivity", f"{selection.metrics[name].title} against the settings", caption, figure
    )


def _relative_history(run_id: str, key: str) -> tuple[list[int], list[float]]:
    history = sorted(open_store().get_metric_history(run_id, key), key=lambda m: m.step)
    return [m.step + 1 for m in history], [m.value / (history[-1].value or 1) for m in history]


def convergence(runs: pd.DataFrame, selection: Selection) -> Iterator[Plate]:
    if not (datasets := by_dataset(leading(runs, selection, "loss"))):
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
    yield Plate("convergence", "Convergence of the loss", caption, figure)


FIGURES = (against_noise, sensitivity, convergence)
