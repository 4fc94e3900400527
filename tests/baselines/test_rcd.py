"""RobustECD against dense transcriptions of its definitions."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from silencer.baselines.consensus import consensus
from silencer.baselines.leiden import Leiden
from silencer.baselines.rcd import rewired
from silencer.baselines.rcd_ga import RCDGA, Genes
from silencer.baselines.rcd_se import RCDSE, attach_strays
from silencer.baselines.similarity import INDICES, Similarity
from silencer.core.errors import InputError
from silencer.core.graph import Graph, from_edges
from silencer.core.metrics import agreement, modularity
from silencer.method import run_method
from silencer.noise.changes import edge_codes

A = nx.to_numpy_array(nx.karate_club_graph(), weight=None)
KARATE = Graph(np.arange(34), csr_array(A))
EDGES = edge_codes(KARATE)


def dense_index(index):
    d, c = A.sum(axis=1), A @ A
    R = 0.3 * np.linalg.inv(np.eye(34) - 0.7 * A / d[:, None])
    return {
        "common_neighbours": c,
        "jaccard": c / (np.add.outer(d, d) - c),
        "salton": c / np.sqrt(np.outer(d, d)),
        "hub_promoted": c / np.minimum.outer(d, d),
        "adamic_adar": A / np.where(d > 1, np.log2(d), np.inf) @ A,
        "resource_allocation": A / d @ A,
        "local_path": c + 0.1 * c @ A,
        "restart": R + R.T,
    }[index]


@pytest.mark.parametrize("index", INDICES)
def test_products_with_an_index_agree_with_its_matrix(index):
    rows = Similarity(KARATE.adjacency).times(index, np.arange(5, 34), np.eye(34))
    np.testing.assert_allclose(rows, dense_index(index)[5:], atol=1e-4)


@pytest.mark.parametrize("index", INDICES)
def test_pairs_are_drawn_in_proportion_to_the_index(index):
    i, j = Similarity(KARATE.adjacency).pairs(index, 200_000, np.random.default_rng(0))
    counts = np.bincount(i * 34 + j, minlength=34 * 34).reshape(34, 34)
    upper = np.triu_indices(34, 1)
    seen, scores = (counts + counts.T)[upper], dense_index(index)[upper]
    expected = scores / scores.sum() * seen.sum()
    assert not seen[scores == 0].any()
    assert np.mean((seen - expected)[scores > 0] ** 2 / expected[scores > 0]) < 1.25


def test_new_edges_are_distinct_non_edges_or_none_when_too_few_score():
    similarity, rng = Similarity(KARATE.adjacency), np.random.default_rng(0)
    codes = similarity.new_edges("jaccard", 125, EDGES, rng)
    assert len(np.setdiff1d(codes, EDGES)) == len(codes) == 125
    assert similarity.new_edges("jaccard", 400, EDGES, rng) is None


@pytest.mark.parametrize("index", INDICES)
def test_a_hub_of_degree_100000_needs_no_square(index):
    leaves = np.arange(1, 100_001)
    star = Graph(np.arange(100_001), from_edges(100_001, 0 * leaves, leaves))
    rng = np.random.default_rng(0)
    assert len(Similarity(star.adjacency).new_edges(index, 1000, edge_codes(star), rng)) == 1000


@given(st.integers(0, 999))
def test_the_consensus_is_the_most_cohesive_threshold_of_the_dense_counts(seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=(30, 1))
    partitions = np.where(rng.random((30, 8)) < 0.2, rng.integers(5, size=(30, 8)), truth)
    C = (partitions[:, None] == partitions).sum(axis=2) * (1 - np.eye(30))

    def cohesion(labels):
        groups = [np.flatnonzero(labels == c) for c in np.unique(labels)]
        return sum(C[np.ix_(g, g)].sum() / (len(g) - 1) for g in groups if len(g) > 1)

    splits = [connected_components(t <= C)[1] for t in np.unique(C[C > 0])]
    best = max((labels for labels in splits if labels.any()), key=cohesion)
    assert agreement(best, consensus(partitions))["ari"] == 1


def test_strays_join_the_core_that_most_indices_vote_for():
    cores = np.random.default_rng(0).integers(-1, 3, 34)
    means = (cores[:, None] == np.arange(3)) / np.bincount(cores[cores >= 0])
    votes = np.array([(dense_index(index) @ means).argmax(axis=1) for index in INDICES])
    expected = np.where(cores < 0, [np.bincount(node).argmax() for node in votes.T], cores)
    assert np.array_equal(attach_strays(Similarity(KARATE.adjacency), cores), expected)


def test_rcd_se_falls_back_when_there_is_no_core():
    pairs = Graph(np.arange(4), from_edges(4, np.array([0, 2]), np.array([1, 3])))
    result = run_method(RCDSE(search="louvain"), pairs, 2, 0)
    assert result.labels.tolist() == [0, 0, 1, 1]
    assert "fallback" in result.notes


@pytest.mark.parametrize("k", [2, 3, 4])
def test_genes_stay_distinct_candidates_through_crossover_and_mutation(k):
    labels = np.arange(34) // 12
    genes = Genes(KARATE, labels, k, np.random.default_rng(0))
    couple = [genes.random([30, 20]) for _ in range(2)]
    for _ in range(10):
        sizes = np.sum([[len(codes) for codes in one] for one in couple], axis=0)
        couple = [genes.mutated(child) for child in genes.crossed(*couple)]
        assert np.array_equal(sizes, np.sum([[len(c) for c in one] for one in couple], axis=0))
        for added, removed in couple:
            B = rewired(KARATE.adjacency, added, removed).toarray()
            assert set(B.ravel()) == {0, 1}
            assert ((B > A).sum(), (B < A).sum()) == (2 * len(added), 2 * len(removed))
            assert k <= 3 or (labels[added // 34] == labels[added % 34]).all()
            assert k >= 3 or (labels[removed // 34] != labels[removed % 34]).all()


def test_evolution_never_loses_its_best_and_steers_the_detector_to_k():
    steps, plain = [], Leiden(resolution=1)
    method = RCDGA(plain, search="detector", beta_a=0.5, population=10, generations=10)
    result = run_method(method, KARATE, 3, 0, steps.append)
    fitness = [step.metrics["log_fitness"] for step in steps if step.stage == "evolving"]
    assert fitness == sorted(fitness)
    assert fitness[-1] > fitness[0]
    assert fitness[-1] == pytest.approx(np.log(modularity(KARATE.adjacency, result.labels)))
    assert result.n_communities == 3 < run_method(plain, KARATE, 3, 0).n_communities


@pytest.mark.parametrize("method", [RCDGA(generations=1), RCDSE(samples=1)])
def test_the_warm_start_is_recorded(method):
    notes = run_method(method, KARATE, 2, 0).notes
    assert notes["search"] == "warm_danmf"
    assert "sweeps" in notes["approximation"]


def test_a_warm_start_needs_danmf():
    with pytest.raises(InputError, match="search=detector"):
        RCDSE(Leiden())
