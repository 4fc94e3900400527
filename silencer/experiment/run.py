"""One tracked run: data set, noise, method, scores."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from silencer.compute.hashing import digest
from silencer.core.adjacency import fingerprint
from silencer.core.graph import Graph
from silencer.core.protocol import Callback, Progress
from silencer.experiment import scoring
from silencer.experiment.config.job import Context, Job
from silencer.experiment.tracking import outputs, store
from silencer.experiment.tracking.runs import TrackedRun, create_run, tracked
from silencer.experiment.tracking.snapshots import Snapshots


@dataclass(frozen=True)
class Outcome:
    name: str
    experiment: str
    #: None if the same run had finished before.
    scores: dict[str, float] | None


def run_job(job: Job, clean: Graph, k: int | None, context: Context, show: Callback) -> Outcome:
    """Tune if asked, then run. In a sweep, a finished run is not repeated."""
    sweep = context.sweep
    experiment = store.experiment_id(job.tracking.experiment)
    best: dict[str, Any] = {}
    protocol: dict[str, Any] = {}
    if job.tuning:
        from silencer.experiment.tuning.search import tune

        best, protocol = tune(job, experiment, sweep, show)
        job = job.changed(best)

    seed = job.config.seed
    params = job.params | protocol | {"k": k, "seed": seed}
    provenance = job.provenance(clean)
    key = digest(params, provenance)
    name = job.name(["model.lam", "scheduler.eta", *best, *context.overridden])
    name += f" k={k}" * (job.config.k != "classes") + f" seed={seed}"
    if sweep and next(store.find_runs(experiment, "FINISHED", key=key), None):
        return Outcome(name, experiment, None)

    run_id = create_run(experiment, name, role="evaluation", sweep=sweep, key=key, **provenance)
    with tracked(run_id, params) as run:
        case = scoring.Case(clean, job.noise.apply(clean, seed), k, seed)
        return Outcome(name, experiment, _evaluate(job, case, run, context.folder, show))


def _evaluate(
    job: Job, case: scoring.Case, run: TrackedRun, folder: Path, show: Callback
) -> dict[str, float]:
    changes = {"edges_added": len(case.noisy.added), "edges_removed": len(case.noisy.removed)}
    run.metrics(changes)
    run.params(
        {
            "graph.n_nodes": case.clean.n_nodes,
            "graph.n_edges": case.clean.sparse("a data set").nnz // 2,
            "graph.hash": fingerprint(case.clean.adjacency),
            "graph.noisy_hash": fingerprint(case.noisy.graph.adjacency),
        }
    )
    snapshots = Snapshots(case.clean.n_nodes)

    def listen(progress: Progress) -> None:
        run.metrics(progress.metrics)
        if progress.silenced:
            snapshots.add(progress.silenced())
        show(progress)

    try:
        outputs.write_setup(folder, job.raw, case)
        result, scores = case.fit(job.method, listen)
        if snapshots.rounds:
            scores |= case.weight_scores(snapshots.deepest)
        run.metrics(scores)
        run.tags({f"note.{key}": text for key, text in result.notes.items()})
        outputs.write_outcome(folder, case, result, scores | changes)
    finally:
        outputs.log_files(run, folder, snapshots)
    return scores | changes
