"""A Graph checks its parts once, and keeps its sides and arcs."""

import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, lil_matrix

from silencer import Graph, InputError
from silencer.core import standard_form
from silencer.core.graph import EdgeData

MATRIX = nx.to_numpy_array(nx.karate_club_graph())
NODES = np.arange(34)
ARCS = np.array([[0, 2, 0, 0], [3, 0, 1, 0], [0, 0, 0, 0], [0, 0, 4, 0]])


@pytest.mark.parametrize("kind", [np.array, lil_matrix, csr_array, np.float32, np.ndarray.tolist])
def test_any_matrix_takes_the_standard_form(kind):
    graph = Graph(list(NODES), kind(MATRIX + np.eye(34)))
    A = graph.adjacency
    assert (type(A), A.dtype, A.indices.dtype) == (csr_array, np.float64, np.int32)
    assert np.array_equal(A.toarray(), MATRIX) and graph.arcs is None


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"nodes": np.arange(5)}, "5 nodes cannot have"),
        ({"nodes": np.zeros(34)}, "distinct"),
        ({"adjacency": -MATRIX}, "not negative"),
        ({"truth": np.arange(3)}, "truth"),
        ({"sides": np.zeros(3)}, "sides"),
        ({"sides": NODES}, "0 or 1"),
        ({"node_data": {"age": np.arange(3)}}, "age"),
        ({"attributes": np.eye(2)}, "a row for each of 34 nodes"),
        ({"arcs": np.triu(MATRIX, 2)}, "same pairs"),
    ],
)
def test_parts_that_do_not_fit_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        Graph(**{"nodes": NODES, "adjacency": MATRIX} | parts)
    with pytest.raises(InputError, match=message):
        replace(Graph(NODES, MATRIX), **parts)


def test_replace_does_not_check_the_parts_that_it_keeps(monkeypatch):
    graph = pickle.loads(pickle.dumps(Graph(np.arange(4), ARCS)))
    monkeypatch.delattr(standard_form, "as_weights")
    assert replace(graph, summary="kept").arcs is graph.arcs


def test_arcs_follow_the_adjacency():
    graph = Graph(np.arange(4), ARCS)
    assert np.array_equal(graph.arcs.toarray(), ARCS)
    A = lil_matrix(graph.adjacency / 2)
    A[1, 2] = A[2, 1] = 0
    A[0, 3] = 7
    changed = replace(graph, adjacency=A).arcs.toarray()
    assert sorted([changed[0, 3], changed[3, 0]]) == [0, 7]
    changed[0, 3] = changed[3, 0] = 0
    assert np.array_equal(changed, np.where(ARCS > 1, ARCS / 2, 0))
    grown = replace(graph, nodes=np.arange(5), adjacency=np.pad(graph.adjacency.toarray(), (0, 1)))
    assert np.array_equal(grown.arcs.toarray(), np.pad(ARCS, (0, 1)))
    assert replace(graph, adjacency=np.zeros((4, 4))).arcs.nnz == 0
    assert replace(Graph(np.arange(4), ARCS + ARCS.T), adjacency=ARCS).arcs is None


def test_a_subgraph_keeps_what_is_known_of_its_nodes():
    graph = Graph(
        np.array(list("abcd")),
        ARCS,
        np.array([0, 0, 1, 1]),
        sides=[0, 1, 0, 1],
        attributes=csr_array(np.eye(4)),
        node_data={"age": np.arange(4)},
        edge_data=EdgeData(np.array([0, 3]), np.array([1, 2]), {"kind": np.array(["x", "y"])}),
    )
    rows = [3, 1, 2]
    part = graph.subgraph(rows)
    assert list(part.nodes) == list("dbc") and list(part.node_data["age"]) == rows
    assert (list(part.truth), list(part.sides)) == ([1, 0, 1], [1, 1, 0])
    assert np.array_equal(part.attributes.toarray(), np.eye(4)[rows])
    assert np.array_equal(part.arcs.toarray(), ARCS[np.ix_(rows, rows)])
    assert [*part.edge_data.sources, *part.edge_data.targets] == [0, 2]
    assert list(part.edge_data.columns["kind"]) == ["y"]
