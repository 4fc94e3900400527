"""The auto detector, as a user meets it."""

import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from silencer.auto import Auto
from silencer.compute import threads
from silencer.core.adjacency import SparseLowRank
from silencer.core.errors import InputError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.measurer.decoys import Lineup
from silencer.method import run_method
from silencer.noise.random import Add


def graph_of(network, truth=None):
    n = len(network)
    edges = np.array(list(network.edges(data="weight", default=1.0)))
    return Graph(np.arange(n), from_edges(n, *edges.T), truth)


def planted(sizes, inside, between):
    p = np.where(np.eye(len(sizes)), inside, between).tolist()
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return graph_of(nx.stochastic_block_model(sizes, p, seed=0), truth)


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
def test_components_are_not_cut_without_need(k):
    result = detect(graph_of(nx.caveman_graph(40, 4)), k)
    assert result.n_communities == (k or 40)
    assert (np.ptp(result.labels.reshape(40, 4), axis=1) == 0).all()


@given(st.integers(2, 25), st.floats(0, 1), st.integers(0, 99), st.data())
def test_any_graph_gets_a_complete_answer(n, p, seed, data):
    network = nx.gnp_random_graph(n, p**2, seed=seed)
    network.add_edge(0, 1)
    graph, k = graph_of(network), data.draw(st.none() | st.integers(1, n))
    result = detect(graph, k, seed)
    linked = np.diff(graph.adjacency.indptr) > 0
    assert (result.labels[linked] >= 0).all()
    assert set(result.labels) - {-1} == set(range(k or result.n_communities))
    if (k or 0) <= linked.sum():
        assert (result.labels[~linked] == -1).all()
    assert np.array_equal(result.edge_noise.coords, edge_list(graph.adjacency)[:2])
    for values in result.confidence, result.edge_noise.data, np.array(result.noise_share):
        assert ((values >= 0) & (values <= 1)).all()


@pytest.mark.parametrize("sizes", [[60, 60], [170, 30], [120, 40, 20, 20], [15] * 30])
@pytest.mark.parametrize("k_given", [True, False])
def test_planted_communities_are_recovered(sizes, k_given):
    graph = planted(sizes, 0.6, 0.01)
    result = detect(graph, len(sizes) if k_given else None)
    assert adjusted_rand_score(graph.truth, result.labels) == 1
    assert result.has_structure is True


def test_injected_edges_are_found_and_counted():
    noisy = Add(0.25).apply(planted([30] * 20, 0.4, 0), 0)
    result = detect(noisy.graph)
    added = set(map(tuple, noisy.added.tolist()))
    false = np.array([edge in added for edge in zip(*result.edge_noise.coords, strict=True)])
    assert roc_auc_score(false, result.edge_noise.data) > 0.95
    assert result.noise_share == pytest.approx(0.2, abs=0.05)
    assert false[result.edge_noise.data > 0.5].mean() > 0.9


def test_silencing_helps_under_noise_and_confidence_marks_the_errors(dataset):
    graph = Add(1.0).apply(dataset("cora"), 0).graph
    on, off = detect(graph, 7), detect(graph, 7, silence=False)
    sure = on.confidence > np.median(on.confidence)

    def score(result, nodes=slice(None)):
        return adjusted_rand_score(graph.truth[nodes], result.labels[nodes])

    assert score(on) > score(off) + 0.03
    assert score(on, sure) > 2 * score(on, ~sure)


def test_the_verdict_tells_karate_from_random_graphs(dataset):
    assert detect(dataset("karate")).has_structure is True
    degrees = [degree for _, degree in nx.barabasi_albert_graph(300, 2, seed=0).degree]
    configured = nx.Graph(nx.configuration_model(degrees, seed=0))
    configured.remove_edges_from(list(nx.selfloop_edges(configured)))
    for network in configured, nx.gnm_random_graph(300, 400, 0), nx.gnm_random_graph(100, 1500, 0):
        assert detect(graph_of(network)).has_structure is False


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
        with threads.ThreadPoolExecutor(count) as pool:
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


def test_degrees_alone_are_no_grounds_for_silencing():
    network = nx.expected_degree_graph(np.geomspace(3, 30, 30_000), seed=0, selfloops=False)
    lineup = Lineup.of(graph_of(network).adjacency, np.random.default_rng(0))
    assert lineup.path_evidence() < 0.03
    assert (
        Lineup.of(planted([30] * 9, 0.3, 0.03).adjacency, np.random.default_rng(0)).path_evidence()
        > 0.1
    )
