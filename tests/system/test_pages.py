"""What a reader opens: the report in a browser, on paper and in LaTeX, and MLflow's saved view."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from silencer.experiment.report import write_report
from silencer.experiment.tracking import store
from tests.support.running import experiment, log, mlflow_serving, runs

pytestmark = pytest.mark.system


def test_the_report_is_one_page_that_prints_every_column(project, tab):
    rng = np.random.default_rng(0)
    for number in range(14):
        log(f"a_long_method_name_{number}", rng.random(2))
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(write_report("made", project / "report").as_uri())
    assert requests == [tab.url]
    assert min(tab.evaluate("[...document.images].map(image => image.naturalWidth)")) > 0
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 700, "height": 1000})  # upright A4
    edges = "[...document.querySelectorAll('td')].map(td => td.offsetLeft + td.scrollWidth)"
    assert max(tab.evaluate(edges)) <= 700 and "a_long_method_name_13" in tab.inner_text("thead")


def test_the_latex_tables_compile_and_their_labels_resolve(project, unavailable):
    pdflatex = shutil.which("pdflatex") or unavailable("pdflatex is not installed")
    name = r"50% of_{a}#b"
    for number in range(45):
        for method, score in [("silencer", 0.5), (r"[x]*^~\&<λ>é|$", 0.01 * number)]:
            log(method, [score], name=name, dataset=f"[net_{number}]")
    write_report(name, Path("report"))
    labels = re.findall(r"\\label\{(.*?)\}", Path("report/tables.tex").read_text())
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        + " ".join(rf"\ref{{{label}}}" for label in labels)
        + r"\input{report/tables}\end{document}"
    )
    for _ in range(2):
        done = subprocess.run([pdflatex, "-interaction=nonstopmode", "paper"], capture_output=True)
    assert done.returncode == 0 and len(labels) == 6
    assert not re.search(rb"LaTeX Warning|Overfull", done.stdout), done.stdout


@pytest.mark.parametrize("kind", ["ui", "server"])
def test_the_printed_link_shows_settings_scores_and_curves(kind, project, tab, monkeypatch, capsys):
    store.open_store()
    backend = ["--backend-store-uri=sqlite:///mlruns/mlflow.db", "--artifacts-destination=served"]
    with mlflow_serving(kind, *backend * (kind == "server")) as (address, _):
        if kind == "server":
            monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        assert not experiment("-m", "noise=add", "method=silencer,leiden", "seed=7")
        link = re.search(r"Runs: +(\S+)", capsys.readouterr().out)[1]
        tab.set_default_timeout(90_000)
        tab.goto(link.replace("http://127.0.0.1:5000", address) if kind == "ui" else link)

        def shows_scores():
            for text in ("silencer", "leiden", "karate", "add", "0.25"):
                expect(tab.get_by_role("gridcell", name=text, exact=True).first).to_be_in_viewport(
                    timeout=90_000
                )
            for run in runs():
                tab.get_by_role("gridcell", name=str(run.data.metrics["nmi"])[:5]).first.wait_for()

        shows_scores()
        tab.screenshot(path=project / "table.png")
        # MLflow applies a shared view only once. The description stays, and the menu has the view.
        tab.reload()
        tab.get_by_text("Best mean NMI: ").wait_for()
        tab.get_by_role("gridcell").first.wait_for()
        tab.screenshot(path=project / "reloaded.png")
        tab.get_by_role("button", name=re.compile("^(Views|Scores)")).click()
        tab.get_by_role("menu").get_by_text("Scores").click()
        shows_scores()
        tab.get_by_role("button", name="Override saved view").click()
        tab.reload()
        shows_scores()
        tab.get_by_role("link", name="leiden karate").click()
        tab.get_by_text("Run ID").first.wait_for()
        tab.go_back()
        shows_scores()
        tab.screenshot(path=project / "back.png")

        tab.locator("label:has(input[value=CHART])").click()
        tab.locator(".js-plotly-plot .barlayer .point").first.wait_for()
        tab.get_by_text("Loss curves").scroll_into_view_if_needed()
        tab.locator(".js-plotly-plot .scatterlayer .js-line").first.wait_for()

        number, ids = store.experiment_id("silencer"), [run.info.run_id for run in runs()]
        tab.goto(f'{address}/#/compare-runs?runs=["{ids[0]}","{ids[1]}"]&experiments=["{number}"]')
        for text in (*(run.info.run_name for run in runs()), "scheduler.eta", "ami"):
            tab.get_by_text(text, exact=True).first.wait_for()
