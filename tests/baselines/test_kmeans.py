import networkx as nx
import numpy as np
import pytest

from silencer import Graph, InputError, read_graph
from silencer.baselines.kmeans import KMeans
from silencer.baselines.smoothed_kmeans import SmoothedKMeans
from silencer.core.metrics import agreement
from silencer.method import run_method

TRUTH = np.arange(200) // 100
A = read_graph(nx.planted_partition_graph(2, 100, 0.1, 0.005, seed=0)).adjacency


def described(separation):
    X = np.random.default_rng(0).normal(size=(200, 4)) + separation * TRUTH[:, None]
    X[0] = 0
    return Graph(np.arange(200), A, attributes=X)


def labels(method, graph):
    return run_method(method, graph, 2, seed=0, attributes=True).labels


def test_kmeans_finds_clear_groups_and_leaves_out_an_unknown_node():
    found = labels(KMeans(restarts=2), described(4))
    assert found[0] == -1 and agreement(TRUTH[1:], found[1:])["ari"] == 1
    with pytest.raises(InputError, match="needs node attributes"):
        run_method(KMeans(), described(4), 2, seed=0)


def test_smoothing_recovers_what_weak_attributes_alone_do_not():
    graph = described(0.7)
    plain, smooth = (labels(kind(restarts=2), graph) for kind in (KMeans, SmoothedKMeans))
    assert agreement(TRUTH, plain)["ari"] < 0.5 and agreement(TRUTH, smooth)["ari"] > 0.9
    assert smooth[0] == smooth[1]


def test_a_step_is_the_normalised_adjacency_with_loops():
    graph, B = described(1), A.toarray() + np.eye(200)
    S = B / np.sqrt(np.outer(B.sum(axis=0), B.sum(axis=0)))
    start, after = (SmoothedKMeans(steps=s).rows(graph, np.random.default_rng(0)) for s in (0, 2))
    assert np.allclose(after, S @ S @ start)
