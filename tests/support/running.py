"""Running the experiment command in tests, and reading back what it logged."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from unittest.mock import patch

import requests

from silencer.experiment import launch
from silencer.experiment.tracking import store
from silencer.experiment.tracking.runs import create_run, tracked
from silencer.main import main

CHECKOUT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "silencer.main"]
QUICK = ["model.rounds=3", "model.sweeps=3", "model.pretrain_iter=30"]


def experiment(*arguments):
    """The command, run in this process to spare its imports. Returns what it exits with."""
    with patch.object(sys, "argv", ["silencer.main", *arguments]):
        try:
            launch.start(main)
        except SystemExit as error:
            return error.code
    return None


def runs(name="silencer", role="evaluation"):
    """The runs of an experiment, oldest first."""
    found = store.open_store().get_experiment_by_name(name)
    return list(store.find_runs(found.experiment_id, role=role))[::-1] if found else []


def history(run, key):
    return [metric.value for metric in store.open_store().get_metric_history(run.info.run_id, key)]


def artifacts(run):
    return Path(store.open_store().download_artifacts(run.info.run_id, ""))


def log(method, values, status="FINISHED", code="c", seeds=None, name="made", tags=(), **params):
    """Runs with these NMIs, or these metrics, that no method computed."""
    for seed, value in zip(seeds or range(len(values)), values, strict=True):
        own = {"method": method, "dataset": "net", "noise": "none", "seed": seed} | params
        marks = {"role": "evaluation", "key": str((own, code)), "code": code, "data": "d"}
        run_id = create_run(store.experiment_id(name), method, **marks, **dict(tags))
        with tracked(run_id, own) as run:
            run.metrics(value if isinstance(value, dict) else {"nmi": value})
        if status != "FINISHED":
            store.open_store().set_terminated(run_id, status)


def add_method(name, body, config=""):
    """An outside method in the working directory, with one setting, x. Returns its arguments."""
    Path(f"{name}.py").write_text(
        "import time, numpy as np, pathlib, silencer\n"
        "class Method:\n"
        "    def __init__(self, x: float = 0.5): self.x = x\n"
        "    def detect(self, graph, k, seed, callback):\n"
        "        labels, measures = np.arange(graph.n_nodes) % 2, {}\n"
        + "".join(f"        {line}\n" for line in body.splitlines())
        + "        return silencer.Result(graph.nodes, labels, measures=measures)\n"
    )
    Path("extra/method").mkdir(parents=True, exist_ok=True)
    yaml = f"label: {name}\n_target_: {name}.Method\nx: ${{default:}}\n{config}"
    Path(f"extra/method/{name}.yaml").write_text(yaml)
    invalidate_caches()
    return ["--config-dir", str(Path("extra").absolute()), f"method={name}"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def started(command, **options):
    """A process in a group of its own, which is ended with its children afterwards."""
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait()


@contextmanager
def mlflow_serving(*arguments):
    """``mlflow ui`` or ``mlflow server`` on loopback. Yields its address and its process."""
    port = free_port()
    command = [sys.executable, "-m", "mlflow", *arguments, "--host=127.0.0.1", f"--port={port}"]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}

    def answers():
        try:
            return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
        except requests.RequestException:
            return False

    with started([*command, "--workers=1"], env=environment) as process:
        wait_for(answers)
        yield f"http://127.0.0.1:{port}", process
