"""What goes wrong around a run: each gets one clear line, and nothing is lost or leaked."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from silencer import InputError
from silencer.compute.limits import require_time
from silencer.experiment.credentials import redact
from silencer.experiment.tracking import store
from silencer.experiment.tracking.library import MlflowClient, MlflowException
from silencer.experiment.tuning import plots
from tests.support.running import COMMAND, QUICK, add_method, artifacts, experiment, runs


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("postgresql://me:hunter2@db/optuna", "postgresql://***@db/optuna"),
        ("mysql+pymysql://me:a@b/c#d?e f@db:3306/x", "mysql+pymysql://***@db:3306/x"),
        ("postgresql://me:12/3@db", "postgresql://***@db"),
        ("a=https://token@host b=s3://i:k@bucket", "a=https://***@host b=s3://***@bucket"),
        ("postgresql://db/x?user=me&password=p&a=1", "postgresql://db/x?user=me&password=***&a=1"),
        ("https:/me:hunter2@host/a.csv: no such file", "https:/***@host/a.csv: no such file"),
        ("sqlite:////home/a@b/study.db", None),
        ("at http://127.0.0.1:5000; the results are in /home/a@b", None),
        ("http://127.0.0.1:5000/#/experiments/1/runs?viewStateShareKey=silencer", None),
    ],
)
def test_credentials_are_masked(text, masked):
    assert redact(text) == (masked or text)


def test_no_password_reaches_the_store_a_file_or_the_terminal(project, capsys):
    url = "absent://me:hunter2@db/x"
    method = add_method("leaky", "print(self.x)\nif seed: raise KeyError(self.x)")
    Path("leaky.py").write_text(Path("leaky.py").read_text().replace("x: float", "x: str"))
    arguments = [*method, f"method.x={url}", f"tuning.storage={url}"]
    said = [
        experiment("-m", *arguments, "seed=0,1"),
        experiment(*arguments, "seed=1"),
        experiment("method=leiden", "tuning=optuna", f"tuning.storage={url}"),
        experiment("--cfg", "job", f"tuning.storage={url}"),
        *capsys.readouterr(),
    ]
    assert runs()[0].data.params["method.x"] == "absent://***@db/x"
    assert "unknown kind of database" in said[2] and "hunter2" not in str(said)
    assert not [p for p in project.rglob("*") if p.is_file() and b"hunter2" in p.read_bytes()]


def test_any_name_of_a_measure_is_logged_and_none_replaces_a_score(project):
    names = ["precision@10", "p#1", "p$1", "../up", "a//b/", "x" * 300, "nmi"]
    assert not experiment(*add_method("odd", f"measures = dict.fromkeys({names}, 7)"))
    (run,) = runs()
    sevens = [key for key, value in run.data.metrics.items() if value == 7]
    assert len(sevens) == len(names) and {"precision_at_10", "method.nmi"} <= set(sevens)
    assert run.info.status == "FINISHED" and run.data.metrics["nmi"] < 1


def test_a_store_that_fails_at_the_end_leaves_everything_in_the_folder(project, monkeypatch):
    def refuse(*_):
        raise MlflowException("no room\nand many more lines")

    monkeypatch.setattr(MlflowClient, "log_artifacts", refuse)
    line = experiment(*QUICK)
    (folder,) = Path("outputs").glob("*/*")
    assert "no room" in line and str(folder) in line and "\n" not in line
    assert (folder / "communities.csv").exists() and (folder / "weights/round_001.npz").exists()
    assert json.loads((folder / "series.json").read_text())["loss"]
    assert runs()[0].info.status == "FAILED"


@pytest.mark.system
def test_a_closed_pipe_fails_no_job_and_hides_no_failure(project):
    reader, writer = os.pipe()
    os.close(reader)
    method = add_method("talkative", "print('x' * 100_000)")
    done = subprocess.run(
        [*COMMAND, "-m", *method, "k=2,99,3"], stdout=writer, stderr=subprocess.PIPE, text=True
    )
    os.close(writer)
    assert done.returncode == 1 and "1 of the jobs failed" in done.stderr
    assert "Broken" not in done.stderr
    assert [run.info.status for run in runs()] == ["FINISHED"] * 2


def test_hydras_chdir_keeps_one_store_and_relative_paths(project):
    Path("edges.txt").write_text("a b\nb c\n")
    data = ["dataset=file", "dataset.path=edges.txt", "method=leiden"]
    assert not experiment("-m", *data, "seed=0,1", "hydra.job.chdir=true")
    assert len(runs()) == 2 and not list(Path("multirun").rglob("mlruns"))


def test_a_folder_whose_name_looks_like_a_url(empty_store, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    folder = tmp_path / "a%20b?c#d"
    (folder / "mlruns").mkdir(parents=True)
    shutil.copy(empty_store, folder / "mlruns")
    monkeypatch.chdir(folder)
    assert not experiment("method=leiden", "tuning=optuna", "tuning.n_trials=1")
    assert list(tmp_path.iterdir()) == [folder] and Path("mlruns/optuna.db").exists()
    for name in ("plain", "again%3F"):
        monkeypatch.chdir(folder := folder.rename(tmp_path / name))
        assert artifacts(runs()[0]).is_relative_to(folder)
        assert (artifacts(runs()[0]) / "communities.csv").exists()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize("call", ["mkdir", "write_text"])
def test_a_full_disk_or_a_read_only_folder(call, code, project, monkeypatch):
    def refuse(path, *_, **__):
        raise OSError(code, os.strerror(code), str(path))

    store.open_store()
    monkeypatch.setattr(Path, call, refuse)
    for mode in ([], ["-m"]):
        line = experiment(*mode, "method=leiden")
        assert line.endswith(os.strerror(code)) and "\n" not in line


@pytest.mark.system
def test_a_store_that_cannot_be_written_gets_one_line(project, monkeypatch):
    store.experiment_id("silencer")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///file:mlruns/mlflow.db?mode=ro&uri=true")
    done = subprocess.run([*COMMAND, "method=leiden"], capture_output=True, text=True)
    assert done.stderr == "error: the store failed: attempt to write a readonly database\n"


@pytest.mark.parametrize(
    ("storage", "message"),
    [
        ("study.db", "must be a database URL, such as sqlite:///study.db"),
        ("postgresql+pg8000://me:a@b@127.0.0.1/optuna", "as %40"),
        ("sqlite:///absent/study.db", "cannot be opened"),
        ("postgresql+pg8000://me@127.0.0.1/optuna", "driver that is missing"),
    ],
)
def test_a_storage_that_cannot_be_opened(storage, message, project, monkeypatch):
    monkeypatch.setitem(sys.modules, "pg8000", None)
    line = experiment("method=leiden", "tuning=optuna", f"tuning.storage={storage}")
    assert message in line and "\n" not in line


def test_names_keep_their_spelling_and_commands_are_quoted(project, capsys):
    assert not experiment("method=leiden", "tracking.experiment=2024.10")
    assert not experiment("-m", "method=leiden", "tracking.experiment=007,1.10")
    assert not experiment("-m", "method=leiden", "tracking.experiment='my $run; x'")
    names = ["007", "1.10", "my $run; x"]
    assert all(runs(name) for name in ["2024.10", *names])
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Report:")]
    assert [shlex.split(line)[3:] for line in lines] == [[name] for name in names]


def test_the_limit_on_time_can_be_raised(monkeypatch):
    with pytest.raises(InputError, match=r"limit is 2 \(SILENCER_MAX_HOURS"):
        require_time(3 * 3600, "work")
    monkeypatch.setenv("SILENCER_MAX_HOURS", "3.5")
    require_time(3 * 3600, "work")
    monkeypatch.setenv("SILENCER_MAX_HOURS", "long")
    with pytest.raises(InputError, match="must be a number"):
        require_time(1, "work")
