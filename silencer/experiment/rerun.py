"""Running the config of a stored run again, as a new run."""

import logging
from datetime import datetime
from pathlib import Path

import yaml

from silencer.core.errors import InputError, require
from silencer.experiment import terminal
from silencer.experiment.config.job import Job
from silencer.experiment.config.upgrade import upgraded
from silencer.experiment.credentials import MASK
from silencer.experiment.run import evaluate
from silencer.experiment.tracking import store
from silencer.experiment.tracking.library import MlflowException, Run
from silencer.experiment.tracking.runs import FORMAT_VERSION
from silencer.progress_bar import progress_bar

log = logging.getLogger("silencer")


def rerun(run_id: str) -> None:
    run = _find(run_id)
    stored = store.read_artifact(run_id, "config.yaml") or b""
    require(stored, f"the run {run_id} has no config.yaml among its artifacts")
    config = upgraded(yaml.safe_load(stored))
    # A tuned run stored the values that its study found, so no study is needed again.
    protocol = {key: v for key, v in run.data.params.items() if key.split(".")[0] == "tuning"}
    config["tuning"] = {"name": "none"}
    config["tracking"]["experiment"] = (
        store.open_store().get_experiment(run.info.experiment_id).name
    )
    job = Job(config)
    for key, value in job.params.items():
        masked = ":/" in str(value) and MASK in str(value)
        require(not masked, f"{key} held a credential, which was not stored; use silencer.main")
    for what, now in job.provenance(job.load(job.config.seed)).items():
        if now != run.data.tags[f"silencer.{what}"]:
            log.warning("the %s has changed since that run, so the result may differ", what)

    folder = Path("outputs", datetime.now().strftime("%Y-%m-%d/%H-%M-%S-%f")).absolute()
    folder.mkdir(parents=True)
    with progress_bar() as show:
        outcome = evaluate(job, run.info.run_name, protocol, folder, show, rerun_of=run_id)
    terminal.print_run(outcome.name, outcome.scores, folder, outcome.link)


def _find(run_id: str) -> Run:
    try:
        run = store.open_existing().get_run(run_id)
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        raise InputError(f"MLflow has no run with the id {run_id!r}") from error
    role = run.data.tags.get("silencer.role")
    require(role, f"the run {run_id} was not made by Silencer")
    require(role == "evaluation", f"{run_id} is a {role}; rerun one of the runs that it tuned")
    require(int(run.data.tags["silencer.format"]) <= FORMAT_VERSION, "it is from a later release")
    return run
