"""Each stage of auto against a slow, plain oracle."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import eye_array, triu
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score

from silencer.auto import choice, labels, trust
from silencer.auto.agreement import agreement, best_match
from silencer.auto.consensus import Votes, consensus
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import FOLDS
from silencer.auto.louvain import MassGraph, louvain, merge, restless
from silencer.auto.partition import Partition
from silencer.auto.scan import Scale, scan
from silencer.auto.spectrum import leading_vectors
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
    assert restless(network, wrong, 10) and not restless(network, graph.truth, 10)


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
    merged = merge(MassGraph.of(graph.adjacency), graph.truth.astype(np.uint32))
    rough = leading_vectors(merged, np.random.default_rng(0), np.full(30, 20))
    assert np.linalg.norm(rough.T @ exact, axis=0).min() > 0.99


@given(seeds)
def test_edges_are_listed_as_edge_list_does_whatever_form_the_matrix_has(seed):
    A, rng = random_adjacency(seed, m=25)
    upper, looped = triu(A, format="csr"), A + eye_array(30, format="csr")
    for form in A, upper, looped:
        edges = LinkedGraph(form)
        assert np.array_equal(edges.ends, edge_list(A)[:2])
        values = rng.random(len(edges.weights))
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


@pytest.fixture(scope="module")
def scanned():
    edges, rng = LinkedGraph(planted([15] * 4, 0.3, 0.03).adjacency), np.random.default_rng(0)
    folds = rng.permutation(len(edges.weights)) % FOLDS
    network = MassGraph.of(edges.matrix(edges.weights))
    return edges, folds, network, *scan(network, edges.by_entry(folds), None, rng)


def hidden_and_seen(edges, folds, fold):
    seen, hidden = (edges.matrix((folds == fold) == side).toarray() for side in (False, True))
    anchored = seen.any(axis=1)
    return hidden * np.outer(anchored, anchored), seen


def test_a_scales_figures_are_those_of_its_runs(scanned):
    edges, folds, _, scales, _ = scanned
    for scale in scales[:10]:
        figures = []
        for fold, run in enumerate(scale.runs):
            hidden, seen = hidden_and_seen(edges, folds, fold)
            volumes = np.bincount(run, seen.sum(axis=1)) / seen.sum()
            together = run[:, None] == run
            predicted = FOLDS * (hidden * (together - volumes[run])).sum() / (seen.sum() / 0.9)
            figures.append([predicted, together.mean(), len(sets(run)), np.exp(entropy(volumes))])
        found = scale.prediction, scale.concentration, scale.count, scale.effective
        assert found == pytest.approx(np.mean(figures, axis=0), rel=0.02, abs=0.002)
        if scale.concentration < 0.9:
            pairs = map(adjusted_rand_score, scale.runs, scale.runs[1:])
            assert scale.stability == pytest.approx(np.mean(list(pairs)))


def test_the_test_against_chance_is_a_z_test_on_the_hidden_edges(scanned):
    edges, folds, network, scales, hidden = scanned
    rng, outcomes = np.random.default_rng(0), set()
    for runs in [scale.runs for scale in scales] + [list(rng.integers(3, size=(FOLDS, 60)))]:
        lift = room = variance = 0
        for fold, run in enumerate(runs):
            for i, j in zip(*hidden_and_seen(edges, folds, fold)[0].nonzero(), strict=True):
                chance, say = network.mass[run == run[i]].sum(), 1 / network.mass[i]
                lift += say * ((run[i] == run[j]) - chance)
                room += say * (1 - chance)
                variance += 2 * say**2 * chance * (1 - chance)
        if room > 1:
            expected = bool(lift > 0.05 * room and lift > 3 * variance**0.5)
            assert trust.predicts(runs, hidden, network.mass) is expected
            outcomes.add(expected)
    assert outcomes == {True, False}


def made_up(stability, prediction, counts):
    """Scales of equal communities on 1,200 nodes."""
    return [
        Scale(1.0, [np.arange(1200) * count // 1200], s, p, 1 / count, count, count)
        for s, p, count in zip(stability, prediction, counts, strict=True)
    ]


@given(seeds)
def test_the_best_scale_has_the_highest_mean_merit(seed):
    rng, counts = np.random.default_rng(seed), [200, 100, 50, 20, 10, 5, 3, 2]
    stability, prediction = rng.uniform(0.1, 0.9, (2, 8))
    raw = [
        s * (p / max(prediction)) ** (1 / 6 + 2 / count**2)
        for s, p, count in zip(stability, prediction, counts, strict=True)
    ]
    weights = [[{0: 6, 1: 4, 2: 1}.get(abs(a - b), 0) for b in range(8)] for a in range(8)]
    means = [np.average(raw, weights=row) for row in weights]
    scales = made_up(stability, prediction, counts)
    assert choice.best_scale(scales, 10**9) == np.argmax(means)
    assert choice.best_scale(scales, 400) == max(
        i for i in range(8) if means[i] >= 0.9 * max(means)
    )


def test_a_firm_scale_wins_over_a_coarser_one_and_k_over_both():
    counts = [300, 100, 40, 12, 10, 4, 4, 4, 4]
    scales = made_up([0.2, 0.2, 0.2, 0.995, 0.6, 0.995, 0.995, 0.995, 0.995], [0.5] * 9, counts)
    assert counts[choice.best_scale(scales, 10**6)] == 12
    assert [counts[choice.scale_for(scales, k)] for k in (4, 35, 100)] == [4, 40, 100]


def test_levels_differ_from_each_other_and_are_at_most_five():
    counts = [400, 300, 100, 90, 30, 12, 12, 5, 2]
    scales = made_up([0.9] * 9, [0.5] * 9, counts)
    steps = choice.level_scales(scales, 4)
    assert 4 in steps and len(steps) == 5
    runs = [scales[step].runs[0] for step in steps]
    assert max(map(adjusted_rand_score, runs, runs[1:])) < 0.6


@given(seeds)
def test_pooled_votes_are_the_largest_entries_of_the_product(seed):
    A, rng = random_adjacency(seed, m=200)
    partition = rng.integers(9, size=30)
    votes, product = Votes.of(partition, np.ones(30)).pooled(A), A @ np.eye(9)[partition]
    assert np.allclose(votes.values, -np.sort(-product)[:, : votes.values.shape[1]])
    named = np.take_along_axis(product, votes.labels.astype(int), axis=1)
    assert np.allclose(named[votes.values > 0], votes.values[votes.values > 0])


@given(seeds)
def test_the_consensus_of_faulty_copies_is_the_original(seed):
    graph, rng = planted([25] * 4, 0.5, 0.02, seed), np.random.default_rng(seed)
    wrong = rng.random((15, 100)) < 0.15
    copies = np.where(wrong, rng.integers(4, size=wrong.shape), graph.truth)
    runs = [rng.permutation(4).astype(np.uint32)[copy] for copy in copies]
    votes = consensus(graph.adjacency.astype(np.float32), runs, runs[:2], 4)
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
