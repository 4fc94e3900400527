"""One MLflow run: its metrics in batches, and an honest status however it ends."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from mlflow.entities import Metric, Param, RunTag

from silencer.experiment.interruption import describe, sigterm_as_interrupt
from silencer.experiment.tracking.identity import code_version
from silencer.experiment.tracking.store import open_store

#: The version of the tags, parameters and artifacts that a run holds.
FORMAT_VERSION = 1
_FLUSH_SECONDS = 10


class TrackedRun:
    """Collects what a run logs, because one call to MLflow costs as much as a hundred metrics."""

    def __init__(self, run_id: str) -> None:
        self.id = run_id
        self._steps: Counter[str] = Counter()
        self._metrics: list[Metric] = []
        self._params: list[Param] = []
        self._tags: list[RunTag] = []
        self._flushed = time.time()

    def metrics(self, values: Mapping[str, float]) -> None:
        """Add the next value to each of these series."""
        now = time.time()
        for key, value in values.items():
            self._metrics.append(Metric(key, float(value), int(now * 1000), self._steps[key]))
            self._steps[key] += 1
        if now - self._flushed > _FLUSH_SECONDS:
            self.flush()

    def params(self, values: Mapping[str, Any]) -> None:
        self._params += [Param(key, str(value)) for key, value in values.items()]

    def tags(self, values: Mapping[str, str]) -> None:
        self._tags += [RunTag(key, value) for key, value in values.items()]

    def flush(self) -> None:
        open_store().log_batch(self.id, self._metrics, self._params, self._tags)
        self._metrics, self._params, self._tags, self._flushed = [], [], [], time.time()


def create_run(experiment: str, name: str, parent: str | None = None, **tags: str) -> str:
    """Start a run with these ``silencer.*`` tags."""
    tags |= {"format": str(FORMAT_VERSION), "version": code_version()}
    tags = {f"silencer.{key}": value for key, value in tags.items()}
    if parent:
        tags["mlflow.parentRunId"] = parent
    return open_store().create_run(experiment, tags=tags, run_name=name).info.run_id


@contextmanager
def tracked(run_id: str, params: Mapping[str, Any]) -> Iterator[TrackedRun]:
    """Log to a run, and end it as finished, failed or killed."""
    run, status = TrackedRun(run_id), "KILLED"
    try:
        with sigterm_as_interrupt():
            run.params(params)
            run.flush()
            yield run
        status = "FINISHED"
    except Exception as error:
        status = "FAILED"
        run.tags({"silencer.error": describe(error)})
        raise
    finally:
        run.flush()
        open_store().set_terminated(run_id, status)
