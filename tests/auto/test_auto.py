"""The auto detector, as a user meets it."""

import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from silencer.auto import Auto
from silencer.compute import threads
from silencer.core.adjacency import SparseLowRank
from silencer.core.errors import InputError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.method import run_method
from silencer.noise.random import Add
from tests.support.graphs import graph_of, planted


def detect(graph, k=None, seed=0, **settings):
    return run_method(Auto(**settings), graph, k, seed)


def groups(result):
    return sorted(np.flatnonzero(result.labels == c).tolist() for c in set(result.labels) - {-1})


@pytest.mark.parametrize("k", [None, 2])
def test_two_triangles_and_a_loner(k):
    network = nx.disjoint_union_all([nx.complete_graph(3)] * 2 + [nx.empty_graph(1)])
    result = detect(graph_of(network), k)
    assert groups(result) == [[0, 1, 2], [3, 4, 5]]
    assert result.labels[6] == -1
    assert result.confidence.tolist() == [1] * 6 + [0]


@pytest.mark.parametrize("k", [None, 2])
@pytest.mark.parametrize("heavy", [3, 10, 1e30])
def test_weights_alone_can_make_the_communities(k, heavy):
    network = nx.complete_graph(6)
    for i, j in network.edges:
        network[i][j]["weight"] = heavy if i % 2 == j % 2 else 1
    assert groups(detect(graph_of(network), k)) == [[0, 2, 4], [1, 3, 5]]


@pytest.mark.parametrize("factor", [1000, 1e-200, 1e200])
def test_the_unit_of_the_weights_does_not_matter(factor):
    graph = graph_of(nx.convert_node_labels_to_integers(nx.les_miserables_graph()))
    scaled = replace(graph, adjacency=graph.adjacency * factor)
    assert np.array_equal(detect(graph).labels, detect(scaled).labels)


@pytest.mark.parametrize(
    "network",
    [
        nx.path_graph(2),
        nx.complete_graph(3),
        nx.complete_graph(30),
        nx.star_graph(3),
        nx.star_graph(300),
    ],
)
def test_a_clique_or_a_star_is_one_community(network):
    result = detect(graph_of(network))
    assert not result.labels.any()
    assert result.has_structure is False


@pytest.mark.parametrize("k", [None, 2, 7, 40])
def test_components_are_neither_cut_nor_joined(k):
    result = detect(graph_of(nx.caveman_graph(40, 4)), k)
    assert result.n_communities == (k or 40)
    assert (np.ptp(result.labels.reshape(40, 4), axis=1) == 0).all()
    assert (result.labels >= 0).sum() == 4 * (k or 40)
    assert ("no community reaches" in result.notes.get("k", "")) == (k in (2, 7))


@settings(max_examples=60)
@given(st.integers(2, 40), st.floats(0, 1), st.integers(0, 99), st.data())
def test_any_graph_gets_connected_communities_in_nested_levels(n, p, seed, data):
    network = nx.gnp_random_graph(n, p**3, seed=seed)
    network.add_edge(0, 1)
    graph, k = graph_of(network), data.draw(st.none() | st.integers(1, n))
    result = detect(graph, k, seed)
    assert set(result.labels) - {-1} == set(range(k or result.n_communities))
    assert len(result.communities) == result.n_communities
    for component in map(list, nx.connected_components(network)):
        placed = result.labels[component] >= 0
        assert placed.all() or not placed.any()
        assert k is not None or placed.all() == (len(component) > 1)
    assert_nested_and_connected(result, network)
    assert np.array_equal(result.edge_noise.coords, edge_list(graph.adjacency)[:2])
    for values in result.confidence, result.edge_noise.data, np.array(result.noise_share):
        assert ((values >= 0) & (values <= 1)).all()


def assert_nested_and_connected(result, network):
    assert np.array_equal(result.levels.index, result.nodes)
    levels = result.levels.reset_index(drop=True)
    assert 1 <= levels.shape[1] <= 5
    assert np.array_equal(levels[result.level], result.labels)
    for column in levels:
        for label, members in levels.groupby(column):
            assert label < 0 or nx.is_connected(network.subgraph(members.index))
        if column:
            assert (levels.groupby(column)[column - 1].nunique() == 1).all()
            assert levels[column].nunique() > levels[column - 1].nunique()


@pytest.mark.parametrize("k", [None, 7])
def test_the_levels_of_a_real_network_nest(dataset, k):
    graph = dataset("cora")
    result = detect(graph, k)
    assert result.levels.shape[1] >= 3
    assert_nested_and_connected(result, nx.from_scipy_sparse_array(graph.adjacency))


def test_both_levels_of_a_hierarchy_are_found_and_can_be_chosen():
    fine = np.arange(16).repeat(20)
    same = fine[:, None] == fine, fine[:, None] // 4 == fine // 4
    drawn = np.random.default_rng(0).random((320, 320)) < np.select(same, [0.7, 0.1], 0.005)
    graph = Graph(np.arange(320), from_edges(320, *np.nonzero(np.triu(drawn, 1))))
    levels = detect(graph).levels
    for truth in fine, fine // 4:
        assert max(adjusted_rand_score(truth, levels[column]) for column in levels) == 1
    for level, column in ("coarse", 0), ("fine", levels.columns[-1]), (1, 1):
        result = detect(graph, level=level)
        assert result.level == column
        assert np.array_equal(result.labels, levels[column])
    for level, message in (5, "no level 5"), (-1, "level must be"), ("middle", "level must be"):
        with pytest.raises(InputError, match=message):
            detect(graph, level=level)


def test_nodes_without_edges_change_nothing_and_cost_next_to_nothing():
    graph, n = planted([30] * 4, 0.4, 0.05), 500_000
    sources, targets, _ = edge_list(graph.adjacency)
    padded, alone = Graph(np.arange(n), from_edges(n, 7 * sources, 7 * targets)), detect(graph)
    tracemalloc.start()
    result = detect(padded)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * n
    assert np.array_equal(result.labels[: 7 * 120 : 7], alone.labels)
    assert (result.labels < 0).sum() == n - 120


def test_injected_edges_are_found_and_counted():
    noisy = Add(0.25).apply(planted([30] * 20, 0.4, 0), 0)
    result = detect(noisy.graph)
    added = set(map(tuple, noisy.added.tolist()))
    false = np.array([edge in added for edge in zip(*result.edge_noise.coords, strict=True)])
    assert roc_auc_score(false, result.edge_noise.data) > 0.95
    assert result.noise_share == pytest.approx(0.2, abs=0.05)
    assert false[result.edge_noise.data > 0.5].mean() > 0.9


def test_silencing_helps_under_noise_and_confidence_marks_the_errors(dataset):
    scores = []
    for seed in range(3):
        graph = Add(1.0).apply(dataset("cora"), seed).graph
        on, off = detect(graph, 7, seed), detect(graph, 7, seed, silence=False)
        sure = on.confidence > np.median(on.confidence)
        cases = (on, slice(None)), (off, slice(None)), (on, sure), (on, ~sure)
        scores.append([adjusted_rand_score(graph.truth[at], r.labels[at]) for r, at in cases])
    silenced, unsilenced, sure, unsure = np.mean(scores, axis=0)
    assert silenced > unsilenced + 0.03
    assert sure > 2 * unsure


@pytest.mark.parametrize("silence", [True, False])
def test_progress_counts_up_and_carries_the_silenced_weights(silence):
    graph, seen = planted([20, 20], 0.4, 0.05), []
    run_method(Auto(silence), graph, 2, 0, seen.append)
    assert [step.done for step in seen] == list(range(1, seen[0].total + 1))
    muted = seen[0].silenced().toarray()
    assert np.array_equal(muted, muted.T)
    assert not muted[graph.adjacency.toarray() == 0].any()
    assert muted.any() == silence


def test_the_result_does_not_depend_on_threads(dataset, monkeypatch):
    results = []
    for count in 1, 3:
        monkeypatch.setattr(threads, "_THREADS", count)
        with ThreadPoolExecutor(count) as pool:
            monkeypatch.setattr(threads, "_pool", lambda process, pool=pool: pool)
            results.append(detect(dataset("cora"), seed=3))
    assert np.array_equal(results[0].labels, results[1].labels)
    assert np.array_equal(results[0].edge_noise.data, results[1].edge_noise.data)


def test_mixed_noise_is_refused_with_a_reason():
    A = graph_of(nx.path_graph(4)).adjacency
    with pytest.raises(InputError, match="auto needs a sparse graph"):
        detect(Graph(np.arange(4), SparseLowRank(A, A, A)))


def test_no_slow_library_is_imported():
    code = "import sys, silencer.auto; print({'sklearn', 'igraph', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
