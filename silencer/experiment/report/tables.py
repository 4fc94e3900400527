"""Means, spreads and significance tests, laid out as tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from silencer.core.adjacency import Array
from silencer.experiment.report.runs import CELL, ROW, is_reference, main_metric, metric

ALPHA = 0.05
#: A table with more methods than this lists them downwards.
MOST_COLUMNS = 14


class Metric(NamedTuple):
    title: str
    #: 1 where more is better, -1 where less is, and 0 where neither is.
    sense: int = 1
    digits: int = 3


METRICS = {
    "nmi": Metric("NMI"),
    "ami": Metric("AMI"),
    "ari": Metric("ARI"),
    "f1": Metric("Pairwise F1"),
    "modularity": Metric("Modularity"),
    "n_communities": Metric("Communities found", 0, 1),
    "fit_seconds": Metric("Seconds per fit", -1, 2),
    "decoder_error": Metric("Decoder error", -1, 4),
    "encoder_error": Metric("Encoder error", -1, 4),
    "edge_auc": Metric("AUC of the edge probabilities for added edges"),
    "noise_share": Metric("Estimated noise share", 0),
    "weight_auc": Metric("AUC of a node's lowest weight for touching a changed edge", 0),
    "degree_auc": Metric("AUC of a node's degree for touching a changed edge", 0),
}
_SCORES = ("nmi", "ami", "ari", "modularity", "edge_auc")


class Cell(NamedTuple):
    text: str
    best: bool = False
    #: A significant difference from the reference: 1 for better, -1 for worse.
    verdict: int = 0
    note: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[Cell]]


def holm(p: Array) -> Array:
    """The p-values of a family of tests under Holm's step-down correction."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def summarise(runs: pd.DataFrame, reference: str) -> pd.DataFrame:
    """A row for each metric and cell."""
    runs = runs.assign(
        failed=runs.status == "FAILED",
        unfinished=~runs.status.isin(["FAILED", "FINISHED"]),
        reference=is_reference(runs, reference),
    )
    parts = []
    for name, kind in METRICS.items():
        values = runs.assign(value=metric(runs, name))
        if values.value.isna().all() and name != main_metric(runs):
            continue
        groups = values.groupby(CELL, observed=True)
        cells = groups.agg(
            mean=("value", "mean"),
            std=("value", "std"),
            seeds=("value", "count"),
            failed=("failed", "sum"),
            unfinished=("unfinished", "sum"),
            trials=("trials", "max"),
            reference=("reference", "any"),
        ).reset_index()
        samples = [sample.dropna().to_numpy() for _, sample in groups["value"]]
        cells["p_holm"], cells["verdict"] = np.nan, 0
        for _, row in cells[cells.seeds > 1].groupby(ROW, observed=True):
            ours, others = row.index[row.reference], row.index[~row.reference]
            if kind.sense and len(ours) == 1 and len(others):
                tests = [mannwhitneyu(samples[i], samples[ours[0]]) for i in others]
                p = holm(np.nan_to_num([test.pvalue for test in tests], nan=1))
                # The side is that of the ranks, which an outlier can set against the means.
                even = row.seeds[others] * row.seeds[ours[0]] / 2
                side = np.sign([test.statistic for test in tests] - even).astype(int)
                cells.loc[others, "p_holm"] = p
                cells.loc[others, "verdict"] = side * kind.sense * (p < ALPHA)
        parts.append(cells.assign(metric=name))
    return pd.concat(parts, ignore_index=True)


def all_tables(runs: pd.DataFrame, cells: pd.DataFrame, reference: str) -> Iterator[Table]:
    for name, part in cells.groupby("metric", sort=False):
        kind = METRICS[str(name)]
        texts = [_cell(cell, kind, cells) for cell in part.itertuples()]
        yield _lay_out(kind.title, part.assign(cell=texts), ROW, kind.sense)
        if name in _SCORES and part.dataset.nunique() > 1:
            yield from _means_over_datasets(runs, part, kind)
        if name == main_metric(runs):
            yield from _gains(part, kind, reference)


def _cell(cell: Any, kind: Metric, cells: pd.DataFrame) -> Cell:
    lost = [f"{n} {word}" for word in ("failed", "unfinished") if (n := getattr(cell, word))]
    if not cell.seeds:
        return Cell(", ".join(lost))
    notes = [f"n={cell.seeds}"] * int(cell.seeds < cells.seeds.max())
    if cell.trials < cells.trials.max():
        notes.append(f"{cell.trials:g} trials")
    text = f"{cell.mean:.{kind.digits}f}"
    if cell.seeds > 1:
        text += f" ± {cell.std:.{kind.digits}f}"
    return Cell(text, verdict=cell.verdict, note=", ".join(notes + lost))


def _means_over_datasets(runs: pd.DataFrame, part: pd.DataFrame, kind: Metric) -> Iterator[Table]:
    """A method has a mean only where it has every cell, or a hard cell left out would help it."""
    chosen_k = part.dataset.isin(runs.dataset[runs.k_note == " (k not given)"])
    for chosen, half in part[part.seeds > 0].groupby(chosen_k):
        grid = half.pivot(index=ROW, columns="variant", values="mean")
        by_noise = grid.groupby("noise", observed=True)
        means = pd.concat([by_noise.mean(skipna=False), grid.mean(skipna=False).to_frame("all").T])
        long = means.rename_axis(index="noise").stack().dropna().rename("mean").reset_index()
        long["cell"] = [Cell(f"{mean:.3f}") for mean in long["mean"]]
        if len(long):
            title = f"{kind.title}, mean over data sets" + " (k not given)" * bool(chosen)
            yield _lay_out(title, long, ["noise"], kind.sense)


def _gains(part: pd.DataFrame, kind: Metric, reference: str) -> Iterator[Table]:
    ours = part[part.reference].drop_duplicates(ROW, keep=False)[[*ROW, "mean"]].dropna()
    both = part[~part.reference & (part["mean"] > 0)].merge(ours, on=ROW, suffixes=("", "_ours"))
    if len(both):
        both["cell"] = [Cell(f"{gain:+.1%}") for gain in both.mean_ours / both["mean"] - 1]
        yield _lay_out(f"{kind.title}: gain of {reference} over each method", both, ROW, 0)


def _lay_out(title: str, part: pd.DataFrame, index: list[str], sense: int) -> Table:
    part = part[[bool(cell.text) for cell in part.cell]]
    variants = list(part.variant.drop_duplicates().sort_values())
    rows = []
    for names, row in part.groupby(index, observed=True, sort=False):
        best = (row["mean"] * sense).max() if sense and row["mean"].count() > 1 else np.nan
        found = {
            variant: cell._replace(best=bool(mean * sense == best))
            for variant, cell, mean in zip(row.variant, row.cell, row["mean"], strict=True)
        }
        rows.append([*map(Cell, names), *(found.get(variant, Cell("–")) for variant in variants)])
    if len(variants) <= MOST_COLUMNS:
        return Table(title, index + variants, rows)
    header = ["method", *(", ".join(cell.text for cell in row[: len(index)]) for row in rows)]
    columns = zip(*(row[len(index) :] for row in rows), strict=True)
    return Table(title, header, [[Cell(v), *c] for v, c in zip(variants, columns, strict=True)])


def legend(runs: pd.DataFrame, reference: str) -> list[str]:
    """What a reader must know before the tables."""
    seeds = runs[runs.status == "FINISHED"].groupby(CELL, observed=True).size().max()
    lines = [
        f"Mean ± standard deviation over {0 if pd.isna(seeds) else seeds} seeds, or over the n "
        "given. The best mean of each graph is in bold. A dash marks a cell that was not run."
    ]
    ours = runs[is_reference(runs, reference)].groupby(ROW, observed=True).variant.nunique()
    if (ours == 1).any():
        lines.append(
            f"An arrow marks a method better (up) or worse (down) than {reference}: two-sided "
            f"Wilcoxon rank-sum test, with Holm's correction over the methods, p < {ALPHA}."
        )
    else:
        lines.append(f"No significance tests: {reference} is not exactly one of the methods below.")
    tuned = runs[runs.trials.notna()]
    for objective, some in tuned.groupby([each["tuning.objective"] for each in tuned.settings]):
        how = "on modularity" if objective == "modularity" else f"on the true labels ({objective})"
        lines.append(
            f"Tuned {how}, on reserved seeds, in {some.trials.max():g} trials or the number given: "
            f"{', '.join(some.variant.unique())}."
        )
    for method, some in runs.groupby("method", sort=False):
        notes = list(dict.fromkeys(note for notes in some.notes for note in notes))
        if 0 < len(notes) <= 4:  # more than a few are details of single runs
            lines.append(f"{method}: {'; '.join(notes)}.")
        lines += [f"{method} failed: {error}" for error in some.error.unique()[:4] if error]
    return lines
