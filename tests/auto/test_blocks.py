"""A sweep over block models: sizes, k, balance and density, with k and without."""

import pytest
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from silencer.auto import Auto
from silencer.baselines.spectral import Spectral
from silencer.datasets.generators import lfr
from silencer.method import run_method
from silencer.noise.random import Add
from tests.support.graphs import equal_blocks, planted

UNEQUAL = [5000, 500, 50, 20, 20]
#: How to draw each model from a seed, and the ARI that it must reach.
QUICK = {
    "two": (lambda seed: planted([60, 60], 0.6, 0.01, seed), 1),
    "large and small": (lambda seed: planted([170, 30], 0.6, 0.01, seed), 1),
    "four sizes": (lambda seed: planted([120, 40, 20, 20], 0.6, 0.01, seed), 1),
    "thirty": (lambda seed: planted([15] * 30, 0.7, 0.01, seed), 1),
    "dense": (lambda seed: planted([150] * 4, 0.45, 0.25, seed), 0.99),
    "two sparse": (lambda seed: equal_blocks(2, 2000, 10, 0.9, seed), 0.95),
    "three sparse": (lambda seed: equal_blocks(3, 1000, 10, 0.9, seed), 0.95),
    "bipartite": (lambda seed: equal_blocks(2, 1500, 10, 0.9, seed, bipartite=True), 0.95),
}
SLOW = {
    "unequal": (lambda seed: planted(UNEQUAL, [0.004, 0.04, 0.4, 0.8, 0.8], 2e-4, seed), 0.99),
    "two of 50,000": (lambda seed: equal_blocks(2, 50_000, 10, 0.9, seed), 0.95),
    "three of 30,000": (lambda seed: equal_blocks(3, 30_000, 10, 0.9, seed), 0.95),
    "bipartite, large": (lambda seed: equal_blocks(2, 30_000, 10, 0.9, seed, bipartite=True), 0.95),
}
CASES = [(name, seed) for name in QUICK for seed in range(2)] + [
    pytest.param(name, seed, marks=pytest.mark.system) for name in SLOW for seed in range(2)
]


@pytest.mark.parametrize("k_given", [True, False])
@pytest.mark.parametrize(("name", "seed"), CASES)
def test_blocks_are_recovered_and_the_edges_between_them_are_the_doubtful_ones(name, seed, k_given):
    draw, least = (QUICK | SLOW)[name]
    graph = draw(seed)
    result = run_method(Auto(), graph, graph.n_classes if k_given else None, seed)
    assert adjusted_rand_score(graph.truth, result.labels) >= least
    assert result.has_structure is True
    noise = result.edge_noise
    between = graph.truth[noise.row] != graph.truth[noise.col]
    assert (noise.data[~between] > 0.5).mean() < 0.05
    assert roc_auc_score(between, noise.data) > 0.7


@pytest.mark.parametrize("size", [2500, pytest.param(25_000, marks=pytest.mark.system)])
def test_barely_detectable_blocks_are_found_as_well_as_by_spectral_clustering(size):
    graph = equal_blocks(2, size, 10, (1 + 1.7 / 10**0.5) / 2)
    ours, theirs = (run_method(method, graph, 2, 0).labels for method in (Auto(), Spectral()))
    assert adjusted_rand_score(graph.truth, theirs) > 0.6
    assert adjusted_rand_score(graph.truth, ours) > adjusted_rand_score(graph.truth, theirs) - 0.05


def test_lfr_under_noise_is_exact():
    graph = Add(0.25).apply(lfr(2000, 0.3), 0).graph
    assert adjusted_rand_score(graph.truth, run_method(Auto(), graph, None, 0).labels) == 1


@pytest.mark.parametrize(("sizes", "density"), [([170, 30], 0.6), ([120, 40, 20, 20], 0.2)])
def test_the_members_of_a_block_that_holds_most_edges_are_not_false(sizes, density):
    for seed in range(6):
        assert (
            run_method(Auto(), planted(sizes, density, 0.01, seed), None, seed).node_noise.max()
            < 0.5
        )
