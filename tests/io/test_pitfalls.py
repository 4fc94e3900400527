"""Files that are easily taken for another graph, as the programs of the field write them."""

import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from silencer import InputError, cli, read_graph
from silencer.io import limits
from tests.support.graphs_on_file import offers, readings, ties

#: A square with one diagonal and a tail.
EDGES = [(1, 2, 2), (1, 4, 6), (2, 3, 9), (2, 4, 1), (3, 4, 5), (4, 5, 3)]
NAMES = dict(enumerate(["ida", "jo", "kim", "lou", "max"], 1))
NUMBERED = {frozenset({str(i), str(j)}): w for i, j, w in EDGES}
NAMED = {frozenset({NAMES[i], NAMES[j]}): w for i, j, w in EDGES}
MATRIX = nx.to_pandas_adjacency(nx.Graph((i, j, {"weight": w}) for i, j, w in EDGES), list(NAMES))


def plain(weights):
    return dict.fromkeys(weights, 1)


def pairs(text, *weights):
    """The ties "a-b b-c", with these weights or with 1."""
    ends = [frozenset(pair.replace("_", " ").split("-")) for pair in text.split()]
    return dict(zip(ends, weights or [1] * len(ends), strict=True))


def lines(pattern):
    """A line for each edge: i and j are its ids, u and v its names, w its weight, t its time."""
    fields = [
        {"i": i, "j": j, "u": NAMES[i], "v": NAMES[j], "w": w, "t": 40 * t, "hex": float(w).hex()}
        for t, (i, j, w) in enumerate(EDGES, 2)
    ]
    return "".join(pattern.format(**edge) + "\n" for edge in fields)


def nodes(pattern):
    return "".join(pattern.format(i=i, u=name) + "\n" for i, name in NAMES.items())


def graphml(keys, content):
    return f'<graphml xmlns:y="y">{keys}<graph edgedefault="undirected">{content}</graph></graphml>'


VERTICES = "*Vertices 5\n" + nodes('{i} "{u}"')
THREE = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'
GML_NODES = 'node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ]\n'
WEIGHT_KEY = '<key id="w" for="edge" attr.name="weight" attr.type="double"/>'
QUOTED = {frozenset(n.replace("jo", 'Jo "JJ"') for n in pair): 1 for pair in NAMED}
RING = {frozenset({str(i), str((i + step) % 7)}): 1 for i in range(7) for step in (1, 2)}

READ = {
    "contacts with a header.csv": ("t,i,j\n" + lines("{t},{i},{j}"), plain(NUMBERED)),
    "spaces and a tab.txt": ("Home Away Won\tTime\n" + lines("{i} {j} 1\t9{t}.5"), plain(NUMBERED)),
    "neighbours.adjlist": ("# by networkx\n1 2 4\n2 3 4\n3 4\n4 5\n5\n", plain(NUMBERED)),
    "two neighbours each.adjlist": (
        "".join(f"{i} {(i + 1) % 7} {(i + 2) % 7}\n" for i in range(7)),
        RING,
    ),
    "multiline.adjlist": ("a 2\nb {'weight': 2}\nc {}\nb 0\nc 0\n", pairs("a-b a-c", 2, 1)),
    "dictionaries.csv": (lines("{u},{v},{{'weight': {w}, 'by': 'air'}}"), NAMED),
    "tuples.edgelist": (
        "(0, 0) (0, 1) 2\n(0, 1) (1, 1) 3\n",
        pairs("(0,_0)-(0,_1) (0,_1)-(1,_1)", 2, 3),
    ),
    "named matrix.csv": (MATRIX.rename(index=NAMES, columns=NAMES).to_csv(sep=";"), NAMED),
    "numbered matrix.csv": (MATRIX.to_csv(), NUMBERED),
    "matrix with 0 in its corner.csv": (MATRIX.astype(int).to_csv(index_label="0"), NUMBERED),
    "matrix without row names.csv": (
        MATRIX.add_prefix("id").gt(0).astype(int).to_csv(index=False),
        {frozenset(f"id{i}" for i in pair): 1 for pair in NUMBERED},
    ),
    "two-mode matrix.csv": (
        "who,gym,pub,zoo\nida,1,0,1\njo,0,1,1\n" + "kim,1,0,0\nlou,0,0,1\n",
        pairs("ida-gym ida-zoo jo-pub jo-zoo kim-gym lou-zoo"),
    ),
    "out.two-mode": (
        "% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n",
        pairs("source_1-target_1 source_1-target_2 source_2-target_2"),
    ),
    "two-mode.mtx": (
        "%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 1\n2 3\n",
        pairs("row_1-column_1 row_2-column_3"),
    ),
    "blank last row.csv": (
        '"","from","to"\n' + lines('"{t}","{u}","{v}"') + '"7","",""\n',
        plain(NAMED),
    ),
    "exponents.csv": ("from,to\n7,200000\n2e+05,8\n", pairs("7-200000 8-200000")),
    "backslashes.csv": (
        '"Source";"Target"\n' + lines('"{u}";"{v}"').replace("jo", 'Jo \\"JJ\\"'),
        QUOTED,
    ),
    "names.sif": (lines("{u}\tbinds to\t{v}"), plain(NAMED)),
    "numbers.sif": (lines("{i} pd {j}"), plain(NUMBERED)),
    "biogrid.txt": (
        "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t"
        "Official Symbol Interactor A\tOfficial Symbol Interactor B\tScore\n"
        + lines("{t}\t{i}\t{j}\t{u}\t{v}\t-").replace("-", "0.7", 1),
        plain(NAMED),
    ),
    "node-link.json": (
        '{"nodes": [{"id": "a"}, {"id": "b"}], '
        '"links": [{"source": "a", "target": "b", "weight": 2}]}',
        pairs("a-b", 2),
    ),
    "gephi.gml": (
        'graph\n[\nCreator "Gephi"\n'
        + nodes('node\n[\nid "{i}"\nlabel "{u}"\ngraphics\n[\nx 1.5\n]\n]')
        + lines('edge\n[\nsource "{i}"\ntarget "{j}"\nvalue {w}.0\ndirected 0\n]')
        + "]",
        NAMED,
    ),
    "yed.gml": (
        'Creator\t"yFiles"\nVersion\t"2.14"\ngraph [ hierarchic 1 directed 1\n'
        + nodes('node [ id {i} LabelGraphics [ text "{u}" ] ]')
        + lines("edge [ source {i} target {j} graphics [ Line [ point [ x -4.0 ] ] ] ]")
        + "]",
        plain(NAMED),
    ),
    "small weight.gml": (
        f"graph [ {GML_NODES} edge [ source 0 target 1 weight 2.E-07 ] ]",
        pairs("a-b", 2e-7),
    ),
    "remark.gml": (
        f"graph [\n   # ] a remark\n{GML_NODES} edge [ source 2 target 1 ] ]",
        pairs("b-c"),
    ),
    "graph-tool.graphml": (
        graphml(
            WEIGHT_KEY + '<key id="k" for="node" attr.name="name" attr.type="string"/>',
            nodes('<node id="n{i}"><data key="k">{u}</data></node>')
            + lines('<edge source="n{i}" target="n{j}"><data key="w">{hex}</data></edge>'),
        ),
        NAMED,
    ),
    "yed.graphml": (
        graphml(
            '<key id="g" for="node" yfiles.type="nodegraphics"/>',
            nodes(
                '<node id="n{i}"><data key="g"><y:ShapeNode><y:NodeLabel>{u}<y:LabelModel>\n'
                "</y:LabelModel>\n</y:NodeLabel></y:ShapeNode></data></node>"
            )
            + lines('<edge source="n{i}" target="n{j}"/>'),
        ),
        plain(NAMED),
    ),
    "key without a name.graphml": (
        graphml(
            '<key id="weight" for="edge" attr.type="double"/>',
            lines('<edge source="{u}" target="{v}"><data key="weight">{w}</data></edge>'),
        ),
        NAMED,
    ),
    "parallel.graphml": (
        graphml(
            WEIGHT_KEY,
            lines('<edge source="{u}" target="{v}"><data key="w">{w}</data></edge>')
            + lines('<edge source="{v}" target="{u}"><data key="w">1</data></edge>'),
        ),
        {pair: weight + 1 for pair, weight in NAMED.items()},
    ),
    "static and dynamic.gexf": (
        '<gexf><graph><attributes class="edge" mode="dynamic">'
        '<attribute id="weight" title="Weight" type="float"/></attributes><edges>'
        '<edge source="a" target="b" weight="2"/><edge source="b" target="c" weight="1">'
        '<attvalues><attvalue for="weight" value="6" start="3"/></attvalues></edge>'
        "</edges></graph></gexf>",
        pairs("a-b b-c", 2, 6),
    ),
    "infomap.net": ("# by Infomap\n" + VERTICES + "*Links\n" + lines("{i} {j} {w}"), NAMED),
    "lists.net": (THREE + "*Arcslist\n2 1 3\n*Edges\n1 3 8\n", pairs("a-b b-c a-c", 1, 1, 8)),
    "blank line.net": (THREE + "*Arcs\n1 2\n\n*Edges\n\n2 3\n", pairs("a-b b-c")),
    "relations.net": (THREE + '*Arcs :1 "kin"\n1 2\n*Arcs :2 "work"\n3 2\n', pairs("a-b b-c")),
    "entity.net": ('*Vertices 2\n1 "Zo&#235;"\n2 "A&B"\n*Edges\n2 1\n', pairs("Zoë-A&B")),
    "fortran.mtx": (
        "%%MatrixMarket matrix coordinate real general\n3 3 2\n2 1 1.25D+01\n3 2 5.0d-01\n",
        pairs("1-2 2-3", 12.5, 0.5),
    ),
}

ASKED = {
    "contacts.dat": (lines("{t} {i} {j}"), plain(NUMBERED)),
    "seconds.txt": (lines("{i} {j} {t}"), plain(NUMBERED)),
    "no ties.csv": ("ego,alter,advice\n" + lines("{i},{j},{w}") + "1,3,0\n2,5,0\n", NUMBERED),
    "yes and no.csv": (
        "ego,alter,knows\n" + lines("{u},{v},TRUE") + "ida,max,FALSE\n",
        plain(NAMED),
    ),
    "signed.csv": ("Source,Target,Trust\n" + lines("{i},{j},{w}") + "1,5,-4\n", NUMBERED),
    "authors.csv": (
        "book_id,author_id\n1,2\n2,2\n2,1\n",
        {frozenset({f"book_id {i}", f"author_id {j}"}): 1 for i, j in [(1, 2), (2, 2), (2, 1)]},
    ),
    "choices.csv": ("pupil,Choice1,Choice2\n1,2,4\n2,3,4\n3,4,\n4,5,\n5,,\n", plain(NUMBERED)),
    "choices after a trait.csv": (
        "id,sex,friend1,friend2,friend3\n"
        "1,F,2,4,NA\n2,M,1,3,4\n3,F,4,2,NA\n4,M,5,1,2\n5,F,4,NA,NA\n",
        plain(NUMBERED),
    ),
    "references.tsv": (lines("{u}\t{v}\tRepression\t{w}3456789"), plain(NAMED)),
    "neighbours.csv": ("ida;jo;lou\njo;kim;lou\nkim;lou;jo\nlou;max;ida\n", plain(NAMED)),
    "words.csv": (
        "hot,cold\nfrom,to\nup,down\ndown,under\n",
        pairs("hot-cold from-to up-down down-under"),
    ),
    "words apart.csv": ("hot,cold\n\nhead,tail\nhead,toe\n", pairs("hot-cold head-tail head-toe")),
    "pandas.csv": ("0,1\n" + lines("{i},{j}"), plain(NUMBERED)),
    "counts of a tree.graph": ("4 3\n1 2\n1 3\n3 4\n", pairs("1-2 1-3 3-4")),
    "counts.txt": ("5 6\n" + lines("{i} {j}"), plain(NUMBERED)),
}


def saved(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.mark.parametrize("name", READ)
def test_is_read_with_no_option(tmp_path, name):
    text, expected = READ[name]
    assert ties(read_graph(saved(tmp_path, name, text))) == expected


@pytest.mark.parametrize("name", ASKED)
def test_one_question_offers_the_right_graph(tmp_path, name):
    text, expected = ASKED[name]
    asked, graphs = readings(saved(tmp_path, name, text))
    assert asked
    assert expected in map(ties, graphs)


def test_a_question_shows_the_rows_the_doubt_and_the_options(tmp_path):
    with pytest.raises(InputError) as caught:
        read_graph(saved(tmp_path, "a.dat", ASKED["contacts.dat"][0]))
    assert str(caught.value).endswith(
        "a.dat: line 1: it is unclear which columns hold the ends of an edge. "
        "The first rows are '80 1 2', '120 1 4', '160 2 3'. "
        "Pass --source 2 --target 3 (first edge '1' to '2') "
        "or --source 1 --target 2 (first edge '80' to '1' with weight 2)"
    )


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.sif",
            "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tDATABASE\n"
            + lines("{u}\tbinds\t{v}\tKEGG"),
            plain(NAMED),
        ),
        ("a.sif", lines("{u} pp {v} {w}.0"), NAMED),
        ("a.adjlist", lines("{u} {v} {w}.0"), NAMED),
        ("a.mtx", lines("{i} {j}"), plain(NUMBERED)),
    ],
)
def test_a_table_under_another_suffix_is_pointed_out(tmp_path, name, text, expected):
    with pytest.raises(InputError, match="--format edgelist"):
        read_graph(saved(tmp_path, name, text))
    assert expected in map(ties, readings(saved(tmp_path, "a.txt", text))[1])


def test_a_long_contact_list_needs_no_question(tmp_path):
    contacts = np.random.default_rng(0).permuted(np.tile(np.arange(1100, 1130), (900, 1)), axis=1)
    rows = [f"{20 * t}\t{i}\t{j}\tward\tward\n" for t, (i, j) in enumerate(contacts[:, :2])]
    graph = read_graph(saved(tmp_path, "a.dat", "".join(rows)))
    assert ties(graph) == {frozenset(map(str, pair)): 1 for pair in contacts[:, :2]}


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.col", "p edge 5 6\n" + lines("e {i} {j}"), "DIMACS"),
        ("a.graph", "5 6\n2 4\n1 3 4\n2 4\n1 2 3 5\n4\n", "METIS"),
        ("a.dl", "DL\nN=2\nFORMAT = FULLMATRIX\nDATA:\n0 1\n1 0\n", "UCINET"),
        ("a.gv", "graph {\n" + lines("{u} -- {v};") + "}\n", "DOT"),
        ("a.txt", "*Intra\n" + lines("1 {i} {j}"), "Infomap"),
        ("a.net", VERTICES + "*Multilayer\n" + lines("1 {i} 1 {j}"), "Infomap"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_its_name(tmp_path, name, text, format):
    with pytest.raises(InputError, match=f"{format}.* not read"):
        read_graph(saved(tmp_path, name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.paj", f"*Network in May\n{THREE}*Edges\n1 2\n\n*Network June\n{THREE}*Edges\n2 3\n"),
        ("a.net", f"{THREE}*Edges\n1 2\n{THREE}*Edges\n2 3\n"),
        ("a.gml", "".join(f"graph [ {GML_NODES} edge [ source 1 target {j} ] ]\n" for j in (0, 2))),
        (
            "a.graphml",
            graphml(
                "", '<edge source="a" target="b"/></graph><graph><edge source="b" target="c"/>'
            ),
        ),
    ],
)
def test_a_second_graph_is_offered(tmp_path, name, text):
    path = saved(tmp_path, name, text)
    with pytest.raises(InputError, match="2 networks") as caught:
        read_graph(path)
    graphs = [read_graph(path, **options) for options in offers(str(caught.value))]
    assert list(map(ties, graphs)) == [pairs("a-b"), pairs("b-c")]
    assert "ignored network" in graphs[0].summary


@pytest.mark.parametrize("suffix", ["gml", "graphml", "gexf"])
def test_truth_can_name_a_node_attribute(tmp_path, capsys, suffix):
    network = nx.barbell_graph(6, 0)
    nx.set_node_attributes(network, {node: 7 + node // 6 for node in range(11)}, "team")
    getattr(nx, f"write_{suffix}")(network, path := tmp_path / f"a.{suffix}")
    graph = read_graph(path, truth="team")
    assert list(graph.node_data["team"]) == [7] * 6 + [8] * 5 + [None]
    assert list(graph.truth) == [0] * 6 + [1] * 5 + [-1]
    assert cli.main(["detect", str(path), "--truth", "team"]) == 0
    assert "AMI 1.000" in capsys.readouterr().err
    with pytest.raises(InputError, match="the attributes are 'team'"):
        read_graph(path, truth="club")


def test_a_pajek_partition_serves_as_truth(tmp_path):
    text = f"*Network n\n{THREE}*Edges\n1 2\n2 3\n\n*Partition side\n*Vertices 3\n5\n5\n9\n"
    assert list(read_graph(saved(tmp_path, "a.paj", text), truth="side").truth) == [0, 0, 1]


def workbook(path, edit=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book.worksheets[0])
    book.save(path / "a.xlsx")
    return path / "a.xlsx"


def test_nodexl(tmp_path):
    rows = [(NAMES[i], NAMES[j], None, i - 1) for i, j, _ in EDGES]
    path = workbook(
        tmp_path,
        Edges=[
            [None, None, "Visual Properties"],
            ["Vertex 1", "Vertex 2", "Width", "Likes"],
            *rows,
        ],
        Vertices=[[None, "Visual Properties"], ["Vertex", "Color"], ["ida"], ["hermit"]],
        Pairs=[["Word 1", "Word 2"], ["a", "b"]],
    )
    graph = read_graph(path)
    assert ties(graph) == plain(NAMED)
    assert "hermit" in graph.nodes
    assert "ignored sheet 'Pairs'" in graph.summary


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["b", "#N/A", 1], "'#N/A' is no node"),
        (["b", "c", "=C2+1"], "the weight .* no stored value"),
    ],
)
def test_cells_without_a_value_are_refused(tmp_path, row, message):
    path = workbook(tmp_path, Ties=[["source", "target", "weight"], ["a", "b", 1], row])
    with pytest.raises(InputError, match=f"sheet 'Ties', row 3: {message}"):
        read_graph(path)


def test_a_formula_gives_its_stored_value(tmp_path):
    path = workbook(tmp_path, Ties=[["source", "target", "weight"], ["a", "b", "=2+3"]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            new.writestr(name, content.replace(b"<v></v>", b"<v>5</v>").replace(b"2+3", b""))
    assert ties(read_graph(tmp_path / "b.xlsx")) == pairs("a-b", 5)


def test_a_last_row_of_formulas_without_values_is_not_dropped(tmp_path):
    path = workbook(tmp_path, Ties=[["source", "target"], ["a", "b"], ["=B2", "=A2"]])
    with pytest.raises(InputError, match=r"row 3: .* no stored value"):
        read_graph(path)


def test_empty_rows_do_not_make_one_wide_row_a_matrix(tmp_path):
    path = workbook(tmp_path, Ties=[[], [], [f"n{i}" for i in range(1001)]])
    with pytest.raises(InputError, match="1,001 columns are more than the limit of 1,000"):
        read_graph(path)


def test_cells_are_read_as_the_sheet_shows_them(tmp_path):
    def edit(sheet):
        sheet.merge_cells("A2:A3")
        sheet["B2"].number_format = "000"

    path = workbook(tmp_path, edit, Ties=[["source", "target"], ["a", 7], [None, 7]])
    assert ties(read_graph(path)) == pairs("a-007 a-7")


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    path = workbook(tmp_path, lambda sheet: sheet.cell(1_000_000, 900, "x"), Ties=[["a", "b"]])
    with pytest.raises(InputError, match="cells in sheet 'Ties' are more than the limit"):
        read_graph(path)


def test_parquet_keeps_to_the_limits(tmp_path, monkeypatch):
    ids = np.zeros(100_000, np.int8)
    pd.DataFrame({"source": ids, "target": ids + 1}).to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(limits, "FREE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_graph(tmp_path / "a.parquet")


def test_a_matrix_may_be_wider_than_a_list(tmp_path):
    np.savetxt(tmp_path / "a.csv", np.eye(1100, k=1), "%d", ",")
    assert ties(read_graph(tmp_path / "a.csv")) == {
        frozenset({str(i), str(i + 1)}): 1 for i in range(1, 1100)
    }
