"""An experiment's runs as a data frame, named so that no two settings share a cell."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from silencer.compute.hashing import digest
from silencer.core.errors import InputError, require
from silencer.experiment.tracking import store
from silencer.experiment.tracking.library import Run
from silencer.experiment.tracking.runs import FORMAT_VERSION

#: The columns that name a row of a table, and with the method's variant, one cell.
ROW = ["dataset", "noise"]
CELL = [*ROW, "variant"]
_LEVELS = ("noise.p", "noise.first.p", "noise.share", "noise.first.share")
# The keys that tell settings apart, by how much they say; all others come between these.
_FIRST, _LAST = ("tuning", "scheduler", "model"), ("code", "data", "tuning.study", "settings")


def load_runs(experiment: str) -> pd.DataFrame:
    """One row for each distinct run: the newest that finished, or else the newest."""
    local = not os.environ.get("MLFLOW_TRACKING_URI")
    require(store.DATABASE.exists() or not local, f"no runs here: {store.DATABASE} does not exist")
    found = store.open_store().get_experiment_by_name(experiment)
    if found is None:
        names = ", ".join(each.name for each in store.open_store().search_experiments())
        raise InputError(f"MLflow has no experiment {experiment!r}; it has {names}")
    records = [_record(run) for run in store.find_runs(found.experiment_id, role="evaluation")]
    require(records, f"the experiment {experiment!r} has no runs")

    runs = pd.DataFrame(records[::-1])
    newest_last = runs.sort_values("status", key=lambda s: s == "FINISHED", kind="stable")
    runs = newest_last.drop_duplicates("key", keep="last").sort_index()
    runs["dataset"] += _suffixes(runs.graph_settings, runs[["dataset"]]) + runs.k_note
    runs["noise"] += _suffixes(runs.noise_settings, runs[ROW])
    runs["variant"] = runs.method + _suffixes(runs.settings, runs[[*ROW, "method"]])

    # Data sets and methods keep the order in which they ran; noise goes from less to more.
    kinds = runs.noise_kind.map({kind: i for i, kind in enumerate(runs.noise_kind.unique())})
    by_noise = runs.assign(kind=kinds.where(runs.noise_kind != "none", -1))
    sources = {
        "dataset": runs.sort_values("k_note", kind="stable"),
        "noise": by_noise.sort_values(["kind", "level"]),
        "variant": runs,
    }
    for column, source in sources.items():
        runs[column] = pd.Categorical(runs[column], source[column].unique(), ordered=True)
    return runs.sort_values([*CELL, "seed"])


def _record(run: Run) -> dict[str, Any]:
    params, tags = dict(run.data.params), run.data.tags
    require(int(tags["silencer.format"]) <= FORMAT_VERSION, "these runs are from a later release")

    def take(group: str) -> dict[str, str]:
        return {key: params.pop(key) for key in list(params) if key.split(".")[0] == group}

    take("graph")
    graph, noise = take("dataset"), take("noise")
    graph["data"] = tags["silencer.data"]
    k, k_from = params.pop("k", ""), params.pop("k_from", "")
    level = next((key for key in _LEVELS if key in noise), None)
    seed = int(params.pop("seed", 0))
    # A tuned value differs from one data set to the next, and still belongs in one column.
    tuned = dict.fromkeys(filter(None, params.get("tuning.keys", "").split(",")), "tuned")
    kind = noise.get("noise", "?")
    return {
        "id": run.info.run_id,
        "key": tags["silencer.key"],
        "status": run.info.status,
        "seed": seed,
        "dataset": Path(graph.get("dataset.path", graph.get("dataset", "?"))).name,
        "k_note": {"method": " (k not given)", "setting": f" (k={k})"}.get(k_from, ""),
        "graph_settings": graph,
        "noise": kind + (f" {_short(level)}={float(noise[level]):g}" if level else ""),
        "noise_kind": kind,
        "level": float(noise[level]) if level else 0.0,
        "noise_settings": noise,
        "method": params.get("method", "?"),
        "settings": params | tuned | {"code": tags["silencer.code"], "settings": digest(params)},
        "trials": float(params.get("tuning.n_trials", "nan")),
        "metrics": run.data.metrics,
        "notes": [text for key, text in tags.items() if key.startswith("note.")],
        "error": tags.get("silencer.error", ""),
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


def choose_reference(runs: pd.DataFrame, wanted: str) -> str:
    """The method or variant to compare with. Silencer need not be among the runs."""
    names = [*runs.variant.unique(), *runs.method.unique()]
    if wanted == "silencer" and wanted not in names:
        return "silencer_nmf" if "silencer_nmf" in names else wanted
    known = ", ".join(runs.variant.unique())
    require(wanted in names, f"no run has the method {wanted!r}; the experiment has {known}")
    return wanted


def is_reference(runs: pd.DataFrame, reference: str) -> pd.Series:
    """Marks the variant called `reference` or, where there is none, all of that method."""
    exact = runs.variant == reference
    return exact if exact.any() else runs.method == reference


def metric(runs: pd.DataFrame, name: str) -> pd.Series:
    """A metric's last value in each finished run, and NaN in the others."""
    values = pd.Series([each.get(name) for each in runs.metrics], runs.index, dtype=float)
    return values.where(runs.status == "FINISHED")


def main_metric(runs: pd.DataFrame) -> str:
    return "nmi" if metric(runs, "nmi").notna().any() else "modularity"
