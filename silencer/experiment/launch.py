"""What Hydra calls for each job, and how the command ends."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

import silencer
from silencer.compute.process import as_command
from silencer.experiment import sweep, terminal
from silencer.experiment.config.defaults import register_resolver
from silencer.experiment.credentials import redact
from silencer.experiment.interruption import describe, is_expected, sigterm_as_interrupt

if TYPE_CHECKING:
    from silencer.experiment.run import Outcome


def config_folder() -> str:
    """conf/ lies inside the package in a wheel, and beside it in a checkout."""
    package = Path(silencer.__file__).parent
    return str(package / "conf" if (package / "conf").is_dir() else package.parent / "conf")


@contextmanager
def _one_line() -> Iterator[None]:
    """End the process on an error. Only an unexpected one gets its traceback."""
    try:
        yield
    except Exception as error:
        expected = is_expected(error)
        sys.exit(f"error: {describe(error)}" if expected else redact(traceback.format_exc()))


def start(main: Callable[[], object]) -> None:
    """Run Hydra's `main`, so that a user's mistake or a signal ends it with one line."""
    try:
        with _one_line(), terminal.guarded_output(), as_command(), sigterm_as_interrupt():
            register_resolver()
            sweep.register_sweeper()
            main()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)


def run(config: DictConfig) -> sweep.Done | sweep.Failure | None:
    """Run one job, in the command's process or a worker's. A sweep is told how it ended."""
    hydra = HydraConfig.get()
    folder, overrides = Path(hydra.runtime.output_dir), list(hydra.overrides.task)
    # Whatever hydra.job.chdir says, the store and relative paths lie where the command started.
    with terminal.guarded_output(), as_command(), chdir(hydra.runtime.cwd):
        register_resolver()
        if hydra.mode != RunMode.MULTIRUN:
            with _one_line():  # or Hydra would add a line of its own
                outcome = _outcome(config, overrides, folder, "")
                terminal.print_run(outcome.name, outcome.scores, folder, outcome.link)
            return None
        try:
            if sweep.left_out(config):
                return None
            outcome = _outcome(config, overrides, folder, sweep.identify(hydra.sweep.dir))
        except Exception as error:
            return sweep.failure(error, overrides, folder)
        terminal.print_job(outcome.name, outcome.scores)
        return sweep.Done(outcome.experiment, outcome.link)


def _outcome(config: DictConfig, overrides: list[str], folder: Path, sweep_id: str) -> "Outcome":
    from silencer.experiment.config.job import Context, Job
    from silencer.experiment.config.overrides import keep_text, key_of
    from silencer.progress_bar import progress_bar

    keep_text(config, overrides)
    job = Job(config)
    job.k_for(job.load(job.config.seed))
    # MLflow takes seconds to import, which a bad value should not have to wait for.
    from silencer.experiment.run import run_job

    with progress_bar() as show:
        return run_job(job, Context(folder, sweep_id, list(map(key_of, overrides))), show)
