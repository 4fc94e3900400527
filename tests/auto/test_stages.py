"""Each stage of auto against a slow, plain oracle."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from silencer.auto import labels
from silencer.auto.agreement import agreement, best_match
from silencer.auto.consensus import consensus
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import Hidden, Lift
from silencer.auto.louvain import louvain, move, refined
from silencer.auto.massgraph import MassGraph, merge
from silencer.auto.partition import Partition
from silencer.auto.scan import scan
from silencer.auto.spectrum import leading_vectors
from silencer.auto.votes import Votes
from silencer.core.graph import edge_list, from_edges
from tests.support.graphs import planted, random_adjacency

seeds = st.integers(0, 10_000)


def sets(partition):
    return [set(np.flatnonzero(partition == c).tolist()) for c in np.unique(partition) if c >= 0]


def modularity(A, partition, resolution=1):
    network = nx.from_scipy_sparse_array(A.astype(float))
    return nx.community.modularity(network, sets(partition), resolution=resolution)


@given(seeds)
def test_merging_keeps_the_modularity(seed):
    A, rng = random_adjacency(seed)
    partition = rng.integers(4, size=30).astype(np.uint32)
    quality = Partition(MassGraph.of(A), partition, None).quality(1.7)
    assert quality == pytest.approx(modularity(A, partition, 1.7), abs=1e-6)


@given(seeds)
def test_a_merged_network_and_the_surplus_are_the_sums_of_the_dense_matrix(seed):
    A, rng = random_adjacency(seed)
    partition = rng.permutation(30) % 7
    Z, dense = np.eye(7)[partition], A.toarray() / A.sum()
    merged, surplus = merge(MassGraph.of(A), partition)
    assert np.allclose(merged.matrix().toarray(), Z.T @ dense @ Z * (1 - np.eye(7)))
    assert np.allclose(merged.mass, dense.sum(axis=0) @ Z)
    assert np.allclose(surplus, (dense * (2 * Z @ Z.T - 1)).sum(axis=1), atol=1e-7)


@given(seeds, st.sampled_from([0.3, 1, 3]))
def test_the_nodes_that_are_not_visited_have_nothing_to_gain(seed, resolution):
    A, rng = random_adjacency(seed)
    network, before, partition = MassGraph.of(A), None, rng.permutation(30) % 4
    while not np.array_equal(before, partition):
        before = partition
        partition = move(network, before, merge(network, before)[1], resolution, rng)
    dense = A.toarray() / A.sum()
    B = dense - resolution * np.outer(network.mass, network.mass) * (1 - np.eye(30))
    Z = np.eye(4)[partition]
    gains = B @ Z - (B @ Z * Z).sum(axis=1, keepdims=True)
    assert gains[dense @ Z > 0].max() < 1e-6


@given(seeds)
def test_the_lift_of_a_region_sums_the_hidden_edges_from_it(seed):
    rng = np.random.default_rng(seed)
    (i, j), weights = rng.integers(20, size=(2, 100), dtype=np.uint32), rng.random(100)
    partition, chance, regions = rng.integers(3, size=20), rng.random(20), np.arange(20) % 2
    lift = Lift.of(regions, [(Hidden(i, j, weights), partition, chance)] * 2)
    inside, p, own = partition[i] == partition[j], chance[i], weights * (regions[i] == 1)
    expected = 2 * own @ (inside - p), 2 * own @ (1 - p), np.sqrt(4 * own**2 @ (p * (1 - p)))
    assert np.array(lift)[:, 1] == pytest.approx(expected)


def test_louvain_is_as_good_as_that_of_networkx():
    ours, theirs = [], []
    for seed in range(10):
        A, rng = random_adjacency(seed, 200, 600)
        ours.append(modularity(A, louvain(MassGraph.of(A), 1, rng)))
        network = nx.from_scipy_sparse_array(A)
        parts = nx.community.louvain_communities(network, seed=seed)
        theirs.append(nx.community.modularity(network, parts))
    assert np.mean(ours) >= np.mean(theirs)


def test_a_sample_shows_whether_nodes_would_move():
    graph = planted([50] * 200, 0.3, 1e-4)
    network, wrong = MassGraph.of(graph.adjacency), graph.truth.copy()
    wrong[np.random.default_rng(0).choice(10_000, 200)] = 0
    mended, same = (
        refined(network, start, merge(network, start)[1], 10, np.random.default_rng(0))
        for start in (wrong, graph.truth)
    )
    assert same is None and adjusted_rand_score(graph.truth, mended) == 1


def test_leading_vectors_span_those_of_the_dense_matrix():
    A = planted([100] * 3, 0.1, 0.01).adjacency
    scale = (A.sum(axis=1) + A.sum() / 300) ** -0.5
    exact = np.linalg.eigh(scale[:, None] * A.toarray() * scale)[1][:, -3:]
    rough = leading_vectors(MassGraph.of(A), np.random.default_rng(0))
    assert np.linalg.norm(rough.T @ exact, axis=0).min() > 0.999


def test_the_vectors_of_a_merged_network_are_those_of_its_blocks():
    graph = planted([20] * 30, 0.5, 0.01)
    A, Z = graph.adjacency.toarray(), np.eye(30)[graph.truth]
    scale = (Z.T @ (A.sum(axis=1) + A.sum() / 600)) ** -0.5
    exact = np.linalg.eigh(scale[:, None] * (Z.T @ A @ Z) * scale)[1][:, -3:]
    merged, _ = merge(MassGraph.of(graph.adjacency), graph.truth.astype(np.uint32))
    rough = [leading_vectors(merged, np.random.default_rng(s), np.full(30, 20)) for s in range(9)]
    assert np.median([np.linalg.norm(X.T @ exact, axis=0).min() for X in rough]) > 0.97


@given(seeds)
def test_values_follow_their_edges_into_a_matrix(seed):
    A, rng = random_adjacency(seed, m=25)
    edges, values = LinkedGraph(A), rng.random(25)
    assert np.array_equal(edges.ends, edge_list(A)[:2])
    expected = from_edges(30, *edges.ends, values)[edges.linked][:, edges.linked]
    assert np.allclose(edges.matrix(values).toarray(), expected.toarray())


@given(seeds)
def test_agreement_is_the_adjusted_rand_index_and_best_match_the_jaccard_index(seed):
    rng = np.random.default_rng(seed)
    a = rng.permutation(60) % rng.integers(2, 30)
    b = np.where(rng.random(60) < 0.5, a, rng.integers(9, size=60))
    assert agreement(a, b) == pytest.approx(adjusted_rand_score(a, b))
    expected = [max(len(x & y) / len(x | y) for y in sets(b)) for x in sets(a)]
    assert best_match(a, b) == pytest.approx(expected)


def test_a_scale_predicts_as_much_as_its_blocks_hold():
    graph = planted([100] * 4, 0.3, 0.025)
    edges = LinkedGraph(graph.adjacency)
    found = scan(edges, np.ones(len(edges.weights)), None, np.random.default_rng(0))
    scale, (i, j) = found.scales[found.default], edges.ends
    assert all(adjusted_rand_score(graph.truth, run) == 1 for run in scale.runs)
    inside = np.mean(graph.truth[i] == graph.truth[j])
    assert scale.prediction == pytest.approx(inside - 1 / 4, abs=0.02)


def test_runs_are_added_only_while_they_disagree():
    counts = []
    for inside in 0.2, 0.03:
        edges = LinkedGraph(planted([300] * 3, inside, 0.012).adjacency)
        found = scan(edges, np.ones(len(edges.weights)), None, np.random.default_rng(0))
        counts.append(len(found.hidden))
    assert counts[0] == 2 and counts[1] > 10


@given(seeds)
def test_pooled_votes_are_the_largest_entries_of_the_product(seed):
    A, rng = random_adjacency(seed, m=200)
    partition = rng.integers(9, size=30)
    votes, product = Votes.of(partition, np.ones(30)).pooled(A), A @ np.eye(9)[partition]
    assert np.allclose(votes.values, -np.sort(-product)[:, : votes.values.shape[1]])
    named = np.take_along_axis(product, votes.labels.astype(int), axis=1)
    assert np.allclose(named[votes.values > 0], votes.values[votes.values > 0])


@given(seeds, st.sampled_from([None, 4]))
def test_the_consensus_of_faulty_copies_is_the_original(seed, k):
    graph, rng = planted([25] * 4, 0.5, 0.02, seed), np.random.default_rng(seed)
    wrong = rng.random((15, 100)) < 0.15
    copies = np.where(wrong, rng.integers(4, size=wrong.shape), graph.truth)
    runs = [rng.permutation(4).astype(np.uint32)[copy] for copy in copies]
    votes = consensus(graph.adjacency.astype(np.float32), runs, 2, k)
    assert adjusted_rand_score(graph.truth, votes.labels[:, 0]) == 1


def test_a_node_follows_its_attributes_only_clearly_and_to_a_community_that_it_has_votes_for():
    start, rows = np.arange(30) % 3, np.eye(3, dtype=np.float32)[np.arange(30) % 3]
    rows[[0, 3, 6]] = [0, 1, 0], [0, 0, 1], [0.7, 0.72, 0]
    votes = Votes(np.column_stack([start, (start + 1) % 3]), np.full((30, 2), 0.5))
    assert labels.by_likeness(start, votes, rows).tolist() == [1, *start[1:]]


def test_polish_mends_clear_mistakes_and_leaves_ties():
    network = nx.disjoint_union(nx.complete_graph(10), nx.complete_graph(10))
    network.add_edges_from([(20, 0), (20, 10)])
    A, truth = nx.to_scipy_sparse_array(network, dtype=float), np.arange(20) // 10
    for side in 0, 1:
        start = np.append(truth, side)
        start[3] = 1
        polished = labels.polish(MassGraph.of(A), start, np.random.default_rng(0))
        assert polished.tolist() == [*truth, side]


@given(seeds)
def test_connect_keeps_the_largest_pieces_and_joins_the_rest_to_the_nearest(seed):
    A, rng = random_adjacency(seed, m=35)
    before, network = rng.integers(-1, 3, size=30), nx.from_scipy_sparse_array(A.power(-1))
    after, cores = labels.connect(A, before), set()
    for members in sets(before):
        parts = list(nx.connected_components(network.subgraph(members)))
        cores |= max(parts, key=lambda part: (len(part), -min(part)))
    paths = nx.multi_source_dijkstra_path(network, cores)
    assert after.tolist() == [before[paths[i][0]] if i in paths else -1 for i in range(30)]


@given(seeds)
def test_nesting_follows_the_majority_above_and_the_borders_below(seed):
    A, rng = random_adjacency(seed, m=50)
    network = nx.from_scipy_sparse_array(A)
    fine, coarse = (labels.pieces(A, louvain(MassGraph.of(A), r, rng)) for r in (3, 0.5))
    majority = np.array([np.bincount(coarse[fine == c]).argmax() for c in fine])
    expected = [p for s in sets(majority) for p in nx.connected_components(network.subgraph(s))]
    assert sorted(map(sorted, sets(labels.nest_above(A, fine, coarse)))) == sorted(
        map(sorted, expected)
    )
    below = sets(labels.nest_below(A, coarse, fine))
    assert all(any(part <= whole for whole in sets(coarse)) for part in below)
    untouched = [part for part in sets(fine) if len(set(coarse[list(part)])) == 1]
    assert all(any(part <= new for new in below) for part in untouched)
