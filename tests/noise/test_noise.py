import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silencer import Graph, InputError, load_dataset
from silencer.core.graph import from_edges
from silencer.noise.mixed import Mixed
from silencer.noise.random import Add, NoNoise, PublishedFlips, RandomFlips, Remove, Rewire

KARATE = load_dataset("karate")
NOISES = [NoNoise(), RandomFlips(0.1), PublishedFlips(0.2), Add(1.5), Remove(), Rewire()]


@pytest.mark.parametrize("noise", NOISES, ids=repr)
@given(st.integers(0, 10**6))
def test_the_reported_changes_are_the_real_ones(noise, seed):
    noisy = noise.apply(KARATE, seed)
    after = noisy.graph.adjacency.toarray()
    change = np.triu(after - KARATE.adjacency.toarray())
    assert noisy.added.tolist() == np.argwhere(change > 0).tolist()
    assert noisy.removed.tolist() == np.argwhere(change < 0).tolist()
    assert (after == after.T).all() and not after.diagonal().any() and after.max() == 1
    assert (noise.apply(KARATE, seed).graph.adjacency.toarray() == after).all()


@pytest.mark.parametrize(
    ("noise", "counts"), [(Add(0.5), (39, 0)), (Remove(0.5), (0, 39)), (Rewire(0.5), (39, 39))]
)
def test_shares_are_shares_of_the_edges(noise, counts):
    noisy = noise.apply(KARATE, 0)
    assert (len(noisy.added), len(noisy.removed)) == counts


def test_a_removed_edge_leaves_no_trace_of_rounding():
    A = KARATE.adjacency.copy()
    A.data *= 1 + 1e-14 * np.random.default_rng(0).normal(size=A.nnz)
    assert Remove(0.5).apply(Graph(KARATE.nodes, A), 0).graph.adjacency.nnz == 78


def test_every_pair_flips_with_probability_p():
    A = KARATE.adjacency.toarray()
    flips = [RandomFlips(0.3).apply(KARATE, s).graph.adjacency.toarray() != A for s in range(300)]
    rates = np.mean(flips, axis=0)[np.triu_indices(34, 1)]
    assert rates.mean() == pytest.approx(0.3, abs=0.005)
    assert np.abs(rates - 0.3).max() < 5 * np.sqrt(0.3 * 0.7 / 300)
    assert (RandomFlips(1).apply(KARATE, 0).graph.adjacency.toarray() + A + np.eye(34) == 1).all()


def test_published_noise_flips_with_two_p_squared():
    noisy = PublishedFlips(0.01).apply(load_dataset("cora"), 0)
    assert len(noisy.added) + len(noisy.removed) == pytest.approx(733, abs=4 * 733**0.5)


def test_rewiring_prefers_hubs_and_adding_does_not():
    cora = load_dataset("cora")
    degree = cora.adjacency.sum(axis=1)
    assert degree[Add().apply(cora, 0).added].mean() == pytest.approx(degree.mean(), rel=0.1)
    by_degree = degree @ degree / degree.sum()
    assert degree[Rewire().apply(cora, 0).added].mean() == pytest.approx(by_degree, rel=0.2)


def test_a_full_graph_takes_no_more_edges():
    clique = Graph(np.arange(5), from_edges(5, *np.triu_indices(5, 1)))
    with pytest.raises(InputError, match="too dense"):
        Add().apply(clique, 0)


def test_mixed_noise_is_a_symmetric_low_rank_fit_of_the_noisy_graph():
    first = RandomFlips(0.02).apply(KARATE, 0)
    mixed = Mixed(RandomFlips(0.02)).apply(KARATE, 0)
    A, blurred = first.graph.adjacency.toarray(), mixed.graph.adjacency.toarray()
    assert (mixed.added == first.added).all()
    assert blurred.min() >= 0 and np.allclose(blurred, blurred.T)
    assert np.linalg.matrix_rank(blurred, tol=1e-5) <= 4
    best_of_rank_two = np.linalg.norm(np.linalg.svd(A, compute_uv=False)[2:])
    assert np.linalg.norm(A - blurred) < 1.05 * best_of_rank_two
    with pytest.raises(InputError, match="needs a sparse graph"):
        mixed.graph.sparse("leiden")
