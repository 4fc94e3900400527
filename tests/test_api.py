"""`silencer.detect` on the objects of other libraries."""

import itertools
import random

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import silencer
from silencer.io.convert import as_graph

KARATE = nx.karate_club_graph()
MATRIX = nx.to_numpy_array(KARATE)


def groups(result):
    return {frozenset(result.nodes[result.labels == label]) for label in set(result.labels)}


@pytest.mark.parametrize(
    "data",
    [
        KARATE,
        KARATE.to_directed(),
        nx.MultiGraph(KARATE),
        igraph.Graph.from_networkx(KARATE),
        MATRIX,
        MATRIX.tolist(),
        np.triu(MATRIX).astype(np.uint8) + np.eye(34, dtype=np.uint8),
        scipy.sparse.csc_matrix(MATRIX),
        scipy.sparse.lil_array(MATRIX),
        nx.to_pandas_edgelist(KARATE)[::-1],
        nx.to_pandas_edgelist(KARATE, "u", "v")[["weight", "u", "v"]],
        nx.to_pandas_adjacency(KARATE),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_input_gives_the_same_graph(data):
    graph = as_graph(data)
    assert list(graph.nodes) == list(range(34))
    np.testing.assert_array_equal(graph.adjacency.toarray(), MATRIX)
    assert (graph.adjacency.dtype, graph.adjacency.indices.dtype) == (np.float64, np.int32)


def test_the_callers_matrix_is_left_alone():
    matrix = scipy.sparse.csr_array(MATRIX + np.eye(34))
    silencer.detect(matrix)
    np.testing.assert_array_equal(matrix.toarray(), MATRIX + np.eye(34))


@pytest.mark.parametrize("kind", [nx.Graph, pd.DataFrame])
def test_nodes_come_back_as_the_same_objects(kind):
    nodes = [1, "1", (1, 2)]
    result = silencer.detect(kind(list(itertools.pairwise(nodes))))
    assert sorted(map(id, result.nodes)) == sorted(map(id, nodes))
    assert set(result.edges.source) | set(result.edges.target) == set(nodes)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ones((3, 2)), "bipartite"),
        (np.ones(3), "2 dimensions"),
        ([[0, -1], [-1, 0]], "weight -1"),
        ([[0, 1j], [1j, 0]], "real numbers"),
        ([["a", "b"], ["b", "c"]], "real numbers"),
        (np.zeros((3, 3)), "no edges"),
        (nx.Graph(), "no edges"),
        (nx.Graph([(0, 1, {"weight": np.nan})]), "weight nan"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", None]}), "row 1: .*missing"),
        (pd.DataFrame({"x": [1], "y": [2], "z": [3]}), "source, target"),
        (pd.DataFrame(columns=["source", "target"]), "no edges"),
        ({"a": "b"}, "not dict"),
        ("missing.csv", "missing.csv: No such file"),
    ],
)
def test_bad_input(data, message):
    with pytest.raises(silencer.InputError, match=message):
        silencer.detect(data)


def test_random_state_may_be_none():
    result = silencer.detect(nx.barbell_graph(6, 0), random_state=None)
    assert groups(result) == {frozenset(range(6)), frozenset(range(6, 12))}


def test_two_triangles_and_a_loner():
    result = silencer.detect(nx.disjoint_union_all([nx.cycle_graph(3)] * 2 + [nx.empty_graph(1)]))
    assert groups(result) == {frozenset({0, 1, 2}), frozenset({3, 4, 5}), frozenset({6})}
    assert result.labels[6] == -1
    assert np.isfinite(result.confidence).all()


@pytest.mark.parametrize("k", [None, 2])
def test_weights_reveal_the_heavy_triangles_of_k6(k):
    matrix = 1 + 9 * np.kron(np.eye(2), np.ones((3, 3)))
    assert groups(silencer.detect(matrix, k)) == {frozenset({0, 1, 2}), frozenset({3, 4, 5})}


def test_partition_ignores_the_unit_of_weight_and_the_order_of_lines(tmp_path):
    rows = list(nx.les_miserables_graph().edges(data="weight"))
    shuffled = [
        (b, a, w) if len(a) % 2 else (a, b, w)
        for a, b, w in random.Random(0).sample(rows, len(rows))
    ]
    partitions = []
    for listed in [rows, shuffled, [(a, b, 1000 * w) for a, b, w in rows]]:
        (tmp_path / "a.txt").write_text("".join(f"{a} {b} {w}\n" for a, b, w in listed))
        partitions.append(groups(silencer.detect(tmp_path / "a.txt")))
    assert len(partitions[0]) > 1
    assert partitions[0] == partitions[1] == partitions[2]
