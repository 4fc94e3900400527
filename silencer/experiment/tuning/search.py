"""Tuning with Optuna: one stored study for all seeds of a setting, on seeds kept for it alone."""

import logging
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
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
from silencer.experiment.tracking.library import Run
from silencer.experiment.tracking.runs import TrackedRun, create_run, tracked
from silencer.experiment.tuning.space import Space, grid, holds, searched, suggest

# Trials drawn at random, and never pruned, before the sampler and the pruner trust what they saw.
_STARTUP_TRIALS = 6
_CREATION_SECONDS = 3
_ENDED = ("FINISHED", "FAILED")
# The best values of the studies that this process has seen to the end.
_BEST: dict[tuple[str, str, str, int], dict[str, Any]] = {}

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
    known = (experiment, search.storage, search.name, search.n_trials)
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
    """A study of `n_trials` numbered turns. A turn that was interrupted is tried again.

    No process ends another's trial, so folders that share no lock can still share a storage.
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
        parent = next(store.find_runs(self.experiment, role="study", key=self.name), None)
        if parent is None or int(parent.data.tags.get("silencer.trials", 0)) < self.n_trials:
            settings = self.fixed | self.params
            del settings["tuning.n_trials"]  # it may grow, and a parameter cannot change
            with tracked(self._start(parent), settings) as run:
                for turn in range(self.n_trials):
                    if turn not in self._judged(study):
                        show(Progress("tuning", turn, self.n_trials))
                        self._try(study, turn, run.id)
                self._copy_trials(study, run.id)
                self._report(study, run)
        return self._best(study).params

    def _open(self) -> optuna.Study:
        return optuna.create_study(
            storage=self.storage,
            study_name=self.name,
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=_STARTUP_TRIALS),
            load_if_exists=True,
        )

    def _start(self, parent: Run | None) -> str:
        """The id of the study's run in this experiment, resumed or new."""
        if parent:
            store.open_store().update_run(parent.info.run_id, status="RUNNING")
            return parent.info.run_id
        name = f"study {self.job.name()}"
        return create_run(self.experiment, name, role="study", sweep=self.sweep, key=self.name)

    def _trial_run(
        self, turn: int, values: dict[str, Any], parent: str
    ) -> AbstractContextManager[TrackedRun]:
        name = f"trial {turn} {self.job.changed(values).name(values)}"
        tags = {"role": "trial", "sweep": self.sweep, "key": self.name, "turn": str(turn)}
        return tracked(create_run(self.experiment, name, parent, **tags), self.fixed | values)

    def _copy_trials(self, study: optuna.Study, parent: str) -> None:
        """Log the stored trials that this experiment lacks, since they ran for another."""
        own = store.find_runs(self.experiment, role="trial", key=self.name)
        logged = {int(run.data.tags["silencer.turn"]) for run in own if run.info.status in _ENDED}
        reused = {turn: trial for turn, trial in self._judged(study).items() if turn not in logged}
        if reused:
            log.warning(
                "%s reuses %d trials of the stored study %s; another tuning.storage starts afresh",
                *(self.job.name(), len(reused), self.name),
            )
        for turn, trial in sorted(reused.items()):
            with suppress(FitError), self._trial_run(turn, trial.params, parent) as run:
                run.tags({"silencer.reused": True})
                run.metrics(trial.user_attrs.get("scores", {}))
                if "error" in trial.user_attrs:
                    raise FitError(trial.user_attrs["error"])

    def _judged(self, study: optuna.Study) -> dict[int, FrozenTrial]:
        """For each turn, its first trial that completed, was pruned or diverged."""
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
            # None lets the method choose. No range holds it, so only the first turn can try it.
            first = turn == 0 and not self.points
            keys = [key for key in self.space if not (first and self.job.params[key] is None)]
            values = {key: suggest(trial, key, self.space[key]) for key in keys}
            with self._trial_run(turn, values, parent) as run:
                self._score(self.job.changed(values), trial, run)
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
            trial.set_user_attr("scores", {key: v for key, v in means.items() if isfinite(v)})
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
        parent.metrics(best.user_attrs["scores"])
        from silencer.experiment.tuning.plots import log_study_plots

        log_study_plots(parent.id, study, self.objective)
        parent.tags({"silencer.trials": self.n_trials})
