"""One MLflow run: its metrics in batches, and an honest status however it ends."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from silencer.compute.hashing import digest
from silencer.core.errors import SilencerError
from silencer.experiment.credentials import redact, redacted
from silencer.experiment.interruption import describe, sigterm_as_interrupt
from silencer.experiment.tracking import store
from silencer.experiment.tracking.identity import source_tags
from silencer.experiment.tracking.library import Metric, Param, RunTag

#: The version of the tags, parameters and artifacts that a run holds.
FORMAT_VERSION = 1
_FLUSH_SECONDS = 10
_LONGEST_KEY, _LONGEST_TEXT = 240, 5000
# What MLflow refuses in a key: most punctuation, and whatever would not do as a relative path.
# It refuses ":" on Windows only, but a key should be the same on every system.
_REFUSED = re.compile(r"[^\w ./-]|^[./]|/$|(?<=/)[./]|^$")


def as_key(name: str) -> str:
    """`name` as MLflow accepts it."""
    return _REFUSED.sub("_", str(name).replace("@", "_at_"))[:_LONGEST_KEY]


class NotLogged(SilencerError):
    """The work of a run was done, but the store did not take all of it."""


class TrackedRun:
    """Collects what a run logs, because one call to MLflow costs as much as a hundred metrics.

    A store that fails never stops the fit. It is tried again at the end.
    """

    def __init__(self, run_id: str) -> None:
        self.id = run_id
        #: Every value of every metric so far.
        self.series: dict[str, list[float]] = defaultdict(list)
        #: Why the store failed at the end, if it did.
        self.lost: Exception | None = None
        self._client = store.open_store()
        self._keys: dict[str, str] = {}
        self._metrics: list[Metric] = []
        self._params: list[Param] = []
        self._tags: list[RunTag] = []
        self._due = time.time() + _FLUSH_SECONDS

    def metrics(self, values: Mapping[str, float]) -> None:
        """Add the next value to each of these series."""
        now = time.time()
        for name, value in values.items():
            series = self.series[name]
            self._metrics.append(
                Metric(self._key(name), float(value), int(now * 1000), len(series))
            )
            series.append(float(value))
        if now > self._due:
            self._due = float("inf")  # if the store fails, nothing more is sent until the end
            with suppress(Exception):
                store.check_server()
                self.flush()

    def params(self, values: Mapping[str, Any]) -> None:
        self._params += [Param(self._key(key), _text(value)) for key, value in values.items()]

    def tags(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            self._tags.append(RunTag(self._key(key), _text(value)[:_LONGEST_TEXT]))

    def _key(self, name: str) -> str:
        """The key for `name`, which differs from the run's other keys."""
        if name not in self._keys:
            key = as_key(name)
            self._keys[name] = key + f"_{digest(name)[:6]}" * (key in self._keys.values())
        return self._keys[name]

    def flush(self) -> None:
        self._client.log_batch(self.id, self._metrics, self._params, self._tags)
        self._metrics, self._params, self._tags = [], [], []
        self._due = time.time() + _FLUSH_SECONDS

    def upload(self, folder: Path) -> None:
        try:
            self.flush()
            self._client.log_artifacts(self.id, str(folder))
        except Exception as error:
            self.lost = error

    def end(self, status: str) -> None:
        try:
            if self.lost is None:
                self.flush()
                self._client.set_terminated(self.id, status)
                return
        except Exception as error:
            self.lost = error
        # The store may have refused only some of the run, and can then be told so.
        with suppress(Exception):
            store.check_server()
            self._client.set_terminated(self.id, "FAILED" if status == "FINISHED" else status)
            self._client.set_tag(self.id, "silencer.error", describe(self.lost)[:_LONGEST_TEXT])


def _text(value: Any) -> str:
    """`value` as text. A list that holds a URL is masked item by item, so that it stays a list."""
    text = str(value)
    return text if redact(text) == text else str(redacted(value))


def create_run(experiment: str, name: str, parent: str | None = None, **tags: str) -> str:
    """Start a run with these ``silencer.*`` tags."""
    tags = {f"silencer.{key}": value for key, value in tags.items()}
    tags |= {"silencer.format": str(FORMAT_VERSION), **source_tags(Path.cwd())}
    if parent:
        tags["mlflow.parentRunId"] = parent
    return store.open_store().create_run(experiment, tags=tags, run_name=redact(name)).info.run_id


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
        run.end(status)
    if run.lost:
        try:
            store.check_server()
            cause = describe(run.lost)
        except SilencerError as error:
            cause = str(error)
        raise NotLogged(f"the run was not logged in full: {cause}") from run.lost
