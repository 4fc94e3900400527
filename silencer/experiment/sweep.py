"""A sweep as a whole: the cells that it leaves out, its failures and its end."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from hydra.experimental.callback import Callback
from omegaconf import DictConfig, ListConfig, OmegaConf

from silencer.experiment.identity import digest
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


def mark_killed() -> None:
    """End the open runs of an interrupted sweep: joblib kills its workers before they can."""
    for folder in Summary.started:
        from silencer.experiment.store import find_runs, open_store

        for experiment in open_store().search_experiments():
            for run in list(find_runs(experiment.experiment_id, "RUNNING", sweep=identify(folder))):
                open_store().set_terminated(run.info.run_id, "KILLED")
