"""The noises that add and drop nodes, and the rivals and scores that go with them."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from silencer.baselines.node_scores import Clustering, Participation, Scan
from silencer.core.errors import InputError
from silencer.experiment.scoring import average_precision
from silencer.noise.nodes import DropNodes, Farm, Spam, Sticky
from tests.support.graphs import graph_of, planted


def edges(graph):
    pairs = graph.nodes[np.column_stack(graph.adjacency.nonzero())]
    return set(map(frozenset, pairs.tolist()))


@pytest.mark.parametrize("name", ["cora", "cstr", "twitter_football"])
@pytest.mark.parametrize("noise", [Spam(), Spam(targets="degree"), Sticky(), Farm(), DropNodes()])
def test_the_changes_are_recorded_and_the_graph_keeps_its_kind(dataset, name, noise):
    clean = dataset(name)
    noisy = noise.apply(clean, 0)
    graph = noisy.graph
    assert set(map(frozenset, graph.nodes[noisy.added].tolist())) == edges(graph) - edges(clean)
    assert set(map(frozenset, clean.nodes[noisy.removed].tolist())) == edges(clean) - edges(graph)
    assert len(noisy.added) + len(noisy.removed) and edges(noise.apply(clean, 0).graph) == edges(
        graph
    )
    assert (graph.truth[clean.n_nodes :] == -1).all()
    for part in "sides", "arcs", "attributes":
        assert (getattr(graph, part) is None) == (getattr(clean, part) is None)
    if clean.sides is not None:
        assert graph.sides[noisy.added].sum(axis=1).tolist() == [1] * len(noisy.added)


def test_the_new_nodes_have_the_stated_degrees_and_partners(dataset):
    cora = dataset("cora")
    n, degree = cora.n_nodes, np.diff(cora.adjacency.indptr)
    uniform, by_degree, sticky, farm = (
        noise.apply(cora, 0) for noise in (Spam(1), Spam(1, "degree"), Sticky(), Farm())
    )
    assert len(uniform.added) == pytest.approx(degree.sum(), rel=0.1)
    assert degree[uniform.added[:, 0]].mean() == pytest.approx(degree.mean(), rel=0.1)
    assert degree[by_degree.added[:, 0]].mean() == pytest.approx(
        degree @ degree / degree.sum(), 0.1
    )
    assert (sticky.graph.n_nodes - n, len(sticky.added)) == (27, round(degree.sum() / 8))
    groups = nx.connected_components(nx.from_scipy_sparse_array(farm.graph.adjacency[n:, n:]))
    assert sorted(map(len, groups)) == [11] + [20] * 13


@pytest.mark.parametrize(
    "make",
    [lambda: Spam(2), lambda: Spam(targets="hubs"), lambda: Sticky(edges=0), lambda: Farm(size=1)],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(InputError, match="noise"):
        make()


def test_average_precision_is_scikit_learns_with_ties():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(6, size=200) / 5, rng.random(200) < 0.2
    expected = average_precision_score(positive, scores)
    assert average_precision(scores, positive) == pytest.approx(expected)


def test_the_rivals_indices_follow_their_definitions():
    graph = planted([20, 20], 0.5, 0.1)
    A, network = graph.adjacency, nx.from_scipy_sparse_array(graph.adjacency)
    clustering = np.array(list(nx.clustering(network).values()))
    assert Clustering().index(A, graph.truth) == pytest.approx(1 - clustering, abs=1e-5)
    in_first = (A @ (graph.truth == 0)) / A.sum(axis=1)
    assert Participation().index(A, graph.truth) == pytest.approx(2 * in_first * (1 - in_first))
    # Node 6 lies between two cliques of six. With each it shares two of 3 and of 7 neighbours.
    index = Scan().index(graph_of(nx.barbell_graph(6, 1)).adjacency, None)
    assert index.argmax() == 6 and index[6] == pytest.approx(1 - 2 / np.sqrt(21)) and index[0] == 0
