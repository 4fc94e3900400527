"""One tracked run: data set, noise, method, scores."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silencer.compute.hashing import digest
from silencer.core.errors import SilencerError
from silencer.core.progress import Callback, Progress
from silencer.experiment.config.job import Context, Job
from silencer.experiment.scoring import Case, graph_hash
from silencer.experiment.tracking import outputs, store, view
from silencer.experiment.tracking.runs import NotLogged, TrackedRun, as_key, create_run, tracked
from silencer.experiment.tracking.snapshots import Snapshots
from silencer.noise.random import Remove
from silencer.results.result import Result

log = logging.getLogger("silencer")


@dataclass(frozen=True)
class Outcome:
    name: str
    experiment: str
    link: str
    #: Empty if the same run had finished before.
    scores: dict[str, float]


def run_job(job: Job, context: Context, show: Callback) -> Outcome:
    """Tune if asked, then run. In a sweep, a finished run is not repeated."""
    best: dict[str, Any] = {}
    protocol: dict[str, Any] = {}
    if job.tuning:
        from silencer.experiment.tuning.search import tune

        experiment = store.experiment_id(job.tracking.experiment)
        best, protocol = tune(job, experiment, context.sweep, show)
        job = job.changed(best)
    name = job.name(["model.lam", "scheduler.eta", *best, *context.overridden])
    name += f" k={job.k_for(job.load(job.config.seed))}" * (job.config.k != "classes")
    name += f" seed={job.config.seed}"
    return evaluate(job, name, protocol, context.folder, show, sweep=context.sweep)


def evaluate(
    job: Job, name: str, protocol: Mapping[str, Any], folder: Path, show: Callback, **tags: str
) -> Outcome:
    """Run `job` as it stands. `protocol` says how its settings were tuned."""
    experiment, seed = store.experiment_id(job.tracking.experiment), job.config.seed
    link = view.how_to_open(experiment)
    clean = job.load(seed)
    params = {**job.params, **protocol, "k": job.k_for(clean), "seed": seed}
    provenance = job.provenance(clean)
    key = digest(params, provenance)
    if tags.get("sweep") and (done := next(store.find_runs(experiment, "FINISHED", key=key), None)):
        # Reports use the code that ran last. After an edit is undone, that must be this run's.
        store.open_store().set_tag(done.info.run_id, "silencer.confirmed", int(time.time() * 1000))
        return Outcome(name, job.tracking.experiment, link, {})

    tags |= {"role": "evaluation", "key": key, "method_code": job.method_code, **provenance}
    # MLflow never changes a parameter, so those that the method may choose wait for the fit.
    unset = job.unset
    given = {key: value for key, value in params.items() if key not in unset}
    run_id = create_run(experiment, name, None, unset=" ".join(map(as_key, unset)), **tags)
    snapshots, scores = Snapshots(clean.nodes), {}
    try:
        with tracked(run_id, given) as run:
            try:
                outputs.write_config(folder, job.raw)
                case = job.case(seed)
                snapshots = Snapshots(case.noisy.graph.nodes)
                scores = _fit(job, case, run, snapshots, folder, show)
            finally:
                run.params({key: scores.get(key.rpartition(".")[2]) for key in unset})
                outputs.log_files(run, folder, snapshots)
    except NotLogged as error:
        outputs.write_unsent(folder, run, snapshots)
        raise SilencerError(
            f"{error}; the fit finished, and its results are in {folder}"
        ) from error
    return Outcome(name, job.tracking.experiment, link, scores)


def _fit(
    job: Job, case: Case, run: TrackedRun, snapshots: Snapshots, folder: Path, show: Callback
) -> dict[str, float]:
    run.metrics(case.changes)
    run.params(
        {
            "graph.n_nodes": case.clean.n_nodes,
            "graph.n_edges": case.clean.sparse("a data set").nnz // 2,
            "graph.hash": graph_hash(case.clean),
            "graph.noisy_hash": case.noisy_hash,
        }
    )

    def listen(progress: Progress) -> None:
        run.metrics(progress.metrics)
        if progress.silenced:
            snapshots.add(progress.silenced())
        show(progress)

    outputs.write_noise(folder, case, job.config.export_graph)
    result, scores = case.fit(job.method, listen)
    if snapshots.rounds:
        scores |= case.weight_scores(snapshots.deepest)
    if isinstance(job.noise, Remove):
        scores |= case.missing_scores(result)
    if case.clean.truth is None and job.params["noise"] != "none":
        scores |= _clean_scores(job, case, result)
    run.metrics(scores)
    run.tags({f"note.{key}": text for key, text in result.notes.items()})
    outputs.write_outcome(folder, case, result, scores | case.changes)
    return scores | case.changes


def _clean_scores(job: Job, case: Case, result: Result) -> dict[str, float]:
    """A method that fails on the clean graph keeps its result on the noisy one."""
    try:
        return case.clean_scores(job.method, result)
    except SilencerError as error:
        log.warning("no agreement with the clean graph, where the method failed: %s", error)
        return {}
