"""What a Result gives back, against networkx and on results whose content is known."""

import logging
import pickle
import re
from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.sparse import coo_array

import silencer
from silencer import InputError, Result, cli, read_graph
from silencer.core.graph import edge_list
from silencer.results import files


def scored(data, seed=0, **options):
    """A result with random labels and probabilities."""
    graph, rng = read_graph(data, **options), np.random.default_rng(seed)
    sources, targets, _ = edge_list(graph.adjacency)
    noise = coo_array((rng.random(len(sources)), (sources, targets)), graph.adjacency.shape)
    labels = np.where(np.diff(graph.adjacency.indptr), rng.integers(3, size=graph.n_nodes), -1)
    return Result(graph.nodes, labels, rng.random(graph.n_nodes), noise, graph=graph)


def sparse_network(seed):
    network = nx.gnm_random_graph(60, 70 + 30 * seed, seed=seed)
    nx.set_edge_attributes(network, {(u, v): 1.5 + u * v for u, v in network.edges}, "weight")
    return network


def by_pair(edges, column="noise_probability", ends=("source", "target")):
    pairs = zip(edges[ends[0]], edges[ends[1]], strict=True)
    return dict(zip((frozenset(map(str, pair)) for pair in pairs), edges[column], strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_the_evidence_is_what_networkx_finds(seed):
    network = sparse_network(seed)
    result, bridges = scored(network), set(map(frozenset, nx.bridges(network)))
    assert list(result.edges)[:4] == ["source", "target", "noise_probability", "weight"]
    assert result.edges.noise_probability.is_monotonic_decreasing
    assert len(result.edges) == network.number_of_edges() and bridges
    for edge in result.edges.itertuples():
        u, v = edge.source, edge.target
        assert edge.weight == network[u][v]["weight"]
        assert (edge.source_degree, edge.target_degree) == (network.degree[u], network.degree[v])
        assert edge.shared_neighbours == len(nx.common_neighbors(network, u, v))
        assert edge.bridge == ({u, v} in bridges)
        assert edge.between_communities == (result.labels[u] != result.labels[v])


def test_a_reason_names_only_what_drove_the_score_and_is_true():
    result, rng = scored(sparse_network(2)), np.random.default_rng(1)
    kinds = "paths", "degrees", "communities", "weight", "attributes"
    drivers = {kind: rng.normal(size=result.edge_noise.nnz) for kind in kinds}
    result = replace(result, edge_drivers=drivers, edge_likeness=rng.random(result.edge_noise.nnz))
    edges, order = result.edges, np.argsort(-result.edge_noise.data)
    paths, degrees, communities, weight, attributes = (drivers[kind][order] for kind in kinds)
    low = edges[["source_degree", "target_degree"]].min(axis=1)
    claims = {
        "no neighbour in common": (paths, edges.shared_neighbours == 0),
        "no other edge": (degrees, low == 1),
        "has only 3 edges": (degrees, low == 3),
        "in different communities": (communities, edges.between_communities),
        "weight is low": (weight, edges.weight <= edges.weight.median()),
        "attributes are unlike": (attributes, edges.likeness < edges.likeness.median()),
    }
    suspect = edges.noise_probability > 0.5
    strongest = pd.DataFrame([driver for driver, _ in claims.values()]).max()
    for words, (driver, holds) in claims.items():
        said = edges.reason.str.contains(words)
        assert (holds & (driver > 0))[said].all()
        assert said[suspect & holds & (driver == strongest) & (driver > 1)].all()
    assert edges.reason[suspect].str.fullmatch(r"[A-Z][^.]+\.").all()
    assert edges.reason.nunique() > 15 and set(edges.reason[~suspect]) == {""}


def test_evidence_ranks_edges_of_equal_probability():
    result = scored(nx.path_graph(4))
    result.edge_noise.data[:] = 1
    result = replace(result, edge_drivers={"paths": np.array([30.0, 50.0, 40.0])})
    assert result.edges.source.tolist() == [1, 2, 0]


@pytest.mark.parametrize(("seed", "threshold"), [(0, 0.5), (1, 0.2), (2, 0.0), (2, 1.0)])
def test_cleaning_keeps_the_components_with_the_least_suspect_edges(seed, threshold):
    network = sparse_network(seed)
    result = scored(network, seed)
    doubts = nx.from_pandas_edgelist(result.edges, edge_attr="noise_probability")
    expected = nx.minimum_spanning_tree(doubts, "noise_probability")
    expected.add_edges_from(
        e[:2] for e in doubts.edges(data="noise_probability") if e[2] <= threshold
    )
    graph = result.cleaned(threshold)
    found = nx.from_scipy_sparse_array(graph.adjacency)
    assert nx.utils.edges_equal(found.edges, expected.edges)
    assert all(network[u][v]["weight"] == w for u, v, w in found.edges(data="weight"))
    assert list(nx.connected_components(found)) == list(nx.connected_components(network))


@pytest.mark.parametrize("name", ["clean.csv", "clean.graphml", "clean.gexf"])
def test_the_cleaned_file_reads_back_as_the_cleaned_graph(name, tmp_path):
    result = scored(sparse_network(0))
    (tmp_path / name).write_bytes(b"".join(files.cleaned_file(result, result.cleaned(), name)))
    assert (read_graph(tmp_path / name).adjacency != result.cleaned().adjacency).nnz == 0


@pytest.mark.parametrize("through_file", [False, True])
def test_annotate_keeps_the_table_as_it_is(through_file, tmp_path):
    ties = nx.to_pandas_edgelist(sparse_network(1), "to", "from").sample(frac=1, random_state=0)
    ties.iloc[::2, :2] = ties.iloc[::2, 1::-1].to_numpy(copy=True)
    ties = pd.concat([ties, ties[:3], pd.DataFrame({"to": [5], "from": [5], "weight": [1.0]})])
    ties.insert(0, "batch", np.arange(len(ties)) % 50)
    ties["reason"] = "mine"
    ties.assign(**{end: ties[end].map("{:03}".format) for end in ("to", "from")}).to_csv(
        tmp_path / "ties.csv", index=False
    )
    result = scored(tmp_path / "ties.csv" if through_file else ties, source="to", target="from")
    before, annotated = ties.copy(), result.annotate(ties)
    pd.testing.assert_frame_equal(annotated[list(ties)], before)
    pd.testing.assert_frame_equal(ties, before)
    expected = by_pair(result.edges.astype({"source": int, "target": int}))
    assert by_pair(annotated[:-1], ends=("to", "from")) == expected
    assert annotated.iloc[-1][["noise_probability", "bridge", "silencer_reason"]].isna().all()
    community = dict(zip(map(int, result.nodes), result.labels, strict=True))
    assert annotated["from_community"].tolist() == ties["from"].map(community).tolist()
    kept = by_pair(annotated[~annotated["dropped"].fillna(True)], ends=("to", "from"))
    assert len(kept) == result.cleaned().adjacency.nnz // 2 < len(expected)


def test_annotate_finds_two_mode_nodes_and_ends_in_the_index():
    wrote = pd.DataFrame({"author": [1, 1, 2, 3], "paper": [1, 2, 1, 1], "pages": [4, 5, 6, 7]})
    result = scored(wrote, two_mode=True, ignore_weights=True)
    expected = by_pair(result.edges)
    expected = [expected[frozenset([f"author {a}", f"paper {p}"])] for a, p, _ in wrote.to_numpy()]
    for table in wrote, wrote.set_index(["author", "paper"]):
        assert result.annotate(table)["noise_probability"].tolist() == expected
    assert result.annotate(wrote, "paper", "author")["paper_degree"].tolist() == [3, 1, 3, 3]


def test_annotate_keeps_a_graph_as_it_is(tmp_path):
    network = nx.MultiDiGraph([("b", "a"), ("a", "b"), ("b", "a"), ("c", "b"), ("c", "c")])
    network.nodes["a"]["community"] = "mine"
    result = scored(network)
    annotated, expected = result.annotate(network), by_pair(result.edges)
    assert list(annotated.edges) == list(network.edges) and not network.edges["c", "b", 0]
    assert annotated.nodes["a"]["community"] == "mine"
    assert [label for _, label in annotated.nodes(data="silencer_community")] == list(result.labels)
    for u, v, probability in annotated.edges(data="noise_probability"):
        assert probability == expected.get(frozenset([u, v]))
    nx.write_graphml(annotated, tmp_path / "plain_types.graphml")

    other = igraph.Graph.TupleList([("c", "b"), ("a", "b")], directed=True)
    copy = result.annotate(other)
    assert copy.es["noise_probability"] == [expected[frozenset(pair)] for pair in ("bc", "ab")]
    assert copy.vs["community"] == list(result.labels[[2, 0, 1]]) and not other.es.attributes()


def test_annotate_names_what_does_not_fit(caplog):
    result = scored(nx.path_graph("abc"))
    for data, cause in [
        (pd.DataFrame({"x": ["p"], "y": [["q"]]}), "no two columns"),
        (nx.path_graph(3), "no node in common"),
        ([("a", "b")], "not list"),
    ]:
        with pytest.raises(InputError, match=cause):
            result.annotate(data)
    with caplog.at_level(logging.WARNING, "silencer"):
        result.annotate(pd.DataFrame({"x": ["a", "a"], "y": ["b", None]}))
    assert "an end of 1 edge" in caplog.text


def test_a_method_without_scores_annotates_but_cannot_clean():
    result = replace(scored(nx.path_graph(3)), edge_noise=None, confidence=None)
    assert result.edges is None and result.to_frame().confidence.isna().all()
    assert result.annotate(nx.path_graph(3)).edges[0, 1]["bridge"] is True
    with pytest.raises(InputError, match="scores no edges"):
        result.cleaned()


def test_the_files_hold_the_frames_and_the_command_says_what_print_does(tmp_path, capsys):
    nx.write_edgelist(nx.les_miserables_graph(), file := tmp_path / "g.txt", data=["weight"])
    nodes, edges = tmp_path / "n.csv", tmp_path / "e.csv"
    assert cli.main(["detect", str(file), "-o", str(nodes), "--edges", str(edges)]) == 0
    result = silencer.detect(file)
    assert f"{result}\n" in capsys.readouterr().err and str(result).startswith("Found")
    for path, frame in (nodes, result.to_frame()), (edges, result.edges):
        frame = frame.astype({"reason": "str"})
        pd.testing.assert_frame_equal(
            pd.read_csv(path).astype({"reason": "str"}).fillna({"reason": ""}),
            frame,
            check_dtype=False,
            atol=1e-4,
        )


@pytest.mark.parametrize("suffix", ["graphml", "gexf"])
def test_network_files_keep_attributes_and_have_a_layout(suffix, tmp_path):
    odd = '<a> & "b"\t\n'
    network = nx.relabel_nodes(nx.ring_of_cliques(130, 4), {0: odd})
    given = {"community": odd, "age": 3, "height": 1.5, "member": True}
    network.add_node(odd, **given)
    network.add_node("loner", height=2)
    result = scored(network)
    place = {node: i for i, node in enumerate(nx.ring_of_cliques(130, 4))}
    result = replace(result, labels=np.array([*(node // 4 for node in place), -1]))
    files.write_communities(result, path := tmp_path / f"g.{suffix}")
    read = getattr(nx, f"read_{suffix}")(path)
    assert given.items() <= read.nodes[odd].items() and "age" not in read.nodes["loner"]
    assert [label for _, label in read.nodes(data="silencer_community")] == list(result.labels)
    assert by_pair(nx.to_pandas_edgelist(read), "reason") == by_pair(result.edges, "reason")
    places = [node["viz"]["position"] if "viz" in node else node for node in read.nodes.values()]
    places = np.array([complex(at["x"], at["y"]) for at in places])
    distance = abs(places[:, None] - places) + np.diag(np.full(len(places), np.inf))
    assert distance.min() > 20
    assert (result.labels[distance.argmin(axis=1)] == result.labels)[:-1].all()


def test_a_notebook_and_matplotlib_show_it():
    result = scored(nx.relabel_nodes(nx.wheel_graph(9), {0: "<b>hub"}))
    html = result._repr_html_()
    assert "&lt;b&gt;hub" in html and "<b>" not in html
    assert len(re.findall("<tr>", html.partition("<tbody>")[2])) == result.n_communities
    ax = Figure().add_subplot()
    assert result.plot(ax) is ax
    *_, suspects, discs = ax.collections
    assert len(discs.get_paths()) == 9
    assert len(suspects.get_segments()) == (result.edges.noise_probability > 0.5).sum()
    assert "Found 1 community" in Result(np.arange(2), np.zeros(2, int))._repr_html_()


def test_a_result_from_another_process_gives_the_same_tables(dataset, tmp_path):
    result = silencer.detect(dataset("cora"))
    copy = pickle.loads(pickle.dumps(result))
    assert copy.edges.equals(result.edges) and copy.to_frame().equals(result.to_frame())
    assert copy.missing_edges(5).equals(result.missing_edges(5))
    assert copy.memberships.equals(result.memberships)
    assert copy.cleaned().summary == result.cleaned().summary
    copy.to_html(tmp_path / "page.html")
