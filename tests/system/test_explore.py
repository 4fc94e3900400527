"""The page on one graph, as a reader uses it in a browser."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import silencer
from silencer.results.display.page import data
from tests.support.graphs_on_file import nested_groups

pytestmark = pytest.mark.system

MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def network():
    network = nx.convert_node_labels_to_integers(nested_groups())
    rng, n = np.random.default_rng(0), len(network)
    network.add_edges_from((u, v) for u, v in rng.integers(n, size=(n // 2, 2)).tolist() if u != v)
    names = {node: f"Northamptonshire{node}" for node in network} | {0: MARKUP, 1: "Zoë"}
    network = nx.relabel_nodes(network, names)
    network.add_node("loner")
    return network


@pytest.fixture(scope="module")
def result(network):
    return silencer.detect(network, level="fine")


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a result's page, which must then raise no error and load nothing."""
    requests, errors = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))

    def visit(result):
        result.to_html(tmp_path / "page.html", MARKUP)
        tab.goto((tmp_path / "page.html").as_uri())
        tab.wait_for_selector(".ready")
        return tab

    yield visit
    assert not errors and len(requests) == 1 and tab.title() == f"Communities in {MARKUP}"


def every_page(box, selector):
    """The texts that a list shows, from its first page to its last."""
    texts, more = box.locator(selector).all_text_contents(), box.locator("button:text-is('Next')")
    while more.count() and more.get_attribute("aria-disabled") == "false":
        more.click()
        texts += box.locator(selector).all_text_contents()
    return texts


def find(tab, name):
    tab.fill("#query", name)
    tab.press("#query", "Enter")


@pytest.mark.parametrize(("query", "name"), [("zoe", "Zoë"), ("onerror", MARKUP)])
def test_a_node_is_found_by_keyboard_with_its_neighbours(visit, result, network, query, name):
    tab = visit(result)
    find(tab, query)
    expect(tab.locator("#subject")).to_have_text(f"Node {name}")
    expect(tab.locator("#subject")).to_be_focused()
    assert set(every_page(tab.locator("#details .list").last, ".name")) == set(network[name])
    label = result.to_frame().set_index("node").community[name]
    expect(tab.locator("#details dd").first).to_have_text(str(label))
    tab.keyboard.press("Escape")
    expect(tab.locator("#query")).to_be_focused()


def test_each_level_opens_its_communities_to_their_members(visit, result):
    tab = visit(result)
    assert len(result.hierarchy) > 1
    for number, level in enumerate(result.hierarchy):
        tab.check(f"#levels input[value='{number}']")
        expect(tab.locator("#verdict h2:visible")).to_contain_text(f"{level.n_communities} comm")
        for label in "1", "none":
            tab.locator("#communities").get_by_label(f"community {label}", exact=True).click()
            members = tab.locator("#details h3:has-text('Members') + .list")
            members.wait_for()
            expected = result.nodes[level.labels == (1 if label == "1" else -1)]
            assert sorted(every_page(members, ".name")) == sorted(expected)
            if label == "1":
                expect(tab.locator("#details dl")).to_contain_text(
                    f"stability{level.community_stability[1]:.2f}"
                )
            tab.get_by_role("button", name="Close").click()
            tab.wait_for_url(re.compile("#overview"), timeout=5000)
    central = tab.locator("#communities tbody tr").nth(1).locator(".name").all_text_contents()
    assert central == result.communities.central.iloc[0]


def test_every_suspect_edge_has_its_reason_and_surroundings(visit, result, network):
    tab, suspects = visit(result), result.edges.query("noise_probability > 0.5")
    assert len(suspects) > 20
    tab.get_by_label("Show edge 1", exact=True).click()
    tab.locator("#Next").focus()
    tab.keyboard.press("Enter")
    edge = suspects.iloc[1]
    expect(tab.locator("#subject .name")).to_have_text([edge.source, edge.target])
    expect(tab.locator("#Next")).to_be_focused()
    drawn = set(tab.locator(".around title").all_text_contents())
    assert {edge.source, edge.target} < drawn <= {*network[edge.source], *network[edge.target]}
    tab.keyboard.press("Escape")
    reasons = every_page(tab.locator("#suspects .list"), ".note:has(a)")
    assert reasons == [f"{reason} Show" for reason in suspects.reason]


def test_attributes_say_what_sets_a_community_apart(visit, result):
    attributes = (result.labels == 0)[:, None] * [1.0, 0] + [0, 1]
    graph = replace(result.graph, attributes=attributes, attribute_names=[MARKUP, "all"])
    result = replace(result, graph=graph)
    assert result.communities.distinctive[0] == [MARKUP]
    expect(visit(result).locator("#communities")).to_contain_text(f"Set apart by {MARKUP}")


def test_it_fits_a_phone_and_prints_whole_lists(visit, result):
    tab = visit(result)
    tab.set_viewport_size({"width": 360, "height": 700})
    wide = "[...document.querySelectorAll('html, dialog, .list')].filter(e => e.scrollWidth > e.clientWidth).length"  # noqa: E501
    assert tab.evaluate(wide) == 0
    names = tab.locator("main .name", has_text="Northamptonshire")
    assert max(names.evaluate_all("names => names.map(name => name.offsetHeight)")) < 25
    tab.locator("#drawing circle[data-opens='node-1']:visible").click()
    expect(tab.locator("#subject")).to_have_text("Node Zoë")
    assert tab.evaluate(wide) == 0
    tab.keyboard.press("Escape")
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    suspects = len(result.edges.query("noise_probability > 0.5"))
    expect(tab.locator("#suspects tbody tr")).to_have_count(suspects)
    expect(tab.locator("button:visible")).to_have_count(0)


def test_a_finger_goes_from_a_community_to_a_member_and_back(tab, result, tmp_path):
    result.to_html(tmp_path / "page.html")
    size = {"width": 360, "height": 700}
    phone = tab.context.browser.new_page(viewport=size, has_touch=True, is_mobile=True)
    phone.goto((tmp_path / "page.html").as_uri())
    phone.locator("#communities").get_by_label("community 0", exact=True).tap()
    phone.locator("#details a .name").first.tap()
    expect(phone.locator("#subject")).to_have_text(f"Node {result.communities.central[0][0]}")
    phone.get_by_role("button", name="Back").tap()
    expect(phone.locator("#subject")).to_contain_text("Community 0")


def test_without_scripts_the_summary_reads(tab, result, tmp_path):
    result.to_html(tmp_path / "page.html")
    plain = tab.context.browser.new_page(java_script_enabled=False)
    plain.goto((tmp_path / "page.html").as_uri())
    assert str(result).partition(". ")[0] in plain.inner_text("#verdict")
    assert result.edges.reason[0] in plain.inner_text("#suspects")
    assert result.communities.central.iloc[0][0] in plain.inner_text("#communities")
    assert not plain.is_visible("#query")


def test_past_its_limits_the_page_says_what_it_lacks(visit, result, monkeypatch):
    monkeypatch.setattr(data, "MOST_EDGES", 40)
    monkeypatch.setattr(data, "MOST_NODES", 80)
    tab = visit(result)
    assert re.search(r"20 of .*--edges.*80 of", tab.inner_text("#omitted"))
    find(tab, result.edges.source[0])
    expect(tab.locator("#details")).to_contain_text("This page holds")
    expect(tab.locator("#details .list").first).to_contain_text(result.edges.target[0])


def test_two_hundred_thousand_edges_are_all_in_a_small_file(visit, tmp_path):
    network = nx.ring_of_cliques(12_500, 6)
    assert network.number_of_edges() == 200_000
    tab = visit(silencer.detect(network))
    assert (tmp_path / "page.html").stat().st_size < 10e6 and not tab.locator("#omitted").count()
    find(tab, "74999")
    expect(tab.locator("#details h3").last).to_have_text("Neighbours (5)")
