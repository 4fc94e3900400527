"""An experiment's runs as a data frame, named so that no two settings share a cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from silencer.compute.hashing import digest
from silencer.core.errors import require
from silencer.experiment.results import Stored, left_out, older_code, read_runs, without_repeats

#: The columns that name a row of a table, and with the method's variant, one cell.
ROW = ["dataset", "noise"]
CELL = [*ROW, "variant"]
K_NOT_GIVEN = " (k not given)"
_LEVELS = ("noise.p", "noise.first.p", "noise.share", "noise.first.share")
# The keys that tell settings apart, most telling first. All others come between these.
_FIRST = ("tuning", "scheduler", "model")
_LAST = ("own.code", "code", "data", "tuning.study", "settings")


def named_runs(
    experiment: str, methods: Sequence[str] = (), all_code: bool = False
) -> tuple[pd.DataFrame, str]:
    """A row for each distinct run of `methods`, and a sentence on the runs of other code."""
    stored = read_runs(experiment)
    older = set() if all_code else older_code(stored)
    stored = without_repeats([run for run in stored if run not in older])
    levels = _level_keys(stored)
    runs = pd.DataFrame([_record(run, levels) for run in stored])
    runs["dataset"] += _suffixes(runs.graph_settings, runs[["dataset"]]) + runs.k_note
    other_settings = _suffixes(runs.noise_settings, runs[ROW])
    runs["noise"] += other_settings
    runs["noise_kind"] += other_settings
    runs["variant"] = runs.method + _suffixes(runs.settings, runs[[*ROW, "method"]])
    variants = _chosen(runs, methods)
    runs = runs[runs.variant.isin(variants)]

    # Data sets keep the order in which they ran; noise goes from less to more.
    kinds = runs.noise_kind.map({kind: i for i, kind in enumerate(runs.noise_kind.unique())})
    by_noise = runs.assign(kind=kinds.where(runs.noise_kind != "none", -1))
    orders = {
        "dataset": runs.sort_values("k_note", kind="stable").dataset.unique(),
        "noise": by_noise.sort_values(["kind", "level"]).noise.unique(),
        "variant": variants,
    }
    for column, order in orders.items():
        runs[column] = pd.Categorical(runs[column], order, ordered=True)
    shown = set(runs.method)
    older = {run for run in older if run.method in shown}
    return runs.sort_values([*CELL, "seed"]), left_out(older) if older else ""


def _chosen(runs: pd.DataFrame, methods: Sequence[str]) -> list[str]:
    """The variants of these methods in their order, or all in the order in which they ran."""
    variants = list(runs.variant.unique())
    chosen = []
    for name in methods:
        found = [name] if name in variants else list(runs.variant[runs.method == name].unique())
        require(found, f"no run has the method {name!r}; the experiment has {', '.join(variants)}")
        chosen += found
    return list(dict.fromkeys(chosen)) or variants


def _level_keys(runs: list[Stored]) -> dict[str, str]:
    """For each noise, the setting that is its level: a usual one, or a number that varies."""
    numbers: dict[str, dict[str, set[float]]] = defaultdict(lambda: defaultdict(set))
    for run in runs:
        for key, text in run.params.items():
            if key.startswith("noise."):
                with suppress(ValueError):
                    value = float(text)
                    numbers[run.params["noise"]][key].add(value)
    keys = {}
    for kind, found in numbers.items():
        varied = [key for key in sorted(found) if len(found[key]) > 1 or len(found) == 1]
        if candidates := [key for key in _LEVELS if key in found] + varied:
            keys[kind] = candidates[0]
    return keys


def _record(run: Stored, level_keys: dict[str, str]) -> dict[str, Any]:
    params = run.settings

    def take(group: str) -> dict[str, str]:
        return {key: params.pop(key) for key in list(params) if key.split(".")[0] == group}

    met, graph, noise = take("graph"), take("dataset"), take("noise")
    graph["data"] = run.tag("data")
    k, k_from = params.pop("k", ""), params.pop("k_from", "")
    kind, seed = noise.get("noise", "?"), int(params.pop("seed", 0))
    key, level = level_keys.get(kind, ""), np.nan
    with suppress(KeyError, ValueError):
        level = float(noise[key])
    # A tuned value differs from one data set to the next, and still belongs in one column.
    tuned = dict.fromkeys(filter(None, params.get("tuning.keys", "").split(",")), "tuned")
    code = {"own.code": run.tag("method_code") or "none", "code": run.tag("code")}
    return {
        "id": run.id,
        "status": run.status,
        "seed": seed,
        "graph": met.get("graph.noisy_hash", str(seed)),
        "dataset": Path(graph.get("dataset.path", graph.get("dataset", "?"))).name,
        "k_note": {"method": K_NOT_GIVEN, "setting": f" (k={k})"}.get(k_from, ""),
        "graph_settings": graph,
        "noise": kind + ("" if np.isnan(level) else f" {_short(key)}={level:g}"),
        "noise_kind": kind,
        "level": 0.0 if kind == "none" else level,
        "level_key": key,
        "noise_settings": noise,
        "method": run.method,
        "settings": params | tuned | code | {"settings": digest(params)},
        "trials": float(params.get("tuning.n_trials", "nan")),
        # Earlier releases kept ":" in a metric's name.
        "metrics": {key.replace(":", "_"): value for key, value in run.metrics.items()}
        | {key: value for key, value in run.metrics.items() if ":" not in key},
        "notes": {key[5:]: text for key, text in run.tags.items() if key.startswith("note.")},
        "error": run.tag("error"),
    }


def _short(key: str) -> str:
    return key.rpartition(".")[2]


def _suffixes(settings: pd.Series, groups: pd.DataFrame) -> pd.Series:
    """For each run, the few ``key=value`` words that tell the settings within a group apart.

    Groups with the same last column use the same keys, so that their names line up.
    """
    suffixes = pd.Series("", index=settings.index, dtype=str)
    for _, family in groups.groupby(groups.columns[-1]):
        values = pd.DataFrame(list(settings[family.index]), index=family.index).fillna("none")
        names = family.astype(str).agg("\n".join, axis=1)
        for key in _by_priority(values.columns):
            words = f" {_short(key)}=" + values[key].str[: 6 if key in _LAST else None]
            if (names + "\n" + values[key]).nunique() > names.nunique():
                names += "\n" + values[key]
                suffixes[family.index] += words
    return suffixes


def _by_priority(keys: Iterable[str]) -> list[str]:
    def rank(key: str) -> tuple[int, str]:
        if key in _FIRST:
            return _FIRST.index(key) - len(_FIRST), key
        return (_LAST.index(key) + 1 if key in _LAST else 0), key

    return sorted(keys, key=rank)


def own_metrics(runs: pd.DataFrame, experiment: str) -> list[str]:
    """The logged metrics that stand in for NMI in an experiment that is not about partitions."""
    own = {
        "missing": ["missing_precision", "missing_auc"],
        "overlap": ["cover_f1", "onmi", "partition_cover_f1"],
        "nodes": [
            *("node_ap", "node_auc", "ari", "ami", "noise_share"),
            *("nodes_flagged", "node_edges_flagged", "node_edges_share"),
        ],
    }
    return [name for name in own.get(experiment, []) if metric(runs, name).count()]


def metric(runs: pd.DataFrame, name: str) -> pd.Series:
    """A metric's last value in each finished run, and NaN in the others."""
    values = pd.Series([each.get(name) for each in runs.metrics], runs.index, dtype=float)
    return values.where(runs.status == "FINISHED")
