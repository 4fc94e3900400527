"""What release 0.1.0 stored opens with today's code."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from scipy.sparse import load_npz

import silencer
from silencer.cli import main as cli
from silencer.experiment.tracking.databases import sqlite_url
from silencer.experiment.tracking.snapshots import load_snapshot
from tests.support.running import CHECKOUT, QUICK, artifacts, experiment, history, runs

pytestmark = pytest.mark.system
RELEASE = "cec33a8"


def test_runs_a_study_and_snapshots_of_the_release(tmp_path, monkeypatch, unavailable):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        unavailable(f"the commit {RELEASE} is not in this clone")
    release, before = tmp_path / "release", tmp_path / "before"
    release.mkdir()
    before.mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=release, check=True)

    def old(*arguments):
        environment = os.environ | {"PYTHONPATH": str(release)}
        subprocess.run([sys.executable, *arguments], cwd=before, env=environment, check=True)

    sweep = ["-m", "noise=add", "method=silencer,edmot,leiden", "seed=0,1", *QUICK]
    tuned = ["tracking.experiment=tuned", "tuning=optuna", "tuning.n_trials=3", "model=nmf"]
    old("-c", "import silencer.silencing")  # which only the release has
    old("-m", "silencer.main", *sweep)
    old("-m", "silencer.main", *tuned, *QUICK)
    monkeypatch.chdir(before.rename(tmp_path / "after"))

    stored, (study_run,), (best,) = runs(), runs("tuned", "study"), runs("tuned")
    assert silencer.load_runs().nmi.tolist() == [run.data.metrics["nmi"] for run in stored]
    assert cli(["report", "tuned"]) == 0 and cli(["report", "silencer"]) == 0
    cells = pd.read_csv("report/tables.csv").query("metric == 'nmi'")
    means = np.reshape([run.data.metrics["nmi"] for run in stored], (3, 2)).mean(axis=1)
    np.testing.assert_allclose(cells["mean"], means)
    assert all(Path(f"report/{name}.pdf").exists() for name in ("weights", "graph_1"))

    storage = sqlite_url(Path("mlruns/optuna.db"))
    study = optuna.load_study(study_name=best.data.params["tuning.study"], storage=storage)
    assert len(study.trials) == 3 and study.best_value == study_run.data.metrics["best.nmi"]

    paths = sorted((artifacts(stored[0]) / "weights").glob("*.npz"))
    shares = [load_snapshot(path).nnz / (2 * 34) for path in paths]
    assert shares == pytest.approx(history(stored[0], "silenced_share")) and shares[0] > 0
    assert (load_snapshot(paths[0]) != load_npz(paths[0])).nnz == 0

    for run, name in [*((run, "silencer") for run in stored[::2]), (best, "tuned")]:
        assert cli(["rerun", run.info.run_id]) == 0
        again = runs(name)[-1].data
        given = {key: value for key, value in run.data.params.items() if value != "None"}
        assert given.items() <= again.params.items()
        assert again.metrics["nmi"] == pytest.approx(run.data.metrics["nmi"])
    assert runs()[-2].data.params["method.modules"] == "louvain"

    # New runs and studies go into the same stores, beside the old ones.
    assert not experiment(*tuned, *QUICK)
    assert len(optuna.get_all_study_names(storage)) == 2 and len(study.trials) == 3
    assert len(silencer.load_runs("tuned", superseded=True)) == 3
