"""Every format, written by another library and read back; and our own writers."""

import csv
import gzip
import logging
import os
import pickle
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from silencer import Graph, InputError, Result, read_graph
from silencer.core.graph import edge_list
from silencer.io import write
from silencer.io.convert import as_graph
from silencer.results import files

AWKWARD = ["007", "7", "NA", "null", "1" * 22, "Doe, J.", "é & ü", "<b>", "a;b", "字", "&amp;"]
HOSTILE = ["=1+1", "'=1", "@SUM(A1)", "-3", "@alice", "#tag", "%", 'say "hi"', "a\nb", "source"]


@st.composite
def networks(draw, names):
    nodes = draw(st.lists(names, min_size=3, max_size=8, unique=True))
    pairs = st.lists(st.sampled_from(nodes), min_size=2, max_size=2, unique=True)
    network = nx.empty_graph(nodes)
    for pair in draw(st.lists(pairs, min_size=1, max_size=12)):
        network.add_edge(*pair, weight=draw(st.integers(1, 4000)) / 8)
    return network


def assert_same(graph, network):
    assert sorted(graph.nodes) == sorted(network)
    np.testing.assert_array_equal(
        graph.adjacency.toarray(), nx.to_numpy_array(network, list(graph.nodes))
    )
    assert graph.adjacency.has_canonical_format
    assert graph.adjacency.indices.dtype == np.int32


def rows(network):
    loners = [(node, None, None) for node in nx.isolates(network)]
    return [("source", "target", "weight"), *network.edges(data="weight"), *loners]


def write_delimited(network, path):
    with (gzip.open if path.suffix == ".gz" else open)(
        path, "wt", encoding="utf-8", newline=""
    ) as file:
        csv.writer(file, delimiter="\t" if ".tsv" in path.name else ",").writerows(rows(network))


def write_workbook(network, path):
    book = openpyxl.Workbook()
    for row in rows(network):
        book.active.append(row)
    book.save(path)


def write_igraph(network, path):
    other = igraph.Graph.from_networkx(network, vertex_attr_hashable="name")
    other.write(str(path))


WRITERS = [
    ("a.csv", write_delimited),
    ("a.tsv", write_delimited),
    ("a.CSV.gz", write_delimited),
    ("a.xlsx", write_workbook),
    ("a.gml", nx.write_gml),
    ("a.gml.gz", nx.write_gml),
    ("a.graphml", nx.write_graphml),
    ("b.graphml", write_igraph),
    ("a.gexf", nx.write_gexf),
    ("a.net", nx.write_pajek),
]


@pytest.mark.parametrize(("name", "writer"), WRITERS)
@settings(max_examples=12)
@given(networks(st.sampled_from(AWKWARD)))
def test_named_formats_round_trip(tmp_path_factory, name, writer, network):
    path = tmp_path_factory.mktemp("format") / name
    writer(network, path)
    assert_same(read_graph(path), network)


@pytest.mark.parametrize(
    ("name", "first", "writer"),
    [
        ("a.mtx", 1, scipy.io.mmwrite),
        ("dense.mtx", 1, lambda path, A: scipy.io.mmwrite(path, A.toarray())),
        ("a.npz", 0, scipy.sparse.save_npz),
        ("a.mat", 1, lambda path, A: scipy.io.savemat(path, {"A": A, "group": np.ones((99, 2))})),
        ("dense.mat", 1, lambda path, A: scipy.io.savemat(path, {"A": A.toarray()})),
        ("suite.mat", 1, lambda path, A: scipy.io.savemat(path, {"Problem": {"A": A, "id": 1}})),
    ],
)
@settings(max_examples=12)
@given(networks(st.integers()))
def test_matrix_formats_round_trip(tmp_path_factory, name, first, writer, network):
    path = tmp_path_factory.mktemp("format") / name
    writer(path, nx.to_scipy_sparse_array(network))
    assert_same(
        read_graph(path),
        nx.relabel_nodes(network, {n: str(i) for i, n in enumerate(network, first)}),
    )


@settings(max_examples=60)
@given(
    networks(
        st.sampled_from(AWKWARD + HOSTILE)
        | st.text("ab1'\"=-@#,;|. ", min_size=1).filter(lambda s: s == s.strip())
    )
)
def test_our_edge_list_round_trips(tmp_path_factory, network):
    path = tmp_path_factory.mktemp("ours") / "edges.csv"
    write.write_edge_list(as_graph(network), path)
    assert_same(read_graph(path), network)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "weight"),
    [
        ("email-Eu-core.txt", 1005, 16064, 16064),
        ("out.moreno_lesmis", 77, 254, 820),
        ("out.asoiaf", 796, 2823, 32629),
        ("zachary.net", 34, 78, 78),
    ],
)
def test_real_files(unavailable, name, nodes, edges, weight):
    if "SILENCER_SAMPLES" not in os.environ:
        unavailable("SILENCER_SAMPLES names no folder of sample files")
    graph = read_graph(Path(os.environ["SILENCER_SAMPLES"], name))
    assert (graph.n_nodes, graph.adjacency.nnz / 2, graph.adjacency.sum() / 2) == (
        nodes,
        edges,
        weight,
    )


GML = "graph [\nnode [ id 1 ]\nnode [ id 2 ]\nnode [ id 3 ]\n%s\n]"
MTX = "%%MatrixMarket matrix coordinate "
GRAPHML = '<graphml><key id="w" for="edge" attr.name="weight"><default>3</default></key>\n'
GRAPHML += "<graph>%s</graph></graphml>"


@pytest.mark.parametrize(
    ("name", "text", "weights", "summary"),
    [
        (
            "a.gml",
            GML % ("edge [ source 1 target 2 ] " * 2 + "edge [ source 2 target 3 ]"),
            [1, 1],
            "merged 1 repeated edge",
        ),
        (
            "a.gml",
            GML % "directed 0 edge [ source 1 target 2 value 4 ] "
            "edge [ source 2 target 1 value 4 ] edge [ source 2 target 3 ]",
            [8, 1],
            "weights from 'value'",
        ),
        (
            "a.gml",
            GML % "directed 1 edge [ source 1 target 2 value 4 ] "
            "edge [ source 2 target 1 value 4 ] edge [ source 2 target 3 ]",
            [4, 1],
            "weight 1 for 1 edge without it",
        ),
        ("a.net", "*Vertices 3\n*Arcs\n1 2 4\n2 1 4\n*Edges\n2 3\n", [4, 1], "linked both ways"),
        ("a.net", "*Vertices 3\n*Edges\n1 2 4\n2 1 3 c Red\n2 3 c Red\n", [7, 1], "merged 1"),
        ("a.net", "*Vertices 3\n*Matrix\n0 4 0\n4 0\n2\n0 2 0\n", [4, 2], "edges; weights from"),
        ("a.mtx", MTX + "integer general\n3 3 2\n1 2 1.5\n3 2 2\n", [1.5, 2], "2 weighted"),
        (
            "a.gexf",
            '<gexf><graph><edges><edge source="1" target="2" weight="9"><attvalues>'
            '<attvalue for="weight" value="1" end="1"/><attvalue for="weight" value="3" start="1"/>'
            '</attvalues></edge><edge source="2" target="3"/></edges></graph></gexf>',
            [4, 1],
            "over time",
        ),
        (
            "a.json",
            '{"nodes": [{"name": "1"}, {"name": "2"}, {"name": "3"}], "links": '
            '[{"source": 0, "target": 1, "value": 4}, {"source": 1, "target": 2, "value": 2}]}',
            [4, 2],
            "names from 'name'",
        ),
        (
            "a.json",
            '[{"data": {"id": 9, "source": 1, "target": 2}}, {"data": {"source": 3, "target": 2}}]',
            [1, 1],
            "ignored edge attribute 'id'",
        ),
        ("a.sif", "2 pp 1 3\n3\n", [1, 1], "interaction type 'pp'"),
        ("a.net", "*Network x\n*Vertices 3\n*Edgeslist\n2 1 3", [1, 1], "2 unweighted"),
        (
            "a.mtx",
            MTX + "pattern symmetric\n3 3 2\n2 1\n3 2\n",
            [1, 1],
            "2 unweighted edges; nodes are",
        ),
        ("a.mtx", MTX[1:] + "pattern general\n3 3 3\n2 1\n2 1\n3 2\n", [1, 1], "merged 1"),
        ("a.mtx", MTX + "real symmetric\n3 3 3\n2 1 4\n1 2 4\n3 2 1\n", [4, 1], "edges; nodes are"),
        (
            "a.graphml",
            GRAPHML % '<edge source="1" target="2"><data key="w">4</data></edge>'
            '<edge source="2" target="3"/>',
            [4, 3],
            "2 weighted",
        ),
        (
            "a.gexf",
            '<gexf xmlns="http://gexf.net/1.3"><graph><edges>'
            '<edge source="1" target="2" weight="4"/>'
            '<edge source="2" target="3"/></edges></graph></gexf>',
            [4, 1],
            "2 weighted",
        ),
    ],
)
def test_paths_of_three_nodes(tmp_path, caplog, name, text, weights, summary):
    caplog.set_level(logging.INFO, "silencer")
    (tmp_path / name).write_text(text)
    graph = read_graph(tmp_path / name)
    assert list(graph.nodes) == ["1", "2", "3"]
    assert [list(part) for part in edge_list(graph.adjacency)] == [[0, 1], [1, 2], weights]
    assert summary in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.mtx",
            MTX + f"pattern general\n{10**12} {10**12} 1\n1 2\n",
            "nodes are more than the limit",
        ),
        ("a.mtx", MTX + f"pattern general\n9 9 {10**12}\n1 2\n", "edges are more than the limit"),
        ("a.mtx", MTX + "real general\n3 3 1\n1 2 1,5\n", "line 3: ',' is no part of a number"),
        ("a.json", "[" * 10_000, "nesting"),
        ("a.json", '{"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}', "id 'b'"),
        ("a.json", '{"a": 1}', "neither node-link"),
        ("a.sif", "a b\nb c\n", "line 1: .*--format edgelist"),
        ("a.sif", "a pp " + "b" * 2_000_000, "limit"),
        ("a.adjlist", "a " * 1_000_000, "limit"),
        ("a.csv", ("0," * 6000 + "\n") * 3, "columns are more than the limit"),
        ("a.txt", "strict digraph {\n a -> b\n}\n", "DOT files are not read"),
        ("a.txt", '// by hand\ngraph "G" {\n a -- b\n}\n', "DOT files are not read"),
        ("a.txt", "dl n=3 format=edgelist1\ndata:\n1 2\n2 3\n", "UCINET"),
        ("a.txt", "c roads\np sp 3 2\na 1 2 7\na 2 3 7\n", "DIMACS"),
        ("a.txt", "3 2\n2\n1 3\n2\n", "METIS"),
        ("a.gml", GML % "edge [ source 1 target 2 sign -1 ]", "--weight sign --drop-negative"),
        (
            "a.mtx",
            MTX + "real general\n% note\n3 3 2\n1 2 1\n2 3 -1\n",
            "line 5: .*'2' to '3' has weight -1",
        ),
        ("a.mtx", MTX + "real general\n3 3 2\n1 2 1\n2 9 1\n", "Line 4"),
        ("a.net", f"*Vertices {10**12}\n", "more than the limit"),
        ("a.net", "*Vertices 2\n*Edges\n1 x y\n", "line 3"),
        ("a.gml", "graph [ " + "a [ " * 10_000, "nesting"),
        ("a.gml", GML % "edge [ source 1 target 9 ]", "line 5"),
        ("a.gml", GML % "edge [ source 1 target 2 weight NaN ]", "weight nan"),
        ("a.graphml", "<graphml>" + "<a>" * 10_000, "nesting"),
        ("a.graphml", '<!DOCTYPE a [<!ENTITY e "x">]><graphml>&e;</graphml>', "entities"),
        (
            "a.graphml",
            GRAPHML % '<edge source="1" target="2"><data key="w">-1</data></edge>',
            "line 2: .*weight -1",
        ),
        ("a.gexf", "<gexf>\n<graph>", "line 2: not valid XML"),
        *[
            (f"a.{suffix}", "a,b\n", "not a valid")
            for suffix in ["xlsx", "npz", "mat", "gz", "mtx", "json", "parquet", "net", "gml"]
        ],
        *[(f"a.{suffix}", "", "empty") for suffix in ["xlsx", "gml", "graphml"]],
        ("a.gpickle", "x", "not read"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_graph(tmp_path / name)


def test_format_can_be_forced(tmp_path):
    nx.write_gml(nx.path_graph(3), tmp_path / "a.txt")
    assert read_graph(tmp_path / "a.txt", format="gml").adjacency.nnz == 4
    with pytest.raises(InputError, match="--format gml"):
        read_graph(tmp_path / "a.txt")


def test_a_pickle_is_never_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    np.savez(tmp_path / "a.npz", format="csr", shape=np.array([Trap()], object))
    (tmp_path / "b.npz").write_bytes(pickle.dumps(Trap()))
    for name in ["a.npz", "b.npz"]:
        with pytest.raises(InputError):
            read_graph(tmp_path / name)
    assert not (tmp_path / "sprung").exists()


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    nodes = np.array(["=1+1", "@SUM(A1)", "-3", "@alice", "Doe, J."], object)
    result = Result(nodes, np.array([0, 0, 1, 1, -1]), np.array([1, 0.5, 0.25, 0.12345678, 0]))
    files.write_communities(result, tmp_path / "out.csv")
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines())) == [
        ["node", "community", "confidence"],
        ["'=1+1", "0", "1.0000"],
        ["'@SUM(A1)", "0", "0.5000"],
        ["-3", "1", "0.2500"],
        ["@alice", "1", "0.1235"],
        ["Doe, J.", "-1", ""],
    ]
    write.write_edge_list(Graph(nodes, as_graph(np.ones((5, 5))).adjacency), tmp_path / "in.csv")
    graph = read_graph(tmp_path / "in.csv", truth=tmp_path / "out.csv")
    assert dict(zip(graph.nodes, graph.truth, strict=True)) == dict(
        zip(nodes, result.labels, strict=True)
    )


def test_our_csv_writer_agrees_with_the_csv_module(tmp_path):
    network = nx.path_graph([*AWKWARD, 'say "hi"', "a\nb", "#tag"])
    nx.set_edge_attributes(network, 1 / 3, "weight")
    write.write_edge_list(as_graph(network), tmp_path / "ours.csv")
    write_delimited(network, tmp_path / "theirs.csv")
    ours, theirs = (
        list(csv.reader((tmp_path / name).read_text("utf-8").splitlines(keepends=True)))
        for name in ("ours.csv", "theirs.csv")
    )
    assert ours == theirs


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def pieces():
        yield "half"
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(InputError, match=r"out\.csv: .*No space"):
        write.write_text(pieces(), tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
