"""The experiment command: single runs, sweeps, tuning and reports."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import COMMAND, Trial, run

HEADLINE = ("dataset=cora", "noise=random")
# Prints the time of a tracked run after its imports, and that of its fit alone.
TRACKING = """
import json, sys, time
from pathlib import Path
from hydra import compose, initialize_config_dir
from silencer.experiment import launch
from silencer.experiment.tracking import store
from silencer.experiment.config.job import Context, Job
from silencer.experiment.run import run_job
from silencer.core.progress import ignore
import silencer
with initialize_config_dir(launch.config_folder(), version_base="1.3"):
    job = Job(compose("config", ["dataset=pubmed", "model.tol=0"]))
graph = job.load(0)
store.open_store()
silencer.Silencer(7, rounds=1).fit(silencer.load_dataset("cora"))
start = time.perf_counter()
scores = run_job(job, Context(Path("."), "", []), ignore).scores
print(json.dumps([time.perf_counter() - start, scores["fit_seconds"]]))
"""


def _main(folder: str, *arguments: str, **options: object) -> np.ndarray:
    return run("-m", "silencer.main", *arguments, cwd=folder, **options)[0]


def runs(trial: Trial) -> None:
    with TemporaryDirectory() as folder:
        cold = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/compiled"}
        for state in ("first run, compiling and creating the store", "second run"):
            trial.show(f"headline command, {state}", _main(folder, *HEADLINE, env=cold))
        whole, fit = json.loads(run("-c", TRACKING, cwd=folder)[1].splitlines()[-1])
        newest = max(Path(folder).glob("mlruns/*/*/artifacts"), key=os.path.getmtime)
        size = sum(path.stat().st_size for path in newest.rglob("*"))
        added = whole - fit, size / 1e6
        trial.note("tracking adds {:.2f} s and {:.1f} MB to a fit on Pubmed", *added)
        tuned = _main(folder, *HEADLINE, "tuning=optuna", "tuning.n_trials=40")
        trial.show("40 trials on Cora, whole command", tuned)


def sweeps(trial: Trial) -> None:
    with TemporaryDirectory() as folder:
        _main(folder)

        def beyond_fits(name: str, jobs: int) -> float:
            sweep = "-m", "noise=add", f"seed=range({jobs})", f"tracking.experiment={name}"
            wall = _main(folder, *sweep)[0]
            newest = max(Path(folder).glob("multirun/*/*"))
            fits = [json.loads(path.read_text()) for path in newest.glob("*/metrics.json")]
            return wall - sum(fit["fit_seconds"] for fit in fits)

        each = (beyond_fits("long", 32) - beyond_fits("short", 2)) / 30
        trial.note("a job of a sweep costs {:.2f} s beyond its fit", each)
        sweep = ("-m", *HEADLINE, "method=silencer,nmf,leiden,spectral", "seed=range(50)")
        serial = _main(folder, *sweep, "tracking.experiment=serial")
        trial.show("200 jobs on Cora, four methods", serial)
        parallel = _main(folder, *sweep, "hydra/launcher=joblib")
        trial.ratio("speed-up", serial, trial.show("the same with joblib", parallel))


def reports(trial: Trial) -> None:
    with TemporaryDirectory() as folder:
        _main(folder, "-m", "noise=none,add", "method=silencer,danmf,nmf,leiden,spectral")
        with closing(sqlite3.connect(Path(folder, "mlruns/mlflow.db"))) as database, database:
            _copy_runs(database, copies=499)
        figures, _ = run("-c", COMMAND, "report", "silencer", cwd=folder)
        trial.show("a report over 5,000 runs", figures)


def _copy_runs(database: sqlite3.Connection, copies: int) -> None:
    """Repeat the stored runs under 25 data set names and 20 seeds, in place of fitting them."""
    for table in ("runs", "params", "tags", "latest_metrics", "metrics"):
        cursor = database.execute(f"SELECT * FROM {table}")
        columns = [column[0] for column in cursor.description]
        rows = [dict(zip(columns, row, strict=True)) for row in cursor]
        for copy in range(1, copies + 1):
            new = {"seed": copy % 20, "dataset": f"graph{copy // 20}"}
            changed = []
            for row in rows:
                if table == "metrics" and (copy % 20 or row["key"] != "loss"):
                    continue  # a report reads the history of each data set's first seed only
                row = row | {"run_uuid": f"{copy:04x}{row['run_uuid'][4:]}"}
                if row.get("key") in (*new, "silencer.key"):
                    row["value"] = str(new.get(row["key"], row["run_uuid"]))
                changed.append(list(row.values()))
            marks = ",".join("?" * len(columns))
            database.executemany(f"INSERT INTO {table} VALUES ({marks})", changed)


GROUPS = (runs, sweeps, reports)
