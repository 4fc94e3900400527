import signal
import subprocess
from pathlib import Path

import optuna
import pytest

from silencer.compute import hashing
from silencer.experiment import scoring
from silencer.experiment.config import graphs
from silencer.experiment.config.schema import FIRST_RESERVED_SEED
from silencer.experiment.tracking import store
from silencer.experiment.tuning import plots, search
from tests.support.running import COMMAND, QUICK, add_method, experiment, runs

# A method that is better the nearer x is to 0.3, and notes each call.
PEAKED = """\
open('calls', 'a').write(f'{seed} {self.x}\\n')
labels = silencer.load_dataset('karate').truth.copy()
labels[: int(abs(self.x - 0.3) * 24)] = 2"""
SPACE = "space: {method: {x: {low: 0.0, high: 1.0, grid: [0.1, 0.3, 0.9]}}}"


def calls():
    lines = Path("calls").read_text().splitlines()
    return [(int(seed), float(x)) for seed, x in map(str.split, lines)]


def test_a_sweep_does_only_what_is_missing(project):
    sweep = ["-m", "method=danmf,leiden", *QUICK]
    experiment(*sweep, "seed=0,1")
    store.open_store().set_terminated(runs()[0].info.run_id, "KILLED")
    experiment(*sweep, "seed=0,1", "scheduler.eta=2")  # which neither method uses
    assert len(runs()) == 5
    experiment(*sweep, "seed=0,1", "model.lam=0.5")  # which only DANMF uses
    assert [run.data.params["method"] for run in runs()[4:]] == ["danmf"] * 3


def test_other_code_or_data_is_not_taken_for_done(project):
    Path("helper_module.py").write_text("X = 1")
    Path("edges.txt").write_text("a b\nb c\n")
    method = add_method("edited", "import helper_module")
    sweep = ["-m", *method, "dataset=file", "dataset.path=edges.txt"]
    counts = []
    for path, text in [("unrelated.py", ""), ("helper_module.py", "X = 2"), ("edges.txt", "a b")]:
        experiment(*sweep)
        counts.append(len(runs()))
        Path(path).write_text(text)
        hashing._read.cache_clear()  # a new process would read the files again
        graphs._LOADED.clear()
    experiment(*sweep)
    assert [*counts, len(runs())] == [1, 1, 2, 3]


def test_the_code_hash_follows_imports_into_the_core(monkeypatch):
    hashes = [hashing.code_hash([f"silencer.baselines.{name}"]) for name in ("nd", "leiden")]
    read = hashing._read

    def edited(name, packages):
        source, imports = read(name, packages)
        return source + "edit" * (name == "silencer.paper.models.descent"), imports

    monkeypatch.setattr(hashing, "_read", edited)
    assert hashing.code_hash(["silencer.baselines.nd"]) != hashes[0]
    assert hashing.code_hash(["silencer.baselines.leiden"]) == hashes[1]


def test_failures_spoil_no_other_job_and_are_all_listed(project):
    method = add_method("flaky", "if seed % 2: raise KeyError(f'odd {seed}')")
    summary = experiment("-m", *method, "seed=range(4)")
    assert "2 of the jobs failed" in summary and "odd 1" in summary and "odd 3" in summary
    assert [run.info.status for run in runs()] == ["FINISHED", "FAILED"] * 2


def test_a_misspelt_option_stops_a_sweep_before_any_job(project):
    assert "method/lieden" in experiment("-m", "method=leiden,lieden", "seed=0,1")
    assert not runs()


def test_a_plan_leaves_cells_out(project):
    experiment("-m", "method=leiden", "seed=range(4)", "+plan.skip=[{seed:[1,2],k:classes}]")
    assert [run.data.params["seed"] for run in runs()] == ["0", "3"]


def test_one_study_on_reserved_seeds_serves_all_evaluations(project):
    method = add_method("peaked", PEAKED, SPACE)
    assert not experiment("-m", *method, "tuning=optuna", "tuning.n_trials=14", "seed=range(3)")
    (study,), trials = runs(role="study"), runs(role="trial")
    best = study.data.metrics["best.method.x"]
    assert best == pytest.approx(0.3, abs=0.1)
    assert calls()[-3:] == [(seed, best) for seed in range(3)]
    assert min(seed for seed, _ in calls()[:-3]) >= FIRST_RESERVED_SEED
    assert [trial.data.tags["mlflow.parentRunId"] for trial in trials] == [study.info.run_id] * 14
    assert any("silencer.pruned" in trial.data.tags for trial in trials)
    assert len(calls()) - 3 < 14 * 3
    assert runs()[0].data.params["tuning.on_labels"] == "True"
    plots = [item.path for item in store.open_store().list_artifacts(study.info.run_id)]
    assert plots == ["history.png", "importance.png"]


def test_an_interrupted_study_resumes_and_a_diverging_trial_fails_alone(project):
    stop = "if len(open('calls').readlines()) == 2: raise KeyboardInterrupt\n"
    diverge = "if self.x > 0.8: raise silencer.FitError('diverged')"
    method = add_method("stopped", f"{PEAKED}\n{stop}{diverge}", SPACE)
    arguments = [*method, "tuning=grid", "tuning.n_seeds=1"]
    assert experiment(*arguments) == 130
    assert not experiment(*arguments)
    assert [x for _, x in calls()] == [0.1, 0.3, 0.3, 0.9, 0.3]
    statuses = [trial.info.status for trial in runs(role="trial")]
    assert statuses == ["FINISHED", "KILLED", "FINISHED", "FAILED"]
    assert [study.info.status for study in runs(role="study")] == ["FINISHED"]


def test_more_trials_go_on_with_the_stored_study(project):
    arguments = ["dataset=ba", "dataset.n=60", "k=3", "tuning=optuna", "tuning.n_seeds=1", *QUICK]
    for n_trials in (2, 4, 4):
        search._BEST.clear()
        assert not experiment(*arguments, f"tuning.n_trials={n_trials}")
    params = runs()[-1].data.params
    study = optuna.load_study(study_name=None, storage=f"sqlite:///{project}/mlruns/optuna.db")
    assert len({trial.params.get("model.lam") for trial in study.trials}) == len(study.trials) == 4
    assert all(1 < trial.params["scheduler.eta"] <= 2.05 for trial in study.trials)
    assert float(params["model.lam"]) == study.best_params.get(
        "model.lam", runs()[-1].data.metrics["lam"]
    )
    assert study.trials[0].params["scheduler.eta"] == 1.5  # the configured value
    assert (params["tuning.objective"], params["tuning.on_labels"]) == ("modularity", "False")


def test_a_second_experiment_says_that_it_reuses_a_study_and_gets_its_trials(
    project, monkeypatch, capsys
):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    diverge = "if self.x > 0.8: raise silencer.FitError('diverged')"
    arguments = [
        *add_method("twice", f"{PEAKED}\n{diverge}", SPACE),
        "tuning=grid",
        "tuning.n_seeds=1",
    ]
    assert not experiment(*arguments) and "reuses" not in capsys.readouterr().err
    assert not experiment(*arguments, "tracking.experiment=second")
    assert "reuses 3 trials" in capsys.readouterr().err and len(calls()) == 3 + 2
    first, second = (
        [(run.info.run_name, run.info.status, run.data.metrics) for run in runs(name, "trial")]
        for name in ("silencer", "second")
    )
    (study,) = runs("second", "study")
    assert first == second and study.data.metrics["ari"] == first[1][2]["ari"]
    parents = {run.data.tags["mlflow.parentRunId"] for run in runs("second", "trial")}
    assert parents == {study.info.run_id}


def test_a_launchers_own_handler_of_sigterm_stays(project):
    method, heard = add_method("preempted", "import signal; signal.raise_signal(15)"), []
    previous = signal.signal(signal.SIGTERM, lambda *_: heard.append(True))
    try:
        assert not experiment(*method)
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert heard and runs()[0].info.status == "FINISHED"


def test_a_methods_own_choice_competes_in_the_first_trial(project, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    spoil = "if self.x is not None: labels[:5] = 2"
    body = f"labels = silencer.load_dataset('karate').truth.copy()\n{spoil}"
    method = add_method("choosing", body, SPACE)
    source = Path("choosing.py").read_text()
    Path("choosing.py").write_text(source.replace("x: float = 0.5", "x: float | None = None"))
    assert not experiment(*method, "tuning=optuna", "tuning.n_trials=3", "tuning.n_seeds=1")
    assert [run.data.metrics["nmi"] == 1 for run in runs(role="trial")] == [True, False, False]
    assert runs()[0].data.metrics["nmi"] == 1


@pytest.mark.parametrize(("dataset", "start"), [("karate", "autoencoder"), ("ba", "plain")])
def test_the_papers_protocol_keeps_the_papers_start(dataset, start, project, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    small = ["dataset.n=60", "k=3"] if dataset == "ba" else []
    study = ["tuning=paper", "tuning.n_trials=2", "tuning.n_seeds=1"]
    assert not experiment(
        "-m", f"dataset={dataset}", "method=silencer,edmot", *study, *small, *QUICK
    )
    ours, edmot = (run.data.params for run in runs())
    assert (ours["model.pretraining"], ours["model.readout"]) == (start, "u")
    assert (ours["tuning.keys"], edmot["tuning.keys"]) == ("model.lam,scheduler.eta", "model.lam")
    assert edmot["method.modules"] == "louvain"


def test_settings_called_name_and_seed_make_a_run_of_their_own(project):
    method = add_method("named", "", "name: a\nseed: 0")
    source = Path("named.py").read_text()
    Path("named.py").write_text(source.replace("x: float", "name: str, seed: int, x: float"))
    assert not experiment("-m", *method, "method.name=a,b", "method.seed=0,1")
    logged = [(run.data.params["method.name"], run.data.params["method.seed"]) for run in runs()]
    assert logged == [("a", "0"), ("a", "1"), ("b", "0"), ("b", "1")]


@pytest.mark.parametrize(
    ("name", "space", "tried"),
    [
        ("fractions", "{low: 0, high: 1, grid: [0.25, 0.5, 0.75]}", [0.25, 0.5, 0.75]),
        ("zero", "{low: 0.01, high: 1, log: true, grid: [0, 0.1, 2]}", [0, 0.1, 2]),
    ],
)
def test_a_grid_is_tried_as_it_is_written(name, space, tried, project, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    method = add_method(f"grid_{name}", PEAKED, f"space: {{method: {{x: {space}}}}}")
    assert not experiment(*method, "tuning=grid", "tuning.n_seeds=1")
    assert [x for _, x in calls()[:-1]] == tried


def test_an_objective_that_is_not_a_number_ends_the_study(project, monkeypatch):
    monkeypatch.setattr(scoring, "agreement", lambda *_: {"nmi": float("nan")})
    line = experiment("method=leiden", "tuning=optuna", "tuning.n_trials=2")
    assert line == "error: every trial of the study failed: the objective, nmi, is nan"
    assert [trial.info.status for trial in runs(role="trial")] == ["FAILED"] * 2


def test_tuning_what_has_no_space_says_so(project, capsys):
    assert not experiment(*add_method("spaceless", ""), "tuning=optuna")
    assert not experiment("method=leiden", "tuning=grid", "tuning.fixed=[method.resolution]")
    lines = [f"{name} has no search space, so it runs untuned" for name in ("spaceless", "leiden")]
    assert capsys.readouterr().err.splitlines() == lines


def test_a_study_leaves_the_running_trial_of_another_folder_alone(project, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    stop = "if len(open('calls').readlines()) == 1: raise KeyboardInterrupt"
    arguments = [*add_method("sharing", f"{PEAKED}\n{stop}", SPACE), "tuning=grid"]
    arguments += ["tuning.n_seeds=1", "tuning.storage=sqlite:///shared.db"]
    assert experiment(*arguments) == 130
    study = optuna.load_study(study_name=None, storage="sqlite:///shared.db")
    theirs = study.ask()
    assert not experiment(*arguments)
    assert study.tell(theirs, 0.0).state == optuna.trial.TrialState.COMPLETE
    assert [x for _, x in calls()] == [0.1, 0.1, 0.3, 0.9, 0.3]


@pytest.mark.system
def test_bundles_of_parallel_jobs_run_each_once_and_a_failure_spoils_no_other(project):
    method = add_method("bundled", "if seed == 7: raise KeyError('seven')")
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    command = [*COMMAND, "-m", *method, *launcher, "seed=range(50)"]
    assert "1 of the jobs failed" in subprocess.run(command, capture_output=True, text=True).stderr
    ends = sorted((int(run.data.params["seed"]), run.info.status) for run in runs())
    assert ends == [(seed, "FAILED" if seed == 7 else "FINISHED") for seed in range(50)]


@pytest.mark.system
def test_parallel_jobs_share_one_study(project):
    method = add_method("parallel", PEAKED, SPACE)
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    subprocess.run([*COMMAND, "-m", *method, *launcher, "tuning=grid", "seed=range(4)"], check=True)
    assert [len(runs(role=role)) for role in ("study", "trial", "evaluation")] == [1, 3, 4]
