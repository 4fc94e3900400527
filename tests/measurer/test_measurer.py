"""The measurer's parts against plain oracles, and what it finds."""

from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from silencer import FitError, Result
from silencer.auto import Auto
from silencer.core.graph import edge_list, from_edges
from silencer.measurer import Decoys, regression
from silencer.measurer.evidence import Evidence
from silencer.measurer.features import Describer, overlap_of
from silencer.measurer.paths import Pairs, count_paths
from silencer.measurer.shares import calibration, largest_share
from silencer.method import run_method
from silencer.noise.random import Add, Rewire
from silencer.silenced import Silenced
from tests.support.graphs import graph_of, planted, random_adjacency

seeds = st.integers(0, 10_000)


@given(seeds)
def test_pairs_are_described_without_the_edges_that_they_ignore(seed):
    A, rng = random_adjacency(seed)
    evidence, full = Evidence.of(A, edge_list(A), rng), A.sign().toarray()
    degree = full.sum(axis=1)
    discount = np.maximum(degree, 1) ** -0.5
    for group in [evidence.edges, *evidence.decoys] * 25:
        p = rng.integers(len(group.pairs.i))
        i, j, a, b = (column[p] for column in group.pairs)
        B = full.copy()
        for end, ignored in (i, a), (j, b):
            if ignored >= 0:
                B[end, ignored] = B[ignored, end] = 0
        assert B[i, j] == 0
        ends = sorted((B[x].sum(), B[x] @ np.log1p(degree) / max(B[x].sum(), 1)) for x in (i, j))
        (low, high), company = zip(*ends, strict=True)
        paths = np.array([B[i] @ B[j], (B[i] * discount) @ B @ (B[j] * discount)])
        counts = np.log1p([low, high, paths[0], 4 * paths[1]])
        expected = [*counts, *np.sqrt(paths / np.sqrt((1 + low) * (1 + high))), *company]
        assert group.features([p])[:, 0] == pytest.approx(expected, rel=0.005, abs=1e-5)
    rows = full + np.eye(30)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    assert np.exp(overlap_of(evidence.edges.features())) == pytest.approx(
        (rows @ rows.T)[edge_list(A)[:2]], rel=1e-4
    )


@given(seeds)
def test_any_pairs_are_described_in_any_order(seed):
    A, rng = random_adjacency(seed)
    network = nx.from_scipy_sparse_array(A)
    pairs = np.array([rng.choice(30, 2, replace=False) for _ in range(100)])
    expected = [
        [*sorted(len(set(network[a]) - {b}) for a, b in [(i, j), (j, i)]), len(shared)]
        for i, j in pairs
        for shared in [nx.common_neighbors(network, i, j)]
    ]
    found = np.expm1(Describer.of(A).features(*pairs.T)[:3].T)
    assert found == pytest.approx(np.array(expected), abs=1e-4)


def test_any_pairs_are_scored_as_the_edges_are(dataset):
    graph, rng = dataset("krogan"), np.random.default_rng(0)
    model, (i, j, _) = Decoys().fit(graph, 0), edge_list(graph.adjacency)
    some = rng.integers(len(i), size=500)
    of_edges = Decoys().measure(graph, 0)[some]
    assert model.score_pairs(j[some], i[some]) == pytest.approx(of_edges, rel=1e-3)
    assert model.score_pairs(i[:0], j[:0]).shape == (0,)

    graph = planted([40] * 5, 0.3, 0.02)
    i, j = np.nonzero(np.triu(graph.adjacency.toarray() == 0, 1))
    scores = Decoys().fit(graph, 0).score_pairs(j, i)
    assert roc_auc_score(graph.truth[i] != graph.truth[j], scores) > 0.95


def test_paths_through_hubs_are_estimated():
    A = from_edges(2002, *np.array(nx.complete_bipartite_graph(2, 2000).edges).T)
    pairs = Pairs(*np.array([[0, 0], [1, 2], [-1, 2], [-1, 0]], np.int32))
    ((two, three),) = count_paths(A, pairs)
    assert two[0] == pytest.approx(2000, rel=0.02)
    assert three[1] == pytest.approx(1999 / np.sqrt(2 * 2000), rel=0.02)


@given(seeds, st.sampled_from([400, 12_000]))
def test_the_regression_is_that_of_scikit_learn(seed, n):
    rng = np.random.default_rng(seed)
    X, weight = rng.normal(size=(3, n)), rng.uniform(0.5, 2, n)
    y = rng.logistic(size=n) < 1 + rng.normal(size=3) @ X
    theirs = LogisticRegression(C=1 / regression.RIDGE).fit(X.T, y, weight)
    expected = [*theirs.intercept_, *theirs.coef_[0]]
    assert regression.fit(X, y, weight) == pytest.approx(expected, abs=0.02)


def test_the_log_ratio_of_two_normal_distributions():
    rng, shift = np.random.default_rng(0), np.array([[0.5], [0.0], [-1.0]])
    edges, decoys, points = rng.normal(size=(3, 3, 20_000)).astype(np.float32)
    found = (model := regression.LogRatio.learn(edges, decoys[:, :9000] + shift))(points)
    assert np.abs(model.parts(points, np.eye(3)) - shift * (points - shift / 3)).mean() < 0.06
    assert np.abs(found - (shift.T @ points - (shift**2).sum() / 2)).mean() < 0.06


@pytest.mark.parametrize("share", [0.05, 0.3, 0.8])
def test_the_share_of_a_mixture_and_its_probabilities(share):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=20_000) - 4 * (rng.random(20_000) > share)
    found = largest_share(scores, rng.normal(size=20_000), np.ones(20_000))
    assert found == pytest.approx(share, rel=0.1)
    p = calibration(scores, share)(scores)
    assert p.mean() == pytest.approx(share, rel=1e-3)
    assert np.array_equal(np.argsort(p), np.argsort(scores))


def injected(noisy):
    added = set(map(tuple, noisy.added.tolist()))
    return np.array([e in added for e in zip(*edge_list(noisy.graph.adjacency)[:2], strict=True)])


@pytest.mark.parametrize("noise", [Add(0.25), Rewire(0.25)])
def test_the_share_of_uniform_noise_and_of_noise_at_hubs_is_found(dataset, noise):
    noisy = noise.apply(dataset("email"), 0)
    p, false = Decoys().measure(noisy.graph, 0), injected(noisy)
    assert p.mean() == pytest.approx(false.mean(), abs=0.08)
    assert roc_auc_score(false, p) > 0.8


def test_degrees_alone_are_no_grounds_for_suspicion():
    network = nx.expected_degree_graph(np.geomspace(3, 30, 5000), seed=0, selfloops=False)
    assert (Decoys().measure(graph_of(network), 0) > 0.5).mean() < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_weights_count_where_they_are_evidence_and_only_there(dataset, seed):
    noisy, rng = Add(0.58).apply(dataset("football"), seed), np.random.default_rng(seed)
    false, ends = injected(noisy), edge_list(noisy.graph.adjacency)[:2]
    weights = np.where(false, *(rng.integers(*r, len(false)) for r in ((150, 301), (700, 1000))))

    def auc(weights):
        graph = replace(noisy.graph, adjacency=from_edges(115, *ends, weights))
        return roc_auc_score(false, run_method(Auto(), graph, None, seed).edge_noise.data)

    assert auc(weights) >= 0.98
    assert auc(rng.permutation(weights)) > auc(None) - 0.01


def test_the_drivers_name_the_evidence_that_marks_an_edge():
    noisy, rng = Add(0.2).apply(planted([25] * 8, 0.5, 0), 0), np.random.default_rng(0)
    false, ends = injected(noisy), edge_list(noisy.graph.adjacency)[:2]
    weights = rng.uniform(1, 2, len(false)) + 2 * ~false
    graph = replace(noisy.graph, adjacency=from_edges(200, *ends, weights))
    result = run_method(Auto(), graph, None, 0)
    drivers = result.edge_drivers
    assert min(drivers[kind][false].mean() for kind in ("paths", "weight", "communities")) > 0.5
    assert abs(drivers["degrees"][false].mean()) < 0.3
    assert spearmanr(sum(drivers.values()), result.edge_noise.data).statistic > 0.999


def test_edges_between_protein_complexes_are_found(dataset):
    graph = dataset("krogan")
    noise = run_method(Auto(), graph, None, 0).edge_noise
    a, b = graph.truth[noise.row], graph.truth[noise.col]
    known = (a >= 0) & (b >= 0)
    assert roc_auc_score((a != b)[known], noise.data[known]) > 0.92


@dataclass
class Fixed:
    noise: np.ndarray

    def measure(self, graph, seed):
        return self.noise


class Recorder:
    def detect(self, graph, k, seed, callback):
        self.graph = graph
        return Result(graph.nodes, np.zeros(graph.n_nodes, int))


def test_any_method_runs_on_the_weights_that_any_measurer_leaves():
    graph, method, steps = planted([10, 10], 0.5, 0.1), Recorder(), []
    p = np.linspace(0, 1, graph.adjacency.nnz // 2)
    result = run_method(Silenced(method, Fixed(p)), graph, 2, 0, steps.append)
    assert edge_list(method.graph.adjacency)[2] == pytest.approx((1 - 0.8 * p) ** 2)
    assert (graph.adjacency - steps[0].silenced() - method.graph.adjacency).max() < 1e-12
    assert method.graph.truth is None
    assert np.array_equal(result.edge_noise.data, p)
    with pytest.raises(FitError, match="one probability per edge"):
        run_method(Silenced(method, Fixed(p + 1)), graph, 2, 0)
