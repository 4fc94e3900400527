"""A sweep as a whole: the cells that it leaves out, its failures and its end."""

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar
from unittest.mock import patch

from hydra.experimental.callback import Callback
from hydra.plugins.sweeper import Sweeper
from omegaconf import DictConfig, ListConfig, OmegaConf

from silencer.compute.hashing import digest
from silencer.experiment.interruption import describe

_FAILURE = "failure.txt"


def identify(folder: str) -> str:
    return digest(Path(folder).absolute())


def left_out(config: DictConfig) -> bool:
    """Whether a rule of ``plan.skip`` matches. A rule maps dotted keys to a value or a list."""

    def matches(key: str, values: Any) -> bool:
        return OmegaConf.select(config, key) in (
            values if isinstance(values, ListConfig) else [values]
        )

    return any(all(matches(*item) for item in rule.items()) for rule in config.plan.get("skip", []))


@contextmanager
def noting_failure(folder: Path, overrides: str) -> Iterator[None]:
    """Leave a job's failure in its folder, where the end of the sweep finds it from any machine."""
    (folder / _FAILURE).unlink(missing_ok=True)
    try:
        yield
    except Exception as error:
        line = f"{overrides}: {describe(error)}"
        (folder / _FAILURE).write_text(f"{line}\n\n{traceback.format_exc()}", encoding="utf-8")
        print(f"failed: {line}", file=sys.stderr)


class Summary(Callback):
    """Lists every failed job at the end of a sweep, and then fails the command."""

    started: ClassVar[list[str]] = []

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        self.started.append(config.hydra.sweep.dir)

    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        folder = Path(config.hydra.sweep.dir)
        print(f"Output: {folder}\nReport: silencer report {config.tracking.experiment}")
        failures = [
            f"  {path.read_text(encoding='utf-8').splitlines()[0]} ({path})"
            for path in sorted(folder.rglob(_FAILURE))
        ]
        if failures:
            sys.exit("\n".join([f"error: {len(failures)} of the jobs failed:", *failures]))


@contextmanager
def checking_each_override_once() -> Iterator[None]:
    """Before any job, compose only the configs that bring a new choice of a group, or a new key.

    Hydra composes them all, one by one, which adds a third to a short job and cannot run in
    parallel. Its sweeper cannot be replaced from outside the namespace ``hydra_plugins``.
    """
    check_all = Sweeper.validate_batch_is_legal

    def check(sweeper: Sweeper, batch: Sequence[Sequence[str]]) -> None:
        seen: set[str] = set()
        for overrides in batch:
            choices = {re.sub(r"=[\d.]+$", "", override) for override in overrides}
            if not seen.issuperset(choices):
                check_all(sweeper, [overrides])
                seen |= choices

    with patch.object(Sweeper, "validate_batch_is_legal", check):
        yield


def mark_killed() -> None:
    """End the open runs of an interrupted sweep: joblib kills its workers before they can."""
    for folder in Summary.started:
        from silencer.experiment.tracking.store import find_runs, open_store

        for experiment in open_store().search_experiments():
            for run in list(find_runs(experiment.experiment_id, "RUNNING", sweep=identify(folder))):
                open_store().set_terminated(run.info.run_id, "KILLED")
