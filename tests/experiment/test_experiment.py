import gzip
import json
import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hydra import compose, initialize_config_dir
from scipy.sparse import load_npz, random_array
from sklearn.metrics import normalized_mutual_info_score

import silencer
from silencer.cli import load_method
from silencer.cli import main as cli
from silencer.experiment import launch
from silencer.experiment.config.job import Job
from silencer.experiment.tracking import outputs, store
from silencer.experiment.tracking.snapshots import Snapshots, load_snapshot
from silencer.experiment.tuning.space import search_space
from tests.support.running import (
    COMMAND,
    QUICK,
    add_method,
    artifacts,
    experiment,
    history,
    runs,
    started,
    wait_for,
)

CONF = Path(launch.config_folder())
BENCH_ONLY = ("auto_unsilenced", "adamic_adar", "resource_allocation", "three_steps", "svd")
BENCH_ONLY += ("degree", "clustering", "participation", "scan")
OPTIONS = [f"{path.parent.name}={path.stem}" for path in sorted(CONF.glob("*/*.yaml"))]


def job(*overrides):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        return Job(compose("config", list(overrides)))


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_builds(option):
    needs = ["dataset.path=edges.csv"] * (option == "dataset=file")
    built = job(option, *needs, *["attributes=true"] * option.endswith("kmeans"))
    assert search_space(built).keys() <= built.params.keys()
    if option.startswith("method="):
        label = built.params["method"]
        assert option == f"method={label}"
        if label not in BENCH_ONLY:
            assert type(built.method) is type(load_method(label, attributes=built.attributes))


@pytest.mark.parametrize(
    ("overrides", "label"),
    [("model=nmf", "silencer_nmf"), ("scheduler=none", "danmf"), ("scheduler=hard", "silencer")],
)
def test_silencer_is_labelled_by_what_runs(overrides, label):
    assert job(overrides).params["method"] == label


def test_a_run_logs_everything(project, capsys):
    settings = ["noise=add", "seed=3", "model.tol=0", "model.lam=0.01", "model.layers=[16]"]
    assert experiment(*settings, "export_graph=true", *QUICK) is None
    (run,), shown = runs(), capsys.readouterr()
    params, files = run.data.params, artifacts(run)
    assert run.info.status == "FINISHED"
    assert run.info.run_name.startswith("silencer karate add(0.25) lam=0.01 eta=1.5")
    assert {"k": "2", "seed": "3", "model.layers": "[16]", "graph.n_edges": "78"}.items() <= (
        params.items()
    )
    assert params["graph.hash"] != params["graph.noisy_hash"]
    assert run.data.tags["silencer.version"] and run.data.tags["silencer.code"]

    terms = [history(run, f"loss_{term}") for term in ("decoder", "encoder", "graph", "scheduler")]
    assert len(history(run, "loss")) == 9
    np.testing.assert_allclose(history(run, "loss"), np.sum(terms, axis=0))
    np.testing.assert_allclose(history(run, "gamma"), history(run, "gamma")[0] * 1.5 ** np.r_[:3])
    first = load_npz(files / "weights" / "round_001.npz")
    assert first.nnz / (2 * 34) == pytest.approx(history(run, "silenced_share")[0])
    assert (files / "weights" / "round_001.png").exists()
    nodes = json.loads((files / "weights" / "nodes.json").read_text())
    assert nodes == silencer.load_dataset("karate").nodes.tolist()
    assert "share: 0.25" in (files / "config.yaml").read_text()
    assert pd.read_csv(files / "changed_edges.csv").change.tolist() == ["added"] * 20
    assert silencer.read_graph(files / "noisy_graph.csv").adjacency.nnz == 2 * 98

    (folder,) = Path("outputs").glob("*/*")
    labels = pd.read_csv(folder / "communities.csv").community
    nmi = normalized_mutual_info_score(silencer.load_dataset("karate").truth, labels)
    assert run.data.metrics["nmi"] == pytest.approx(nmi)
    assert json.loads((folder / "metrics.json").read_text())["nmi"] == pytest.approx(nmi)
    assert f"{nmi:.3f}" in shown.out and str(folder) in shown.out and "/runs?" in shown.out
    assert shown.err == ""
    assert Path("mlflow.db").resolve() == store.DATABASE.resolve()


def test_methods_meet_the_same_graph_and_log_only_what_they_use(project):
    methods = "method=silencer,danmf,nmf,leiden"
    assert not experiment("-m", "noise=rewire", methods, "model.lam=0.1", "scheduler.eta=1.2")
    logged = [run.data.params for run in runs()]
    used = [(params.get("model.lam"), params.get("scheduler.eta")) for params in logged]
    assert used == [("0.1", "1.2"), ("0.1", None), (None, None), (None, None)]
    assert not [key for key in logged[-1] if key.startswith(("model", "scheduler"))]
    assert len({params["graph.noisy_hash"] for params in logged}) == 1


def test_the_method_never_sees_the_truth(project):
    assert not experiment(*add_method("blind", "assert graph.truth is None"))
    assert "nmi" in runs()[0].data.metrics


def test_a_users_file_with_partial_truth(project):
    Path("edges.csv").write_text("from,to\na,b\nb,c\na,c\nx,y\ny,z\nx,z\nc,x\n")
    Path("labels.csv").write_text("node,class\nz,right\na,left\nb,left\ny,right\n")
    arguments = ["dataset=file", "dataset.path=edges.csv", "dataset.truth=labels.csv", "k=2"]
    assert not experiment(*arguments, "method=leiden")
    assert runs()[0].data.metrics["ari"] == 1


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("k=35", "34 nodes"),
        ("k=many", "k=many"),
        ("scheduler.eta=0.9", "eta must be at least 1"),
        ("noise=random noise.p=1.5", "between 0 and 1"),
        ("model.layers=[8,16]", "must not grow"),
        ("method=nd model.layers=[64]", "must not grow"),
        ("model.lam=big", "model.lam=big"),
        ("model.lamda=1", "model.lamda"),
        ("+model.lamda=1", "unknown key model.lamda"),
        ("+speed=1", "unknown key speed"),
        ("dataset=kora", "options are ba, blogcatalog, ci"),
        ("+scheduler.power=2", "unknown key scheduler.power"),
        ("measurer=decoys +measurer.power=2", "unknown key measurer.power"),
        ("noise._target_=silencer.measurer.Decoys", "lacks apply()"),
        ("dataset=file", "dataset.path"),
        ("dataset=file dataset.path=absent.csv", "absent.csv"),
        ("seed=1000000000", "seed must be"),
    ],
)
def test_a_bad_value_gets_one_line_before_any_work(overrides, message, project, capsys):
    line = experiment(*overrides.split())
    assert message in line and "\n" not in line
    assert capsys.readouterr() == ("", "")
    assert not runs()


def test_a_broken_fit_is_a_failed_run(project):
    assert "the fit" in experiment("model.lam=1e38")
    (run,) = runs()
    assert run.info.status == "FAILED" and "nmi" not in run.data.metrics
    assert "the fit" in run.data.tags["silencer.error"]


def test_an_unreachable_server_fails_before_the_fit(project, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@{address}")
        line = experiment(*add_method("unreached", "raise AssertionError"))
    assert line == f"error: cannot reach the MLflow server at http://{address}"


def test_artifacts_open_after_the_folder_moves(project, monkeypatch):
    experiment(*QUICK)
    monkeypatch.chdir(project.rename(project.with_name("moved")))
    assert (artifacts(runs()[0]) / "communities.csv").exists()


def test_an_existing_mlflow_db_is_left_alone(project, capsys):
    Path("mlflow.db").write_text("mine")
    experiment("method=leiden")
    assert Path("mlflow.db").read_text() == "mine"
    assert "--backend-store-uri sqlite:///mlruns/mlflow.db" in capsys.readouterr().out


@pytest.mark.system
def test_four_processes_on_an_empty_store_all_get_logged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    processes = [subprocess.Popen([*COMMAND, "method=leiden", f"seed={i}"]) for i in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert [run.info.status for run in runs()] == ["FINISHED"] * 4
    assert len(list(Path("outputs").glob("*/*/metrics.json"))) == 4


@pytest.mark.parametrize(
    ("stop", "arguments"),
    [
        (signal.SIGINT, []),
        (signal.SIGTERM, []),
        pytest.param(signal.SIGTERM, ["-m", "hydra/launcher=joblib"], marks=pytest.mark.system),
    ],
)
def test_a_signal_leaves_a_killed_run(stop, arguments, project):
    body = "callback(silencer.Progress('', 1, 2, {'loss': 7}))\n"
    method = add_method("slow", body + "pathlib.Path('begun').touch(); time.sleep(100)")
    command = [*COMMAND, *arguments[:1], *method, *arguments[1:]]
    # A shell starts background jobs with SIGINT ignored, which children would inherit.
    with started(command, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
        wait_for(Path("begun").exists)
        process.send_signal(stop)
        assert process.wait(60) == 130
    (run,) = runs()
    assert (run.info.status, run.data.params["method"]) == ("KILLED", "slow")
    if not arguments:
        assert history(run, "loss") == [7]


def test_large_files_are_packed_or_left_in_the_output_folder(project, monkeypatch):
    monkeypatch.setattr(outputs, "_BUDGET", 20_000)
    experiment("dataset=cora", "noise=add_100", "method=leiden", "method.resolution=1")
    (run,), (folder,) = runs(), Path("outputs").glob("*/*")
    packed = (artifacts(run) / "communities.csv.gz").read_bytes()
    assert gzip.decompress(packed) == (folder / "communities.csv").read_bytes()
    assert str(folder) in run.data.tags["too_large.changed_edges.csv"]
    assert sum(path.stat().st_size for path in artifacts(run).iterdir()) <= 20_000


def test_snapshots_are_thinned_to_their_budget(tmp_path):
    snapshots = Snapshots(np.arange(100), budget=12 * 1000)
    rounds = [random_array((10, 100), density=0.2, rng=i, format="csr") for i in range(20)]
    for silenced in rounds:
        snapshots.add(silenced)
    snapshots.save(tmp_path)
    numbers = list(snapshots.rounds)
    assert (len(numbers), numbers[0], numbers[-1]) == (5, 1, 20) and np.diff(numbers).max() <= 8
    last = load_snapshot(tmp_path / "round_020.npz")
    np.testing.assert_allclose(last.toarray(), rounds[-1].toarray(), rtol=1e-6)


def test_a_snapshot_beyond_the_budget_keeps_its_lowest_weights(tmp_path):
    snapshots = Snapshots(np.arange(100), budget=12 * 100)
    silenced = random_array((10, 100), density=0.5, rng=0, format="csr", dtype=np.float32)
    snapshots.add(silenced)
    snapshots.save(tmp_path)
    with np.load(tmp_path / "round_001.npz") as stored:
        assert sorted(stored["data"]) == sorted(silenced.data)[-50:] and not stored["complete"]


@pytest.mark.system
@pytest.mark.parametrize(
    ("name", "least"), [("email", 0.64), ("cora", 0.34), ("pubmed", 0.14), ("football", 0.87)]
)
def test_accuracy_with_the_shipped_settings(name, least, dataset, project):
    dataset(name)
    assert not experiment("-m", f"dataset={name}", "seed=range(5)")
    assert np.mean([run.data.metrics["nmi"] for run in runs()]) >= least


def test_a_noisy_run_without_truth_is_compared_with_the_clean_graphs_partition(project):
    graph = ["dataset=ba", "dataset.n=60", "k=null", "method=leiden"]
    assert not experiment("-m", *graph, "noise=none,add")
    clean, noisy = runs()
    labels = [pd.read_csv(artifacts(run) / "communities.csv").community for run in (clean, noisy)]
    assert noisy.data.metrics["clean_nmi"] == pytest.approx(normalized_mutual_info_score(*labels))
    assert noisy.data.metrics["clean_nmi"] < 1 and "clean_nmi" not in clean.data.metrics


def test_a_run_records_the_commit_of_its_folder(project):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-qm", "Start", "--allow-empty"], check=True)
    experiment("method=leiden")
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    assert runs()[0].data.tags["mlflow.source.git.commit"] == head


def test_a_rerun_repeats_a_tuned_run_without_its_study(project, capsys):
    tuned = ["method=spectral", "noise=add", "seed=4", "tuning=optuna", "tuning.n_trials=2"]
    assert not experiment(*tuned, "tuning.n_seeds=1")
    Path("mlruns/optuna.db").unlink()
    assert cli(["rerun", runs()[0].info.run_id]) == 0
    first, second = runs()
    assert second.data.params == first.data.params and len(runs(role="trial")) == 2
    assert second.data.metrics["nmi"] == first.data.metrics["nmi"]
    assert second.data.tags["silencer.rerun_of"] == first.info.run_id
    assert capsys.readouterr().err == ""
    assert silencer.load_runs().run_id.tolist() == [second.info.run_id]
    for run_id, message in [("f" * 32, "no run"), (runs(role="trial")[0].info.run_id, "a trial")]:
        assert cli(["rerun", run_id]) == 1
        assert message in capsys.readouterr().err
