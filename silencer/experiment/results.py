"""Reading an experiment's runs back from MLflow."""

import ast
import logging
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from silencer.compute.hashing import digest
from silencer.core.errors import InputError, require
from silencer.experiment.tracking import store
from silencer.experiment.tracking.runs import FORMAT_VERSION

_NAMES = ("method", "dataset", "noise")

log = logging.getLogger("silencer")


@dataclass(frozen=True, eq=False)
class Stored:
    """A run that scored a method: no study, and no trial."""

    id: str
    name: str
    status: str
    started: int
    params: dict[str, str]
    metrics: dict[str, float]
    tags: dict[str, str]

    @property
    def finished(self) -> bool:
        return self.status == "FINISHED"

    @property
    def method(self) -> str:
        return self.params.get("method", "?")

    @property
    def settings(self) -> dict[str, str]:
        """The parameters as they were configured: None where the method chose the value."""
        return self.params | dict.fromkeys(self.tag("unset").split(), "None")

    def tag(self, name: str) -> str:
        return self.tags.get(f"silencer.{name}", "")


def read_runs(experiment: str) -> list[Stored]:
    """All runs of the experiment, oldest first."""
    client = store.open_existing()
    found = client.get_experiment_by_name(experiment)
    if found is None:
        names = ", ".join(each.name for each in client.search_experiments())
        raise InputError(f"MLflow has no experiment {experiment!r}; it has {names}")
    runs = []
    for run in store.find_runs(found.experiment_id, role="evaluation"):
        info, data = run.info, run.data
        version = int(data.tags["silencer.format"])
        require(version <= FORMAT_VERSION, "these runs are from a later release")
        about = info.run_id, info.run_name, info.status, info.start_time
        runs.append(Stored(*about, data.params, data.metrics, data.tags))
    require(runs, f"the experiment {experiment!r} has no runs")
    return runs[::-1]


def without_repeats(runs: list[Stored]) -> list[Stored]:
    """Of runs with the same settings, data and code, the newest that finished, else the newest."""

    def identity(run: Stored) -> str:
        settings = {
            key: value for key, value in run.settings.items() if key.split(".")[0] != "graph"
        }
        return digest(settings, run.tag("data"), run.tag("code"))

    # A run that was killed at its very start has its key, but no settings.
    known = {run.tag("key"): identity(run) for run in runs if run.params}
    chosen: dict[str, Stored] = {}
    for run in runs:
        key = known.get(run.tag("key"), run.tag("key"))
        if run.finished or key not in chosen or not chosen[key].finished:
            chosen[key] = run
    return list(chosen.values())


def older_code(runs: list[Stored]) -> set[Stored]:
    """The runs of a method that has since run with other code.

    A method's own code is the same in all its runs. The whole code also covers the data set and
    the noise, so it is compared only between runs that have those in common.
    """
    families = defaultdict(list)
    for run in runs:
        families[run.method, _parts(run.params)].append(run)

    def task(run: Stored) -> Hashable:
        return tuple(run.params.get(key) for key in ("dataset", "noise", "noise.first"))

    older: set[Stored] = set()
    for family in families.values():
        older |= _replaced(family, "method_code", lambda run: None)
        older |= _replaced([run for run in family if run not in older], "code", task)
    return older


def _parts(params: dict[str, str]) -> tuple[tuple[str, str], ...]:
    """The classes that a method is built from. Runs with other classes are not older code."""
    nested = {key.rpartition(".")[0] for key in params if key.startswith(("method.", "measurer."))}
    named = nested | {"model", "scheduler", "method.detector"}
    return tuple((key, params[key]) for key in sorted(named & params.keys()))


def _replaced(runs: list[Stored], tag: str, group: Callable[[Stored], Hashable]) -> set[Stored]:
    """The runs whose hash `tag` is not the newest in some `group` that has that hash."""
    last: dict[str, tuple[bool, int]] = {}
    versions = defaultdict(set)
    for run in runs:
        used = run.finished, max(run.started, int(run.tag("confirmed") or 0))
        last[run.tag(tag)] = max(last.get(run.tag(tag), used), used)
        versions[group(run)].add(run.tag(tag))
    old = {each for some in versions.values() for each in sorted(some, key=last.__getitem__)[:-1]}
    return {run for run in runs if run.tag(tag) in old}


def left_out(older: set[Stored]) -> str:
    """The runs of other code, in words."""
    by_method = defaultdict(list)
    for run in sorted(older, key=lambda run: (run.started, run.id)):
        by_method[run.method].append(run.params.get("dataset", "?"))
    each = (
        f"{len(datasets)} of {method} (on {', '.join(dict.fromkeys(datasets))})"
        for method, datasets in by_method.items()
    )
    return f"Runs left out, since their code is not the newest that finished: {'; '.join(each)}."


def load_runs(experiment: str = "silencer", *, superseded: bool = False) -> pd.DataFrame:
    """The results of a tracked experiment, with their settings and scores.

    It reads ``mlruns/`` in the working directory, or the store that MLFLOW_TRACKING_URI names.

    Parameters
    ----------
    experiment
        The name of the MLflow experiment.
    superseded
        Whether to include what reports leave out: the earlier of two identical runs, and the runs
        of a method that has since run with other code.

    Returns
    -------
    pandas.DataFrame
        A row for each finished run, oldest first, without studies and trials. The columns are
        ``run_id``, ``method``, ``dataset``, ``noise`` and ``seed``; the other settings, such as
        ``noise.p``; the last value of each metric, such as ``nmi``; and ``code``, the hash of the
        sources. A setting or metric that a run does not have is missing in its row.

    Examples
    --------
    After ``python -m silencer.main -m method=leiden,spectral seed=0,1``:

    >>> import silencer
    >>> runs = silencer.load_runs("silencer")  # doctest: +SKIP
    >>> runs.groupby("method").nmi.count().to_dict()  # doctest: +SKIP
    {'leiden': 2, 'spectral': 2}
    """
    runs = read_runs(experiment)
    if not superseded:
        if older := older_code(runs):
            log.warning("%s superseded=True includes them.", left_out(older))
        runs = without_repeats([run for run in runs if run not in older])
    runs = [run for run in runs if run.finished]
    settings = pd.DataFrame([{k: _typed(k, v) for k, v in run.params.items()} for run in runs])
    settings = settings.assign(run_id=[run.id for run in runs])
    first = ["run_id", *_NAMES, "seed"]
    settings = settings.reindex(columns=[*first, *sorted(set(settings) - set(first))])
    scores = pd.DataFrame([run.metrics for run in runs]).sort_index(axis=1)
    scores = scores.rename(columns={name: f"metric.{name}" for name in [*settings, "code"]})
    return settings.join(scores).assign(code=[run.tag("code") for run in runs])


def _typed(key: str, text: str) -> Any:
    """MLflow stores every setting as text."""
    if key not in _NAMES and not key.endswith(("hash", ".study")):
        with suppress(ValueError, SyntaxError, TypeError):
            if str(value := ast.literal_eval(text)) == text:
                return value
    return text
