"""The product as it is installed and deployed. These take minutes: ``pytest -m system``."""

import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import optuna
import pytest
import requests

from silencer.experiment.report import write_report
from tests.support.running import (
    CHECKOUT,
    COMMAND,
    QUICK,
    add_method,
    free_port,
    mlflow_serving,
    runs,
    started,
    wait_for,
)

pytestmark = pytest.mark.system


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_headline_command_runs_when_installed(source, project, tmp_path):
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, CHECKOUT], check=True)
        (package,) = tmp_path.glob("*.whl")
        tops = {name.split("/")[0] for name in zipfile.ZipFile(package).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"silencer"}
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([*pip, package], check=True)

    # The libraries come from this environment, but not the checkout: -S leaves its .pth unread.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    # A file in the place of each __pycache__ makes the installation read-only even for root.
    for source_folder in {path.parent for path in site.glob("silencer/**/*.py")}:
        (source_folder / "__pycache__").touch()
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def python(*arguments):
        subprocess.run([sys.executable, "-S", *arguments], env=environment, check=True)

    python("-m", "silencer.main", "dataset=cora", "noise=random")
    python("-m", "silencer.main", "method=edmot")
    python(site / "bin" / "silencer", "report", "silencer")
    Path("edges.txt").write_text("a b\nb c\na c\nc x\nx y\ny z\nx z\n")
    python(site / "bin" / "silencer", "detect", "edges.txt", "--method=leiden", "--html=page.html")
    assert [run.info.status for run in runs()] == ["FINISHED"] * 2
    assert "+" not in runs()[0].data.tags["silencer.version"]  # no checkout was involved
    assert list(tmp_path.glob("cache/numba/**/*.nbc"))
    assert "edmot" in Path("report/index.html").read_text()


@pytest.fixture
def slurm(tmp_path_factory, monkeypatch, unavailable):
    """A cluster of this one machine, which listens on loopback only."""
    if not all(map(shutil.which, ["mungekey", "munged", "slurmctld", "slurmd", "sbatch"])):
        unavailable("SLURM and munge are not installed")
    folder, host = tmp_path_factory.mktemp("slurm"), socket.gethostname().split(".")[0]
    user = getpass.getuser()
    for name in ("state", "spool"):
        (folder / name).mkdir()
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": user,
        "SlurmdUser": user,
        "AuthInfo": f"socket={folder}/socket",
        "StateSaveLocation": folder / "state",
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "MpiDefault": "none",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SlurmdParameters": "config_overrides",
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000",
        "PartitionName": "main Nodes=ALL Default=YES State=UP",
    }
    (folder / "slurm.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    subprocess.run(["mungekey", "-c", "-k", folder / "key"], check=True)
    files = [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "log", "seed")]
    with ExitStack() as daemons:
        daemons.enter_context(started(["munged", "-Ff", f"--socket={folder}/socket", *files]))
        wait_for((folder / "socket").exists)
        daemons.enter_context(started(["slurmctld", "-D"]))
        daemons.enter_context(started(["slurmd", "-D"]))
        wait_for(lambda: b"idle" in subprocess.run(["sinfo"], capture_output=True).stdout)
        yield


def test_a_tuned_sweep_on_slurm_with_a_tracking_server(slurm, project, monkeypatch):
    backend = ["--backend-store-uri=sqlite:///mlruns/mlflow.db", "--artifacts-destination=served"]
    tuned = ["tuning=optuna", "tuning.n_trials=3", f"tuning.storage=sqlite:///{project}/studies.db"]
    sweep = [*COMMAND, "-m", "hydra/launcher=submitit_slurm", "seed=range(3)", *tuned, *QUICK]
    with mlflow_serving("server", *backend) as (address, _):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        subprocess.run(sweep, check=True, timeout=600)
        assert [run.info.status for run in runs()] == ["FINISHED"] * 3
        assert [len(runs(role=role)) for role in ("study", "trial")] == [1, 3]
        write_report("silencer", Path("report"), "silencer")
    assert len(list(Path("multirun").rglob("*_log.out"))) == 3
    assert len(list(Path("served").rglob("communities.csv"))) == 3
    assert Path("report/weights.pdf").exists()


def test_a_preempted_job_is_requeued_and_finishes(slurm, project):
    body = "if not pathlib.Path('begun').exists(): pathlib.Path('begun').touch(); time.sleep(200)"
    with started(
        [*COMMAND, "-m", *add_method("slow", body), "hydra/launcher=submitit_slurm"]
    ) as sweep:
        wait_for(Path("begun").exists)
        job = subprocess.check_output(["squeue", "-h", "-o", "%i"], text=True).strip()
        (output,) = Path("multirun").rglob("*_log.out")
        # SLURM preempts with SIGTERM, and then sends the signal that submitit asked for.
        subprocess.run(["scancel", "--signal=TERM", job], check=True)
        wait_for(lambda: "Bypassing signal SIGTERM" in output.read_text(), 30)
        subprocess.run(["scancel", "--signal=USR2", job], check=True)
        wait_for(lambda: b"PENDING" in subprocess.check_output(["squeue", "-o", "%T"]))
        # A requeued job would wait two minutes.
        subprocess.run(["scontrol", "update", f"JobId={job}", "StartTime=now"], check=True)
        assert sweep.wait(300) == 0
    assert [run.info.status for run in runs()] == ["KILLED", "FINISHED"]


def test_the_documented_server_accepts_its_own_page(project):
    page = (CHECKOUT / "docs" / "experiments.md").read_text(encoding="utf-8")
    flags = re.findall(r"--(?:cors-)?allowed-\w+ \S+", page)
    flags = [
        word for flag in flags for word in flag.replace("hosts ", "hosts 127.0.0.1:*,").split()
    ]
    with mlflow_serving("server", "--backend-store-uri=sqlite:///mlruns/mlflow.db", *flags) as (
        address,
        _,
    ):
        # What a browser sends from the page at http://tracker:5000.
        headers = {"Host": "tracker:5000", "Origin": "http://tracker:5000"}
        search = f"{address}/ajax-api/2.0/mlflow/runs/search"
        assert requests.post(search, json={"experiment_ids": ["0"]}, headers=headers, timeout=60).ok


def test_a_server_that_dies_during_the_fit_loses_no_result(project, monkeypatch):
    body = "callback(silencer.Progress('', 1, 2, {'loss': 7})); pathlib.Path('begun').touch()\n"
    method = add_method("orphan", body + "while not pathlib.Path('dead').exists(): time.sleep(0.1)")
    with mlflow_serving("server", "--backend-store-uri=sqlite:///mlruns/mlflow.db") as served:
        address, server = served
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address.replace("//", "//me:hunter2@"))
        with started([*COMMAND, *method], stderr=subprocess.PIPE, text=True) as job:
            wait_for(Path("begun").exists)
            os.killpg(server.pid, 9)
            Path("dead").touch()
            (line,) = job.communicate(timeout=300)[1].splitlines()
    (folder,) = Path("outputs").glob("*/*")
    assert job.returncode == 1 and str(folder) in line and "hunter2" not in line
    assert f"cannot reach the MLflow server at {address}" in line
    assert json.loads((folder / "series.json").read_text())["loss"] == [7]
    assert (folder / "communities.csv").exists() and (folder / "metrics.json").exists()


def test_two_folders_tune_at_once_in_one_storage(empty_store, tmp_path, monkeypatch):
    # Each waits inside its first trial until the other is in one too.
    body = "pathlib.Path('begun').touch()\n"
    body += "while len(list(pathlib.Path('..').glob('*/begun'))) < 2: time.sleep(0.1)"
    tuned = ["tuning=grid", "tuning.n_seeds=1", f"tuning.storage=sqlite:///{tmp_path}/shared.db"]
    with ExitStack() as stack:
        jobs = []
        for folder in (tmp_path / "one", tmp_path / "two"):
            shutil.copytree(empty_store.parent, folder / "mlruns")
            monkeypatch.chdir(folder)
            method = add_method("shared", body, "space: {method: {x: {grid: [0.1, 0.2, 0.3]}}}")
            jobs.append(stack.enter_context(started([*COMMAND, *method, *tuned])))
        assert [job.wait(300) for job in jobs] == [0, 0]
    study = optuna.load_study(study_name=None, storage=f"sqlite:///{tmp_path}/shared.db")
    assert {trial.state.name for trial in study.trials} == {"COMPLETE"}
    assert {trial.params["method.x"] for trial in study.trials} == {0.1, 0.2, 0.3}
