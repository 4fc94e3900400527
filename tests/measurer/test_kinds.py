"""The measurer on two-mode, directed and attacked graphs."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

from silencer import Graph
from silencer.auto import Auto
from silencer.auto.edges import LinkedGraph
from silencer.auto.measuring import Measured
from silencer.core.graph import edge_list, from_edges
from silencer.datasets import NAMES
from silencer.measurer import Decoys, infer_sides
from silencer.measurer.likeness import embed
from silencer.measurer.paths import Pairs
from silencer.measurer.relevance import relevant_likeness
from silencer.method import run_method
from silencer.noise.random import Add
from tests.support.graphs import graph_of, planted


def decoys(graph):
    return Decoys().measure(graph, 0)


def auto(graph):
    attributes = graph.attributes is not None
    return run_method(Auto(), graph, None, 0, attributes=attributes).edge_noise.data


def among(graph, pairs):
    """For each edge, whether it is one of the `pairs`."""
    pairs = set(map(frozenset, pairs.tolist()))
    return np.array([{i, j} in pairs for i, j in zip(*edge_list(graph.adjacency)[:2], strict=True)])


def with_strays(graph, count):
    rng = np.random.default_rng(0)
    ends = [rng.choice(np.flatnonzero(graph.sides == s), (count // 2, 2)) for s in (0, 1)]
    strays = np.vstack(ends)
    strays = strays[strays[:, 0] != strays[:, 1]]
    adjacency = graph.adjacency + from_edges(graph.n_nodes, *strays.T).sign()
    return replace(graph, adjacency=adjacency), strays


@given(st.integers(0, 10_000))
def test_the_sides_are_those_of_networkx(seed):
    parts = [nx.bipartite.random_graph(12, 15, 0.4, seed + i) for i in range(3)]
    network = nx.disjoint_union_all([*parts, nx.empty_graph(2)])
    order = np.random.default_rng(seed).permutation(len(network)).tolist()
    A = nx.to_scipy_sparse_array(network, order)
    sides, network = infer_sides(A), nx.from_scipy_sparse_array(A)
    for component in nx.connected_components(network):
        steps = nx.shortest_path_length(network, min(component))
        assert all(sides[node] == steps[node] % 2 for node in component)


def test_stray_edges_do_not_hide_the_sides(dataset):
    graph, _ = with_strays(dataset("cstr"), 500)
    assert np.mean(infer_sides(graph.adjacency) == graph.sides) > 0.99


def test_graphs_of_one_mode_have_no_sides(dataset):
    sparse = [nx.gnm_random_graph(n, m, 0) for n, m in [(30, 35), (500, 400), (500, 600)]]
    made = map(graph_of, [*sparse, nx.balanced_tree(3, 4), nx.cycle_graph(10)])
    assert all(infer_sides(graph.adjacency) is None for graph in [*made, *map(dataset, NAMES)])


@pytest.mark.parametrize("measure", [decoys, auto])
@pytest.mark.parametrize(("declared", "count"), [(True, 0), (False, 0), (True, 300), (False, 300)])
def test_false_edges_of_a_two_mode_graph_are_found(dataset, measure, declared, count):
    noisy = Add(0.25).apply(dataset("cstr"), 0)
    graph, strays = with_strays(noisy.graph, count)
    false, stray = among(graph, noisy.added), among(graph, strays)
    p = measure(graph if declared else replace(graph, sides=None))
    assert roc_auc_score(false[~stray], p[~stray]) > 0.87
    assert p.mean() == pytest.approx(false.mean(), rel=1 / 3)
    assert not count or p[stray].mean() > 0.5


def test_counts_in_a_two_mode_graph_are_evidence_only_if_false_edges_differ_in_them(dataset):
    graph = dataset("cstr")
    i, j, _ = edge_list(graph.adjacency)
    A = graph.adjacency
    support = (A @ A @ A)[i, j] / np.sqrt(A.sum(axis=1)[i] * A.sum(axis=1)[j])
    counts = 1 + np.random.default_rng(0).poisson((support / support.mean()) ** 3)
    noisy = Add(0.25).apply(replace(graph, adjacency=from_edges(graph.n_nodes, i, j, counts)), 0)
    false, (i, j, counts) = among(noisy.graph, noisy.added), edge_list(noisy.graph.adjacency)

    def auc(weights):
        adjacency = from_edges(graph.n_nodes, i, j, weights)
        return roc_auc_score(false, decoys(replace(graph, adjacency=adjacency)))

    assert auc(counts) > auc(None) - 0.005
    assert auc(np.where(false, 1, counts + 1)) > 0.98


@pytest.mark.parametrize("measure", [decoys, auto])
@pytest.mark.parametrize("name", ["twitter_olympics", "twitter_football"])
def test_direction_is_evidence(dataset, measure, name):
    noisy = Add(0.25).apply(dataset(name), 0)
    false, symmetric = among(noisy.graph, noisy.added), replace(noisy.graph, arcs=None)
    gain = roc_auc_score(false, measure(noisy.graph)) - roc_auc_score(false, measure(symmetric))
    assert gain > 0.015


def first_pass(graph):
    return Measured.of(
        graph, LinkedGraph(graph.adjacency), None, True, np.random.default_rng(0)
    ).first_pass.W


def directed(graph, answered):
    """With each edge as an arc in a random direction, and the `answered` ones both ways."""
    i, j = np.random.default_rng(0).permuted(edge_list(graph.adjacency)[:2], axis=0)
    ends = np.append(i, j[answered]), np.append(j, i[answered])
    return replace(graph, arcs=csr_array((np.ones(len(ends[0])), ends), graph.adjacency.shape))


def test_direction_counts_only_where_it_tells_edges_apart(dataset):
    noisy = Add(0.25).apply(dataset("football"), 0)
    graph, false = noisy.graph, among(noisy.graph, noisy.added)
    for answered in false & False, false | True:
        assert np.array_equal(decoys(directed(graph, answered)), decoys(graph))
        assert np.array_equal(first_pass(directed(graph, answered)), first_pass(graph))
    half = np.random.default_rng(1).random(len(false)) < 0.5
    assert np.array_equal(decoys(directed(graph, half)), decoys(graph))

    kept = first_pass(directed(graph, half & ~false)) / first_pass(graph)
    assert np.median(kept[~half & ~false]) < 0.9 < np.median(kept[half & ~false])
    # Spammers may be the ones who answer.
    assert roc_auc_score(false, decoys(directed(graph, false))) > 0.98


@pytest.mark.parametrize("measure", [decoys, auto])
@pytest.mark.parametrize("name", ["cora_metattack", "citeseer_metattack"])
def test_attributes_expose_an_attack(dataset, measure, name):
    graph = dataset(name)
    false, p = among(graph, graph.false_edges), measure(graph)
    words = graph.attributes.toarray()
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    cosine = (words @ words.T)[edge_list(graph.adjacency)[:2]]
    assert roc_auc_score(false, p) > max(0.88, roc_auc_score(false, -cosine))
    assert p.mean() > false.mean() / 2


@pytest.mark.parametrize("measure", [decoys, auto])
def test_right_attributes_do_not_lower_the_false_edges_flagged(dataset, measure):
    noisy = Add(0.25).apply(dataset("football"), 0)
    false, told = among(noisy.graph, noisy.added), np.eye(12)[noisy.graph.truth]
    without, with_them = measure(noisy.graph), measure(replace(noisy.graph, attributes=told))
    assert np.sum(with_them[false] > 0.5) >= np.sum(without[false] > 0.5)


def test_an_edge_is_not_suspect_for_want_of_attributes():
    graph = planted([60] * 5, 0.1, 0.01)
    known = np.arange(300) % 4 > 0
    p = decoys(replace(graph, attributes=np.eye(5)[graph.truth] * known[:, None]))
    i, j, _ = edge_list(graph.adjacency)
    unknown = ~(known[i] & known[j])
    assert p[unknown].mean() == pytest.approx(p[~unknown].mean(), abs=0.1)


def test_directions_fitted_on_edges_do_not_make_those_edges_alike():
    rng, A = np.random.default_rng(0), graph_of(nx.gnm_random_graph(400, 1500, 0)).adjacency
    i, j, _ = edge_list(A)
    alike = relevant_likeness(embed(rng.normal(size=(400, 100)), rng), np.diff(A.indptr), i, j)
    assert abs(alike(Pairs(i, j, j, i)).mean()) < 0.03


@given(st.integers(0, 10_000))
def test_any_small_graph_of_any_kind_gets_probabilities(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 14)
    arcs = (rng.random((n, n)) < rng.random()) * rng.integers(1, 3, (n, n))
    arcs[0, 1] = 1
    attributes = rng.integers(3, size=(n, 2)) * (rng.random((n, 1)) < rng.random())
    graph = Graph(np.arange(n), arcs, sides=rng.integers(2, size=n), attributes=attributes)
    for p in decoys(graph), auto(graph):
        assert len(p) == graph.adjacency.nnz // 2 and ((p >= 0) & (p <= 1)).all()
