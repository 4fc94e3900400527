"""Results keep a graph's arcs and sides, and its attributes whatever they are called."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import silencer
from silencer import Graph
from silencer.core.graph import EdgeData
from silencer.core.metrics import agreement
from silencer.results import files


def directed():
    """Three groups with stray arcs, a weight for each arc, and a column that tells them apart."""
    network = nx.planted_partition_graph(3, 20, 0.4, 0.01, seed=0, directed=True)
    for number, (u, v) in enumerate(network.edges):
        network[u][v].update(weight=1 + number % 3, note=f"{u} to {v}")
    arcs = nx.to_scipy_sparse_array(network, range(60))
    sources, targets, notes = map(np.array, zip(*network.edges(data="note"), strict=True))
    data = EdgeData(sources, targets, {"note": notes.astype(object)})
    return network, Graph(np.arange(60), arcs.maximum(arcs.T), arcs=arcs, edge_data=data)


def read(pieces, path):
    path.write_bytes(b"".join(pieces))
    if path.suffix == ".csv":
        table = pd.read_csv(path)
        return nx.from_pandas_edgelist(table, edge_attr=True, create_using=nx.DiGraph)
    return getattr(nx, f"read_{path.suffix[1:]}")(path, node_type=int)


def test_the_edge_table_has_each_arc_with_its_weight_and_its_pairs_score():
    network, graph = directed()
    result = silencer.detect(graph)
    edges, noise = result.edges, result.edge_noise
    assert noise.nnz == network.to_undirected().number_of_edges() < len(edges)
    assert sorted(map(tuple, edges[["source", "target"]].to_numpy())) == sorted(network.edges)
    assert edges["noise_probability"].is_monotonic_decreasing
    scores, degree = (noise + noise.T).toarray(), network.to_undirected().degree
    for edge in edges.itertuples():
        u, v = edge.source, edge.target
        assert (edge.weight, edge.noise_probability) == (network[u][v]["weight"], scores[u, v])
        assert (edge.source_degree, edge.target_degree) == (degree[u], degree[v])
        assert edge.both_ways == network.has_edge(v, u)
    both = network.to_undirected(reciprocal=True).number_of_edges()
    assert f"Linked both ways: {both} of {noise.nnz} pairs" in repr(result)


@pytest.mark.parametrize("name", ["g.csv", "g.graphml", "g.gexf"])
def test_files_keep_the_arcs_as_they_came(name, tmp_path):
    network, graph = directed()
    result, path = silencer.detect(graph), tmp_path / name
    is_table = name.endswith("csv")
    whole = files.suspects_file(result) if is_table else files.communities_file(result, path)
    found = read(whole, path)
    assert found.is_directed()
    for key in ["weight"] if is_table else ["weight", "note"]:
        assert nx.get_edge_attributes(found, key) == nx.get_edge_attributes(network, key)

    cleaned = read(files.cleaned_file(result, result.cleaned(), path), path)
    kept = result.cleaned().adjacency
    expected = {(u, v): w for u, v, w in network.edges(data="weight") if kept[u, v]}
    assert nx.get_edge_attributes(cleaned, "weight") == expected
    assert len(expected) < network.number_of_edges()


def test_directed_infomap_follows_the_arcs():
    """Many arcs join the cliques, but all lead onward, so a walk leaves each clique just once."""
    group = np.arange(60) // 15
    chance = np.select([group[:, None] == group, group[:, None] < group], [1, 0.25])
    arcs = np.random.default_rng(0).random(chance.shape) < chance
    graph = Graph(np.arange(60), arcs | arcs.T, arcs=arcs)
    assert silencer.detect(graph, method="infomap").n_communities == 1
    assert agreement(group, silencer.detect(graph, method="infomap_directed").labels)["ari"] == 1


@pytest.mark.parametrize("declared", [True, False])
def test_a_two_mode_result_has_sides_and_reasons_that_fit(declared, tmp_path):
    group, sides = np.arange(240) % 3, np.arange(240) // 120
    chance = np.where(group[:, None] == group, 0.35, 0.01) * (sides[:, None] < sides)
    half = np.random.default_rng(0).random(chance.shape) < chance
    graph = Graph(np.arange(240), half | half.T, sides=sides if declared else None)
    result = silencer.detect(graph)
    assert result.edges["reason"].str.contains("three steps").any()
    assert not result.edges["reason"].str.contains("neighbour").any()
    assert result.to_frame()["side"].tolist() == sides.tolist()
    files.write_communities(result, tmp_path / "c.csv")
    assert pd.read_csv(tmp_path / "c.csv")["side"].tolist() == sides.tolist()
    for path in tmp_path / "g.graphml", tmp_path / "g.gexf":
        found = read(files.communities_file(result, path), path)
        assert nx.get_node_attributes(found, "side") == dict(enumerate(sides))

    half[[0, 130], [4, 134]] = True
    edges = silencer.detect(Graph(graph.nodes, half | half.T, sides=graph.sides)).edges
    strays = edges[edges["reason"] == "They are on the same side."]
    assert sorted(zip(strays["source"], strays["target"], strict=True)) == [(0, 4), (130, 134)]


@pytest.mark.parametrize(
    ("name", "of_nodes", "of_edges"),
    [("g.graphml", ["r", "g", "b", "size"], ["r", "g", "b"]), ("g.gexf", ["viz"], ["key", "id"])],
)
def test_attributes_that_a_reader_would_mistake_get_a_prefix(name, of_nodes, of_edges, tmp_path):
    graph, word = silencer.load_dataset("karate"), np.array(["large"], object)
    graph = replace(
        graph,
        nodes=np.arange(34),
        node_data={key: word.repeat(34) for key in of_nodes},
        edge_data=EdgeData(np.array([1]), np.array([0]), dict.fromkeys(of_edges, word)),
    )
    found = read(files.communities_file(silencer.detect(graph), name), tmp_path / name)
    for data, keys in (found.nodes[0], of_nodes), (found.edges[0, 1], of_edges):
        assert all(data[f"input_{key}"] == "large" != data.get(key) for key in keys)
