"""What a reader must know before the tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import pandas as pd

from silencer.experiment.named_runs import ROW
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
    return _first_few(names, "; ", "rows")


def _first_few(names: Sequence[str], separator: str, unit: str) -> str:
    more = len(names) - _MOST_NAMED
    return separator.join(names[:_MOST_NAMED]) + f" and {more} more {unit}" * (more > 0)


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
    if (cells.lead != "").any():
        yield (
            "The last column says whether the best mean of a row is significantly ahead of the "
            f"second best, which it names: two-sided {_TESTS[selection.test]}, p < {ALPHA}, "
            "without correction."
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
    for objective, some in tuned.groupby(tuned.settings.map(itemgetter("tuning.objective"))):
        how = "on modularity" if objective == "modularity" else f"on the true labels ({objective})"
        yield (
            f"Tuned {how}, on reserved seeds, in {some.trials.max():g} trials or the number given: "
            f"{', '.join(some.variant.unique())}."
        )
    if 0 < len(tuned) < len(runs):
        yield f"Not tuned: {', '.join(runs.variant[runs.trials.isna()].unique())}."


def _notes(runs: pd.DataFrame) -> Iterator[str]:
    """A line for each note and error of a method, with the data sets on which it arose."""
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    run: Any
    for run in runs.sort_values("variant", kind="stable").itertuples():
        for topic, text in [*sorted(run.notes.items()), ("failed", run.error)]:
            if text:
                found[run.method, topic][text].append(run.dataset)
    for (method, topic), texts in found.items():
        for text, datasets in list(texts.items())[:_MOST_NAMED]:
            where = _first_few(list(dict.fromkeys(datasets)), ", ", "data sets")
            yield f"{method} on {where}, {topic.replace('_', ' ')}: {text.removesuffix('.')}."
        if (more := len(texts) - _MOST_NAMED) > 0:
            yield f"{method}, {topic.replace('_', ' ')}: {more} more, in the runs' tags in MLflow."
