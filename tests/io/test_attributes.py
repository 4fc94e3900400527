"""Node attributes, from each kind of input to the graph's matrix."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, issparse, save_npz

from silencer import Graph, InputError, detect, load_dataset, read_graph
from silencer.cli import main
from silencer.core.metrics import agreement

N = 60
RNG = np.random.default_rng(0)
BLOCK = np.arange(N) // 20
NAMES = [f"p{i:02}" for i in range(N)]
NETWORK = nx.relabel_nodes(nx.planted_partition_graph(3, 20, 0.4, 0.04, seed=0), NAMES.__getitem__)
EDGES = pd.DataFrame(NETWORK.edges, columns=["source", "target"])
TOPICS = [["graph", "neural", "kernel"], ["tax", "audit", "ledger"], ["client", "deal", "pitch"]]
PEOPLE = pd.DataFrame(
    {
        "email": [f"{name}@example.org" for name in NAMES],
        "person": NAMES,
        "age": 25 + 12 * BLOCK + RNG.integers(0, 9, N) + 0.5,
        "dept": np.array(["Lab", "Books", "Sales"])[np.where(np.arange(N) % 10, BLOCK, 0)],
        "bio": [" ".join(["the", *RNG.choice(TOPICS[block], 4)]) for block in BLOCK],
        "planet": "Earth",
    }
)
PEOPLE.loc[3, "age"] = PEOPLE.loc[4, "dept"] = PEOPLE.loc[5, "bio"] = None


def columns(graph):
    X = graph.attributes.toarray() if issparse(graph.attributes) else graph.attributes
    return pd.DataFrame(X, graph.nodes, graph.attribute_names)


def read(attributes, **options):
    return read_graph(EDGES, attributes=attributes, **options)


def test_the_nodes_keep_the_columns_of_their_table_as_written():
    codes = [f"{i:03}" for i in range(N)]
    table = PEOPLE.assign(code=codes, rooms=["NA", *map(str, range(1, N))], key=[10**17 + 1] * N)
    graph = read(table.drop(7)[::-1])
    kept = pd.DataFrame(graph.node_data, graph.nodes).loc[NAMES]
    assert list(kept) == ["email", "age", "dept", "bio", "planet", "code", "rooms", "key"]
    assert (
        kept.loc["p07"].isna().all() and kept.loc["p03", "age"] is kept.loc["p00", "rooms"] is None
    )
    row = kept.loc["p09"]
    assert (row.age, row.code, row.rooms, row.key) == (PEOPLE.age[9], "009", 9, str(10**17 + 1))
    assert list(read(table, attribute_columns="dept").node_data) == ["dept"]


def test_a_table_does_not_replace_the_graphs_own_attributes_and_a_wide_one_is_cut():
    network = NETWORK.copy()
    nx.set_node_attributes(network, "own", "dept")
    kept = read_graph(network, attributes=PEOPLE).node_data
    assert set(kept["dept"]) == {"own"} and "Sales" in kept["table_dept"]
    wide = read(pd.DataFrame(np.random.default_rng(0).random((N, 80)), NAMES).add_prefix("gene"))
    assert (len(wide.node_data), len(wide.attribute_names)) == (50, 80)
    assert "only the first 50 columns are shown" in wide.summary


def test_each_column_is_used_as_what_it_holds():
    graph = read(PEOPLE)
    X, people = columns(graph), PEOPLE.set_index("person").loc[graph.nodes]
    words = [f"bio: {word}" for word in sorted(np.ravel(TOPICS))]
    assert list(X) == ["age", "dept=Books", "dept=Lab", "dept=Sales", *words]
    assert X["age"].corr(people["age"]) > 0.98 and X["age"].std() == pytest.approx(1, abs=0.05)
    assert X["dept=Sales"].tolist() == (people["dept"] == "Sales").tolist()
    assert (X["bio: tax"] > 0).tolist() == people["bio"].str.contains("tax").tolist()
    assert X.loc["p03", "age"] == X.loc["p04", "dept=Lab"] == 0
    assert graph.summary.endswith(
        "attributes for 60 of 60 nodes, joined by 'person'; used as numbers 'age'; used as "
        "categories 'dept'; used as text 'bio'; left out as id-like 'email'; "
        "left out as constant 'planet'"
    )


def two_sheets(frame, path):
    with pd.ExcelWriter(path) as book:
        EDGES.to_excel(book, sheet_name="Edges", index=False)
        frame.to_excel(book, sheet_name="Staff", index=False, startrow=2)


def r_table(frame, path):
    frame.set_index("person").to_csv(path, sep="\t", index_label=False, na_rep="NA")


SAVED = {
    "plain.csv": lambda frame, path: frame.to_csv(path, index=False),
    "numbered.csv": lambda frame, path: frame.reset_index(drop=True).to_csv(path),
    "european.csv": lambda f, path: f.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "twice.csv": lambda frame, path: pd.concat([frame, frame]).to_csv(path, index=False),
    "r.tsv": r_table,
    "book.xlsx": two_sheets,
    "table.parquet": lambda frame, path: frame.set_index("person").to_parquet(path),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_the_same_however_it_is_saved_and_ordered(name, tmp_path):
    SAVED[name](PEOPLE.sample(frac=1, random_state=1), tmp_path / name)
    pd.testing.assert_frame_equal(columns(read(tmp_path / name)), columns(read(PEOPLE)))


@pytest.mark.parametrize("kind", ["networkx", "igraph", "graphml", "gexf", "gml"])
def test_a_graphs_own_attributes_are_used_only_on_request(kind, tmp_path):
    data = nx.Graph(NETWORK.edges)
    for row in PEOPLE.set_index("person").itertuples():
        given = {key: getattr(row, key) for key in ("age", "dept", "bio")}
        data.nodes[row.Index].update({k: v for k, v in given.items() if pd.notna(v)})
    if kind == "igraph":
        import igraph

        data = igraph.Graph.from_networkx(data, vertex_attr_hashable="name")
    elif kind != "networkx":
        getattr(nx, f"write_{kind}")(data, data := tmp_path / f"graph.{kind}")
    assert read_graph(data).attributes is None
    expected = columns(read(PEOPLE, attribute_columns="age,dept"))
    for choice in (["age", "dept"], "age,dept"):
        found = columns(read_graph(data, attributes=choice))
        pd.testing.assert_frame_equal(found.loc[expected.index], expected)
    everything = read_graph(data, attributes=True, truth="dept")
    assert {name.split(":")[0] for name in everything.attribute_names} == {"age", "bio"}


def test_a_vector_on_each_node_gives_a_column_for_each_entry():
    data = NETWORK.copy()
    nx.set_node_attributes(data, dict(zip(NAMES, RNG.random((N, 2)).tolist(), strict=True)), "x")
    assert read_graph(data, attributes="x").attribute_names == ["x[0]", "x[1]"]


def test_the_truth_is_never_among_the_attributes(tmp_path):
    table, classes = tmp_path / "nodes.csv", tmp_path / "classes.csv"
    frame = PEOPLE[["person", "age"]].assign(copy=7 - BLOCK, truth=np.array(list("abc"))[BLOCK])
    frame.to_csv(table, index=False)
    frame[["person", "truth"]].to_csv(classes, index=False)
    for truth in ("truth", table, classes):
        for choice in (None, "age,copy,truth"):
            graph = read(table, truth=truth, attribute_columns=choice)
            assert graph.attribute_names == ["age"] and graph.truth.tolist() == BLOCK.tolist()
            assert "left out as the truth 'copy', 'truth'" in graph.summary
    matrix = np.column_stack([BLOCK, RNG.random(N)])
    assert read(matrix, truth=classes).attribute_names == ["attribute 1"]
    with pytest.raises(InputError, match=r"no column can serve.*the truth"):
        read(classes, truth=classes)


def test_units_and_outliers_do_not_decide_a_columns_say():
    X = RNG.normal(size=(N, 2))
    assert np.allclose(read(X * [1e9, 1e-9] + [5e9, 0]).attributes, read(X).attributes)
    X[0, 0] = 1e6
    assert read(X).attributes[1:, 0].std() > 0.3


def test_words_stay_counts_as_a_matrix_a_table_or_a_file(tmp_path):
    counts = RNG.poisson(0.2, (N, 30))
    save_npz(tmp_path / "words.npz", csr_array(counts))
    for given in (counts, csr_array(counts), pd.DataFrame(counts, NAMES), tmp_path / "words.npz"):
        assert np.array_equal(read(given).attributes.toarray(), counts)


def test_numbers_that_are_codes_dates_or_money():
    frame = pd.DataFrame(
        {
            "team": BLOCK,
            "floor": BLOCK,
            "room": pd.Categorical(BLOCK),
            "badge": RNG.permutation(N) + 1000,
            "joined": pd.date_range("2020-01-01", periods=N),
            "pay": [f"${1000 + 77 * i:,}.50" for i in range(N)],
        },
        NAMES,
    )
    summary = read(frame).summary
    assert "numbers 'floor', 'joined', 'pay'; used as categories 'team', 'room', 'floor'" in summary
    assert "id-like 'badge'" in summary
    chosen = read(frame, attribute_columns=["floor:category", "badge:number"])
    assert chosen.attribute_names == ["badge", "floor=0", "floor=1", "floor=2"]


def test_whole_number_nodes_are_joined_by_their_column_and_not_by_the_rows():
    edges, order = [(i, i + 1) for i in range(N - 1)], RNG.permutation(N)
    frame = pd.DataFrame({"years": order % 7, "id": order.astype(float), "x": order / 2})
    assert (np.diff(columns(read_graph(edges, attributes=frame))["x"].sort_index()) > 0).all()
    unclear = frame.rename(columns={"id": "badge"})
    with pytest.raises(InputError, match=r"could name the nodes.*badge:node"):
        read_graph(edges, attributes=unclear)
    graph = read_graph(edges, attributes=unclear, attribute_columns="badge:node")
    assert (np.diff(columns(graph)["x"].sort_index()) > 0).all()


def test_nodes_that_only_the_table_or_only_the_graph_has():
    table = pd.concat([PEOPLE[1:], PEOPLE[-1:].assign(person="new")])
    result = detect(EDGES, 3, attributes=table)
    assert result.nodes.tolist() == [*NAMES, "new"] and result.labels[-1] == result.labels[-2]
    assert not columns(result.graph).loc["p00"].any()
    assert "59 of 60 nodes" in result.graph.summary and "added ('new')" in result.graph.summary
    # A graph object lists its own nodes, and a far larger table is a directory.
    assert "left out 1 name not in the graph" in read_graph(NETWORK, attributes=table).summary
    assert read_graph([("p01", "p02"), ("p02", "p59")], attributes=PEOPLE).n_nodes == 3


@pytest.mark.parametrize(
    ("attributes", "options", "message"),
    [
        (PEOPLE.assign(person=PEOPLE["person"].str.upper()), {}, "none of its names.*'P00'.*'p00'"),
        (pd.concat([PEOPLE, PEOPLE[:1].assign(age=1)]), {}, "row 61: .*'p00' has a second row"),
        (PEOPLE.assign(age=[*range(0, 3 * N - 3, 3), "old"]), {}, "row 60: under 'age'.*'old'"),
        (PEOPLE, {"attribute_columns": "aeg"}, "no attribute is called 'aeg'.*'age'"),
        (PEOPLE, {"attribute_columns": "email"}, "no column can serve.*id-like 'email'"),
        (np.ones((N + 1, 2)), {}, "a row for each of the 60 nodes"),
        (np.full((N, 2), np.nan), {}, "holds no values"),
        ("absent.csv", {}, "absent.csv: No such file"),
        (True, {}, "no node attributes of its own"),
        (None, {"attribute_columns": "age"}, "need --attributes"),
        (PEOPLE, {"method": "leiden"}, "leiden cannot use attributes"),
        (None, {"method": "kmeans"}, "kmeans needs node attributes"),
    ],
)
def test_bad_input_names_its_cause(attributes, options, message):
    with pytest.raises(InputError, match=message):
        detect(EDGES, attributes=attributes, **options)


def test_a_graphs_matrix_is_checked_and_used_only_on_request():
    karate = load_dataset("karate")
    graph = Graph(karate.nodes, karate.adjacency, attributes=np.eye(2)[karate.truth])
    assert detect(graph).graph.attributes is None
    result = detect(graph, 2, attributes=True, method="kmeans", ignore_weights=True)
    assert agreement(karate.truth, result.labels)["ari"] == 1
    with pytest.raises(InputError, match="a row for each of 34 nodes"):
        detect(Graph(karate.nodes, karate.adjacency, attributes=np.eye(2)), attributes=True)


def test_the_command_reads_the_table_and_never_overwrites_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    EDGES.to_csv("edges.csv", index=False)
    PEOPLE.to_csv("nodes.csv", index=False)
    command = ["detect", "edges.csv", "--attributes", "nodes.csv", "--truth", "dept", "-o"]
    assert main([*command, "out.csv", "--attribute-columns", "bio,dept"]) == 0
    assert "used as text 'bio'; left out as the truth 'dept'" in capsys.readouterr().err
    assert len(pd.read_csv("out.csv")) == N
    assert main([*command, "nodes.csv"]) == 1 and "is an input" in capsys.readouterr().err
