"""Tuning with Optuna: one stored study for all seeds of a setting, on seeds kept for it alone."""

from functools import cached_property
from statistics import fmean
from typing import Any

import optuna
from optuna.trial import FrozenTrial, TrialState

from silencer.compute.hashing import digest
from silencer.core.errors import FitError, require
from silencer.core.protocol import Callback, Progress, ignore
from silencer.experiment.config.job import Job
from silencer.experiment.config.schema import FIRST_RESERVED_SEED, Tuning
from silencer.experiment.scoring import Case
from silencer.experiment.tracking import store
from silencer.experiment.tracking.runs import TrackedRun, create_run, tracked
from silencer.experiment.tuning.space import Space, grid, search_space, suggest

# Trials drawn at random, and never pruned, before the sampler and the pruner trust what they saw.
_STARTUP_TRIALS = 6
# The best values of the studies that this process has seen to the end.
_BEST: dict[tuple[str, str, int], dict[str, Any]] = {}

optuna.logging.set_verbosity(optuna.logging.ERROR)


def tune(
    job: Job, experiment: str, sweep: str, show: Callback
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The best values found, and the parameters that say how they were found."""
    space = search_space(job)
    if not (space and job.tuning):
        return {}, {}
    search = Search(job, job.tuning, space, experiment, sweep)
    known = (search.storage, search.name, search.n_trials)
    if known not in _BEST:
        # One job runs the study, in an order that can be repeated; the others wait for it.
        with store.lock(search.name):
            _BEST[known] = search.finish(show)
    return _BEST[known], search.params


class Search:
    def __init__(self, job: Job, tuning: Tuning, space: Space, experiment: str, sweep: str) -> None:
        noise = {f"noise.{key}": value for key, value in tuning.noise.items()}
        self.job = job.changed(noise)
        self.space, self.experiment, self.sweep = space, experiment, sweep
        self.seeds = range(FIRST_RESERVED_SEED, FIRST_RESERVED_SEED + tuning.n_seeds)
        self.storage = tuning.storage or f"sqlite:///{(store.FOLDER / 'optuna.db').absolute()}"
        self.points = grid(space) if tuning.sampler == "grid" else []
        self.n_trials = len(self.points) or tuning.n_trials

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

    @cached_property
    def cases(self) -> list[Case]:
        job = self.job
        graphs = {seed: job.load(seed) for seed in self.seeds}
        return [Case(g, job.noise.apply(g, seed), job.k_for(g), seed) for seed, g in graphs.items()]

    def finish(self, show: Callback) -> dict[str, Any]:
        """Run the trials that are missing, and return the best values."""
        with store.lock("optuna"):  # the first use of a storage creates its tables
            study = optuna.create_study(
                storage=self.storage,
                study_name=self.name,
                direction="maximize",
                pruner=optuna.pruners.MedianPruner(n_startup_trials=_STARTUP_TRIALS),
                load_if_exists=True,
            )
        if study.user_attrs.get("reported", 0) < self.n_trials:
            for trial in study.get_trials(states=[TrialState.RUNNING]):  # left by a kill
                study.tell(trial.number, state=TrialState.FAIL)
            with tracked(self._parent(), self.fixed | self._lasting_params()) as parent:
                while (done := len(self._judged(study))) < self.n_trials:
                    show(Progress("tuning", done, self.n_trials))
                    self._try(study, done, parent.id)
                self._report(study, parent)
            study.set_user_attr("reported", self.n_trials)
        return self._best(study).params

    def _lasting_params(self) -> dict[str, Any]:
        return {key: value for key, value in self.params.items() if key != "tuning.n_trials"}

    def _parent(self) -> str:
        for run in store.find_runs(self.experiment, role="study", key=self.name):
            store.open_store().update_run(run.info.run_id, status="RUNNING")
            return run.info.run_id
        name = f"study {self.job.name()}"
        return create_run(self.experiment, name, role="study", sweep=self.sweep, key=self.name)

    def _judged(self, study: optuna.Study) -> list[FrozenTrial]:
        """The first trials that came to an end of their own, which an interrupted one did not."""
        trials = study.get_trials(deepcopy=False)
        ended = (TrialState.COMPLETE, TrialState.PRUNED)
        return [t for t in trials if t.state in ended or "error" in t.user_attrs][: self.n_trials]

    def _best(self, study: optuna.Study) -> FrozenTrial:
        trials = self._judged(study)
        complete = [trial for trial in trials if trial.state == TrialState.COMPLETE]
        if not complete:
            raise FitError(f"every trial of the study failed: {trials[-1].user_attrs['error']}")
        return max(complete, key=lambda trial: trial.values[0])

    def _try(self, study: optuna.Study, number: int, parent: str) -> None:
        # A seed for each trial, so that a resumed study does not draw its first trials again.
        study.sampler = optuna.samplers.TPESampler(seed=number, n_startup_trials=_STARTUP_TRIALS)
        if self.points and not study.get_trials(states=[TrialState.WAITING]):
            study.enqueue_trial(self.points[number])
        cases, trial = self.cases, study.ask()
        values = {key: suggest(trial, key, values) for key, values in self.space.items()}
        job = self.job.changed(values)
        name = f"trial {number} {job.name(values)}"
        run_id = create_run(self.experiment, name, parent, role="trial", sweep=self.sweep)
        try:
            with tracked(run_id, self.fixed | values) as run:
                scores = []
                for step, case in enumerate(cases):
                    scores.append(case.fit(job.method, ignore)[1])
                    means = {key: fmean(each[key] for each in scores) for key in scores[0]}
                    run.metrics(means)
                    trial.report(means[self.objective], step)
                    if step + 1 < len(cases) and trial.should_prune():
                        run.tags({"silencer.pruned": f"after {step + 1} of {len(cases)} seeds"})
                        study.tell(trial, state=TrialState.PRUNED)
                        return
                study.tell(trial, means[self.objective])
        except (FitError, ArithmeticError) as error:
            trial.set_user_attr("error", str(error))
            study.tell(trial, state=TrialState.FAIL)

    def _report(self, study: optuna.Study, parent: TrackedRun) -> None:
        best = self._best(study)
        parent.tags({f"best.{key}": str(value) for key, value in best.params.items()})
        numbers = {key: v for key, v in best.params.items() if isinstance(v, int | float)}
        numbers |= {self.objective: best.values[0]}
        parent.metrics({f"best.{key}": value for key, value in numbers.items()})
        from silencer.experiment.tuning.plots import log_study_plots

        log_study_plots(parent.id, study, self.objective)
