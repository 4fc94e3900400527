"""A sweep as a whole: its jobs, the cells that it leaves out, its failures and its end."""

import re
import shlex
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig, ListConfig, OmegaConf

from silencer.compute.hashing import digest
from silencer.core.errors import require
from silencer.experiment.credentials import redact, redacted
from silencer.experiment.interruption import describe

# Hydra loads a sweeper only from a module of this package, also one that is registered by hand.
_PLUGIN = "hydra_plugins.silencer"
# The bundles of jobs that each of joblib's workers gets at least, and the most jobs in one.
_BUNDLES, _LARGEST_BUNDLE = 12, 8


@dataclass(frozen=True)
class Done:
    """A job that finished, now or earlier."""

    experiment: str
    link: str


@dataclass(frozen=True)
class Failure:
    """A job that failed, with its overrides and its error in one line."""

    line: str


def identify(folder: str) -> str:
    return digest(Path(folder).absolute())


def left_out(config: DictConfig) -> bool:
    """Whether a rule of ``plan.skip`` matches. A rule maps dotted keys to a value or a list."""

    def matches(key: str, values: Any) -> bool:
        return OmegaConf.select(config, key) in (
            values if isinstance(values, ListConfig) else [values]
        )

    return any(all(matches(*item) for item in rule.items()) for rule in config.plan.get("skip", []))


def failure(error: Exception, overrides: Sequence[str], folder: Path) -> Failure:
    """Say at once that a job failed, and leave the traceback in its folder for the user."""
    line, path = f"{' '.join(map(redact, overrides))}: {describe(error)}", folder / "failure.txt"
    print(f"failed: {line}", file=sys.stderr)
    with suppress(OSError):  # the disk may be the cause
        path.write_text(redact("".join(traceback.format_exception(error))), encoding="utf-8")
        line += f" ({path})"
    return Failure(line)


class GridSweeper(Sweeper):
    """Runs every combination, as Hydra's own sweeper does, and reads what each job returns."""

    __module__ = _PLUGIN

    def __init__(self, max_batch_size: int | None, params: Mapping[str, Any] | None) -> None:
        self._batch_size = max_batch_size
        self._axes = [f"{key}={values}" for key, values in (params or {}).items()]

    def setup(
        self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> None:
        self.config, self.hydra_context = config, hydra_context
        self.launcher = Plugins.instance().instantiate_launcher(
            hydra_context=hydra_context, task_function=task_function, config=config
        )

    def sweep(self, arguments: list[str]) -> None:
        assert self.config and self.launcher and self.hydra_context
        parser = OverridesParser.create(self.hydra_context.config_loader)
        # The command line replaces an experiment's axis of the same key.
        axes = {o.get_key_element(): o for o in parser.parse_overrides(self._axes + arguments)}
        jobs = [list(job) for job in product(*map(_choices, axes.values()))]
        self.validate_batch_is_legal(list(_novel(jobs)))

        folder = Path(self.config.hydra.sweep.dir)
        folder.mkdir(parents=True, exist_ok=True)
        plan = yaml.safe_dump(redacted(OmegaConf.to_container(self.config)), sort_keys=False)
        (folder / "multirun.yaml").write_text(plan)
        _bundle(self.launcher, len(jobs))
        size, ends = self._batch_size or max(len(jobs), 1), []
        try:
            for first in range(0, len(jobs), size):
                returns = self.launcher.launch(jobs[first : first + size], first)
                ends += [each.return_value for each in returns]
        except BaseException:
            with suppress(Exception):  # the error that ended the sweep is the one to tell
                _mark_killed(identify(str(folder)))
            raise
        _conclude(folder, ends)


def register_sweeper() -> None:
    sys.modules[_PLUGIN] = sys.modules[__name__]
    Plugins.instance().register(GridSweeper)


def _bundle(launcher: Any, jobs: int) -> None:
    """Have joblib hand out several jobs at a time, but few enough that its workers end together.

    For each bundle Hydra sends its whole state and looks for its plugins again, which adds a fifth
    to a short job. Neighbouring jobs also share their graphs and pre-training.
    """
    settings = getattr(launcher, "joblib", {})
    if settings.get("batch_size") == "auto":
        from joblib import effective_n_jobs

        share = jobs // effective_n_jobs(settings["n_jobs"])
        settings["batch_size"] = min(share // _BUNDLES + 1, _LARGEST_BUNDLE)


def _choices(override: Override) -> list[str]:
    """The overrides that one axis gives to the jobs, spelt as the user spelt them."""
    line, key = str(override.input_line), override.get_key_element()
    if not override.is_sweep_override():
        return [line]
    require(override.is_discrete_sweep(), f"{line}: a sweep needs a list or a range of values")
    typed = line.partition("=")[2]
    plain = re.fullmatch(r"[\w.+\-, ]+", typed)  # Hydra would turn 2024.10 into 2024.1
    values = map(str.strip, typed.split(",")) if plain else override.sweep_string_iterator()
    return [f"{key}={value}" for value in values]


def _novel(jobs: list[list[str]]) -> Iterator[list[str]]:
    """The jobs to check before the sweep: the first with each option of a group, and each key.

    Composing every config beforehand would add a third to a short job, and not in parallel.
    """
    seen: set[str] = set()
    for overrides in jobs:
        choices = {re.sub(r"=[\d.]+$", "", override) for override in overrides}
        if not seen.issuperset(choices):
            seen |= choices
            yield overrides


def _conclude(folder: Path, ends: list[Done | Failure | None]) -> None:
    """Say where the results are. Then list the failed jobs, if any, and fail the command."""
    from silencer.experiment.leaders import describe_leaders

    print(f"Output: {folder}")
    for done in dict.fromkeys(end for end in ends if isinstance(end, Done)):
        name = "-- " * done.experiment.startswith("-") + shlex.quote(done.experiment)
        print(f"Runs:   {done.link}\nReport: silencer report {name}")
        try:
            print(describe_leaders(done.experiment), end="")
        except Exception as error:  # the jobs' own outcome must still be told
            print(f"the best methods are not known: {describe(error)}", file=sys.stderr)
    if failures := [f"  {end.line}" for end in ends if isinstance(end, Failure)]:
        sys.exit("\n".join([f"error: {len(failures)} of the jobs failed:", *failures]))


def _mark_killed(sweep: str) -> None:
    """End the open runs of an interrupted sweep: joblib kills its workers before they can."""
    from silencer.experiment.tracking.store import find_runs, open_store

    for experiment in open_store().search_experiments():
        for run in list(find_runs(experiment.experiment_id, "RUNNING", sweep=sweep)):
            open_store().set_terminated(run.info.run_id, "KILLED")
