import re

import pytest

from tests.support.running import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("b*/*/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture(autouse=True)
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "benchmarks")


@each_page
def test_figures_are_the_saved_results(page):
    from publish import filled

    text = page.read_text("utf-8")
    assert filled(text) == text
    # Markdown would end the paragraph at a comment that starts a line.
    assert not re.search(r"(?m)^[ \-]*<!--.*-->.", text)


@each_page
def test_no_score_is_typed_by_hand(page):
    from publish import FILLED

    text = re.sub(r"(?s)```.*?```|`.*?`", "", FILLED.sub("", page.read_text("utf-8")))
    assert not re.search(r"\| -?\d+\.\d{2,}[^|a-z]*\| -?\d+\.\d", text)
    assert not re.search(r"\b(ARI|AMI|NMI|AUC)\b[^.|\n]*\b0\.\d\d", text)
    if page == CHECKOUT / "README.md":
        assert not re.search(r"\b[0-2]\.\d|\d(%| s\b| times| GB)", text)


def test_every_measured_table_is_saved_and_shown():
    from stored import RESULTS
    from tables import TABLES

    shown = re.findall(r"<!-- saved (\w+)", "".join(page.read_text("utf-8") for page in PAGES))
    assert sorted(shown) == sorted(TABLES) == sorted(p.stem for p in RESULTS.glob("tables/*"))


def test_new_cells_replace_only_their_own():
    from experiments import among_saved
    from stored import KEY, load

    old = load("table4", str).set_index(KEY)
    is_auto = old.index.get_level_values("method") == "auto"
    new = load("table4").set_index(KEY).loc[is_auto, ["nmi", "nmi_test"]].assign(nmi=0.125)
    merged = among_saved("table4", new)
    assert merged[~is_auto].equals(old[~is_auto])
    assert merged.nmi[is_auto].tolist() == ["0.125"] * 3 and merged.nmi_test[is_auto].isna().all()


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            slugs = [re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"
