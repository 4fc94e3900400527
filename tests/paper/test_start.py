"""The spectral start, and the graphs on which a random start fails."""

from functools import reduce
from operator import matmul

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.sparse import block_array, csr_array, random_array, triu
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from silencer import FitError, Silencer
from silencer.core.progress import ignore
from silencer.paper.models import DeepNMF
from silencer.paper.models.pretraining import split_into_layers
from silencer.paper.models.spectral import top_eigenvectors
from silencer.paper.models.strengths import even_strengths


def blocks(sizes, inside, between):
    rng = np.random.default_rng(0)

    def block(i, j):
        return random_array((sizes[i], sizes[j]), density=inside if i == j else between, rng=rng)

    numbers = range(len(sizes))
    upper = triu(block_array([[block(i, j) for j in numbers] for i in numbers]), 1).sign()
    return csr_array(upper + upper.T), np.repeat(numbers, sizes)


@pytest.mark.parametrize(
    "network",
    [nx.planted_partition_graph(4, 40, 0.3, 0.05, seed=0), nx.caveman_graph(4, 10)],
    ids=["distinct eigenvalues", "one repeated"],
)
def test_the_eigenvectors_are_numpys(network):
    A = nx.to_numpy_array(network, dtype=np.float32)
    scale = (A.sum(axis=1) + A.sum() / len(A)) ** -0.5
    expected = np.linalg.eigh(scale[:, None] * A * scale)[1][:, -4:]
    found = top_eigenvectors(csr_array(A), 4, np.random.default_rng(0))
    assert subspace_angles(found, expected).max() < 1e-3


@given(st.integers(0, 999), st.sampled_from([(3, 3), (7, 3), (20, 8, 4, 3)]))
def test_the_layers_multiply_to_the_factor_that_was_split(seed, sizes):
    rng = np.random.default_rng(seed)
    Psi = random_array((25, 3), density=0.6, format="csr", dtype=np.float32, rng=rng)
    layers = split_into_layers(Psi, sizes, rng)
    assert tuple(U.shape[1] for U in layers) == sizes
    assert np.array_equal(reduce(matmul, layers).toarray(), Psi.toarray())


def test_every_seed_finds_the_two_camps_of_blogs(dataset):
    graph = dataset("polblogs")
    for seed in range(10):
        labels = Silencer(2, random_state=seed).fit_predict(graph)
        assert normalized_mutual_info_score(graph.truth, labels) >= 0.6


@pytest.mark.parametrize(
    ("sizes", "inside", "between", "least"),
    [
        ([300] * 4, 0.4, 0.27, 0.9),
        ([5000] * 2, 16.3e-4, 3.7e-4, 0.7),
        ([1500, 300], 0.02, 0.001, 0.9),
    ],
    ids=["dense", "sparse", "unequal"],
)
def test_finds_planted_blocks(sizes, inside, between, least):
    A, truth = blocks(sizes, inside, between)
    assert adjusted_rand_score(truth, Silencer(len(sizes)).fit_predict(A)) >= least


def test_a_community_whose_edges_are_all_light_is_found():
    A, truth = blocks([100] * 3, 0.2, 0.02)
    scale = np.where(truth == 0, 0.1, 1)
    light = csr_array(A * scale * scale[:, None])
    assert adjusted_rand_score(truth, Silencer(3).fit_predict(light)) > 0.95


def test_evening_scales_by_node_and_leaves_equal_weights_alone():
    A = csr_array(nx.to_numpy_array(nx.karate_club_graph()))
    evened, counts = even_strengths(A), np.diff(A.indptr)
    ends = nx.incidence_matrix(nx.karate_club_graph()).toarray().T
    factors = np.log([evened[edge] / A[edge] for edge in nx.karate_club_graph().edges])
    np.testing.assert_allclose(ends @ np.linalg.lstsq(ends, factors)[0], factors, atol=1e-9)
    assert np.std(evened.sum(axis=1) / counts) < np.std(A.sum(axis=1) / counts / A.data.mean()) / 2
    assert (even_strengths(A.sign()) != A.sign()).nnz == 0


def test_lam_follows_the_mean_degree_unless_it_is_given():
    A = csr_array(nx.to_numpy_array(nx.random_regular_graph(8, 30, seed=0))) * 5
    assert DeepNMF().start(A, 2, 0, ignore).lam == pytest.approx(1 / 8)
    assert DeepNMF(lam=0).start(A, 2, 0, ignore).lam == 0


def test_a_star_has_no_communities_and_takes_about_as_many_steps_as_a_tree():
    star, tree = [], []
    with pytest.raises(FitError, match="one community"):
        Silencer().fit(nx.star_graph(1999), callback=star.append)
    Silencer().fit(nx.random_labeled_tree(2000, seed=0), callback=tree.append)
    assert len(star) < 1.5 * len(tree)
