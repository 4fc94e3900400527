import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn import metrics as reference

from silencer.core.adjacency import SparseLowRank
from silencer.core.metrics import agreement, auc, modularity

seeds = st.integers(0, 10**6)


@given(seeds, st.sampled_from([12, 60, 5000]), st.integers(1, 8), st.integers(1, 40))
def test_agreement_is_scikit_learns(seed, n, classes, communities):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=n)
    labels = np.where(rng.random(n) < 0.5, truth, rng.integers(-1, communities, size=n))
    (_, false_positive), (false_negative, both) = reference.pair_confusion_matrix(truth, labels)
    expected = {
        "nmi": reference.normalized_mutual_info_score(truth, labels),
        "ami": reference.adjusted_mutual_info_score(truth, labels),
        "ari": reference.adjusted_rand_score(truth, labels),
        "f1": 2 * both / (2 * both + false_positive + false_negative),
    }
    assert agreement(truth, labels) == pytest.approx(expected, abs=1e-8)


def test_nodes_of_unknown_class_are_not_scored():
    assert agreement(np.array([0, 0, 1, -1, -1]), np.array([5, 5, 2, 5, 2]))["ari"] == 1


@given(seeds)
def test_modularity_is_networkxs(seed):
    network = networkx.karate_club_graph()
    labels = np.random.default_rng(seed).integers(-1, 3, size=34)
    groups = [set(np.flatnonzero(labels == label)) for label in set(labels)]
    expected = networkx.community.modularity(network, groups)
    assert modularity(networkx.to_scipy_sparse_array(network), labels) == pytest.approx(expected)


def test_modularity_of_an_operator_is_that_of_its_matrix():
    S, Z = (random_array((20, n), density=0.3, rng=0, format="csr") for n in (20, 3))
    A, labels = SparseLowRank(S + S.T, Z, Z), np.arange(20) % 3
    dense = A.toarray()
    null = np.outer(dense.sum(axis=1), dense.sum(axis=1)) / dense.sum()
    expected = (dense - null)[labels[:, None] == labels].sum() / dense.sum()
    assert modularity(A, labels) == pytest.approx(expected)


@given(seeds)
def test_auc_is_scikit_learns(seed):
    scores, positive = np.random.default_rng(seed).integers(5, size=40), np.arange(40) < 9
    assert auc(scores, positive) == pytest.approx(reference.roc_auc_score(positive, scores))
