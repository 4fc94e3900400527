"""`silencer.detect` on the objects of other libraries."""

import inspect
import itertools
import random
from dataclasses import replace
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import silencer
from silencer import cli
from silencer.core.adjacency import SparseLowRank
from silencer.io.convert import as_graph
from tests.support.graphs_on_file import nested_groups

KARATE = nx.karate_club_graph()
MATRIX = nx.to_numpy_array(KARATE)


def renamed(weight):
    network = nx.empty_graph(34)
    network.add_weighted_edges_from(KARATE.edges(data="weight"), weight)
    return network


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
        nx.to_pandas_adjacency(KARATE).iloc[:, ::-1],
        nx.to_pandas_adjacency(KARATE).rename(columns=str),
        nx.to_pandas_edgelist(KARATE).set_index(["source", "target"]).weight,
        list(KARATE.edges(data="weight")),
        list(KARATE.edges(data=True)),
        pd.DataFrame(KARATE.edges(data="weight")),
        nx.to_pandas_adjacency(KARATE, nonedge=np.nan),
        np.array(list(KARATE.edges(data="weight")), float),
        renamed("Weight"),
        renamed("value"),
        silencer.Graph(np.arange(34), scipy.sparse.csr_array(MATRIX)),
        silencer.Graph(np.arange(34), scipy.sparse.csr_array(np.triu(MATRIX))),
        silencer.Graph(list(range(34)), MATRIX + np.eye(34)),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_input_gives_the_same_graph(data):
    graph = silencer.read_graph(data)
    assert list(graph.nodes) == list(range(34))
    np.testing.assert_array_equal(graph.adjacency.toarray(), MATRIX)
    assert (graph.adjacency.dtype, graph.adjacency.indices.dtype) == (np.float64, np.int32)


def test_a_square_frame_with_numbered_headings_is_a_matrix():
    names = [f"id{i}" for i in range(1, 35)]
    graph = silencer.read_graph(pd.DataFrame(MATRIX, columns=names))
    order = [names.index(node) for node in graph.nodes]
    np.testing.assert_array_equal(graph.adjacency.toarray(), MATRIX[order][:, order])


def test_a_frames_own_labels_come_before_positions():
    frame = pd.DataFrame([("x", "a", "b"), ("y", "b", "c")])
    assert list(silencer.read_graph(frame, source=1, target=2).nodes) == ["a", "b", "c"]


def test_a_cross_table_keeps_its_names():
    table = pd.DataFrame(np.eye(5, 3, dtype=int), [11, 12, 15, 17, 19], ["gym", "pub", "zoo"])
    assert set(silencer.read_graph(table).nodes) == {11, 12, 15, 17, 19, "gym", "pub", "zoo"}


def test_pairs_are_edges():
    graph = silencer.read_graph(np.array(KARATE.edges))
    np.testing.assert_array_equal(graph.adjacency.toarray(), MATRIX > 0)
    triangle = silencer.read_graph([(0, 1, 5), (1, 2, 4), (2, 0, 3)], layout="edges")
    assert triangle.adjacency.toarray().tolist() == [[0, 5, 3], [5, 0, 4], [3, 4, 0]]


def test_detect_takes_the_readers_options(tmp_path):
    """Everybody has written to everybody, and only the repeats show the two groups."""
    pairs = itertools.permutations(range(8), 2)
    rows = [("hi", a, b) for a, b in pairs for _ in range(9 if a // 4 == b // 4 else 1)]
    frame = pd.DataFrame(rows, columns=["text", "who", "whom"])
    frame.to_csv(tmp_path / "a.csv", index=False)
    for data in (frame, tmp_path / "a.csv"):
        result = silencer.detect(data, source="who", target="whom", count_repeats=True)
        assert {frozenset(map(int, g)) for g in groups(result)} == {
            frozenset(range(4)),
            frozenset(range(4, 8)),
        }


def test_every_reader_option_is_offered_everywhere():
    options = list(inspect.signature(silencer.read_graph).parameters)[1:]
    config = Path(__file__).parents[1].joinpath("conf/dataset/file.yaml").read_text()
    assert all(f"\n{option}: " in config for option in options)
    flags = [f"--{option.replace('_', '-')}" for option in options]
    for flag in flags:
        assert cli._parser().parse_known_args(["detect", "a", flag, "1"])[1] in ([], ["1"])


def test_two_kinds_of_node_stay_apart():
    frame = pd.DataFrame({"paper": [1, 1, 2], "author": [1, 2, 2]})
    with pytest.raises(silencer.InputError, match="two_mode=True"):
        silencer.read_graph(frame)
    graph = silencer.read_graph(frame, two_mode=True)
    assert list(graph.nodes) == ["author 1", "author 2", "paper 1", "paper 2"]
    assert graph.adjacency.toarray()[2:, :2].tolist() == [[1, 1], [0, 1]]

    graph = silencer.read_graph(MATRIX[:10])
    np.testing.assert_array_equal(graph.adjacency.toarray()[:10, 10:], MATRIX[:10])
    assert (graph.nodes[0], graph.nodes[10], graph.n_nodes) == ("row 0", "column 0", 44)


@pytest.mark.parametrize("data", [KARATE, igraph.Graph.from_networkx(KARATE)])
def test_a_node_attribute_serves_as_truth(data):
    graph = silencer.read_graph(data, truth="club")
    assert list(graph.node_data["club"]) == [club for _, club in KARATE.nodes(data="club")]
    assert list(graph.truth) == [club == "Officer" for _, club in KARATE.nodes(data="club")]


def test_a_sound_graph_enters_as_it_is():
    graph = as_graph(KARATE)
    mixed = replace(graph, adjacency=SparseLowRank(*[graph.adjacency] * 3))
    assert as_graph(graph) is graph
    assert as_graph(mixed) is mixed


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
        ([list("abcd")] * 4, "real numbers"),
        ([(0, 1, 5), (1, 2, 4), (2, 0, 3)], "layout='edges' or layout='matrix'"),
        (np.array([[0, 1, 5], [1, 2, 4], [2, 0, 3]]), "layout='edges' or layout='matrix'"),
        ([(0, 1), (1, 2)], "layout='edges' or layout='matrix'"),
        (np.array([[0, 1, 2, 3], [1, 2, 3, 0]]), "one edge in each row"),
        (np.zeros((3, 3)), "no edges"),
        (nx.Graph(), "no edges"),
        (nx.Graph([(0, 1, {"weight": np.nan})]), "weight nan"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", None]}), "row 1: .*missing"),
        (pd.DataFrame({"x": [1], "y": [2], "z": [3]}), "source='x', target='y'"),
        (pd.DataFrame(columns=["source", "target"]), "no edges"),
        ({"a": "b"}, "not dict"),
        ("missing.csv", "missing.csv: No such file"),
    ],
)
def test_bad_input(data, message):
    with pytest.raises(silencer.InputError, match=message):
        silencer.detect(data)


@pytest.mark.parametrize(("level", "size"), [("coarse", 60), (0, 60), ("fine", 15)])
def test_a_level_can_be_chosen(level, size):
    result = silencer.detect(nested_groups(), level=level)
    assert groups(result) == {frozenset(range(i, i + size)) for i in range(0, 180, size)}


@pytest.mark.parametrize("measurer", [None, "loss", "decoys"])
def test_another_method_scores_edges_only_with_decoys(measurer):
    result = silencer.detect(nx.barbell_graph(6, 0), method="leiden", measurer=measurer)
    assert groups(result) == {frozenset(range(6)), frozenset(range(6, 12))}
    assert (result.edges is not None) == (measurer == "decoys")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "louvain"}, "method must be one of auto"),
        ({"measurer": "ears"}, "measurer must be one of"),
        ({"measurer": "decoys"}, "auto already"),
        ({"method": "leiden", "level": "fine"}, "has no levels"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(silencer.InputError, match=message):
        silencer.detect(KARATE, **settings)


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
