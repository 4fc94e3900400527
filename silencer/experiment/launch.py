"""What Hydra calls for each job, and what the terminal shows."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

import silencer
from silencer.compute.process import as_command
from silencer.display.progress import progress_bar
from silencer.experiment import sweep
from silencer.experiment.config.job import Context, Job
from silencer.experiment.interruption import EXPECTED, describe, sigterm_as_interrupt

if TYPE_CHECKING:
    from silencer.experiment.run import Outcome

_SHOWN = (
    *("edges_added", "edges_removed", "nmi", "ami", "ari", "f1", "modularity"),
    *("n_communities", "noise_share", "fit_seconds"),
)


def config_folder() -> str:
    """conf/ lies inside the package in a wheel, and beside it in a checkout."""
    package = Path(silencer.__file__).parent
    return str(package / "conf" if (package / "conf").is_dir() else package.parent / "conf")


@contextmanager
def _one_line() -> Iterator[None]:
    try:
        yield
    except EXPECTED as error:
        sys.exit(f"error: {describe(error)}")


def start(main: Callable[[], None]) -> None:
    """Run Hydra's `main`, so that a user's mistake or a signal ends it with one line."""
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise what it would print at length
    try:
        with as_command(), sigterm_as_interrupt(), _one_line(), sweep.checking_each_override_once():
            main()
    except KeyboardInterrupt:
        sweep.mark_killed()
        print("interrupted", file=sys.stderr)
        sys.exit(130)


def run(config: DictConfig) -> None:
    hydra = HydraConfig.get()
    folder = Path(hydra.runtime.output_dir)
    overridden = [override.lstrip("+").partition("=")[0] for override in hydra.overrides.task]
    if hydra.mode != RunMode.MULTIRUN:
        with _one_line():  # or Hydra would add a line of its own
            _print_table(_outcome(config, Context(folder, "", overridden)), folder)
    elif not sweep.left_out(config):
        with sweep.noting_failure(folder, " ".join(hydra.overrides.task)):
            context = Context(folder, sweep.identify(hydra.sweep.dir), overridden)
            _print_line(_outcome(config, context))


def _outcome(config: DictConfig, context: Context) -> "Outcome":
    job = Job(config)
    clean = job.load(job.config.seed)
    k = job.k_for(clean)
    # MLflow takes seconds to import, which a bad value should not have to wait for.
    from silencer.experiment.run import run_job

    with progress_bar() as show:
        return run_job(job, clean, k, context, show)


def _figures(scores: dict[str, float]) -> dict[str, str]:
    shown = {key: scores[key] for key in _SHOWN if key in scores}
    return {key: f"{v:.3f}" if isinstance(v, float) else str(v) for key, v in shown.items()}


def _print_table(outcome: "Outcome", folder: Path) -> None:
    from silencer.experiment.tracking.store import how_to_open

    rows = _figures(outcome.scores or {})
    print(outcome.name, *(f"  {key:<16}{value:>9}" for key, value in rows.items()), sep="\n")
    print(f"Output: {folder}\nRuns:   {how_to_open(outcome.experiment)}")


def _print_line(outcome: "Outcome") -> None:
    figures = " ".join(f"{key}={value}" for key, value in _figures(outcome.scores or {}).items())
    print(f"{outcome.name}: {figures or 'already done'}", flush=True)
