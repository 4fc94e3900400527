"""The figures behind the tables: means, spreads and tests, by cell and over data sets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from silencer.experiment.named_runs import CELL, K_NOT_GIVEN, ROW, metric
from silencer.experiment.report.selection import Selection
from silencer.experiment.report.statistics import ALPHA, TESTS, TOLERANCE, Outcome, holm

_UNTESTED = {"p_holm": np.nan, "verdict": 0, "samples": np.nan, "too_few": False}
_NOT_BEST = {"runner_up": None, "p_lead": np.nan, "lead": ""}


def summarise(runs: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """A row for each metric and cell."""
    runs = runs.assign(
        failed=runs.status == "FAILED",
        unfinished=~runs.status.isin(["FAILED", "FINISHED"]),
        reference=selection.is_reference(runs),
    )
    parts = []
    for name, kind in selection.metrics.items():
        groups = runs.assign(value=metric(runs, name)).groupby(CELL, observed=True)
        cells = groups.agg(
            mean=("value", "mean"),
            std=("value", "std"),
            seeds=("value", "count"),
            failed=("failed", "sum"),
            unfinished=("unfinished", "sum"),
            trials=("trials", "max"),
            reference=("reference", "any"),
        ).reset_index()
        samples: dict[int, dict[tuple[int, str], float]] = defaultdict(dict)
        columns = groups.ngroup(), runs.seed, runs.graph, metric(runs, name)
        for cell, seed, graph, value in zip(*columns, strict=True):
            if np.isfinite(value):
                samples[cell][seed, graph] = value

        tests: dict[int, dict[str, Any]] = defaultdict(lambda: _UNTESTED | _NOT_BEST)
        test = TESTS[selection.test]
        for _, row in cells.loc[list(samples) if kind.sense else []].groupby(ROW, observed=True):
            ours, others = row.index[row.reference], row.index[~row.reference]
            if len(ours) == 1:
                outcomes = {i: test(samples[i], samples[ours[0]]) for i in others}
                for i, verdict in judge(outcomes, kind.sense).items():
                    tests[i] |= verdict
            if len(row) > 1:
                best, second = top_two(row["mean"], kind.sense)
                gap = row["mean"][best] - row["mean"][second]
                tests[best] |= lead(row.variant[second], gap, test(samples[best], samples[second]))
        parts.append(cells.join(pd.DataFrame([tests[i] for i in cells.index])).assign(metric=name))
    return pd.concat(parts, ignore_index=True)


def top_two(means: pd.Series, sense: int) -> list[Any]:
    """The labels of the best mean and of the next."""
    return list((means * sense).nlargest(2).index)


def lead(runner_up: str, gap: float, outcome: Outcome) -> dict[str, Any]:
    """Whether the best method, whose mean differs by `gap`, is significantly ahead of the next."""
    if abs(gap) <= TOLERANCE:
        word = "tied"
    elif outcome.least_p >= ALPHA:
        word = "too few samples"
    else:
        ahead = outcome.p < ALPHA and outcome.side == np.sign(gap)
        word = "significant" if ahead else "not significant"
    p = outcome.p if outcome.samples > 1 else np.nan
    return {"runner_up": runner_up, "p_lead": p, "lead": word}


def judge(outcomes: Mapping[Any, Outcome], sense: int) -> dict[Any, dict[str, Any]]:
    """The verdicts of one family of tests. Holm's correction leaves out single samples."""
    verdicts: dict[Any, dict[str, Any]] = {
        key: _UNTESTED | {"samples": outcome.samples, "too_few": True}
        for key, outcome in outcomes.items()
    }
    family = {key: outcome for key, outcome in outcomes.items() if outcome.samples > 1}
    corrected = holm(np.array([outcome.p for outcome in family.values()]))
    least = holm(np.array([outcome.least_p for outcome in family.values()]))
    for (key, outcome), p, least_p in zip(family.items(), corrected, least, strict=True):
        verdict = outcome.side * sense * int(p < ALPHA)
        verdicts[key] |= {"p_holm": p, "verdict": verdict, "too_few": bool(least_p >= ALPHA)}
    return verdicts


def over_datasets(part: pd.DataFrame) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """With k given and without: for each noise and for all, the means by data set and method.

    A method must have every cell, because skipping a hard one would raise its mean. Under "all",
    each data set is averaged over the noises, which are not independent samples.
    """
    part = part[part.seeds > 0]
    for chosen, half in part.groupby(part.dataset.astype(str).str.endswith(K_NOT_GIVEN)):
        grid = half.pivot(index=ROW, columns="variant", values="mean").sort_index(axis=1)
        blocks = {
            str(noise): some.dropna(axis=1) for noise, some in grid.groupby("noise", observed=True)
        }
        if len(blocks) > 1:
            blocks["all"] = grid.dropna(axis=1).groupby("dataset", observed=True).mean()
        blocks = {noise: block for noise, block in blocks.items() if len(block) > 1 and block.size}
        if blocks:
            yield K_NOT_GIVEN * bool(chosen), blocks
