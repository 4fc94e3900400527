"""Tuning with Optuna: one stored study for all seeds of a setting, on seeds kept for it alone."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from statistics import fmean
from typing import Any

import optuna
from optuna.samplers import BaseSampler, PartialFixedSampler, TPESampler
from optuna.trial import FrozenTrial, TrialState

from silencer.compute.hashing import digest
from silencer.compute.quiet import ignoring
from silencer.core.errors import FitError, require
from silencer.core.progress import Callback, Progress, ignore
from silencer.experiment.config.job import Job
from silencer.experiment.config.schema import FIRST_RESERVED_SEED, Tuning
from silencer.experiment.interruption import describe
from silencer.experiment.scoring import Case
from silencer.experiment.tracking import store
from silencer.experiment.tracking.databases import check_database, sqlite_url
from silencer.experiment.tracking.runs import TrackedRun, create_run, tracked
from silencer.experiment.tuning.space import Space, grid, holds, searched, suggest

# Trials drawn at random, and never pruned, before the sampler and the pruner trust what they saw.
_STARTUP_TRIALS = 6
_CREATION_SECONDS = 3
# The best values of the studies that this process has seen to the end.
_BEST: dict[tuple[str, str, int], dict[str, Any]] = {}

log = logging.getLogger("silencer")


def tune(
    job: Job, experiment: str, sweep: str, show: Callback
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The best values found, and the parameters that say how they were found."""
    space = searched(job, job.tuning) if job.tuning else {}
    if not (space and job.tuning):
        log.warning("%s has no search space, so it runs untuned", job.params["method"])
        return {}, {}
    search = Search(job, job.tuning, space, experiment, sweep)
    known = (search.storage, search.name, search.n_trials)
    if known not in _BEST:
        # One job runs the study, in an order that can be repeated; the others wait for it.
        with store.lock(search.name), _quiet_optuna():
            _BEST[known] = search.finish(show)
    return _BEST[known], search.params


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with ignoring(optuna.exceptions.ExperimentalWarning):
            yield
    finally:
        optuna.logging.set_verbosity(level)


class Search:
    """A study has `n_trials` numbered turns, and the first trial that completes a turn counts.

    A process ends no trial but its own, so folders that share no lock can share a storage.
    """

    def __init__(self, job: Job, tuning: Tuning, space: Space, experiment: str, sweep: str) -> None:
        noise = {f"noise.{key}": value for key, value in tuning.noise.items()}
        self.job = job.changed(noise)
        self.space, self.experiment, self.sweep = space, experiment, sweep
        self.seeds = range(FIRST_RESERVED_SEED, FIRST_RESERVED_SEED + tuning.n_seeds)
        self.storage = tuning.storage or sqlite_url(store.FOLDER / "optuna.db")
        self.points = grid(space) if tuning.sampler == "grid" else []
        self.n_trials = len(self.points) or tuning.n_trials
        self._cases: list[Case] = []

        graph = job.load(self.seeds[0])
        self.objective = tuning.objective or ("modularity" if graph.truth is None else "nmi")
        on_labels = self.objective != "modularity"
        require(graph.truth is not None or not on_labels, f"{self.objective} needs true classes")
        self.fixed = {key: value for key, value in self.job.params.items() if key not in space}
        self.fixed["k"] = job.k_for(graph)
        protocol = {
            "tuning": tuning.sampler,
            "tuning.objective": self.objective,
            "tuning.on_labels": on_labels,
            "tuning.n_seeds": tuning.n_seeds,
        }
        # More trials go on with the same study, so their number is no part of its name.
        self.name = digest(self.fixed, protocol, space, job.provenance(graph))
        self.params = protocol | {
            "tuning.n_trials": self.n_trials,
            "tuning.keys": ",".join(space),
            "tuning.study": self.name,
        }

    def finish(self, show: Callback) -> dict[str, Any]:
        """Run the trials that are missing, and return the best values."""
        check_database("tuning.storage", self.storage)
        with store.lock("optuna"):  # the first use of a storage creates its tables
            try:
                study = self._open()
            except Exception:  # a job in another folder may be creating them too
                time.sleep(_CREATION_SECONDS)
                study = self._open()
        if study.user_attrs.get("reported", 0) < self.n_trials:
            with tracked(self._parent(), self.fixed | self._lasting_params()) as parent:
                for turn in range(self.n_trials):
                    if turn not in self._judged(study):
                        show(Progress("tuning", turn, self.n_trials))
                        self._try(study, turn, parent.id)
                self._report(study, parent)
            study.set_user_attr("reported", self.n_trials)
        return self._best(study).params

    def _open(self) -> optuna.Study:
        return optuna.create_study(
            storage=self.storage,
            study_name=self.name,
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=_STARTUP_TRIALS),
            load_if_exists=True,
        )

    def _lasting_params(self) -> dict[str, Any]:
        return {key: value for key, value in self.params.items() if key != "tuning.n_trials"}

    def _parent(self) -> str:
        for run in store.find_runs(self.experiment, role="study", key=self.name):
            store.open_store().update_run(run.info.run_id, status="RUNNING")
            return run.info.run_id
        name = f"study {self.job.name()}"
        return create_run(self.experiment, name, role="study", sweep=self.sweep, key=self.name)

    def _judged(self, study: optuna.Study) -> dict[int, FrozenTrial]:
        """By turn, the trials that came to an end of their own, as an interrupted one did not."""
        judged: dict[int, FrozenTrial] = {}
        for trial in study.get_trials(deepcopy=False):
            ended = trial.state in (TrialState.COMPLETE, TrialState.PRUNED)
            turn = trial.user_attrs.get("turn", trial.number)
            if (ended or "error" in trial.user_attrs) and turn < self.n_trials:
                judged.setdefault(turn, trial)
        return judged

    def _best(self, study: optuna.Study) -> FrozenTrial:
        trials = [trial for _, trial in sorted(self._judged(study).items())]
        complete = [trial for trial in trials if trial.state == TrialState.COMPLETE]
        if not complete:
            raise FitError(f"every trial of the study failed: {trials[-1].user_attrs['error']}")
        return max(complete, key=lambda trial: trial.values[0])

    def _sampler(self, turn: int) -> BaseSampler:
        # A seed for each turn, so that a resumed study does not draw its first trials again.
        sampler = TPESampler(seed=turn, n_startup_trials=_STARTUP_TRIALS, constant_liar=False)
        if self.points:
            return PartialFixedSampler(self.points[turn], sampler)
        if turn == 0:  # the configured values, which the study has to beat
            given = self.job.params
            within = {key: given[key] for key in self.space if holds(self.space[key], given[key])}
            return PartialFixedSampler(within, sampler)
        return sampler

    def _try(self, study: optuna.Study, turn: int, parent: str) -> None:
        study.sampler = self._sampler(turn)
        trial = study.ask()
        try:
            trial.set_user_attr("turn", turn)
            # No range can hold None, which lets a method choose, so the first turn leaves it be.
            first = turn == 0 and not self.points
            keys = [key for key in self.space if not (first and self.job.params[key] is None)]
            values = {key: suggest(trial, key, self.space[key]) for key in keys}
            job = self.job.changed(values)
            name = f"trial {turn} {job.name(values)}"
            run_id = create_run(self.experiment, name, parent, role="trial", sweep=self.sweep)
            with tracked(run_id, self.fixed | values) as run:
                self._score(job, trial, run)
        except (FitError, ArithmeticError) as error:
            trial.set_user_attr("error", describe(error))
        finally:
            study.tell(trial, state=TrialState.FAIL, skip_if_finished=True)

    def _score(self, job: Job, trial: optuna.Trial, run: TrackedRun) -> None:
        # The trials share their graphs, unless a setting of the graphs is itself tuned.
        if not self._cases or any(key.startswith(("dataset.", "noise.")) for key in self.space):
            self._cases = [job.case(seed) for seed in self.seeds]
        scores = []
        for done, case in enumerate(self._cases, 1):
            scores.append(case.fit(job.method, ignore)[1])
            shared = [key for key in scores[0] if all(key in each for each in scores)]
            means = {key: fmean(each[key] for each in scores) for key in shared}
            run.metrics(means)
            if not isfinite(value := means[self.objective]):
                raise FitError(f"the objective, {self.objective}, is {value}")
            trial.report(value, done - 1)
            if done < len(self._cases) and trial.should_prune():
                run.tags({"silencer.pruned": f"after {done} of {len(self._cases)} seeds"})
                trial.study.tell(trial, state=TrialState.PRUNED)
                return
        trial.study.tell(trial, value)

    def _report(self, study: optuna.Study, parent: TrackedRun) -> None:
        best = self._best(study)
        parent.tags({f"best.{key}": value for key, value in best.params.items()})
        numbers = {key: v for key, v in best.params.items() if isinstance(v, int | float)}
        numbers |= {self.objective: best.values[0]}
        parent.metrics({f"best.{key}": value for key, value in numbers.items()})
        from silencer.experiment.tuning.plots import log_study_plots

        log_study_plots(parent.id, study, self.objective)
