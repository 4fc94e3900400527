"""The HTML report, on results whose content is known."""

import base64
import io
import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageColor
from scipy.sparse import coo_array
from scipy.special import expit

from silencer import Result
from silencer.core.graph import edge_list
from silencer.io.cells import numbers
from silencer.io.convert import as_graph
from silencer.results.communities import rank_communities
from silencer.results.display.drawing import WIDTH, draw
from silencer.results.display.page import attributes
from silencer.results.display.page.report import render
from silencer.results.display.palette import ALERT

SCRIPT = "<script>document.title='ran'</script>"


def ring(cliques, size):
    """A ring of cliques, in which the edges between cliques are suspect."""
    graph = as_graph(nx.relabel_nodes(nx.ring_of_cliques(cliques, size), {0: SCRIPT}))
    labels = np.arange(graph.n_nodes) // size
    sources, targets, _ = edge_list(graph.adjacency)
    noise = np.where(labels[sources] == labels[targets], 0.01, 0.9)
    scores = coo_array((noise, (sources, targets)), graph.adjacency.shape)
    confidence = np.linspace(0.2, 1, graph.n_nodes)
    return graph, Result(graph.nodes, labels, confidence, scores, 0.07, True)


def page(graph, result):
    return render(graph, result, SCRIPT, SCRIPT, "auto")


def section(html, name):
    return re.search(rf'(?s)<section id="{name}".*?</section>', html)[0]


def test_small_graph_shows_every_node_and_marks_the_suspects():
    html = page(*ring(4, 5))
    assert SCRIPT not in html
    assert not re.search(r"https?:|url\(", html)
    assert "Found 4 communities" in html
    assert "7% of the edges; 4 suspect edges" in html
    assert section(html, "drawing").count("<circle") == 20 + 4
    assert section(html, "drawing").count('class="suspect"') == 4
    assert re.findall(r"([\d.]+)%", section(html, "suspects")) == ["90"] * 4
    assert section(html, "suspects").count("They have no neighbour in common.") == 4
    assert re.search("<bdi.*?>(.*?)<", section(html, "uncertain"))[1].startswith("&lt;script&gt;")


def test_matrix_is_ordered_by_community():
    graph, result = ring(2, 4)
    mixed = np.array([0, 4, 1, 5, 2, 6, 3, 7])
    shuffled = as_graph(graph.adjacency[mixed][:, mixed])

    def pixels(html):
        png = base64.b64decode(re.search('base64,(.*?)"', html)[1])
        return np.asarray(Image.open(io.BytesIO(png)))

    dark = pixels(page(shuffled, Result(shuffled.nodes, result.labels[mixed]))).min(axis=2) < 128
    assert dark[:4, :4].sum() == dark[4:, 4:].sum() == 12
    assert dark[:4, 4:].sum() == 2
    assert (pixels(page(graph, result)) == ImageColor.getrgb(ALERT)).all(axis=2).sum() == 4


def test_large_graph_says_what_the_pictures_leave_out():
    html = page(*ring(70, 10))
    assert "the largest 60 of 70" in section(html, "drawing")
    assert "the largest 60 of 70" in section(html, "matrix")
    assert section(html, "communities").count('class="chip"') == 20


def test_central_nodes_and_cohesion():
    graph = as_graph(nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (2, 4), (2, 5)]))
    communities = rank_communities(graph.adjacency, np.array([7, 7, 3, 3, 3, 3]))
    assert list(communities.labels) == [3, 7]
    assert [list(communities.members(rank)) for rank in (0, 1)] == [[2, 3, 4, 5], [1, 0]]
    np.testing.assert_allclose(communities.cohesion, [8 / 9, 2 / 3])
    assert communities.edges_inside.tolist() == [1, 1, 3, 2, 2, 1]
    assert communities.tied.tolist() == [False, True]


def test_no_more_digits_than_an_estimate_has():
    graph, result = ring(4, 5)
    result.edge_noise.data[result.edge_noise.data > 0.5] = 0.99999999924
    assert re.findall(r"\S+%", section(page(graph, result), "suspects"))[-1].endswith(">&gt;99%")


def test_files_round_a_chance_to_six_digits_of_its_distance_from_certainty():
    chances = np.array([0, 3e-14, 1.23456789e-3, 1 / 3, 0.9123456789, 0.99999999924, 1, np.nan])
    cells = numbers(chances, "noise_probability").to_pylist()
    assert cells == ["0", "0", "0.00123457", "0.333333", "0.9123457", "0.99999999924", "1", None]
    ranked = expit(np.linspace(-20, 20, 10_000))
    assert (np.diff(np.array(numbers(ranked, "noise_probability").to_pylist(), float)) > 0).all()


def test_arrows_point_along_arcs_and_sides_have_two_shapes():
    arcs = nx.DiGraph([(0, 1), (1, 0), (2, 1), (2, 3), (0, 3)])
    graph = replace(as_graph(arcs), sides=np.array([0, 1, 0, 1]))
    result = Result(graph.nodes, np.zeros(4, int), graph=graph)
    drawing = draw(graph, result, rank_communities(graph.adjacency, result.labels))
    assert {line.discs for line, _ in drawing.arrowheads()} == {(2, 1), (2, 3), (0, 3)}
    for line, (tip, *_) in drawing.arrowheads():
        target = drawing.discs[line.discs[1]]
        assert abs(tip - target.centre) == pytest.approx(target.radius)
    picture = section(page(graph, result), "drawing")
    assert (picture.count("<path"), picture.count("<rect")) == (3, 2)
    assert len(result.plot().collections[-2].get_paths()) == 3


@pytest.mark.parametrize(("cliques", "size", "discs"), [(7, 9, 63), (70, 10, 60)])
def test_discs_lie_on_the_page_and_do_not_overlap(cliques, size, discs):
    graph, result = ring(cliques, size)
    drawing = draw(graph, result, rank_communities(graph.adjacency, result.labels))
    centres = np.array([disc.centre for disc in drawing.discs])
    radii = np.array([disc.radius for disc in drawing.discs])
    assert len(centres) == discs
    assert (abs(centres[:, None] - centres) < radii[:, None] + radii).sum() == discs
    assert (abs(centres.real - WIDTH / 2) + radii < WIDTH / 2).all()
    assert (abs(centres.imag - drawing.height / 2) + radii < drawing.height / 2).all()


@pytest.mark.parametrize("size", [3, 600])
@pytest.mark.parametrize("label", [0, -1])
def test_bare_results_render(size, label):
    graph = as_graph(nx.path_graph(size))
    html = page(graph, Result(graph.nodes, np.full(size, label), has_structure=False))
    assert "do not rely on it" in html
    assert ("community none" in section(html, "drawing")) == (label < 0)
    assert "does not score edges" in html
    assert not re.search(r"\b(nan|inf)\b", re.sub('(?s)base64,.*?"|<script.*', "", html))


@pytest.mark.parametrize("value", [[], {"a": 1}, "a\udc80", float("inf"), np.eye(2), b"\xff"])
def test_any_value_of_an_attribute_leaves_the_summary_and_the_page_whole(value):
    graph, result = ring(3, 4)
    values = np.empty(12, object)
    values.fill(value)
    graph = replace(graph, node_data={"odd": values})
    assert "Found 3 communities" in str(replace(result, graph=graph))
    assert "or an attribute" in page(graph, result)


def test_attributes_that_do_not_fit_are_named(monkeypatch):
    monkeypatch.setattr(attributes, "MOST_BYTES", 100)
    graph, result = ring(3, 4)
    graph = replace(graph, node_data={"essay": np.full(12, "x" * 99), "age": np.arange(12)})
    said = section(page(graph, result), "omitted")
    assert "essay" in said and "&#39;age" not in said
