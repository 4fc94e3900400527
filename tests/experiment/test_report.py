import doctest
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from scipy.stats import mannwhitneyu, rankdata

import silencer
from silencer import InputError
from silencer.cli import main as cli
from silencer.compute import hashing
from silencer.experiment.leaders import describe_leaders
from silencer.experiment.named_runs import named_runs
from silencer.experiment.report import write_report
from silencer.experiment.report.curves import against_noise
from silencer.experiment.report.panels import Plate
from silencer.experiment.report.pictures import graphs, misplaced
from silencer.experiment.report.selection import select
from silencer.experiment.tracking import store
from tests.support.running import QUICK, add_method, experiment, log, runs

pytestmark = pytest.mark.usefixtures("project")
HOSTILE = r"=<script>a|b$^_%\x</script>"


def report(name="made", reference="silencer", **options):
    write_report(name, Path("report"), reference, **options)
    cells = pd.read_csv("report/tables.csv")
    return cells[cells.metric == "nmi"].set_index("method"), Path("report/tables.md").read_text()


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(Plate, "render", lambda self: (b"", ""))


def test_means_bold_and_corrected_tests(no_figures):
    ours, worse = (np.linspace(low, low + 0.12, 7) for low in (0.6, 0.2))
    close = ours - np.linspace(0.001, 0.007, 7)
    for method, values in [("silencer", ours), ("worse", worse), ("close", close)]:
        log(method, values)
    cells, markdown = report()
    assert cells.loc["worse", ["mean", "std"]].tolist() == pytest.approx([0.26, worse.std(ddof=1)])
    assert cells.p_holm["close"] == pytest.approx(2 * 2 / 2**7)  # the exact p, doubled by Holm
    assert "| net | none | **0.660 ± 0.043** | 0.260 ± 0.043 ↓ | 0.656 ± 0.041 ↓ |" in markdown
    assert r"\textbf{0.660 $\pm$ 0.043}" in Path("report/tables.tex").read_text()
    assert "p = 0.031" in Path("report/index.html").read_text() and "Too few" not in markdown

    cells, markdown = report(reference="close", test="rank-sum")
    assert cells.p_holm["silencer"] == pytest.approx(mannwhitneyu(close, ours).pvalue)
    assert "| **0.660 ± 0.043** | 0.260 ± 0.043 ↓ |" in markdown
    with pytest.raises(InputError, match="silencer, worse, close"):
        report(reference="absent")


def test_rounding_makes_no_winner_and_repeats_no_samples(no_figures):
    same_graph = {"graph.noisy_hash": "g"}
    for method, value in [("silencer", 0.8), ("twin", 0.8 + 2e-16), ("other", 0.5)]:
        log(method, [value] * 7, **same_graph)
    cells, markdown = report()
    assert "| **0.800 ± 0.000** | **0.800 ± 0.000** | 0.500 ± 0.000 |" in markdown
    assert cells.p_holm.isna().all() and cells.samples["other"] == 1


def test_the_papers_tables_keep_its_test_and_too_few_seeds_are_told(no_figures):
    for name in ("table4", "made"):
        log("silencer", [0.7, 0.8, 0.85, 0.9], name=name)
        log("worse", [0.1, 0.2, 0.3, 0.4], name=name)
    assert "rank-sum" in (markdown := report("table4")[1]) and "↓" in markdown
    assert "in any row: this test needs 6" in (markdown := report()[1]) and "↓" not in markdown


def test_settings_are_not_pooled_and_repeats_count_once(no_figures):
    log("a", [0.9, 0.9], status="FAILED", lam=1)
    log("a", [0.1, 0.3], lam=1)
    log("a", [0.3], seeds=[1], lam=1)
    log("a", [0.5, 0.7], lam=2)
    cells, markdown = report(reference="a")
    assert cells["mean"].to_dict() == pytest.approx({"a lam=1": 0.2, "a lam=2": 0.6})
    assert (cells.seeds.tolist(), cells.failed.sum()) == ([2, 2], 0)
    assert "No tests in any row: a has several columns" in markdown


def test_the_newest_code_counts_also_after_an_edit_is_undone(no_figures):
    method = add_method("revised", "")
    first = Path("revised.py").read_text()

    def sweep(source, *noises):
        Path("revised.py").write_text(source)
        hashing._read.cache_clear()  # a new process would read the file again
        assert not experiment("-m", *method, f"noise={','.join(noises)}")

    sweep(first, "none", "dice")
    sweep(first + "# an edit", "none")
    cells, markdown = report("silencer")
    assert cells.noise.to_dict() == {"revised": "none"} and "2 of revised (on karate)" in markdown
    assert report("silencer", all_code=True)[0].index.nunique() == 2
    assert silencer.load_runs().run_id.tolist() == [runs()[2].info.run_id]
    sweep(first, "none", "dice")
    assert silencer.load_runs().run_id.tolist() == [run.info.run_id for run in runs()[:2]]
    assert len(silencer.load_runs(superseded=True)) == 3


def test_code_that_differs_only_by_the_noise_is_no_edit(no_figures):
    log("a", [0.1], code="old")
    log("a", [0.2], code="old", dataset="other")
    log("a", [0.3], code="dice", noise="dice")
    log("a", [0.4], code="new")
    assert report()[0]["mean"].tolist() == [0.4, 0.3]


def test_methods_and_metrics_are_chosen_and_ordered(no_figures, capsys):
    for i, method in enumerate("abc"):
        log(method, [{"nmi": 0.5, "ari": 0.1 * i, "errors@10": i}])
    assert cli(["report", "made", "--methods", "c,a", "--metrics", "errors@10:min", "ari"]) == 0
    markdown = Path("report/tables.md").read_text()
    assert re.findall("## (.*)", markdown) == ["errors@10", "ARI"]
    assert "| dataset | noise | c | a |" in markdown and "| 2.000 | **0.000** |" in markdown
    for option, message in [("--methods", "has a, b, c"), ("--metrics", "have ari, errors_at_10")]:
        assert cli(["report", "made", option, "absent"]) == 1
        assert message in capsys.readouterr().err


def test_ranks_and_tests_over_data_sets(no_figures):
    scores = np.random.default_rng(0).random((7, 3)) * 0.3 + [0.6, 0.4, 0]
    for number, row in enumerate(scores):
        for method, score in zip(("silencer", "b", "c"), row, strict=True):
            log(method, [score], dataset=f"net{number}")
    log("partial", [1.0], dataset="net0")
    _, markdown = report()
    ranks = rankdata(-scores, axis=1).mean(axis=0)
    # The rank sums are 9, 12 and 21, and 342 of the 6⁷ orderings are as uneven: p = 0.0012.
    # Demšar's Table 5 gives 2.343 for three methods.
    difference = 2.343 * np.sqrt(3 * 4 / (6 * 7))
    row = f"**{ranks[0]:.2f}** | {ranks[1]:.2f} | 3.00 | 7 | p = 0.001 | {difference:.2f} |"
    assert row in markdown and f"{scores[:, 2].mean():.3f} ↓ |" in markdown
    assert Path("report/ranks_nmi.pdf").exists()


def test_noise_levels_lie_on_a_numeric_axis():
    log("a", [0.9])
    for rate in (0.5, 0.01):
        log("a", [1 - rate], noise="own", **{"noise.rate": rate, "noise.other": 3})
    found = named_runs("made")[0]
    (plate,) = against_noise(found, select(found, "made"))
    assert plate.canvas.axes[0].lines[0].get_xydata().tolist() == [
        [0, 0.9],
        [0.01, 0.99],
        [0.5, 0.5],
    ]


def test_a_report_replaces_its_own_figures_only(no_figures):
    log("a", [{"nmi": 0.5, "ari": 0.4}])
    report()
    Path("report/noise_mine.pdf").write_text("mine")
    report(metrics=["nmi"])
    assert {path.stem for path in Path("report").glob("*.pdf")} == {"noise_nmi", "noise_mine"}


def contents():
    return {path.name: path.read_bytes() for path in Path("report").iterdir()}


@pytest.mark.parametrize("after_a_report", [False, True])
@pytest.mark.parametrize("name", ["index.html", "tables.csv", "tables.tex", "noise_nmi.pdf"])
def test_a_report_stops_at_a_users_own_or_edited_file(name, after_a_report, no_figures):
    log("a", [0.5])
    report() if after_a_report else Path("report").mkdir()
    with Path("report", name).open("a") as file:
        file.write("mine")
    before = contents()
    log("b", [0.6])
    with pytest.raises(InputError, match=f"edited since: {name};"):
        report()
    assert contents() == before


def test_a_report_without_a_list_of_its_files_is_recognised():
    log("a", [{"nmi": 0.5, "ari": 0.4}])
    report()
    Path("report/.silencer-report").unlink()
    report(metrics=["nmi"])
    assert not Path("report/noise_ari.pdf").exists()
    Path("report/.silencer-report").unlink()
    Path("report/tables.md").write_text("# My tables\n")
    with pytest.raises(InputError, match=r"since: tables\.md;"):
        report()


def test_each_row_says_whether_its_winner_is_ahead(no_figures):
    base = np.linspace(0.5, 0.6, 7)
    rows = {"clear": base + 0.1, "close": base + np.array([10, -5, 2, -3, 4, -1, 6]) / 100}
    for dataset, best in (rows | {"same": base, "short": base[:3] + 0.2}).items():
        for method, values in [("silencer", base - 0.3), ("second", base), ("best", best)]:
            log(method, values, dataset=dataset)
    cells, markdown = report()
    leads = cells.dropna(subset="lead").set_index("dataset")
    assert leads.lead.tolist() == ["significant", "not significant", "tied", "too few samples"]
    assert leads.p_lead["clear"] == 2 / 2**7 and "| significant (second, p = 0.016) |" in markdown


def test_the_legend_names_the_objective_and_where_each_note_arose(no_figures):
    tuning = {"tuning.objective": "modularity", "tuning.n_trials": 3}
    log("a", [0.5], **tuning)
    assert "Tuned on modularity, on reserved seeds" in report()[1]
    for dataset, size in [("x", "small"), ("y", "small"), ("z", "large")]:
        log("b", [0.5], dataset=dataset)
        store.open_store().set_tag(runs("made")[-1].info.run_id, "note.search_size", size)
    assert "b on x, y, search size: small.\n\nb on z, search size: large." in report()[1]


def test_a_metric_stored_with_a_colon_shares_its_table_with_newer_runs(no_figures):
    log("old", [0.5])
    store.open_store().log_metric(runs("made")[0].info.run_id, "hits:top", 3)
    log("new", [{"hits:top": 4}])
    assert runs("made")[1].data.metrics == {"hits_top": 4}
    assert "| 3.000 | **4.000** |" in report(metrics=["hits:top:max"])[1]


def test_tied_lines_all_show():
    for method in ("a", "b", "c"):
        log(method, [0.9])
        log(method, [0.5], noise="add", **{"noise.share": 0.5})
    found = named_runs("made")[0]
    (plate,) = against_noise(found, select(found, "made"))
    plate.canvas.legends[0].remove()
    plate.canvas.savefig(png := io.BytesIO(), dpi=200)
    pixels = imread(io.BytesIO(png.getvalue()))
    middle = pixels[:, pixels.shape[1] // 3 : 2 * pixels.shape[1] // 3, :3]
    for line in plate.canvas.axes[0].lines:
        assert (np.abs(middle - to_rgb(line.get_color())).max(axis=2) < 0.02).sum() > 100


def test_the_description_names_the_best_method_over_all_runs_and_shared_graphs():
    log("steady", [0.6, 0.6])
    log("lucky", [0.9, 0.1])
    log("lucky", [1.0], dataset="[easy](x)")
    headline = describe_leaders("made")
    assert headline.startswith(
        "Best mean NMI: steady 0.600, lucky 0.500 (all methods ran on 1 of the 2"
    )
    client, number = store.open_store(), store.experiment_id("made")
    text = client.get_experiment(number).tags["mlflow.note.content"]
    assert text.startswith(headline) and r"- \[easy\](x), none: lucky 1.000" in text
    client.set_experiment_tag(number, "mlflow.note.content", "mine")
    assert describe_leaders("made") == headline
    assert client.get_experiment(number).tags["mlflow.note.content"] == "mine"


def test_a_default_lambda_is_logged_as_the_number_used_and_splits_no_column(no_figures):
    assert not experiment("-m", "noise=random", "noise.p=0.1", "seed=0,1", *QUICK)
    table = silencer.load_runs()
    mean_degree = 2 * (78 + table.edges_added - table.edges_removed) / 34
    np.testing.assert_allclose(table["model.lam"], 1 / mean_degree, rtol=1e-6)
    assert table["model.lam"].nunique() == 2
    assert report("silencer")[0].seeds.to_dict() == {"silencer": 2}


def test_runs_load_with_their_types():
    log("a", [0.25], lam=0.1, layers=[8, 4], sheet="2024.10", dataset="12")
    log("a", [0.5], status="FAILED", dataset="other")
    (row,) = silencer.load_runs("made").drop(columns="run_id").to_dict("records")
    settings = {"lam": 0.1, "layers": [8, 4], "sheet": "2024.10", "dataset": "12", "seed": 0}
    assert row == settings | {"method": "a", "noise": "none", "nmi": 0.25, "code": "c"}


def test_the_example_of_load_runs():
    assert not experiment(*re.search("silencer.main (.*)``", silencer.load_runs.__doc__)[1].split())
    text = silencer.load_runs.__doc__.replace("# doctest: +SKIP", "")  # it needs these runs
    example = doctest.DocTestParser().get_doctest(text, {}, "load_runs", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 3)


def test_missing_failed_and_short_cells_show(no_figures):
    log("a", [0.1, 0.3])
    log("b", [0.9], status="FAILED")
    log("a", [0.5], dataset="other")
    log("a", [0.9], seeds=[1], status="KILLED", dataset="other")
    _, markdown = report()
    assert "| net | none | 0.200 ± 0.141 | 1 failed |" in markdown
    assert "| other | none | 0.500 (n=1, 1 unfinished) | – |" in markdown


def test_names_stay_text():
    log(HOSTILE, [0.5], dataset="$x^$")
    cells, markdown = report()
    assert "<script" not in Path("report/index.html").read_text()
    assert r"\<script\>a\|b\$" in markdown
    assert r"b\$\textasciicircum{}\_\%\textbackslash{}x" in Path("report/tables.tex").read_text()
    assert cells.index.tolist() == [f"'{HOSTILE}"]


def test_an_unknown_experiment_is_named(no_figures):
    with pytest.raises(InputError, match="no experiment 'table9'"):
        report("table9")


def test_misplaced_nodes_on_a_worked_example():
    wrong = misplaced(np.array([0, 0, 0, 1, 1, 1]), np.array([7, 7, 2, 2, 2, -1]))
    assert np.flatnonzero(wrong).tolist() == [2, 5]


def test_every_figure_of_a_users_own_sweep():
    assert not experiment("-m", "noise=rewire", "model.lam=0.001,0.1", "seed=0,1", *QUICK)
    cells, _ = report("silencer")
    assert cells.index.tolist() == ["silencer lam=0.001", "silencer lam=0.1"]
    names = {"noise_nmi", "noise_ari", "sensitivity", "convergence", "graph_1", "weights"}
    assert {path.stem for path in Path("report").glob("*.pdf")} == names
    page = Path("report/index.html").read_text()
    assert page.count('src="data:image/png') == page.count("src=") == len(names)


def test_a_drawing_without_truth_counts_communities():
    assert not experiment("dataset=ba", "dataset.n=30", "k=3", "method=spectral", "noise=add")
    found = named_runs("silencer")[0]
    (plate,) = graphs(found, select(found, "silencer"))
    assert plate.canvas.axes[0].get_title() == "spectral: 3 communities"
