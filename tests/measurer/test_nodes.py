"""False nodes: finding them, leaving real ones alone, and what a result says of them."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, average_precision_score, roc_auc_score

import silencer
from silencer import cli
from silencer.auto import Auto
from silencer.baselines.node_scores import Participation
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.io.write import write_edge_list
from silencer.measurer import Decoys
from silencer.measurer.bands import bands_of
from silencer.measurer.evidence import Evidence
from silencer.measurer.partners import describe_nodes
from silencer.method import run_method
from silencer.noise.nodes import Spam, Sticky
from silencer.noise.random import Add
from tests.support.graphs import equal_blocks, graph_of, planted


def node_noise(graph, seed=0):
    return Decoys().measure_all(graph, seed)[1].probability


def with_nodes(graph, *partners):
    """`graph` with a new node for each list of `partners`."""
    n, (i, j, _) = graph.n_nodes, edge_list(graph.adjacency)
    new = np.repeat(n + np.arange(len(partners)), list(map(len, partners)))
    A = from_edges(n + len(partners), np.append(i, np.concatenate(partners)), np.append(j, new))
    return Graph(np.arange(A.shape[0]), A)


@pytest.fixture(scope="module")
def spammed():
    """Eight blocks of 50, then 50 spammers with 30 partners each; and the blocks."""
    blocks, rng = planted([50] * 8, 0.3, 0.004), np.random.default_rng(0)
    return with_nodes(blocks, *(rng.choice(400, 30, False) for _ in range(50))), blocks.truth


def test_a_decoy_has_its_twins_degree_and_the_triangles_that_networkx_counts():
    graph, rng = planted([30, 30], 0.12, 0.02), np.random.default_rng(0)
    A, network = graph.adjacency, nx.from_scipy_sparse_array(graph.adjacency)
    _, twins, decoys = bands_of(A, None, rng)
    _, features = describe_nodes(Evidence.of(A, edge_list(A), rng), None, twins, decoys, rng)
    drawn = np.split(decoys.nodes, decoys.counts.cumsum()[:-1])
    assert [len(set(each)) for each in drawn] == [network.degree(twin) for twin in twins]
    lists = [list(network[node]) for node in network] + drawn
    links = [2 * network.subgraph(each).number_of_edges() for each in lists]
    assert np.expm1(features[4]) == pytest.approx(np.minimum(links, 11), abs=1e-4)


@pytest.mark.parametrize("settings", [{}, {"method": "leiden", "measurer": "decoys"}])
def test_spammers_are_named_and_their_edges_are_counted_and_dropped(spammed, settings):
    graph, truth = spammed
    result = silencer.detect(graph, **settings)
    frame = result.to_frame()
    flagged = frame["noise_probability"] > 0.5
    assert flagged[400:].sum() >= 47 and flagged[:400].sum() <= 2
    reasons = set(frame["reason"][400:][flagged[400:]])
    assert reasons == {"Its 30 partners are as unrelated as random nodes."}
    assert f"{flagged.sum()} suspect nodes" in str(result)
    assert adjusted_rand_score(truth, result.labels[:400]) > 0.98
    assert result.labels.min() == 0

    at_suspects = flagged.to_numpy()[result.edges[["source", "target"]]].any(axis=1)
    assert (result.edges["noise_probability"][at_suspects] > 0.5).all()
    assert result.edges["reason"][at_suspects].str.contains("ne of them is a suspect node").all()
    assert result.noise_share == pytest.approx(3000 / graph.adjacency.nnz, rel=1 / 3)
    assert (result.cleaned().adjacency.sum(axis=1) == 0).tolist() == flagged.tolist()


@pytest.mark.parametrize("k", [None, 8])
def test_suspects_join_a_partners_community_at_every_level(spammed, k):
    graph, steps = spammed[0], []
    result = run_method(Auto(), graph, k, 0, steps.append)
    network = nx.from_scipy_sparse_array(graph.adjacency)
    for level in result.hierarchy:
        sizes = np.bincount(level.labels)
        assert (np.diff(sizes) <= 0).all() and len(level.community_stability) == len(sizes)
        for label in range(len(sizes)):
            assert nx.is_connected(network.subgraph(np.flatnonzero(level.labels == label)))
    assert result.n_communities == 8 and [step.done for step in steps] == [1, 2, 3, 4]
    assert np.median(steps[0].silenced()[400:].data) == 1


def test_the_command_the_exports_and_annotate_hold_the_nodes_scores(spammed, tmp_path, capsys):
    write_edge_list(spammed[0], file := tmp_path / "g.csv")
    nodes, network = tmp_path / "nodes.csv", tmp_path / "g.graphml"
    assert cli.main(["detect", str(file), "--nodes", str(nodes), "-o", str(network)]) == 0
    table, result = pd.read_csv(nodes), silencer.detect(file)
    assert table["noise_probability"].is_monotonic_decreasing and (table["node"][:45] >= 400).all()
    first, ties = table.iloc[0], pd.read_csv(file)
    annotated = result.annotate(nx.from_pandas_edgelist(ties))
    for data in nx.read_graphml(network).nodes[str(first.node)], annotated.nodes[first.node]:
        assert data["reason"] == first.reason
        assert data["noise_probability"] == pytest.approx(first.noise_probability, abs=1e-3)
    of_targets = result.annotate(ties)["target_noise_probability"]
    assert np.mean((of_targets > 0.5) == (ties["target"] >= 400)) > 0.97

    assert cli.main(["detect", str(file), "--method", "leiden", "--nodes", str(nodes)]) == 1
    assert "leiden scores no nodes" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["polblogs", "cstr", "twitter_olympics"])
@pytest.mark.parametrize("noise", [Spam(), Sticky()])
def test_false_nodes_are_found_in_every_kind_of_graph(dataset, name, noise):
    graph = noise.apply(dataset(name), 0).graph
    false = np.arange(graph.n_nodes) >= dataset(name).n_nodes
    p = node_noise(replace(graph, sides=None))
    rival = run_method(Participation(), graph, None, 0).node_noise
    assert average_precision_score(false, p) > max(average_precision_score(false, rival), 0.6)
    assert np.mean(p[~false] > 0.5) < 0.02


@pytest.mark.parametrize("kind", ["attributes", "weight", "direction"])
def test_attributes_weights_and_directions_are_evidence(kind):
    rng, blocks = np.random.default_rng(0), equal_blocks(8, 150, 7, 0.8)
    graph, n = Spam().apply(blocks, 0).graph, blocks.n_nodes
    i, j, _ = edge_list(graph.adjacency)
    if kind == "attributes":
        labels = np.append(blocks.truth, rng.integers(8, size=graph.n_nodes - n))
        told = replace(graph, attributes=np.eye(8)[labels] + rng.normal(0, 0.2, (len(labels), 8)))
    elif kind == "weight":
        weights = rng.lognormal(np.where(j < n, 0, -1), 0.5)
        told = replace(graph, adjacency=from_edges(graph.n_nodes, i, j, weights))
    else:
        back = rng.random(len(i)) < np.where(j < n, 0.7, 0.05)
        ends = np.append(j, i[back]), np.append(i, j[back])
        told = replace(graph, arcs=csr_array((np.ones(len(ends[0])), ends), graph.adjacency.shape))
    false, scores = np.arange(graph.n_nodes) >= n, Decoys().measure_all(told, 0)[1]
    before = average_precision_score(false, node_noise(graph))
    assert average_precision_score(false, scores.probability) > before + 0.1
    assert scores.drivers[kind][false].mean() > 0.3


def test_hubs_brokers_and_leaves_are_not_suspect_even_among_spammers():
    blocks, rng = planted([50] * 8, 0.3, 0.004), np.random.default_rng(0)
    first, second, third = (np.flatnonzero(blocks.truth == block) for block in range(3))
    real = [first, [*first, *second], [*second[:8], *third[:8]], [5], [77], range(400)]
    p = node_noise(with_nodes(blocks, *real, *(rng.choice(400, 16, False) for _ in range(30))))
    assert p[400:406].max() < 0.5 < np.median(p[406:])


def similarities():
    groups, rng = np.arange(90) % 3, np.random.default_rng(0)
    half = np.triu(0.3 + 0.4 * (groups[:, None] == groups) + rng.uniform(0, 0.2, (90, 90)), 1)
    return Graph(np.arange(90), half + half.T)


CLEAN = {
    "an edge": lambda: graph_of(nx.path_graph(2)),
    "a star": lambda: graph_of(nx.star_graph(200)),
    "a windmill": lambda: graph_of(nx.windmill_graph(20, 5)),
    "a tree": lambda: graph_of(nx.random_labeled_tree(500, seed=0)),
    "random": lambda: graph_of(nx.gnm_random_graph(600, 3000, 0)),
    "random with hubs": lambda: graph_of(nx.barabasi_albert_graph(1500, 5, 0)),
    "karate": lambda: graph_of(nx.karate_club_graph()),
    "one large block and small ones": lambda: planted([600] + [15] * 6, [0.02] + [0.9] * 6, 0.0005),
    "a similarity matrix": similarities,
}


@pytest.mark.parametrize("name", CLEAN)
def test_no_node_of_a_clean_graph_is_suspect(name):
    assert node_noise(CLEAN[name]()).max() < 0.5


@pytest.mark.parametrize("share", [0.5, 1])
def test_random_edges_do_not_make_real_nodes_suspect(dataset, share):
    graph = Add(share).apply(dataset("cora"), 0).graph
    assert np.mean(Decoys().measure_all(graph, 0)[1].probability > 0.5) < 0.005


def test_cliques_of_unlike_nodes_are_suspect_only_with_attributes(dataset):
    cora = dataset("cora")
    groups = np.random.default_rng(0).permutation(cora.n_nodes)[:100].reshape(10, 10)
    pairs = np.array([pair for group in groups for pair in combinations(group, 2)])
    graph = replace(cora, adjacency=cora.adjacency.maximum(from_edges(cora.n_nodes, *pairs.T)))
    i, j, _ = edge_list(graph.adjacency)
    false, p = cora.adjacency[i, j] == 0, Decoys().measure(graph, 0)
    assert roc_auc_score(false, p) > 0.9 and np.mean(p[false] > 0.5) > 0.9
    assert roc_auc_score(false, Decoys().measure(replace(graph, attributes=None), 0)) < 0.3
