"""The reader keeps direction and sides, and joins tables to the nodes that they mean."""

from calendar import month_abbr

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.sparse import csr_array

from silencer import InputError, cli, detect, read_graph
from tests.support.graphs_on_file import readings, ties

ARCS = {("a", "b"): 2, ("b", "a"): 3, ("b", "c"): 4, ("d", "c"): 5}
DIRECTED = nx.DiGraph((*pair, {"weight": weight}) for pair, weight in ARCS.items())
RATINGS = pd.DataFrame({"user": [1, 1, 2, 3, 4, 5, 6], "item": [1, 2, 2, 3, 3, 1, 2]})
RING = "from,to\n1,2\n2,3\n3,4\n4,5\n5,6\n6,1\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def arcs(graph):
    found = graph.arcs.tocoo()
    ends = zip(graph.nodes[found.row], graph.nodes[found.col], strict=True)
    return dict(zip(ends, found.data, strict=True))


def second_side(graph):
    return set(graph.nodes[graph.sides == 1])


def described(graph, column):
    return set(graph.nodes[graph.attributes[:, [graph.attribute_names.index(column)]].nonzero()[0]])


@pytest.mark.parametrize("kind", ["graphml", "gexf", "gml", "pajek", "weighted_edgelist"])
def test_files_keep_their_arcs(tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    getattr(nx, f"write_{kind}")(DIRECTED, path)
    graph = read_graph(path)
    assert arcs(graph) == ARCS and graph.adjacency[0, 1] == 3
    assert "1 pair linked both ways" in graph.summary and "repeated" not in graph.summary
    getattr(nx, f"write_{kind}")(DIRECTED.to_undirected(), path)
    assert read_graph(path).arcs is None


@pytest.mark.parametrize(
    "convert",
    [nx.DiGraph, igraph.Graph.from_networkx, nx.to_pandas_edgelist, nx.to_pandas_adjacency],
)
def test_objects_keep_their_arcs(convert):
    assert arcs(read_graph(convert(DIRECTED))) == ARCS
    for given in convert(DIRECTED), read_graph(convert(DIRECTED)):
        assert arcs(read_graph(given, ignore_weights=True)) == dict.fromkeys(ARCS, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nb c\nc a\n", None),
        ("a b\nb a\nb c\nc b\n", None),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", None),
        ("a b\na b\nb a\nb c\n", "ab ba bc"),
        ("% asym unweighted\na b\nb c\n", "ab bc"),
        ("Source,Target,Type\na,b,Undirected\nc,b,Directed\n", "ab ba cb"),
    ],
)
def test_a_table_is_directed_only_on_evidence(saved, text, expected):
    graph = read_graph(saved(text))
    assert (graph.arcs is None) == (expected is None)
    assert expected is None or arcs(graph) == {tuple(arc): 1 for arc in expected.split()}


def test_sides_are_kept(saved):
    items = {"item 1", "item 2", "item 3"}
    for given in RATINGS, saved(RATINGS.to_csv(index=False)):
        assert second_side(read_graph(given, two_mode=True)) == items
    likes = pd.DataFrame({"from": ["zed", "bob", "bob"], "to": ["tea", "tea", "ale"]})
    for given in likes, saved(likes.to_csv(index=False)):
        assert second_side(read_graph(given)) == {"tea", "ale"}
        assert read_graph(given, two_mode=False).sides is None
    assert list(read_graph(csr_array(np.ones((2, 3)))).sides) == [0, 0, 1, 1, 1]
    assert second_side(read_graph(nx.complete_bipartite_graph(2, 2))) == {2, 3}
    assert second_side(read_graph(igraph.Graph.Full_Bipartite(1, 2))) == {1, 2}
    assert second_side(read_graph(saved("*Vertices 3 1\n*Edges\n1 2\n1 3\n", "a.net"))) == {*"23"}
    mixed = nx.complete_graph(4)
    nx.set_node_attributes(mixed, {0: 0, 1: 0, 2: 1, 3: 1}, "type")
    assert read_graph(mixed).sides is None


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"user_id": [1, 2, 3], "tag": list("xxy")}, {"user 1", "user 2"}),
        ({"id": [1, 2, 3], "tag": list("xxy")}, {"item 1", "item 2"}),
        ({"id": range(1, 8), "tag": list("xyyyyyx")}, {"user 1", "user 7"}),
        ({"id": [1, 1, 2], "is": ["user", "item", "item"], "tag": [*"xyx"]}, {"user 1", "item 2"}),
        ({"node": ["user 3", "item 3", "item 1"], "tag": list("xxy")}, {"user 3", "item 3"}),
    ],
)
def test_tables_join_a_side_by_its_own_ids(saved, table, expected):
    frame = pd.DataFrame(table).rename(columns={"tag": "class"})
    path = saved(frame.to_csv(index=False))
    for given in frame, path:
        graph = read_graph(RATINGS, two_mode=True, attributes=given)
        assert described(graph, "class=x") == expected
        assert second_side(graph) == {"item 1", "item 2", "item 3"}
    graph = read_graph(RATINGS, two_mode=True, truth=path)
    assert set(graph.nodes[graph.truth == 0]) == expected - {"user 7"}


def test_ids_that_fit_both_sides_are_refused():
    table = pd.DataFrame({"id": [1, 2, 3], "tag": list("xxy")})
    with pytest.raises(InputError, match="any of the kinds 'user', 'item'"):
        read_graph(RATINGS[:4], two_mode=True, attributes=table)


def test_columns_of_types_keep_equal_ids_apart(saved):
    rows = [(1, "drug", 1, "gene"), (1, "gene", 2, "gene"), (2, "gene", 1, "organ")]
    frame = pd.DataFrame(rows, columns=["from_id", "from_type", "to_id", "to_type"])
    expected = {frozenset({f"{b} {a}", f"{d} {c}"}): 1 for a, b, c, d in rows}
    asked, graphs = readings(saved(frame.to_csv(index=False)))
    assert asked and ties(graphs[0]) == expected
    annotated = detect(frame, two_mode=True).annotate(frame)
    assert annotated["from_id_degree"].tolist() == [1, 2, 2]
    assert not readings(saved("from,from_type,to,to_type\n1,a,2,b\n2,b,3,a\n"))[0]


@pytest.mark.parametrize("header", ["", "event_id,user_id,item_id\n", "no,who,what\n"])
@pytest.mark.parametrize("serial", ["{}", "10{}", "e{}"])
def test_ids_of_rows_do_not_become_an_end_in_silence(saved, header, serial):
    pairs = [(1, 70), (1, 80), (2, 80), (3, 90), (2, 70), (3, 80)]
    text = "".join(f"{serial.format(i)},{a},{b}\n" for i, (a, b) in enumerate(pairs, 1))
    expected = {frozenset(map(str, pair)): 1 for pair in pairs}
    assert expected in map(ties, readings(saved(header + text))[1])


@pytest.mark.parametrize("header", ["Von,Nach", "Origen,Destino", "От,До", "kuka,kenelle"])
def test_a_header_in_another_language(saved, header):
    graph = read_graph(saved(f"{header}\nAnn,Bob\nBob,Cy\nCy,Di\nDi,Ed\nEd,Ann\n"))
    assert list(graph.nodes) == ["Ann", "Bob", "Cy", "Di", "Ed"]


@pytest.mark.parametrize("name", ["uniprotkb:P{}", "{}"])
def test_a_dash_is_no_partner(saved, name):
    a, b, c, d = map(name.format, range(4))
    text = "#ID(s) interactor A\tID(s) interactor B\tAlias(es) interactor A\n"
    text += "".join(f"{u}\t{v}\t-\n" for u, v in [(a, b), (a, "-"), (b, c), (d, "-"), ("-", c)])
    for given in saved(text), pd.read_csv(saved(text), sep="\t"):
        graph = read_graph(given)
        assert list(graph.nodes) == [a, b, c, d] and graph.adjacency.nnz == 4
        assert "skipped 3 rows" in graph.summary


def test_igraph_keeps_the_ids_that_a_table_uses(tmp_path):
    network = nx.path_graph([3, 0, 2, 1])
    nx.write_graphml(network, path := str(tmp_path / "a.graphml"))
    table = pd.DataFrame({"id": range(4), "tag": list("xyyx")})
    for given in igraph.Graph.from_networkx(network), igraph.Graph.Read_GraphML(path):
        graph = read_graph(given, attributes=table)
        assert ties(graph) == ties(network) and described(graph, "tag=x") == {0, 3}


@pytest.mark.parametrize("kind", ["graphml", "gexf"])
def test_booleans_keep_their_type(tmp_path, kind):
    network = nx.Graph([("a", "b", {"old": False})])
    nx.set_node_attributes(network, {"a": True, "b": False}, "paid")
    getattr(nx, f"write_{kind}")(network, path := tmp_path / f"a.{kind}")
    graph = read_graph(path)
    values = [*graph.node_data["paid"], *graph.edge_data.columns["old"]]
    assert list(map(repr, values)) == ["True", "False", "False"]


def test_annotate_gives_a_dropped_row_no_score(saved):
    rows = [("a", "b", 2.5), ("b", "a", -1.5), ("b", "c", 1), ("c", "a", 1), ("c", "a", 0)]
    frame = pd.DataFrame(rows, columns=["source", "target", "weight"])
    path = saved(frame.to_csv(index=False, sep=";", decimal=","))
    for given, table in (frame, frame), (path, pd.read_csv(path, sep=";")):
        scores = detect(given, drop_negative=True).annotate(table)["noise_probability"]
        assert scores.notna().tolist() == [True, False, True, True, False]
    network = nx.from_pandas_edgelist(frame[:4], edge_attr=True, create_using=nx.DiGraph)
    annotated = detect(network, drop_negative=True).annotate(network)
    assert "suspect" in annotated["a"]["b"] and "suspect" not in annotated["b"]["a"]


def test_matrices_as_other_programs_save_them(tmp_path):
    M = np.random.default_rng(0).integers(1, 9, (5, 5)).astype(np.uint32)
    A = csr_array(M)
    np.savetxt(tmp_path / "a.txt", M)
    banner = "%%MatrixMarket matrix coordinate unsigned-integer general\n"
    scipy.io.mmwrite(tmp_path / "a.mtx", A)
    (tmp_path / "a.mtx").write_text(banner + (tmp_path / "a.mtx").read_text().partition("\n")[2])
    parts = ("data", "indices", "indptr", "shape")
    arrays = {f"{name}_{part}": getattr(A, part) for name in ("adj", "attr") for part in parts}
    np.savez(tmp_path / "a.npz", **arrays)
    for name in "a.txt", "a.mtx", "a.npz":
        assert np.array_equal(read_graph(tmp_path / name).arcs.toarray(), M * (1 - np.eye(5)))
    assert read_graph(A, attributes=tmp_path / "a.npz").attributes.shape[0] == 5


def test_a_folder_of_parquet_files(tmp_path):
    with pytest.raises(InputError, match="no Parquet file"):
        read_graph(tmp_path)
    frame = nx.to_pandas_edgelist(DIRECTED)
    frame[:2].to_parquet(tmp_path / "part-0.parquet")
    frame[2:].to_parquet(tmp_path / "part-1.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert arcs(read_graph(tmp_path)) == ARCS


def test_edges_may_give_the_row_numbers_of_the_nodes(saved):
    table = pd.DataFrame({"name": list("uvwxyz"), "team": list("aabbba")})
    for given in table, saved(table.to_csv(index=False), "nodes.csv"):
        assert described(read_graph(saved(RING), attributes=given), "team=a") == {*"126"}
    with pytest.raises(InputError, match="none of its names"):
        read_graph(saved(RING), attributes=saved(table[:5].to_csv(index=False), "nodes.csv"))


def test_a_table_of_only_ids_and_labels_leaves_the_edges(saved, capsys):
    table = saved("Id,Label\n" + "".join(f"{i},N{i}\n" for i in range(1, 7)), "nodes.csv")
    assert detect(saved(RING), attributes=table).graph.attributes is None
    assert cli.main(["detect", str(saved(RING)), "--attributes", str(table)]) == 0
    assert "the edges alone are used" in capsys.readouterr().err


@pytest.mark.parametrize(
    "form",
    [
        "{m}/{d}/2020",
        "{d}/{m}/2020",
        "{d}.{m}.2020",
        "2020/{m}/{d}",
        "{b} {d}, 2020",
        "{d}-{b}-20",
        "{m}/{d}/20 9:30",
    ],
)
def test_dates_become_numbers_in_their_order(saved, form):
    days = [(1, 9), (1, 28), (2, 3), (4, 1), (11, 2), (12, 1)]
    table = pd.DataFrame(
        {"id": range(1, 7), "joined": [form.format(m=m, d=d, b=month_abbr[m]) for m, d in days]}
    )
    graph = read_graph(saved(RING), attributes=table)
    assert graph.attribute_names == ["joined"] and (np.diff(graph.attributes[:, 0]) > 0).all()
