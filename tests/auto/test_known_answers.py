"""Graphs with one obvious answer, which the default must find and vouch for."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag
from sklearn.metrics import adjusted_rand_score

import silencer
from silencer.core.graph import Graph, edge_list, from_edges
from tests.support.graphs import graph_of, planted


def blocks(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def chain_of_cliques(sizes):
    network = nx.disjoint_union_all([nx.complete_graph(size) for size in sizes])
    starts = np.cumsum([0, *sizes[:-1]])
    network.add_edges_from(zip(starts[:-1] + 1, starts[1:], strict=True))
    return graph_of(network, blocks(sizes))


def matrix(weights, truth):
    i, j = np.triu_indices(len(truth), 1)
    return Graph(np.arange(len(truth)), from_edges(len(truth), i, j, weights[i, j]), truth)


def similarities(sizes, low, high, seed):
    truth = blocks(sizes)
    between = np.random.default_rng(seed).uniform(low, high, (len(truth),) * 2)
    return matrix(np.where(truth[:, None] == truth, 1, between), truth)


def correlations(sizes, seed):
    truth, rng = blocks(sizes), np.random.default_rng(seed)
    series = rng.normal(size=(len(sizes), 100))[truth] + rng.normal(size=(len(truth), 100))
    return matrix((1 + np.corrcoef(series)) / 2, truth)


def one_heavy_edge(size, seed):
    graph = planted([size] * 4, 20 / size, 1 / size, seed)
    i, j, weights = edge_list(graph.adjacency)
    heavy = np.arange(len(i)) == np.random.default_rng(seed).integers(len(i))
    return replace(graph, adjacency=from_edges(4 * size, i, j, np.where(heavy, 1e6, weights)))


def large_and_small(large, density, count, small, seed):
    return planted([large] + [small] * count, [density] + [0.85] * count, 1 / large, seed)


GRAPHS = {
    "300 and five of 10": lambda seed: large_and_small(300, 0.1, 5, 10, seed),
    "1,000 and ten of 20": lambda seed: large_and_small(1000, 0.05, 10, 20, seed),
    "3,000 and twenty of 15": lambda seed: large_and_small(3000, 0.01, 20, 15, seed),
    "8,000, 300 and 40": lambda seed: planted([8000, 300, 40], [0.002, 0.06, 0.5], 1e-4, seed),
    "three separate blocks": lambda seed: planted([200, 60, 20], [0.05, 0.2, 0.4], 0, seed),
    "two K20 and two K5": lambda seed: chain_of_cliques([20, 20, 5, 5]),
    "two K100 and two K10": lambda seed: chain_of_cliques([100, 100, 10, 10]),
    "200 K4": lambda seed: chain_of_cliques([4] * 200),
    "similarities, 0.5 to 0.8": lambda seed: similarities([20] * 5, 0.5, 0.8, seed),
    "similarities, 0.8": lambda seed: similarities([5] * 3, 0.8, 0.8, seed),
    "similarities, unequal": lambda seed: similarities([80, 15, 10], 0.75, 0.85, seed),
    "similarities, thirty groups": lambda seed: similarities([6] * 30, 0.6, 0.8, seed),
    "correlations": lambda seed: correlations([20] * 5, seed),
    "correlations, unequal": lambda seed: correlations([100, 40, 20, 10], seed),
    "a heavy edge in 1,000": lambda seed: one_heavy_edge(25, seed),
    "a heavy edge in 4,000": lambda seed: one_heavy_edge(90, seed),
}


def is_right(name, seed, k_given=False):
    graph = GRAPHS[name](seed)
    result = silencer.detect(graph, graph.n_classes if k_given else None, seed)
    exact = adjusted_rand_score(graph.truth, result.labels) > 0.97
    return exact and result.n_communities == graph.n_classes and result.has_structure is True


@pytest.mark.parametrize("k_given", [False, True])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_answer_is_found_and_vouched_for(name, k_given):
    assert is_right(name, 0, k_given)


@pytest.mark.system
@pytest.mark.parametrize("name", GRAPHS)
def test_and_on_nine_of_ten_seeds(name):
    assert sum(is_right(name, seed) for seed in range(1, 11)) >= 9


def side_by_side(*adjacencies):
    A = block_diag(adjacencies, format="csr")
    return Graph(np.arange(A.shape[0]), A)


@pytest.mark.parametrize(
    ("name", "size", "count"),
    [
        ("karate", 2, 20),
        ("karate", 3, 2000),
        ("polbooks", 3, 50),
        ("football", 3, 300),
        ("football", 8, 30),
    ],
)
def test_small_components_change_nothing(dataset, name, size, count):
    graph = dataset(name)
    alone, n = silencer.detect(graph), graph.n_nodes
    result = silencer.detect(side_by_side(graph.adjacency, *[1 - np.eye(size)] * count))
    assert adjusted_rand_score(alone.labels, result.labels[:n]) == 1
    assert adjusted_rand_score(blocks([size] * count), result.labels[n:]) == 1
    assert result.n_communities == alone.n_communities + count
    assert result.has_structure is True


def test_each_large_component_gets_the_communities_and_scores_that_it_has_alone(dataset):
    graphs = [dataset(name) for name in ("karate", "football", "dolphins")]
    result = silencer.detect(side_by_side(*(graph.adjacency for graph in graphs)), random_state=3)
    owner = blocks([graph.n_nodes for graph in graphs])
    for number, graph in enumerate(graphs):
        alone = silencer.detect(graph, random_state=3)
        assert adjusted_rand_score(alone.labels, result.labels[owner == number]) == 1
        own = owner[result.edge_noise.row] == number
        assert np.array_equal(result.edge_noise.data[own], alone.edge_noise.data)


def test_pooled_components_are_split_where_their_parts_are_firm():
    barbell = nx.to_scipy_sparse_array(nx.barbell_graph(7, 0))
    result = silencer.detect(side_by_side(*[barbell] * 40))
    assert adjusted_rand_score(blocks([7] * 80), result.labels) == 1


def test_components_do_not_vouch_for_a_random_graph():
    assert not silencer.detect(nx.gnm_random_graph(1000, 400, 0)).has_structure
    assert silencer.detect(nx.caveman_graph(30, 4)).has_structure
