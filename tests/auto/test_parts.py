"""The kernels of the auto detector, against networkx and dense arithmetic."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silencer.auto.consensus import Votes, affinity
from silencer.auto.louvain import Network, louvain, merge
from silencer.auto.verdict import shuffled
from silencer.core.graph import from_edges
from silencer.measurer.decoys import Lineup
from silencer.measurer.paths import Pairs, count_paths

seeds = st.integers(0, 10_000)


def random_graph(seed, n=30, m=90):
    rng = np.random.default_rng(seed)
    pairs = np.array(nx.gnm_random_graph(n, m, seed).edges)
    return from_edges(n, *pairs.T, rng.uniform(1, 3, m)).astype(np.float32), rng


@given(seeds)
def test_paths_are_counted_without_the_ignored_edges(seed):
    A, rng = random_graph(seed)
    pairs = Lineup.of(A, rng).pairs
    paths, full = count_paths(A, pairs), A.sign().toarray()
    discount = np.maximum(full.sum(axis=1), 1) ** -0.5
    for p in [*range(20), *rng.integers(len(pairs.i), size=60)]:
        i, j, a, b = (column[p] for column in pairs)
        B = full.copy()
        for end, ignored in (i, a), (j, b):
            if ignored >= 0:
                B[end, ignored] = B[ignored, end] = 0
        assert B[i, j] == 0
        assert paths[0, p] == B[i] @ B[j]
        assert paths[1, p] == pytest.approx((B[i] * discount) @ B @ (B[j] * discount), rel=0.005)


def test_paths_through_hubs_are_estimated():
    A = from_edges(2002, *np.array(nx.complete_bipartite_graph(2, 2000).edges).T)
    pairs = Pairs(*np.array([[0, 0], [1, 2], [-1, 2], [-1, 0]], np.int32))
    two, three = count_paths(A, pairs)
    assert two[0] == pytest.approx(2000, rel=0.02)
    assert three[1] == pytest.approx(1999 / np.sqrt(2 * 2000), rel=0.02)


@given(seeds)
def test_merging_keeps_the_modularity(seed):
    A, rng = random_graph(seed)
    labels = rng.integers(4, size=30).astype(np.uint32)
    parts = [np.flatnonzero(labels == c) for c in range(4)]
    expected = nx.community.modularity(nx.from_scipy_sparse_array(A), parts)
    assert merge(Network.of(A), labels).modularity() == pytest.approx(expected, abs=1e-6)


def test_louvain_is_as_good_as_that_of_networkx():
    ours, theirs = [], []
    for seed in range(10):
        A, rng = random_graph(seed, 200, 600)
        network, other = Network.of(A), nx.from_scipy_sparse_array(A)
        ours.append(merge(network, louvain(network, 1, rng)).modularity())
        parts = nx.community.louvain_communities(other, seed=seed)
        theirs.append(nx.community.modularity(other, parts))
    assert np.mean(ours) >= np.mean(theirs)


@given(seeds)
def test_pooled_votes_are_the_largest_entries_of_the_product(seed):
    A, rng = random_graph(seed, m=200)
    labels = rng.integers(9, size=30)
    votes, product = Votes.of(labels, np.ones(30)).pooled(A), A @ np.eye(9)[labels]
    assert np.allclose(votes.values, -np.sort(-product)[:, : votes.values.shape[1]])
    named = np.take_along_axis(product, votes.labels.astype(int), axis=1)
    assert np.allclose(named[votes.values > 0], votes.values[votes.values > 0])


@given(seeds)
def test_affinity_matches_its_formula(seed):
    A, rng = random_graph(seed, m=200)
    labels, (i, j) = rng.integers(3, size=30), rng.integers(30, size=(2, 50), dtype=np.int32)
    pulls = A @ np.eye(3)[labels]
    steps, volumes = pulls / pulls.sum(axis=1)[:, None], pulls.sum(axis=0) / pulls.sum()
    assert np.allclose(affinity(A, labels, i, j), (steps[i] * steps[j] / volumes).sum(axis=1))


@given(seeds)
def test_shuffling_keeps_degrees_and_weights_and_little_else(seed):
    A, rng = random_graph(seed, 60, 180)
    B = shuffled(A, rng)
    assert np.array_equal(B.indptr, A.indptr)
    assert np.array_equal(np.sort(B.data), np.sort(A.data))
    assert not B.diagonal().any()
    assert (A * B).nnz < 0.3 * A.nnz
