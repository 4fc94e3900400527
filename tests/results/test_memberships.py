"""Overlapping communities: finding them, reading true ones, and comparing the two."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array
from scipy.special import entr

import silencer
from silencer import InputError, Result
from silencer.baselines.slpa import SLPA
from silencer.core.covers import cover_agreement
from silencer.core.errors import FitError
from silencer.datasets.generators import overlapping
from silencer.method import run_method
from silencer.noise.random import Add
from tests.support.graphs import graph_of


def groups_of(cover, nodes=None):
    nodes = np.arange(cover.shape[0]) if nodes is None else nodes
    return [set(nodes[column > 0].tolist()) for column in cover.toarray().T]


def found_groups(result):
    return [set(group) for _, group in result.memberships.groupby("community").node]


def best_match_f1(ours, theirs):
    f1 = np.array([[2 * len(a & b) / (len(a) + len(b)) for b in theirs] for a in ours])
    return (f1.max(axis=0).mean() + f1.max(axis=1).mean()) / 2


@pytest.mark.parametrize(("memberships", "least"), [(2, 0.98), (4, 0.88)])
@pytest.mark.parametrize("noise", [0, 0.25])
def test_planted_groups_are_found(memberships, least, noise):
    graph = overlapping(memberships=memberships)
    assert np.bincount(graph.cover.sum(axis=1).astype(int))[[1, -1]].tolist() == [700, 300]
    assert set(graph.cover.sum(axis=0)) <= {39, 40, 41}
    result = silencer.detect(Add(noise).apply(graph, 0).graph)
    f1 = best_match_f1(groups_of(graph.cover), found_groups(result))
    assert f1 > least and f"cover F1 {f1:.3f}" in repr(result)
    own = result.memberships.query("primary")
    assert own.community.tolist() == result.labels[result.labels >= 0].tolist()
    assert result.memberships.strength.between(0, 1).all()


@pytest.mark.parametrize("method", ["auto", "infomap"])
def test_without_overlap_no_node_joins_more_nor_does_a_false_hub(method):
    network = nx.Graph(overlapping(shared=0).adjacency)
    network.add_edges_from((1000, j) for j in np.random.default_rng(0).choice(1000, 400).tolist())
    further = silencer.detect(network, method=method).memberships.query("~primary")
    assert len(further) < 10 and 1000 not in set(further.node)


def test_strength_is_a_share_of_the_edges_and_suspect_ones_do_not_count():
    network = nx.ring_of_cliques(6, 8)
    network.add_edges_from((48, node) for node in range(14))
    graph = graph_of(network)
    result = Result(graph.nodes, np.arange(49) // 8 % 6 * 10, graph=graph)
    rows = result.memberships.query("node == 48")
    assert rows.community.tolist() == [0, 10] and rows.primary.tolist() == [True, False]
    assert rows.strength.tolist() == pytest.approx([8 / 14, 6 / 14])
    i, j = np.transpose(network.edges)
    doubted = replace(result, edge_noise=coo_array((0.9 * (j == 48), (i, j)), (49, 49)))
    assert doubted.memberships.primary.all()


def mcdaid(X, Y):
    """The definition, over all pairs of columns."""

    def given(x, y):
        a, b, c, d = (entr(np.mean((x == p) & (y == q))) for p in (0, 1) for q in (0, 1))
        return a + b + c + d - entropy(y) if a + d >= b + c else entropy(x)

    def entropy(x):
        return entr(x.mean()) + entr(1 - x.mean())

    totals = [sum(map(entropy, Z.T)) for Z in (X, Y)]
    left = sum(min(given(x, y) for y in V.T) for U, V in ((X, Y), (Y, X)) for x in U.T)
    return (sum(totals) - left) / 2 / max(totals)


@pytest.mark.parametrize("seed", range(8))
def test_scores_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((60, 5)) < rng.uniform(0.03, 0.8, 5)
    Y = np.hstack([X[:, :3] ^ (rng.random((60, 3)) < 0.1), rng.random((60, 2)) < 0.1])
    Y[:, 4] &= ~X[:, 0]
    scores = cover_agreement(csr_array(X), csr_array(Y))
    X, Y = (Z[X.any(axis=1)][:, Z[X.any(axis=1)].any(axis=0)] for Z in (X, Y))
    f1 = best_match_f1(groups_of(csr_array(X)), groups_of(csr_array(Y)))
    assert scores == pytest.approx({"cover_f1": f1, "onmi": mcdaid(X, Y)})


def test_overlapping_nmi_equals_networkit():
    """NetworKit skips pairs of disjoint communities, which matter only if one is very large."""
    networkit = pytest.importorskip("networkit")
    graph = overlapping(400, inside=0.4)
    ours = graph.cover, run_method(SLPA(threshold=0.1), graph, None, 0).cover
    theirs = networkit.Cover(400), networkit.Cover(400)
    for cover, matrix in zip(theirs, ours, strict=True):
        cover.setUpperBound(matrix.shape[1])
        for node, group in np.transpose(matrix.nonzero()).tolist():
            cover.addToSubset(group, node)
    distance = networkit.community.OverlappingNMIDistance()
    expected = 1 - distance.getDissimilarity(networkit.Graph(400), *theirs)
    assert cover_agreement(*ours)["onmi"] == pytest.approx(expected) and 0.1 < expected < 0.9


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n3 4 5 6\n",
        "# groups\n1\t2\t3\t77\r\n3\t4\t5\t6\r\n",
        "1,2,3,\n3,4,5,6\n77,78,,\n",
        "node,community\n1,a\n2,a\n3,a\n3,b\n4,b\n5,b\n6,b\n7,NA\n",
        "1 1\n2 1\n3 1 2\n4 2\n5 2\n6 2\n",
    ],
    ids=["lines", "equal lines", "padded", "memberships", "lfr"],
)
def test_overlapping_truth_is_read(text, tmp_path):
    (tmp_path / "truth.txt").write_text(text)
    graph = silencer.read_graph(nx.path_graph(range(1, 8)), truth=tmp_path / "truth.txt")
    assert groups_of(graph.cover, graph.nodes) == [{1, 2, 3}, {3, 4, 5, 6}]
    assert graph.truth.tolist() == [0, 0, -1, 1, 1, 1, -1] and "1 in several" in graph.summary
    assert groups_of(graph.subgraph([2, 3]).cover) == [{0}, {0, 1}]


def test_a_table_with_further_columns_is_no_list_of_groups(tmp_path):
    (tmp_path / "truth.csv").write_text("node,class,age\n1,1,3\n2,1,4\n3,2,5\n")
    graph = silencer.read_graph(nx.path_graph(range(1, 6)), truth=tmp_path / "truth.csv")
    assert graph.cover is None and graph.truth.tolist() == [0, 0, 1, -1, -1]
    with pytest.raises(InputError, match="a row for each"):
        replace(graph, cover=np.ones((3, 2)))


def test_a_method_may_return_a_cover_and_never_sees_the_true_one():
    graph = overlapping(200)

    class Oracle:
        def __init__(self, cover):
            self.cover = cover

        def detect(self, shown, k, seed, callback):
            assert shown.cover is None
            return Result(shown.nodes, graph.cover.argmax(axis=1), cover=self.cover)

    result = run_method(Oracle(graph.cover.toarray() / 2), graph, None, 0)
    assert found_groups(result) == groups_of(graph.cover) and "cover F1 1.000" in repr(result)
    assert set(result.memberships.strength) == {0.5}
    for wrong in [[0, 1]], -graph.cover, graph.cover[:5]:
        with pytest.raises(FitError, match="as cover"):
            run_method(Oracle(wrong), graph, None, 0)


def test_slpa_finds_overlapping_groups():
    graph = overlapping(400, shared=0.1, inside=0.5)
    result = run_method(SLPA(threshold=0.1), graph, None, 0)
    assert best_match_f1(groups_of(graph.cover), found_groups(result)) > 0.9
    further = result.memberships.query("~primary").node
    assert len(further) > 10 and (graph.truth[further] < 0).mean() > 0.8


@pytest.mark.parametrize(("name", "shape"), [("ego348", (227, 14)), ("collins", (1622, 306))])
def test_data_sets_have_their_groups(dataset, name, shape):
    graph = dataset(name)
    assert graph.cover.shape == shape
    assert np.array_equal(graph.truth >= 0, graph.cover.sum(axis=1) == 1)


def test_a_table_about_other_nodes_is_not_taken_for_lists_of_groups(tmp_path):
    (tmp_path / "edges.csv").write_text("from,to\n1,2\n2,3\n3,1\n3,4\n")
    (tmp_path / "truth.csv").write_text("name,sex,2\nAda,F,1\nBo,F,3\nCy,M,4\n")
    with pytest.raises(silencer.InputError):
        silencer.read_graph(tmp_path / "edges.csv", truth=tmp_path / "truth.csv")
