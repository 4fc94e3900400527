"""The page on one graph, as a reader uses it in Chromium and in Firefox."""

import csv
import io
import itertools
import re
import shutil
import time
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import Error, expect, sync_playwright

import silencer
from silencer.io.formulas import escape, unescape
from silencer.results.display.page import data
from silencer.results.level import Doubt
from tests.support.graphs_on_file import nested_groups

pytestmark = pytest.mark.system

MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"
AWKWARD = [MARKUP, "Zoë", "=1+1", "@SUM(A1)", "'-x", "-3", "@zoë", 'a,"b"', "two\nlines", "#1"]
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def network():
    """Nested groups with random edges, a node in two groups, and a loner."""
    network = nx.Graph(nx.convert_node_labels_to_integers(nested_groups()).edges)
    rng, n = np.random.default_rng(0), len(network)
    network.add_edges_from((u, v) for u, v in rng.integers(n, size=(n // 2, 2)).tolist() if u != v)
    network.add_edges_from(("both", node) for node in [*network[20], *network[n - 1]])
    for node in range(n):
        network.nodes[node].update(town="Łódź" if node < 10 else MARKUP, age=node % 50)
    names = {node: f"Northamptonshire{node}" for node in range(n)} | dict(enumerate(AWKWARD))
    network = nx.relabel_nodes(network, names)
    network.add_node("loner")
    return network


@pytest.fixture(scope="module")
def result(network):
    return silencer.detect(network, level="fine")


@pytest.fixture(scope="module")
def page(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "page.html"
    result.to_html(path, MARKUP)
    return path.as_uri()


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def tab(request, unavailable, downloads):
    """One tab of each browser serves all the tests, because a new one takes seconds."""
    program = shutil.which(request.param) or unavailable(f"{request.param} is not installed")
    with sync_playwright() as playwright:
        options = {"executable_path": program, "downloads_path": downloads}
        if request.param == "chromium":
            browser = playwright.chromium.launch(**options)
        else:  # This channel drives an ordinary Firefox, by WebDriver BiDi.
            quiet = {"browser.download.alwaysOpenPanel": False}
            browser = playwright.firefox.launch(
                channel="moz-firefox", firefox_user_prefs=quiet, **options
            )
        try:
            tab = browser.new_page()
        except Error as error:
            unavailable(f"this Playwright cannot drive {request.param}: {error}")
        tab.set_default_timeout(20_000)
        tab.downloads = downloads
        yield tab


# Playwright can imitate print, touch and a reader without scripts, and read CPU time, only there.
in_chromium = pytest.mark.parametrize("tab", ["chromium"], indirect=True)


@pytest.fixture
def chromium(tab):
    browser = tab.context.browser
    yield browser
    for context in set(browser.contexts) - {tab.context}:
        context.close()


@pytest.fixture
def visit(tab, page, tmp_path):
    """Opens the page, or that of another result. It must then raise no error and load nothing."""
    requests, errors = set(), []
    listeners = {"request": lambda r: requests.add(r.url), "pageerror": lambda e: errors.append(e)}
    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1500, "height": 1000})
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(address="", result=None):
        if result:
            result.to_html(tmp_path / "page.html", MARKUP)
        tab.goto(f"{(tmp_path / 'page.html').as_uri() if result else page}#{address}")
        tab.wait_for_selector(".ready")
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors and tab.title() == f"Communities in {MARKUP}"
    assert all(re.match(r"blob:|data:|file:.*page\.html", url) for url in requests)


def listing(tab, key):
    return tab.locator(f".list[data-key='{key}']")


def every_page(box, selector):
    """The texts that a list shows, from its first page to its last."""
    texts, more = box.locator(selector).all_text_contents(), box.locator("button:text-is('Next')")
    while more.count() and more.get_attribute("aria-disabled") == "false":
        more.click()
        texts += box.locator(selector).all_text_contents()
    return texts


def downloaded_text(tab, key):
    """Playwright reports no download in Firefox, so this watches the folder."""
    listing(tab, key).get_by_text("Download CSV").click()
    for _ in range(400):
        tab.wait_for_timeout(50)
        files = list(tab.downloads.iterdir())
        if len(files) == 1 and files[0].suffix in ("", ".csv") and files[0].stat().st_size:
            text = files[0].read_bytes().decode("utf-8-sig")
            files[0].unlink()
            return text
    raise TimeoutError(f"no file came from the list {key}")


def downloaded(tab, key):
    names = dict.fromkeys(["node", "source", "target"], unescape)
    return pd.read_csv(io.StringIO(downloaded_text(tab, key)), converters=names)


def drawn(tab):
    """The names of the nodes in the panel's drawing, and those of each edge's ends."""
    titles = tab.locator(".around a:has(line) title").all_text_contents()
    nodes = tab.locator(".around a:has(.dot) title").all_text_contents()
    return set(nodes), [tuple(re.split(" [–→⇄] ", title)) for title in titles]


def find(tab, name):
    tab.fill("#query", name)
    tab.press("#query", "Enter")


@pytest.mark.parametrize(("query", "name"), [("zoe", "Zoë"), ("onerror", MARKUP)])
def test_a_node_is_found_by_keyboard_with_its_neighbours(visit, result, network, query, name):
    tab = visit()
    find(tab, query)
    expect(tab.locator("#subject")).to_have_text(f"Node {name}")
    expect(tab.locator("#subject")).to_be_focused()
    assert set(every_page(listing(tab, "open.neighbours"), ".name")) == set(network[name])
    assert drawn(tab)[0] == {name, *network[name]}
    label = result.to_frame().set_index("node").community[name]
    expect(tab.locator("#details dd").first).to_have_text(f"C{label}")
    expect(tab.locator("#details .attributes")).to_contain_text("townŁódź")
    tab.keyboard.press("Escape")
    expect(tab.locator("#query")).to_be_focused()


def test_attributes_are_found_and_describe_communities(visit, result, network):
    tab = visit("q=lodz")
    assert set(every_page(listing(tab, "found"), ".name")) == set(AWKWARD)
    tab.fill("#query", "age=1")
    assert set(downloaded(tab, "found").node) == {n for n, a in network.nodes("age") if a == 1}
    label = result.to_frame().set_index("node").community["Zoë"]
    visit(f"open=community-{label}")
    towns = pd.Series(dict(network.nodes("town")))[result.nodes[result.labels == label]]
    count = (towns == "Łódź").sum()
    expect(tab.locator("#details")).to_contain_text(f"town=Łódź ({count} of {towns.count()})")
    counts = downloaded(tab, "open.attributes").set_index("value").members
    assert counts.to_dict() == towns.value_counts().to_dict()


def test_a_separate_table_is_shown_whole_with_its_numbers_and_ids(visit):
    nodes = range(24)
    table = pd.DataFrame(
        {
            "job": [MARKUP if node < 8 else "clerk" for node in nodes],
            "size": [1.5 * node for node in nodes],
            "id": [f"00{node}7" for node in nodes],
        }
    ).rename_axis("node")
    result = silencer.detect(nx.ring_of_cliques(3, 8), attributes=table[::-1])
    tab = visit("q=job:" + MARKUP, result)
    expect(tab.locator("#communities")).to_contain_text(f"job={MARKUP} (8 of 8)")
    assert set(downloaded(tab, "found").node) == set(map(str, range(8)))
    find(tab, "0057")
    expect(tab.locator("#subject")).to_have_text("Node 5")
    expect(tab.locator("#details .attributes dd")).to_have_text([MARKUP, "7.5", "0057"])
    tab.locator("#details .chip").first.click()
    expect(tab.locator("#details")).to_contain_text("Median size: 5.25, against 17.25 in the whole")


def test_a_community_shows_its_members_their_edges_and_its_parts(visit, result, network):
    coarse, finer = result.levels[0], result.levels[1]
    members = coarse.index[coarse == 0]
    inside = network.subgraph(members)
    tab = visit("level=0&open=community-0&open.drawn=400")
    nodes, edges = drawn(tab)
    assert nodes == set(members) and set(map(frozenset, edges)) == set(map(frozenset, inside.edges))
    boxes = tab.locator(".around .dot + text").evaluate_all(
        "texts => texts.map(text => text.getBoundingClientRect().toJSON())"
    )
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a["y"] - b["y"]) >= a["height"] or max(a["x"], b["x"]) >= min(
            a["right"], b["right"]
        )
    table = downloaded(tab, "open.members").set_index("node")
    assert table.edges_inside.to_dict() == dict(inside.degree)
    assert table.edges_inside.is_monotonic_decreasing
    assert table.level_1.to_dict() == finer[members].to_dict()
    shown = listing(tab, "open.members").locator(".chip").all_text_contents()
    assert shown == [f"C{label}" for label in table.level_1[:20]]
    parts = downloaded(tab, "open.parts").set_index("community")["size"]
    assert len(parts) > 1 and parts.to_dict() == finer[members].value_counts().to_dict()
    listing(tab, "open.parts").locator(".chip").last.click()
    expect(tab.locator("#subject")).to_have_text(f"Community {parts.index[-1]} of level 1")


def test_each_level_has_its_own_communities_reasons_and_doubts(visit, result):
    unstable = replace(result.hierarchy[0], doubt=Doubt.UNSTABLE)
    tab = visit(result=replace(result, hierarchy=[unstable, *result.hierarchy[1:]]))
    joins = []
    for number, level in enumerate(result.hierarchy):
        tab.check(f"#levels input[value='{number}']")
        expect(tab.locator("#verdict h2:visible")).to_contain_text(f"{level.n_communities} comm")
        suspects = downloaded(tab, "suspects")
        said = suspects[suspects.reason.str.contains("communities")]
        assert (said.source_community != said.target_community).all()
        joins.append(len(said))
        for label in "none", "1":
            tab.locator("#communities").get_by_label(f"community {label}", exact=True).click()
            expected = result.nodes[level.labels == (1 if label == "1" else -1)]
            assert sorted(downloaded(tab, "open.members").node) == sorted(expected)
            if label == "1":
                text = tab.text_content("#details")
                assert f"stability{level.community_stability[1]:.2f}" in text
                assert ("is unstable" in text) == (number == 0)
            tab.get_by_role("button", name="Close").click()
            tab.wait_for_function("() => !location.hash.includes('open')")
    assert joins[0] < joins[-1]
    central = tab.locator("#communities tbody tr").nth(1).locator(".name").all_text_contents()
    assert central == result.communities.central.iloc[0]


def test_every_suspect_edge_has_its_reason_and_surroundings(visit, result, network):
    tab, suspects = visit(), result.edges.query("noise_probability > 0.5")
    assert len(suspects) > 20
    tab.get_by_label("Show edge 1", exact=True).click()
    tab.locator("#Next").focus()
    tab.keyboard.press("Enter")
    edge = suspects.iloc[1]
    expect(tab.locator("#subject .name")).to_have_text([edge.source, edge.target])
    expect(tab.locator("#Next")).to_be_focused()
    near = {*network[edge.source], *network[edge.target]}
    assert {edge.source, edge.target} < drawn(tab)[0] <= near
    tab.keyboard.press("Escape")
    reasons = every_page(listing(tab, "suspects"), ".note:has(a)")
    assert reasons == [f"{reason} Show" for reason in suspects.reason]


def test_missing_edges_and_further_communities_are_those_of_the_result(visit, result):
    tab, columns = visit(), ["source", "target", "reason"]
    expected = result.missing_edges(500)
    assert downloaded(tab, "missing")[columns].equals(expected[columns])
    further = result.memberships.query("not primary")
    assert "both" in set(further.node)
    shown = downloaded(tab, "further")
    assert [*zip(shown.node, shown.also_in, strict=True)] == [
        *zip(further.node, further.community, strict=True)
    ]
    tab.get_by_label("Show suggestion 1", exact=True).click()
    expect(tab.locator("#details")).to_contain_text(expected.reason[0])
    named = re.findall(r"'(Northamptonshire\d+)'", expected.reason[0])
    assert named and {expected.source[0], expected.target[0], *named} < drawn(tab)[0]
    expect(tab.locator(".around .absent")).to_have_count(1)


def test_a_suspect_node_has_its_reason_and_is_marked(visit, result):
    noise = np.select([result.nodes == "Zoë", result.nodes == "=1+1"], [0.6, 0.9999999], 0.001)
    result = replace(result, node_noise=noise)
    tab, expected = visit(result=result), result.to_frame().set_index("node").reason
    assert downloaded(tab, "nodes").set_index("node").reason.to_dict() == {
        name: expected[name] for name in ("Zoë", "=1+1")
    }
    expect(listing(tab, "nodes").locator("td.right")).to_have_text([">99%", "60%"])
    tab.get_by_label("Show Zoë").first.click()
    expect(tab.locator("#details .weak").first).to_contain_text(expected["Zoë"])
    assert "Zoë" in tab.locator(".around a:has(.doubted) title").all_text_contents()


def test_names_stay_text_in_a_file_and_on_the_clipboard(visit):
    tab, expected = visit("q=lodz"), sorted(map(escape, AWKWARD))
    rows = list(csv.reader(io.StringIO(downloaded_text(tab, "found"))))
    assert sorted(row[0] for row in rows[1:]) == expected
    listing(tab, "found").get_by_text("Copy names").click()
    expect(listing(tab, "found")).to_contain_text("Copied 10 lines")
    tab.evaluate("document.body.prepend(document.createElement('textarea'))")
    tab.press("textarea", "Control+v")
    expect(tab.locator("textarea")).not_to_be_empty()
    pasted = csv.reader(io.StringIO(tab.input_value("textarea")), delimiter="\t")
    assert sorted(name for (name,) in pasted) == expected


def test_back_and_reload_restore_the_level_and_the_places_in_lists(visit, result):
    tab = visit()
    tab.check("#levels input[value='0']")
    listing(tab, "suspects").get_by_text("Next").click()
    tab.locator("#communities").get_by_label("community 0", exact=True).click()
    listing(tab, "open.members").get_by_text("Next").click()
    listing(tab, "open.members").locator(".chip").first.click()
    expect(tab.locator("#subject")).to_contain_text("of level 1")
    for restore in tab.get_by_role("button", name="Back").click, tab.reload:
        restore()
        expect(tab.locator("#subject")).to_have_text("Community 0 of level 0")
        expect(tab.locator("#levels input[value='0']")).to_be_checked()
        for key in "suspects", "open.members":
            expect(listing(tab, key).locator(".count")).to_contain_text("21–")


def test_an_address_that_names_nothing_shows_the_overview(visit):
    for subject in "node-1e9", "node-length", "pair-0-0", "community-x", "between-0", "constructor":
        expect(visit(f"level=99&suspects=-4&open={subject}").locator("#panel")).to_be_hidden()


def test_lines_and_labels_open_what_they_stand_for_and_spare_the_communities(visit):
    tab = visit(result=silencer.detect(nx.ring_of_cliques(30, 20)))
    tab.locator("#drawing").scroll_into_view_if_needed()
    hit = """shapes => shapes.map(shape => {
        const box = shape.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width * %f, box.y + box.height / 2);
        return [shape.dataset.opens, top.closest('[data-opens]')?.dataset.opens];
    })"""
    for across in 0.1, 0.5, 0.9:
        shapes = tab.locator("#drawing .discs > :visible").evaluate_all(hit % across)
        assert shapes and all(own == top for own, top in shapes)
    lines = tab.locator("#drawing .lines > g:visible")
    free = [own == top for own, top in lines.evaluate_all(hit % 0.5)].index(True)
    lines.nth(free).click()
    expect(tab.locator("#subject")).to_contain_text("Edges between")
    [ends] = drawn(tab)[1]
    assert int(ends[0]) // 20 != int(ends[1]) // 20
    tab.locator(".around a:has(line)").click()
    expect(tab.locator("#subject .name")).to_have_text(list(ends))
    tab.locator(".around .bold text").first.click()
    expect(tab.locator("#subject")).to_have_text(f"Node {ends[0]}")
    caption = tab.locator(".around .caption text").first
    label = caption.text_content().removeprefix("C")
    caption.click()
    expect(tab.locator("#subject")).to_have_text(re.compile(rf"^Community {label}\b"))
    expect(tab.locator("#communities")).to_contain_text("All equally central")


def test_arcs_have_arrows_and_sides_have_shapes(visit):
    network = nx.DiGraph([("b", "a"), ("a", "d"), ("d", "a"), ("c", "b"), ("c", "d")])
    graph = silencer.detect(network).graph
    graph = replace(graph, sides=np.isin(graph.nodes, ["b", "d"]))
    tab = visit("open=community-0", silencer.Result(graph.nodes, np.zeros(4, int), graph=graph))
    arrows = tab.locator(".around a:has(path) title").all_text_contents()
    assert sorted(arrows) == ["b → a", "c → b", "c → d"]
    assert sorted(tab.locator(".around a:has(rect) title").all_text_contents()) == ["b", "d"]
    key = tab.inner_text("figure .note")
    assert "both ways" in key and "two sides" in key and "suspect" not in key


def test_it_fits_a_phone(visit):
    tab = visit()
    tab.set_viewport_size(PHONE)
    wide = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.dataset)"
    names = tab.locator("main .name", has_text="Northamptonshire")
    assert max(names.evaluate_all("names => names.map(name => name.offsetHeight)")) < 25
    for subject in "node-1", "community-0":
        visit(f"level=0&open={subject}")
        expect(tab.locator("#subject")).to_contain_text(subject[1:4])
        assert not tab.locator("html, dialog, .list").evaluate_all(wide)
        assert tab.locator(".around text").last.bounding_box()["height"] > 11


@in_chromium
def test_print_starts_at_the_first_row_and_names_the_network(chromium, page, result):
    tab = chromium.new_page()
    tab.goto(f"{page}#suspects=2&level=0&open=community-0&open.members=2")
    tab.wait_for_selector(".ready")
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    suspects = len(result.edges.query("noise_probability > 0.5"))
    expect(tab.locator("#suspects tbody tr")).to_have_count(suspects)
    members = listing(tab, "open.members").locator("tbody tr")
    expect(members).to_have_count(int((result.levels[0] == 0).sum()))
    assert tab.inner_text("body").startswith(f"Communities in {MARKUP}, level 0")
    expect(tab.locator("button:visible")).to_have_count(0)
    tab.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(listing(tab, "suspects").locator(".count")).to_contain_text("21–")


@in_chromium
def test_a_finger_goes_from_a_community_to_a_member_and_back(chromium, page, result):
    phone = chromium.new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    phone.goto(page)
    phone.locator("#communities").get_by_label("community 0", exact=True).tap()
    phone.locator("#details a .name").first.tap()
    expect(phone.locator("#subject")).to_have_text(f"Node {result.communities.central[0][0]}")
    phone.get_by_role("button", name="Back").tap()
    expect(phone.locator("#subject")).to_contain_text("Community 0")


@in_chromium
def test_without_scripts_the_summary_reads(chromium, page, result):
    plain = chromium.new_page(java_script_enabled=False)
    plain.goto(page)
    assert str(result).partition(". ")[0] in plain.inner_text("#verdict")
    assert result.edges.reason[0] in plain.inner_text("#suspects")
    assert result.communities.central.iloc[0][0] in plain.inner_text("#communities")
    assert not plain.is_visible("#query")


def test_past_its_limit_it_says_what_it_lacks_and_still_draws(visit, result, monkeypatch):
    monkeypatch.setattr(data, "MOST_EDGES", 60)
    suspects = result.edges.query("noise_probability > 0.5")
    tab, held = visit("open=community-0", result), f"only {len(suspects) + 60} of the"
    assert re.search(rf"(?s){held}.*--edges", tab.text_content("#omitted"))
    expect(tab.locator("#panel")).to_contain_text(held)
    nodes, edges = drawn(tab)
    assert nodes == set(result.nodes[result.labels == 0])
    assert set(result.communities.central[0][:2]) <= set(itertools.chain(*edges))
    tab.keyboard.press("Escape")
    assert downloaded(tab, "suspects").reason.tolist() == suspects.reason.tolist()


@pytest.fixture(scope="module")
def large_page(tmp_path_factory):
    network, path = nx.ring_of_cliques(12_600, 6), tmp_path_factory.mktemp("large") / "page.html"
    network.remove_edge(75_598, 75_599)
    assert network.number_of_edges() > 200_000
    silencer.detect(network).to_html(path, MARKUP)
    return path


def test_a_large_graph_is_whole_in_a_small_file(visit, large_page):
    tab = visit()
    tab.goto(large_page.as_uri())
    tab.wait_for_selector(".ready")
    assert large_page.stat().st_size < 3e6 and not tab.locator("#omitted").count()
    expect(listing(tab, "missing").locator(".count")).to_contain_text("of 500")
    find(tab, "75599")
    expect(tab.locator("#details h3").last).to_have_text("Neighbours (4)")
    tab.locator("#details .chip").first.click()
    expect(tab.locator("#subject")).to_contain_text("Community")
    nodes, edges = drawn(tab)
    clique = set(map(frozenset, itertools.combinations(map(str, range(75_594, 75_600)), 2)))
    assert "75599" in nodes and clique - set(map(frozenset, edges)) == {
        frozenset(["75598", "75599"])
    }


def opened(chromium, path):
    """A tab, and the CPU time until it was ready, which a busy machine does not stretch."""
    tab = chromium.new_page()
    meter = tab.context.new_cdp_session(tab)
    meter.send("Performance.enable")
    tab.goto(path.as_uri())
    tab.wait_for_selector(".ready")
    metrics = {m["name"]: m["value"] for m in meter.send("Performance.getMetrics")["metrics"]}
    print(f"ready after {metrics['ProcessTime']:.2f} s; {path.stat().st_size / 1e6:.1f} MB")
    return tab, metrics["ProcessTime"]


@in_chromium
def test_two_hundred_thousand_edges_are_ready_within_two_seconds(chromium, large_page):
    assert opened(chromium, large_page)[1] < 2


@in_chromium
def test_among_a_million_edges_a_drawing_lacks_none(chromium, dataset, tmp_path):
    result = silencer.detect(dataset("dblp"))
    start = time.process_time()
    result.to_html(tmp_path / "page.html")
    print(f"written in {time.process_time() - start:.1f} s")
    tab, _ = opened(chromium, tmp_path / "page.html")
    names = result.nodes.astype(str)
    for label in 0, 5000:
        tab.goto(f"{(tmp_path / 'page.html').as_uri()}#open=community-{label}&open.drawn=400")
        expect(tab.locator("#subject")).to_contain_text(f"Community {label} ")
        members = np.flatnonzero(result.labels == label)
        inside = members[np.transpose(result.graph.adjacency[members][:, members].nonzero())]
        nodes, edges = drawn(tab)
        assert nodes == set(names[members])
        assert set(map(frozenset, edges)) == set(map(frozenset, names[inside]))
    first = listing(tab, "missing").locator("tbody tr").first.locator(".name")
    expect(first).to_have_text(result.missing_edges(1).iloc[0, :2].astype(str).tolist())
