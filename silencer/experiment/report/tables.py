"""A report's tables, as rows of text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from silencer.compute.hashing import digest
from silencer.experiment.named_runs import ROW
from silencer.experiment.report.cells import judge, lead, over_datasets, top_two
from silencer.experiment.report.selection import Metric, Selection
from silencer.experiment.report.statistics import TOLERANCE, rank_methods, signed_rank

# A table with more methods than this lists them downwards, and a wider one is split.
_MOST_COLUMNS = 16
_LEAD = "lead over the runner-up"


class Cell(NamedTuple):
    text: str
    best: bool = False
    #: A significant difference from the reference: 1 for better, -1 for worse.
    verdict: int = 0
    note: str = ""
    #: The p-value in words, for the page.
    test: str = ""


@dataclass(frozen=True)
class ScoreTable:
    #: Unique within a report, and fit for a LaTeX label.
    name: str
    title: str
    header: list[str]
    rows: list[list[Cell]]


#: By the names of a row, its cells by column.
Rows = Mapping[tuple[str, ...], Mapping[str, Cell]]


def slug(text: str) -> str:
    """`text` as part of a file's name or of a label. Different texts stay different."""
    plain = re.sub(r"[^A-Za-z0-9_.-]+", "-", text)
    return plain if plain == text else f"{plain[:60].strip('-')}-{digest(text)[:4]}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def all_tables(cells: pd.DataFrame, selection: Selection) -> Iterator[ScoreTable]:
    variants = list(cells.variant.cat.categories)
    for name, kind in selection.metrics.items():
        part, label = cells[cells.metric == name], slug(name)
        yield from _lay_out(label, kind.title, ROW, variants, _scores(part, kind, cells))
        ours = set(part.variant[part.reference])
        for half, blocks in over_datasets(part) if name in selection.compared else ():
            suffix = "-no-k" * bool(half)
            means: Rows = {(noise,): _means(block, kind, ours) for noise, block in blocks.items()}
            title = f"{kind.title}, mean over data sets{half}"
            yield from _lay_out(f"{label}:mean{suffix}", title, ["noise"], variants, means)
            ranks: Rows = {(noise,): _ranks(block, kind) for noise, block in blocks.items()}
            title = f"{kind.title}, mean rank over data sets{half}"
            yield from _lay_out(f"{label}:rank{suffix}", title, ["noise"], variants, ranks)
        if name == selection.main and kind.sense == 1:
            title = f"{kind.title}: gain of {selection.reference} over each method"
            yield from _lay_out(f"{label}:gain", title, ROW, variants, _gains(part))


def _is_best(means: pd.Series, sense: int) -> pd.Series:
    signed = means * sense
    return (signed >= signed.max() - TOLERANCE) & bool(sense and means.count() > 1)


def _test(p_holm: float, too_few: bool, unit: str) -> str:
    words = [p_value(p_holm)] if pd.notna(p_holm) else []
    return ", ".join(words + [f"too few {unit}"] * bool(too_few))


def _lead(runner_up: str, p_lead: float, lead: str) -> Cell:
    return Cell(f"{lead} ({runner_up}" + (f", {p_value(p_lead)})" if pd.notna(p_lead) else ")"))


def _scores(part: pd.DataFrame, kind: Metric, cells: pd.DataFrame) -> Rows:
    seeds, trials = cells.seeds.max(), cells.trials.max()
    best = part.groupby(ROW, observed=True)["mean"].transform(_is_best, kind.sense)
    rows: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(dict)
    cell: Any
    for cell in part.assign(best=best).itertuples():
        names = cell.dataset, cell.noise
        notes = [f"{n} {word}" for word in ("failed", "unfinished") if (n := getattr(cell, word))]
        if cell.seeds:
            notes[:0] = [f"{cell.trials:g} trials"] * bool(cell.trials < trials)
            notes[:0] = [f"n={cell.seeds}"] * bool(cell.seeds < seeds)
            text = f"{cell.mean:.{kind.digits}f}"
            text += f" ± {cell.std:.{kind.digits}f}" * (cell.seeds > 1)
            test = _test(cell.p_holm, cell.too_few, "seeds") if cell.seeds > 1 else ""
            if cell.samples == 1 < cell.seeds:
                test = "one sample, no test"
            shown = Cell(text, bool(cell.best), cell.verdict, ", ".join(notes), test)
            rows[names][cell.variant] = shown
            if cell.lead:
                rows[names][_LEAD] = _lead(cell.runner_up, cell.p_lead, cell.lead)
        elif notes:
            rows[names][cell.variant] = Cell(", ".join(notes))
    return rows


def _means(block: pd.DataFrame, kind: Metric, ours: set[str]) -> dict[str, Cell]:
    means = block.mean()
    best = _is_best(means, kind.sense)
    row = {name: Cell(f"{mean:.{kind.digits}f}", bool(best[name])) for name, mean in means.items()}
    if len(references := [name for name in block if name in ours]) == 1:
        differences = block.drop(columns=references).sub(block[references[0]], axis=0)
        outcomes = {name: signed_rank(each.to_numpy()) for name, each in differences.items()}
        for name, found in judge(outcomes, kind.sense).items():
            test = _test(found["p_holm"], found["too_few"], "data sets")
            row[name] = row[name]._replace(verdict=found["verdict"], test=test)
    if len(means) > 1:
        first, second = top_two(means, kind.sense)
        outcome = signed_rank((block[first] - block[second]).to_numpy())
        row[_LEAD] = _lead(**lead(second, means[first] - means[second], outcome))
    return row


def _ranks(block: pd.DataFrame, kind: Metric) -> dict[str, Cell]:
    if block.shape[1] < 2:
        return {}
    ranking = rank_methods(block.to_numpy() * kind.sense)
    ranks = pd.Series(ranking.mean_ranks, block.columns)
    best = _is_best(ranks, -1)
    return {name: Cell(f"{rank:.2f}", bool(best[name])) for name, rank in ranks.items()} | {
        "data sets": Cell(str(len(block))),
        "Friedman test": Cell(p_value(ranking.p)),
        "critical difference": Cell(f"{ranking.critical_difference:.2f}"),
    }


def _gains(part: pd.DataFrame) -> Rows:
    ours = part[part.reference].drop_duplicates(ROW, keep=False)[[*ROW, "mean"]].dropna()
    both = part[~part.reference & (part["mean"] > 0)].merge(ours, on=ROW, suffixes=("", "_ours"))
    rows: dict[tuple[str, ...], dict[str, Cell]] = defaultdict(dict)
    for cell in both.itertuples():
        gain = cell.mean_ours / cell.mean - 1
        rows[cell.dataset, cell.noise][cell.variant] = Cell(f"{gain:+z.1%}")
    return rows


def _lay_out(
    name: str, title: str, index: list[str], variants: Sequence[str], rows: Rows
) -> Iterator[ScoreTable]:
    rows = {names: row for names, row in rows.items() if row}
    used = dict.fromkeys(column for row in rows.values() for column in row)
    columns = [column for column in dict.fromkeys([*variants, *used]) if column in used]
    if len(columns) > _MOST_COLUMNS:
        rows = {(c,): {", ".join(n): r[c] for n, r in rows.items() if c in r} for c in columns}
        index, columns = ["method"], list(dict.fromkeys(c for row in rows.values() for c in row))
    for number, first in enumerate(range(0, len(columns), _MOST_COLUMNS), 1):
        some = columns[first : first + _MOST_COLUMNS]
        body = [
            [*map(Cell, names), *(row.get(column, Cell("–")) for column in some)]
            for names, row in rows.items()
        ]
        more = number > 1
        yield ScoreTable(
            name + f":part{number}" * more, title + f", part {number}" * more, index + some, body
        )
