"""The verdict on the labels that are returned."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.neighbors import kneighbors_graph

from silencer.auto import Auto
from silencer.core.graph import Graph, from_edges
from silencer.datasets import NAMES, REAL_SUITE
from silencer.method import run_method
from silencer.results.display.summary import verdict
from tests.support.graphs import equal_blocks, graph_of, planted


def detect(graph, k=None, seed=0):
    return run_method(Auto(), graph, k, seed)


def neighbours_in_noise(seed):
    A = kneighbors_graph(np.random.default_rng(seed).normal(size=(600, 10)), 15)
    return graph_of(nx.Graph(zip(*A.nonzero(), strict=True)))


def correlations_of_noise(seed):
    i, j = np.triu_indices(300, 1)
    r = np.corrcoef(np.random.default_rng(seed).normal(size=(300, 50)))[i, j]
    top = r > np.quantile(r, 0.95)
    return Graph(np.arange(300), from_edges(300, i[top], j[top], r[top]))


def clique_in_random_graph(seed):
    network = nx.gnm_random_graph(500, 1500, seed)
    network.add_edges_from(combinations(range(20), 2))
    return graph_of(network)


def same_degrees_as_a_scale_free_graph(seed):
    degrees = [degree for _, degree in nx.barabasi_albert_graph(300, 2, seed).degree]
    return graph_of(nx.Graph(nx.configuration_model(degrees, seed=seed)))


@pytest.mark.parametrize(
    "draw",
    [
        neighbours_in_noise,
        correlations_of_noise,
        clique_in_random_graph,
        same_degrees_as_a_scale_free_graph,
        lambda seed: graph_of(nx.gnm_random_graph(300, 400, seed)),
        lambda seed: graph_of(nx.gnm_random_graph(100, 1500, seed)),
        lambda seed: graph_of(nx.random_labeled_tree(300, seed=seed)),
    ],
)
def test_graphs_without_communities_are_not_vouched_for(draw):
    assert sum(bool(detect(draw(seed), seed=seed).has_structure) for seed in range(10)) <= 1


def test_a_partition_of_noise_is_called_unstable():
    graph = neighbours_in_noise(0)
    assert "unstable" in " ".join(verdict(graph, detect(graph)))


@pytest.mark.system
@pytest.mark.parametrize("name", NAMES + REAL_SUITE)
def test_real_networks_are_vouched_for(dataset, name):
    assert detect(dataset(name)).has_structure is True


@pytest.mark.parametrize("k", [1, 2, 34])
def test_the_verdict_is_on_the_labels_that_k_gave(dataset, k):
    graph = dataset("karate")
    result = detect(graph, k)
    assert result.has_structure is (k == 2)
    assert ("does not suit" in " ".join(verdict(graph, result))) is (k != 2)


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_verdict_follows_the_weights(shuffled):
    network, rng = nx.gnp_random_graph(120, 0.3, seed=0), np.random.default_rng(0)
    i, j = np.array(network.edges).T
    weights = np.where(i % 3 == j % 3, 5.0, 1.0)
    A = from_edges(120, i, j, rng.permutation(weights) if shuffled else weights)
    assert detect(Graph(np.arange(120), A)).has_structure is not shuffled


def test_a_real_community_is_more_stable_than_pieces_of_a_random_graph():
    graph = planted([40, 40, 300], [0.6, 0.6, 0.03], 0.004)
    result = detect(graph, 6)
    blocks = [np.bincount(graph.truth[result.labels == c]).argmax() for c in range(6)]
    stability = result.communities.stability.sort_index().to_numpy()
    real = np.array(blocks) < 2
    assert stability[real].min() > 0.9 > 0.6 > stability[~real].max()


@pytest.mark.parametrize("inside", [0.6, 0.66, 0.72, 0.78])
def test_no_seed_vouches_for_what_another_rejects(inside):
    graph = equal_blocks(2, 150, 8, inside)
    assert not {True, False} <= {detect(graph, seed=seed).has_structure for seed in range(5)}


def test_a_close_choice_between_levels_is_mentioned_and_a_clear_one_is_not(dataset):
    results = (detect(dataset("cora"), seed=seed) for seed in range(5))
    assert any("about as well supported" in repr(result) for result in results)
    assert "about as well supported" not in repr(detect(planted([40] * 4, 0.5, 0.02)))
