"""Attributes as a second witness: they help where they can, and elsewhere do no harm."""

from dataclasses import replace
from functools import partial

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from silencer.auto import Auto
from silencer.auto.attribute_ties import AttributeTies
from silencer.auto.neighbours import nearest
from silencer.core.graph import edge_list, from_edges
from silencer.measurer import Decoys
from silencer.measurer.likeness import embed, likeness, unit_rows
from silencer.method import run_method
from silencer.noise.random import Add
from tests.support.graphs import equal_blocks, graph_of, planted


def detect(graph, attributes, k=None):
    graph = replace(graph, attributes=attributes)
    return run_method(Auto(), graph, k, 0, attributes=attributes is not None)


def blurred(truth, sharpness, seed=0):
    return sharpness * np.eye(10)[truth] + np.random.default_rng(seed).normal(size=(len(truth), 10))


def test_the_embedding_is_scikit_learns_tf_idf_and_pca():
    rng = np.random.default_rng(0)
    counts = csr_array(np.ceil(3 * random_array((80, 30), density=0.3, rng=rng).toarray()))
    Y = PCA().fit_transform(TfidfTransformer().fit_transform(counts).toarray())
    expected = unit_rows(np.column_stack([Y, np.full(80, np.sqrt(np.mean(Y**2)))]))
    i, j = rng.integers(80, size=(2, 200))
    assert likeness(embed(counts, rng), i, j) == pytest.approx(
        (expected @ expected.T)[i, j], abs=1e-4
    )


def test_the_neighbours_are_near_ones():
    rng = np.random.default_rng(0)
    rows = unit_rows(rng.standard_normal((2500, 6), np.float32))
    ties = nearest(rows, np.arange(100, 2500), rng)
    ranks = np.argsort(np.argsort(-rows[100:300] @ rows.T))
    assert np.median(ranks[ties[100:300].nonzero()]) < 12
    assert ties[:100].nnz == 0 and (ties != ties.T).nnz == 0 and not ties.diagonal().any()


def test_the_column_that_goes_with_the_edges_is_picked_out():
    graph, rng = planted([200, 200], 0.05, 0.005), np.random.default_rng(0)
    table = np.column_stack([2 * graph.truth - 1.0, rng.normal(size=(400, 12))])
    ties = AttributeTies.of(replace(graph, attributes=table), rng)
    assert ties.strength == 1
    assert abs(np.corrcoef(ties.relevant[:, -1], graph.truth)[0, 1]) > 0.95


@pytest.mark.parametrize("k", [None, 4])
def test_together_they_find_what_neither_finds_alone(k):
    graph = equal_blocks(4, 200, 6, 0.6)
    table = blurred(graph.truth, 2)
    alone = detect(graph, None, k).labels, KMeans(4, random_state=0).fit_predict(table)
    result = detect(graph, table, k)
    best = max(adjusted_rand_score(graph.truth, labels) for labels in alone)
    assert adjusted_rand_score(graph.truth, result.labels) > best + 0.05
    assert result.measures["attribute_weight"] > 0.5


@pytest.mark.parametrize("kind", ["shuffled", "random category", "constant", "unknown"])
def test_useless_attributes_change_nothing(kind):
    graph, rng = equal_blocks(4, 100, 8, 0.7), np.random.default_rng(1)
    table = {
        "shuffled": rng.permutation(blurred(graph.truth, 3)),
        "random category": csr_array(np.eye(5)[rng.integers(5, size=400)]),
        "constant": np.ones((400, 3)),
        "unknown": np.zeros((400, 3)),
    }[kind]
    result = detect(graph, table)
    assert result.measures["attribute_weight"] == 0
    assert np.array_equal(result.labels, detect(graph, None).labels)


def test_a_coarse_attribute_does_not_blur_finer_communities(dataset):
    graph = dataset("email")
    results = detect(graph, None, 42), detect(graph, np.eye(3)[graph.truth % 3], 42)
    alone, both = (adjusted_rand_score(graph.truth, result.labels) for result in results)
    assert both > alone - 0.02


def test_a_node_without_edges_follows_its_attributes_if_it_has_any():
    graph = planted([60] * 3, 0.3, 0.01)
    table, (i, j, _) = blurred(graph.truth, 8), edge_list(graph.adjacency)
    table[[0, 20]] = 0
    result = detect(replace(graph, adjacency=from_edges(180, i[i >= 10], j[i >= 10])), table)
    assert result.labels[0] == -1
    assert adjusted_rand_score(graph.truth[1:], result.labels[1:]) == 1
    unknown = (result.edge_noise.row == 20) | (result.edge_noise.col == 20)
    assert np.array_equal(np.isnan(result.edge_likeness), unknown)


def test_attributes_show_false_edges_that_paths_cannot():
    graph = equal_blocks(4, 300, 4, 0.7)
    i, j, _ = edge_list(graph.adjacency)
    false, told = (
        graph.truth[i] != graph.truth[j],
        replace(graph, attributes=blurred(graph.truth, 4)),
    )
    assert roc_auc_score(false, Decoys().measure(graph, 0)) < 0.7
    assert roc_auc_score(false, Decoys().measure(told, 0)) > 0.9
    assert roc_auc_score(false, detect(graph, told.attributes).edge_noise.data) > 0.9


def test_attributes_mend_the_fragments_that_noise_leaves(dataset):
    graph = Add(1.0).apply(dataset("cora"), 0).graph
    assert adjusted_rand_score(graph.truth, detect(graph, graph.attributes).labels) > 0.3


@pytest.mark.parametrize("kind", ["degree", "closeness", "layout"])
def test_a_random_graph_is_not_vouched_for_by_attributes_made_from_it(kind):
    for seed in range(3):
        network = nx.gnm_random_graph(200, 600, seed)
        values = {
            "degree": nx.degree_centrality,
            "closeness": nx.closeness_centrality,
            "layout": partial(nx.spring_layout, seed=seed),
        }[kind](network)
        result = detect(
            graph_of(network), np.array([values[i] for i in range(200)]).reshape(200, -1)
        )
        assert result.has_structure is False
        assert ("attributes alone" in repr(result)) == (result.measures["attribute_weight"] > 0)


@pytest.mark.parametrize("own_category", [False, True])
def test_a_node_without_edges_is_placed_surely_only_by_a_telling_attribute(own_category):
    graph, rng = planted([60] * 3, 0.3, 0.01), np.random.default_rng(0)
    # The fourth category occurs in every block, and the fifth in none.
    category = np.where(rng.random(180) < 0.3, 3, graph.truth)
    category[:5], category[5:10] = graph.truth[:5], 3 + own_category
    i, j, _ = edge_list(graph.adjacency)
    graph = replace(graph, adjacency=from_edges(180, i[i >= 10], j[i >= 10]))
    result = detect(graph, csr_array(np.eye(5)[category]))
    assert result.confidence[:5].min() > 0.8 and result.confidence[5:10].max() < 0.6
