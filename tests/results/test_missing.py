"""Suggested edges: whether they are right, and whether what is said of them is."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array
from sklearn.metrics import roc_auc_score

import silencer
from silencer import InputError, cli
from silencer.baselines.link_prediction import (
    AdamicAdar,
    ResourceAllocation,
    ThreeSteps,
    TruncatedSVD,
)
from silencer.core.graph import edge_list, from_edges
from silencer.measurer.neighbourhoods import candidates, support
from silencer.method import run_method
from silencer.noise.random import Remove
from tests.support.graphs import equal_blocks, graph_of, random_adjacency


def pairs_of(frame):
    return {frozenset(pair) for pair in zip(frame.source, frame.target, strict=True)}


def precision(result, removed):
    suggested = pairs_of(result.missing_edges(len(removed)))
    return np.mean([frozenset(pair) in suggested for pair in removed.tolist()])


@pytest.fixture(scope="module")
def incomplete():
    return Remove(0.1).apply(graph_of(nx.random_geometric_graph(300, 0.12, seed=0)), 0)


@pytest.fixture(scope="module")
def result(incomplete):
    return silencer.detect(incomplete.graph)


def test_it_finds_more_removed_edges_than_adamic_adar(incomplete, result):
    rival = run_method(AdamicAdar(), incomplete.graph, None, 0)
    assert precision(result, incomplete.removed) > 1.2 * precision(rival, incomplete.removed) > 0.4


def test_rows_are_distinct_non_edges_with_true_reasons(incomplete, result):
    frame, network = result.missing_edges(200), nx.Graph(incomplete.graph.adjacency)
    assert list(frame) == ["source", "target", "score", "reason"] and len(pairs_of(frame)) == 200
    assert frame.score.is_monotonic_decreasing and frame.score.between(0, 1).all()
    for i, j, _, reason in frame.itertuples(index=False):
        assert i != j and not network.has_edge(i, j)
        assert f"share {len(nx.common_neighbors(network, i, j))} neighbour" in reason
        assert ("community" in reason) == (result.labels[i] == result.labels[j])


def test_every_way_to_ask_gives_the_same_score(incomplete, result):
    best = result.missing_edges(20)
    swapped = result.score_pairs(list(zip(best.target, best.source, strict=True)))
    assert swapped.score.tolist() == pytest.approx(best.score.tolist(), rel=1e-4)
    assert result.score_pairs(best).target.equals(best.target)
    own = result.missing_edges(1000, node=best.target[0])
    assert own.target[0] == best.source[0] and (own.source == best.target[0]).all()
    assert len(own) == 299 - incomplete.graph.adjacency[[best.target[0]]].nnz
    assert silencer.detect(incomplete.graph).missing_edges(20).equals(best)
    edge = result.edges.head(1)
    assert result.score_pairs(edge).score[0] == pytest.approx(1 - edge.noise_probability[0])
    assert result.score_pairs([]).empty and result.missing_edges(0).empty


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda r: r.missing_edges(-1), "whole number"),
        (lambda r: r.missing_edges(node="nobody"), "'nobody' is no node"),
        (lambda r: r.score_pairs([(0, 1), (2, 300)]), "300 is no node"),
        (lambda r: r.score_pairs((0, 1)), "list of pairs"),
        (lambda r: r.score_pairs(["12"]), "list of pairs"),
    ],
)
def test_bad_requests(result, ask, message):
    with pytest.raises(InputError, match=message):
        ask(result)


def test_the_check_does_not_flatter():
    """In blocks of density 0.5, a pair is a hidden edge with probability 0.05 / 0.55 at best."""
    check = silencer.detect(equal_blocks(10, 40, 25, 0.8)).suggestions.predictor.check
    assert check.predicts and check.found == pytest.approx(100 / 11, abs=4)
    assert check.by_chance == pytest.approx(100 * 500 / (400 * 399 / 2 - 4500), rel=0.05)


@pytest.mark.parametrize(("n", "m"), [(60, 300), (1000, 3000), (300, 6000)])
def test_a_random_graph_gets_no_confident_suggestion(n, m):
    result = silencer.detect(nx.gnm_random_graph(n, m, seed=0))
    assert "Missing edges" not in repr(result)
    frame = result.missing_edges()
    assert frame.score.max() < 0.25 and frame.reason.str.contains("guess").all()
    assert "nothing predicts" in frame.attrs["check"] and frame.attrs["check"] in repr(result)


@pytest.mark.parametrize("declared", [True, False])
def test_suggestions_join_the_two_sides(declared):
    rng, sides = np.random.default_rng(0), np.arange(240) >= 120
    i, j = np.nonzero(rng.random((120, 120)) < 0.01 + 0.8 * np.kron(np.eye(12), np.ones((10, 10))))
    graph = silencer.Graph(np.arange(240), from_edges(240, i, 120 + j))
    noisy = Remove(0.1).apply(replace(graph, sides=sides) if declared else graph, 0)
    result = silencer.detect(noisy.graph)
    for frame in result.missing_edges(500), result.missing_edges(500, node=3):
        assert (sides[frame.source] != sides[frame.target]).all()
    assert precision(result, noisy.removed) > 0.15
    assert result.score_pairs([(0, 1)]).score[0] == 0


def test_suspect_edges_count_less(result):
    best = result.missing_edges(1)
    noise = result.edge_noise
    doubted = np.where(np.isin(noise.coords, best.source[0]).any(axis=0), 0.99, noise.data)
    other = replace(result, edge_noise=coo_array((doubted, noise.coords), noise.shape))
    assert other.score_pairs(best).score[0] < best.score[0] / 5


@pytest.mark.parametrize("seed", range(3))
def test_weights_and_attributes_count_where_they_help(seed):
    """The blocks are too faint to find from the edges alone."""
    rng, graph = np.random.default_rng(seed), equal_blocks(20, 20, 30, 0.2, seed)
    i, j, _ = edge_list(graph.adjacency)
    weights = np.where(graph.truth[i] == graph.truth[j], 5, 1) + rng.random(len(i))
    X = rng.normal(size=(20, 20))[graph.truth] + rng.normal(size=(400, 20)) / 3
    graph = replace(graph, adjacency=from_edges(400, i, j, weights))
    pairs = np.argwhere(np.triu(graph.adjacency.toarray() == 0, 1))[::10]
    inside = graph.truth[pairs[:, 0]] == graph.truth[pairs[:, 1]]
    plain, weighted, described = (
        roc_auc_score(inside, silencer.detect(graph, **options).score_pairs(pairs).score)
        for options in ({"ignore_weights": True}, {}, {"ignore_weights": True, "attributes": X})
    )
    assert min(weighted, described) > plain + 0.15


@pytest.mark.parametrize(
    "network",
    [nx.path_graph(2), nx.path_graph(12), nx.star_graph(30), nx.complete_graph(8)],
    ids=["edge", "path", "star", "complete"],
)
@pytest.mark.parametrize("method", ["auto", "leiden"])
def test_awkward_graphs(network, method):
    network = nx.compose(network, nx.empty_graph(["alone"]))
    result = silencer.detect(network, method=method)
    for frame in result.missing_edges(), result.missing_edges(node="alone"):
        assert frame.score.between(0, 1).all()
        assert not any(network.has_edge(*pair) for pair in pairs_of(frame))
    assert result.memberships.primary.all() and "alone" not in set(result.memberships.node)


def test_support_equals_its_dense_formula():
    A = random_adjacency(0)[0] / 3
    D = A.toarray()
    size = D.sum(axis=1) + 1
    cosine = np.minimum(D @ D / np.sqrt(np.outer(size, size)), 1)
    expected = [D @ D, D / size @ D, cosine / np.sqrt(size) @ D, cosine**3 @ D]
    expected.append((cosine[:, None] * D).max(axis=2))
    i, j = np.random.default_rng(0).permutation(np.argwhere(D + np.eye(30) == 0)).T
    assert support(A, i, j) == pytest.approx(np.array(expected)[:, i, j], abs=1e-5)


@pytest.mark.parametrize("rival", [AdamicAdar, ResourceAllocation, ThreeSteps, TruncatedSVD])
def test_rivals_equal_their_definitions(rival, monkeypatch):
    monkeypatch.setattr("silencer.baselines.link_prediction._BLOCK_CELLS", 500)
    network = nx.gnm_random_graph(50, 200, seed=0)
    pairs, D = list(nx.non_edges(network)), nx.to_numpy_array(network)
    (U, values, V), root = np.linalg.svd(D), np.sqrt(D.sum(axis=1))
    expected = {
        AdamicAdar: [score for *_, score in nx.adamic_adar_index(network, pairs)],
        ResourceAllocation: [score for *_, score in nx.resource_allocation_index(network, pairs)],
        ThreeSteps: ((D / root) @ (D / root) @ D)[*np.transpose(pairs)],
        TruncatedSVD: (U[:, :16] * values[:16] @ V[:16])[*np.transpose(pairs)],
    }[rival]
    result = run_method(rival(), graph_of(network), None, 0)
    assert result.score_pairs(pairs).score.tolist() == pytest.approx(list(expected))
    assert result.missing_edges(30).score.tolist() == pytest.approx(sorted(expected)[:-31:-1])


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    network = nx.ring_of_cliques(6, 8)
    network.remove_edge(2, 3)
    network.add_edges_from((99, node) for node in range(16, 32))
    nx.to_pandas_edgelist(nx.relabel_nodes(network, "Doe, {}".format)).to_csv("e.csv", index=False)
    assert cli.main(["detect", "e.csv", "--missing=m.csv", "--top=7", "--memberships=g.csv"]) == 0
    assert "suggestions were hidden edges" in capsys.readouterr().err
    result, missing, groups = silencer.detect("e.csv"), pd.read_csv("m.csv"), pd.read_csv("g.csv")
    assert pairs_of(missing.head(1)) == {frozenset(["Doe, 2", "Doe, 3"])}
    assert groups.node[~groups.primary].tolist() == ["Doe, 99"]
    for written, frame in (missing, result.missing_edges(7)), (groups, result.memberships):
        pd.testing.assert_frame_equal(written, frame, check_dtype=False, atol=1e-4)
    for wrong in ["--top=5"], ["--missing=m.csv", "--top=0"], ["--memberships=e.csv"]:
        assert cli.main(["detect", "e.csv", *wrong]) == 1


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_a_quota_keeps_the_best_of_all_candidates(seed, weighted):
    A, rng = random_adjacency(seed, 60, 150)
    A, quota = A if weighted else A.sign(), rng.integers(1, 30, 60)
    (i, _, scores), (every, _, all_scores) = (candidates(A, q, False) for q in (quota, quota + 60))
    for node in range(60):
        assert sorted(-scores[i == node]) == sorted(-all_scores[every == node])[: quota[node]]
