"""The examples of docs/walkthrough-method.md and own-method.md, as the pages give them."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import silencer
from silencer.experiment.tuning import plots
from tests.support.running import CHECKOUT, QUICK, artifacts, experiment, runs

PAGE = "".join(
    (CHECKOUT / "docs" / name).read_text(encoding="utf-8")
    for name in ("walkthrough-method.md", "own-method.md")
)


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


def command(number):
    return shlex.split(blocks("sh")[number].replace("\\\n", "").splitlines()[0])[3:]


@pytest.fixture(autouse=True)
def files(project, monkeypatch):
    monkeypatch.setattr(plots, "log_study_plots", lambda *_: None)
    for name, source in zip(["diffusion.py", "parts.py"], blocks("python"), strict=True):
        Path(name).write_text(source)
    for name, text in zip(re.findall(r"my_conf/\S+\.yaml", PAGE), blocks("yaml"), strict=True):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text)


def test_the_method_is_compared_under_false_nodes():
    fewer = "dataset=digits", "noise=spam", "seed=0"
    assert not experiment(*command(0), *fewer)
    assert not experiment(*command(1), *fewer, "tuning.n_trials=1", "tuning.n_seeds=1")
    precision = silencer.load_runs("nodes").set_index("method").node_ap
    assert set(precision.index) == {"diffusion", "participation", "auto", "diffusion+decoys"}
    assert precision["diffusion"] > 0.5  # a tenth of the nodes is spam


def test_the_method_joins_table4():
    assert not experiment(*command(2))
    table = silencer.load_runs("table4")
    assert table.method.tolist() == ["silencer", "diffusion"] * 2
    assert table["tuning.n_trials"].tolist() == [3] * 4
    steps = [trial.data.params.get("method.steps") for trial in runs("table4", "trial")]
    assert len(set(steps) - {None}) > 1


def test_the_other_parts_are_logged_tuned_and_labelled():
    assert not experiment(*command(3), *QUICK, "tuning.n_seeds=1")
    (run,), (first, second) = runs(), runs(role="trial")
    settings = {"dataset": "caves", "dataset.size": "12", "noise": "typos", "noise.count": "50"}
    assert settings.items() <= run.data.params.items()
    assert f"`{run.data.params['method']}`" in PAGE and run.data.metrics["nmi"] > 0.5
    for key in ("measurer.strength", "scheduler.power", "model.reach"):
        assert first.data.params[key] != second.data.params[key] and key in run.data.params
    edges, added = (
        pd.read_csv(artifacts(run) / name) for name in ("suspect_edges.csv", "changed_edges.csv")
    )
    is_added = edges.merge(added, "left").change.notna()
    assert is_added.sum() == run.data.metrics["edges_added"] > 25
    auc = roc_auc_score(is_added, edges.noise_probability)
    assert run.data.metrics["edge_auc"] == pytest.approx(auc, abs=0.02) and auc > 0.8


@pytest.mark.parametrize(
    ("overrides", "label", "unused"),
    [
        ("scheduler=power", "silencer+power", "model.reach"),
        ("model=walks scheduler=none", "walks", "scheduler.eta"),
        ("model=walks scheduler=power method=danmf", "danmf", "model.reach"),
        ("method=diffusion measurer=decoys", "diffusion+decoys", "model.lam"),
    ],
)
def test_a_run_is_labelled_by_the_parts_that_it_uses(overrides, label, unused):
    assert not experiment("--config-dir", "my_conf", *overrides.split(), *QUICK)
    params = runs()[0].data.params
    assert params["method"] == label and unused not in params


@pytest.mark.parametrize(
    "choice",
    [
        "dataset=caves dataset.size",
        "noise=typos noise.count",
        "measurer=triangles measurer.strength",
        "scheduler=power scheduler.power",
        "model=walks model.reach",
    ],
)
def test_the_settings_are_checked(choice):
    option, key = choice.split()
    assert experiment("--config-dir", "my_conf", option, f"{key}=x").startswith(f"error: {key}=x")
    assert f"unknown key {key}s" in experiment("--config-dir", "my_conf", option, f"+{key}s=1")
