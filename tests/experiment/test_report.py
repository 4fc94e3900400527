import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from silencer import InputError
from silencer.experiment.report import write_report
from silencer.experiment.report.pictures import misplaced
from silencer.experiment.report.tables import holm
from silencer.experiment.tracking import store
from silencer.experiment.tracking.runs import create_run
from tests.support.running import QUICK, experiment, runs

HOSTILE = r"=<script>a|b$^_%\x</script>"


def log(method, values, status="FINISHED", code="c", seeds=None, **params):
    """Runs of the experiment "made" with these NMIs."""
    client = store.open_store()
    for seed, value in zip(seeds or range(len(values)), values, strict=True):
        own = {"method": method, "dataset": "net", "noise": "none", "seed": seed} | params
        tags = {"role": "evaluation", "key": str((own, code)), "code": code, "data": "d"}
        run = create_run(store.experiment_id("made"), method, **tags)
        for key, text in own.items():
            client.log_param(run, key, text)
        client.log_metric(run, "nmi", value)
        client.set_terminated(run, status)


def report(name="made", reference="silencer"):
    write_report(name, Path("report"), reference)
    cells = pd.read_csv("report/tables.csv")
    return cells[cells.metric == "nmi"].set_index("method"), Path("report/tables.md").read_text()


def test_means_bold_and_corrected_tests(project):
    ours, worse, alike = (np.linspace(low, low + 0.1, 6) for low in (0.6, 0.2, 0.59))
    for method, values in [("silencer", ours), ("worse", worse), ("alike", alike)]:
        log(method, values)
    cells, markdown = report()
    assert cells.loc["worse", ["mean", "std"]].tolist() == pytest.approx([0.25, worse.std(ddof=1)])
    assert cells.p_holm["worse"] == pytest.approx(2 * 2 / 924)  # the exact p, doubled by Holm
    assert cells.p_holm["alike"] == pytest.approx(mannwhitneyu(alike, ours).pvalue)
    assert "| net | none | **0.650 ± 0.037** | 0.250 ± 0.037 ↓ | 0.640 ± 0.037 |" in markdown
    assert r"\textbf{0.650 $\pm$ 0.037}" in Path("report/tables.tex").read_text()
    assert "**0.650 ± 0.037** ↑" in report(reference="worse")[1]
    with pytest.raises(InputError, match="silencer, worse, alike"):
        report(reference="absent")


def test_settings_are_not_pooled_and_repeats_count_once(project):
    log("a", [0.9, 0.9], status="FAILED", lam=1)
    log("a", [0.1, 0.3], lam=1)
    log("a", [0.3], seeds=[1], lam=1)
    log("a", [0.5, 0.7], lam=2)
    log("a", [0.8], lam=2, code="edited")
    cells, _ = report()
    assert cells["mean"].to_dict() == pytest.approx(
        {"a lam=1 code=c": 0.2, "a lam=2 code=c": 0.6, "a lam=2 code=edited": 0.8}
    )
    assert (cells.seeds.tolist(), cells.failed.sum()) == ([2, 2, 1], 0)


def test_missing_failed_and_short_cells_show(project):
    log("a", [0.1, 0.3])
    log("b", [0.9], status="FAILED")
    log("a", [0.5], dataset="other")
    log("a", [0.9], seeds=[1], status="KILLED", dataset="other")
    _, markdown = report()
    assert "| net | none | 0.200 ± 0.141 | 1 failed |" in markdown
    assert "| other | none | 0.500 (n=1, 1 unfinished) | – |" in markdown


def test_names_stay_text(project):
    log(HOSTILE, [0.5], dataset="$x^$")
    cells, markdown = report()
    assert "<script" not in Path("report/index.html").read_text()
    assert r"\<script\>a\|b\$" in markdown
    assert r"b\$\textasciicircum{}\_\%\textbackslash{}x" in Path("report/tables.tex").read_text()
    assert cells.index.tolist() == [f"'{HOSTILE}"]


def test_an_unknown_experiment_is_named(project):
    with pytest.raises(InputError, match="no experiment 'table9'"):
        report("table9")


def test_holm_and_matching_on_worked_examples():
    assert holm(np.array([0.01, 0.04, 0.03, 0.6])) == pytest.approx([0.04, 0.09, 0.09, 0.6])
    wrong = misplaced(np.array([0, 0, 0, 1, 1, 1]), np.array([7, 7, 2, 2, 2, -1]))
    assert np.flatnonzero(wrong).tolist() == [2, 5]


def test_every_figure_of_a_users_own_sweep(project):
    assert not experiment("-m", "noise=rewire", "model.lam=0.001,0.1", "seed=0,1", *QUICK)
    cells, _ = report("silencer")
    assert cells.index.tolist() == ["silencer lam=0.001", "silencer lam=0.1"]
    names = {"noise_nmi", "noise_ari", "sensitivity", "convergence", "graph_1", "weights"}
    assert {path.stem for path in Path("report").glob("*.pdf")} == names
    page = Path("report/index.html").read_text()
    assert page.count('src="data:image/png') == page.count("src=") == len(names)


def test_the_method_of_the_docs_joins_table4(project):
    page = (Path(__file__).parents[2] / "docs" / "own-method.md").read_text(encoding="utf-8")
    code = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", page))
    Path("diffusion.py").write_text(code["python"])
    Path("my_conf/method").mkdir(parents=True)
    Path("my_conf/method/diffusion.yaml").write_text(code["yaml"])
    assert not experiment(*shlex.split(code["sh"].splitlines()[0])[3:])
    cells, _ = report("table4")
    assert cells[["seeds", "trials"]].to_dict("split")["data"] == [[2, 3], [2, 3]]
    assert cells.index.tolist() == ["silencer", "diffusion"]
    steps = [trial.data.params.get("method.steps") for trial in runs("table4", "trial")]
    assert len(set(steps) - {None}) > 1
