"""What a reader must know before the tables."""

from collections.abc import Iterator

import pandas as pd

from silencer.experiment.report.runs import ROW
from silencer.experiment.report.selection import Selection
from silencer.experiment.report.statistics import ALPHA, seeds_needed

_TESTS = {
    "paired": "Wilcoxon signed-rank test, paired by seed",
    "rank-sum": "Wilcoxon rank-sum test",
}
_MOST_NAMED = 4


def legend(runs: pd.DataFrame, cells: pd.DataFrame, selection: Selection) -> list[str]:
    seeds = cells.seeds.max()
    first = (
        f"Mean ± standard deviation over {seeds} seeds, or over the n given."
        if seeds > 1
        else ("Each figure is from one seed." if seeds else "No run has finished.")
    )
    first += " The best mean of each graph is in bold. A dash marks a cell that was not run."
    return [first, *_tests(cells, selection), *_tuning(runs), *_notes(runs)]


def _rows(cells: pd.DataFrame, among: pd.DataFrame) -> str:
    """The rows that these cells lie in, in words."""
    names = [f"{dataset}, {noise}" for dataset, noise in cells[ROW].drop_duplicates().to_numpy()]
    if len(names) == len(among[ROW].drop_duplicates()):
        return "any row"
    more = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + f" and {more} more rows" * (more > 0)


def _tests(cells: pd.DataFrame, selection: Selection) -> Iterator[str]:
    name = next((name for name, kind in selection.metrics.items() if kind.sense), None)
    cells = cells[(cells.metric == name) & (cells.seeds > 0)]
    if cells.variant.nunique() < 2:
        return
    if cells.samples.notna().any():
        yield (
            f"An arrow marks a method better (up) or worse (down) than {selection.reference}: "
            f"two-sided {_TESTS[selection.test]}, "
            "with Holm's correction over the methods of a row, "
            f"p < {ALPHA}. Where the seed changes neither the graph nor either score, all seeds "
            "are one sample."
        )
    references = cells.groupby(ROW, observed=True).reference.transform("sum")
    if len(several := cells[references > 1]):
        example = several.variant[several.reference].iloc[0]
        yield (
            f"No tests in {_rows(several, cells)}: {selection.reference} has several columns. "
            f'Name one, as in --reference "{example}".'
        )
    if len(none := cells[references == 0]):
        yield f"No tests in {_rows(none, cells)}: {selection.reference} has no result there."
    repeated = (cells.samples == 1) & (cells.seeds > 1)
    if len(short := cells[cells.too_few & ~repeated]):
        most = cells.groupby(ROW, observed=True).samples.count().max()
        yield (
            f"Too few seeds for a difference to show in {_rows(short, cells)}: "
            f"this test needs {seeds_needed(selection.test, most)} with {most + 1} methods."
        )
    if cells.dataset.nunique() > 1:
        yield (
            "Over data sets, each is one sample: arrows are from the signed-rank test paired by "
            "data set, and rank 1 is the best. A method is there only if it ran on all of them."
        )


def _tuning(runs: pd.DataFrame) -> Iterator[str]:
    tuned = runs[runs.trials.notna()]
    for objective, some in tuned.groupby([each["tuning.objective"] for each in tuned.settings]):
        how = "on modularity" if objective == "modularity" else f"on the true labels ({objective})"
        yield (
            f"Tuned {how}, on reserved seeds, in {some.trials.max():g} trials or the number given: "
            f"{', '.join(some.variant.unique())}."
        )
    if 0 < len(tuned) < len(runs):
        yield f"Not tuned: {', '.join(runs.variant[runs.trials.isna()].unique())}."


def _notes(runs: pd.DataFrame) -> Iterator[str]:
    for method, some in runs.groupby("method", sort=False):
        notes = list(dict.fromkeys(note for notes in some.notes for note in notes))
        if 0 < len(notes) <= _MOST_NAMED:  # more than a few are details of single runs
            yield f"{method}: {'; '.join(notes)}."
        errors = some.error[some.error != ""].unique()[:_MOST_NAMED]
        yield from (f"{method} failed: {error}" for error in errors)
