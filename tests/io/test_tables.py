"""Edge lists and truth files as people save them, each with its right reading."""

import gzip
import logging
import random
import re
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silencer import InputError, read_graph
from silencer.core.graph import edge_list
from silencer.io.formats import delimited


def edges(graph):
    rows = zip(*edge_list(graph.adjacency), strict=True)
    return {"~".join(sorted([graph.nodes[i], graph.nodes[j]])): weight for i, j, weight in rows}


@pytest.fixture(params=[(200, 1000), (2, 1000), (2, 5)], ids=["csv module", "arrow", "both"])
def read(request, tmp_path, monkeypatch, caplog):
    """Read text. With a short head, even these small files reach the fast parser."""
    monkeypatch.setattr(delimited, "FIRST_ROWS", request.param[0])
    monkeypatch.setattr(delimited, "BLOCK_BYTES", request.param[1])
    caplog.set_level(logging.INFO, "silencer")

    def read(text, truth=None, **options):
        (tmp_path / "in.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        if truth is not None:
            (tmp_path / "truth.csv").write_text(truth, "utf-8")
            options["truth"] = tmp_path / "truth.csv"
        return read_graph(tmp_path / "in.csv", **options)

    return read


TRIANGLE = {"a~b": 1, "b~c": 1, "a~c": 1}
WEIGHTED = {"a~b": 1.5, "b~c": 2, "a~c": 1234.5}
BODY = "a,b,1.5\nb,c,2\nc,a,1234.5\n"
CLEAN = "source,target,weight\n" + BODY


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        BODY,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        BODY.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        CLEAN.replace("1234.5", '"1,234.5"'),
        re.sub(r"[\w.]+", r'"\g<0>"', CLEAN).replace(",", ", "),
        "My survey of friends\n\n" + CLEAN,
        "My survey,,\nExported by,Ann,\n,,\n" + CLEAN,
        "A long list of friends\n" + BODY.replace(",", " "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,,1238\n",
        CLEAN + "\nCollected in May,,\n",
        CLEAN + "Source: our survey,,\n",
        ",,0\n" + BODY,
        "level_0,level_1,0\n" + BODY,
        "item1,item2,n\n" + BODY,
        ":START_ID,:END_ID,weight:float\n" + BODY,
        "from,to,tie_strength\n" + BODY,
        "| from | to | weight |\n|---|---|--:|\n" + re.sub("(?m)^(?=.)|,|(?<=.)$", "|", BODY),
        '"from" "to" "weight"\n"4" "a" "b" 1.5\n"9" "b" "c" 2\n"12" "c" "a" 1234.5\n',
        "name,c,b,a,All\na,1234.5,1.5,0,1236\nb,2,0,1.5,3.5\nc,0,2,1234.5,1236.5\nAll,1,2,3,6\n",
        ",0,1,2\n0,a,b,1.5\n1,b,c,2\n2,c,a,1234.5\n",
        "a;b;{'value': 1.5}\nb;c;{'value': np.int64(2)}\nc;a;{'value': 1234.5}\n",
        "Source,Target,Type,Weight\na,b,Undirected,1\nb,a,Undirected,0.5\n"
        "b,c,Directed,2\nc,b,Directed,2\nc,a,Directed,1234.5\n",
        "Ties\n\nname,c,b,a,Total\na,1234.5,1.5,-,1236\nb,2,-,1.5,3.5\nc,-,2,1234.5,1236.5\n",
        ",a,b,c\na,,,\nb,1.5,,\nc,1234.5,2,\n",
        "Character,Friend,Weight (kg)\n" + BODY,
        "source,target,weight\na,b,1.5\nb,c,2\nsource,target,weight\nc,a,1234.5\n",
        "weight,target,source\n1.5,a,b\n2,b,c\n1234.5,c,a\n",
        ",u,v,weight\n0,a,b,1.5\n1,b,c,2\n2,c,a,1234.5\n",
        '"from" "to" "weight"\n"1" "a" "b" 1.5\n"2" "b" "c" 2\n"3" "c" "a" 1234.5\n',
        "a b {'weight': 1.5}\nb c {'x': 'y, z', 'weight': 2}\nc a {'weight': 1234.5, 'x': 1}\n",
        "% sym posweighted\n% 3 3 3\na b 1.5 1700000000\nb c 2 1700000001\nc a 1234.5 1700000002\n",
        "Source,Target,Type,Id,Label,timeset,Weight\n"
        "a,b,Undirected,0,,,1.5\nb,c,Undirected,1,,,2\nc,a,Undirected,2,,,1234.5\n",
        "protein1 protein2 combined_score\n"
        "a b 1.5\nb a 1.5\nb c 2\nc b 2\na c 1234.5\nc a 1234.5\n",
        "a,b,1\na,b,0.5\nb,a,1.25\nb,c,2\nc,a,1234.5\nc,c,9\n",
    ],
)
def test_weighted_forms_give_the_clean_graph(read, text):
    graph = read(text)
    assert list(graph.nodes) == ["a", "b", "c"]
    assert edges(graph) == WEIGHTED


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target\na,b\nb,c\nc,a\n",
        "a b\nb\tc\n c a \nb a\na b\n",
        "# Nodes: 3\n# FromNodeId\tToNodeId\na\tb\nb\tc\n% more\nc\ta\n",
        "A title\t\n\t\na\tb\nb\tc\nc\ta\n",
        "gene1,gene2\na,b\nb,c\nc,a\n",
        "0,1\na,b\nb,c\nc,a\n",
        "source,target,w_id\na,b,7\nb,c,9\nc,a,4\n",
        "date,from_user,to_user\n2020-01-01,a,b\n2020-01-02,b,c\n2020-01-03,c,a\n",
        "person,partner,from,to\na,b,1990,1995\nb,c,1995,2001\nc,a,2001,2002\n",
        ",a,b,c\na,,x,x\nb,x,,x\nc,x,x,\n",
        "a b {}\nb c {}\nc a # closes it\n",
        "id,sender,recipient,year\n1,a,b,2001\n2,b,c,2002\n3,c,a,2003\n",
        "# source target time\na b 1700000000\nb c 1700000001\nc a 1700000002\n",
        "a,b,2020-01-01\nb,c,2020-01-02\nc,a,2020-01-03\n",
        'source,target,note\na,b,\nb,c,"two\n# lines"\nc,a,x\n',
        "% sym unweighted\na b 1 1700000000\na b 1 1700000005\nb c 1 1700000001\nc a 1 17000002\n",
    ],
)
def test_unweighted_forms_give_the_clean_graph(read, text):
    graph = read(text)
    assert list(graph.nodes) == ["a", "b", "c"]
    assert edges(graph) == TRIANGLE


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("1.000000e+00 1.200000e+01\n1.200000e+01 3.000000e+00\n", ["1", "3", "12"]),
        ("7::8::5\n8::9::4\n", ["7", "8", "9"]),
        ("0 1\n7 8\n", ["0", "1", "7", "8"]),
        ("1 2\t5\n2 3\t6\n", ["1", "2", "3"]),
        ("1 2 0,5\n2 3 1,5\n", ["1", "2", "3"]),
        ("10 9\n9 100\n", ["9", "10", "100"]),
        (f"007,7\n7,NA\nNA,null\nnull,{'1' * 22}\n", ["007", "1" * 22, "7", "NA", "null"]),
        (f"NA,null\n007,7\n7,{'1' * 22}\n", ["007", "1" * 22, "7", "NA", "null"]),
        ("# one\na u#1\n% two\na u#2\n", ["a", "u#1", "u#2"]),
        ('"Doe, J.","Roe, R."\n', ["Doe, J.", "Roe, R."]),
        ("Ann Lee,Bob Ray\nBob Ray,Cy\n", ["Ann Lee", "Bob Ray", "Cy"]),
        ("from,to\nto,be\nbe,from\n", ["be", "from", "to"]),
        ("n1,n2\nn3,n4\nn4,n5\n", ["n1", "n2", "n3", "n4", "n5"]),
        ("a,e\u0301\na,b\nb,\u00e9\n", ["a", "b", "\u00e9"]),
        ("a,e\u0301\na,b\n", ["a", "b", "e\u0301"]),
        ("source,target\na,b\nloner,\n", ["a", "b", "loner"]),
    ],
)
def test_names_come_back_as_given(read, text, nodes):
    assert list(read(text).nodes) == nodes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("source,target\n", "no rows of data"),
        ("a a\nb b\n", "no edges"),
        ("# only this\n", "only comments"),
        *[
            (f"# c\n\na b 1\nb c 1\nc a 1\nc d {w}\n", "line 6: .*weight")
            for w in ["-1", "NaN", "inf", "x"]
        ],
        ("a,b,nan\nc,d,1\nd,e,1\n", "line 1: .*weight nan"),
        ("a,b,heavy\nb,c,1\nc,a,1\n", "line 1: .*'heavy' is not a number"),
        ("from,to,weight\na,b,3 kg\nb,c,4 kg\n", "line 2: .*'3 kg' is not a number"),
        ("a,b,1\nb,c,1\nc,a,\n", "line 3: the weight is missing"),
        ("a b\nb c\nc\n", "line 3: .*no target"),
        ("a,b\nb,c\nc,\n", "line 3: .*no target"),
        ("a,b\nb,c\n,a\n", "line 3: .*no source"),
        ("source,target\na,b\nb,c\nDoe, J.,a\n", "line 4: .*needs quotes"),
        ('a,b\nb,c\nc,"d\nd,e\ne,f\n', "line 3: a quote is not closed"),
        ('a,b\nb,c\nc,"d\n', "line 3: a quote is not closed"),
        ("ego,alter,Q1\nYou,They,How close?\na,b,1\nb,c,2\nc,a,2\n", "line 2: .*another header"),
        ("source,target\na,b\nb,c\n\nid,label\na,Ann\nb,Bo\n", "line 5: .*another header"),
        (
            'When,Who,Friends\n2024/01/02,a,"b, c"\n2024/01/03,b,"a, c"\n2024/01/04,c,"a, b"\n',
            "several names",
        ),
        ("1,2\n2,3\n3,4\n4,5\n5,\\N\n", "line 5: .*stands among whole numbers"),
        ("a,b,c,d,\n0,1,1,0,a\n1,0,1,0,b\n1,1,0,1,c\n0,0,1,0,d\n", "names of its rows last"),
        ("a\nb\nc\n", "one column"),
        ("user,item\n1,1\n1,2\n2,1\n", "bipartite"),
        ("source,target\n1,2.0\n2,3.0\n", "line 2: .*whole numbers"),
        ("1,2\n2,3\n3,4\n4,5\n5,NA\n", "line 5: the id 'NA' stands among whole numbers"),
        ("\t2\n2\t3\n3\t4\n", "line 1: .*no source"),
        ("a,b\nb,c\n#REF!,a\n", "line 3: '#REF!' is no node"),
        ("(1, 2)\n(2, 3)\n(3, 1)\n", "hold punctuation"),
        ("a\tb,c\nb\ta,c\nc\ta,b\nd\ta\n", "several names"),
        (
            ",a,b,c,d\na,0,1,1,0\nb,1,0,1,0\nc,1,ask,0,1\nd,0,0,1,0\n",
            "line 4: .*'ask' is not a number",
        ),
        (",a,b,c\na,0,1,1\nb,1,0,1\nC,1,1,0\n", "'C', 'c' name only a row or only a column"),
        (",a,b,c\na,0,1,-1\nb,1,0,1\nc,-1,1,0\n", "line 2: .*weight -1.*--drop-negative"),
        ("a,b,1e308\nb,c,1e308\n", "too large"),
        ("a,b\nb,c\0\n", "line 2: the byte 00"),
        ("a" * 1_000_001, "limit"),
        ("a," * 2000, "limit"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_bad_input_names_the_file_the_place_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=r"in\.csv: .*" + message) as caught:
        read(text)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "flag", "options", "expected"),
    [
        (
            "a b 1700000000\nb c 1700000100\nc a 1700000200\n",
            "--ignore-weights",
            {"ignore_weights": True},
            TRIANGLE,
        ),
        ("a b 2001\nb c 2002\n", "--weight 3", {"weight": 3}, {"a~b": 2001, "b~c": 2002}),
        ("a b 1 5\nb c 1 6\n", "--weight", {"weight": "4"}, {"a~b": 5, "b~c": 6}),
        ("ich,du\na,b\nb,c\nc,a\n", "--header", {"header": True}, TRIANGLE),
        ("Al,Bo\na,b\nb,c\nc,a\n", "--no-header", {"header": False}, TRIANGLE | {"Al~Bo": 1}),
        ("a,b,,1,5\nb,c,,1,6\n", "--weight", {"weight": 5}, {"a~b": 5, "b~c": 6}),
        ("a;b;1,234\nb;c;2\n", "--decimal", {"decimal": "comma"}, {"a~b": 1.234, "b~c": 2}),
        ("a;b;1.234\nb;c;2\n", "--decimal", {"decimal": "comma"}, {"a~b": 1234, "b~c": 2}),
        ("a,#b\n#b,c\n", "--no-comments", {"comments": False}, {"#b~a": 1, "#b~c": 1}),
        ("a pp b\nb pp c\nc pd a\n", "--source", {"source": 1, "target": 3}, TRIANGLE),
        (
            "n,who,whom\n1,a,b\n2,b,c\n3,c,a\n",
            "--source",
            {"source": "Who", "target": "whom"},
            TRIANGLE,
        ),
        ("a,é\na,b\n".encode("cp1252"), "--encoding", {"encoding": "cp1252"}, {"a~é": 1, "a~b": 1}),
        (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}, WEIGHTED),
        ("a:b\nb:c\nc:a\n", "--separator", {"separator": ":"}, TRIANGLE),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, flag, options, expected):
    with pytest.raises(InputError, match=flag):
        read(text)
    assert edges(read(text, **options)) == expected


def test_repeats_count_only_on_request(read):
    text = "a b\nb a\na b\nb c\n"
    assert edges(read(text)) == {"a~b": 1, "b~c": 1}
    assert edges(read(text, count_repeats=True)) == {"a~b": 3, "b~c": 1}


def test_a_matrix_without_its_weights_keeps_its_zeros(read):
    text = ",a,b,c\na,0.00,2.50,0.00\nb,2.50,0.00,4.00\nc,0.00,4.00,0.00\n"
    assert edges(read(text, ignore_weights=True)) == {"a~b": 1, "b~c": 1}


def test_one_line_says_what_was_read(read, caplog):
    graph = read("source,target,weight,year\na,b,1,2000\nb,a,1,2001\nc,c,1,2002\nb,d,0,2003\n")
    assert caplog.messages == [
        "Read in.csv: 4 nodes, 1 weighted edge; 1 pair linked both ways; dropped 1 self-loop; "
        "dropped 1 edge of weight 0; 2 nodes without an edge; "
        "edges between columns 'source' and 'target'; weights from column 'weight'; "
        "ignored column 'year'; first edge 'a' to 'b' with weight 1"
    ]
    assert caplog.messages == [f"Read in.csv: {graph.summary}"]


def test_two_mode_graph_is_announced(read, caplog):
    assert edges(read("user,item\nann,tea\nbob,tea\n")) == {"ann~tea": 1, "bob~tea": 1}
    assert "two-mode" in caplog.text


def test_names_that_look_alike_stay_apart_with_a_warning(read, caplog):
    assert read("Ann,Bob\nBob,ANN\n").n_nodes == 3
    assert "'ANN' and 'Ann'" in caplog.text


SQUARE = "a b\nb c\nc d\nd a\n"


@pytest.mark.parametrize(
    "truth",
    [
        "d y\nb x\n",
        "node,class\nd,y\nb,x\nb,x\nc,\nstranger,z\n",
        "Person;Team\nd;2\nb;1\n",
        "group,id\ny,d\nx,b\n",
        "node,community,confidence\nd,1,0.5\nb,0,0.5\na,-1,\n",
        "Id,Label,class\nd,Dee,y\nb,Bee,x\n",
    ],
)
def test_truth_is_joined_by_name(read, caplog, truth):
    assert list(read(SQUARE, truth).truth) == [-1, 0, -1, 1]
    assert "truth for 2 of 4 nodes" in caplog.text


def test_numbered_truth_is_not_read_backwards(read):
    graph = read("0 1\n1 2\n2 3\n", "1 2\n0 2\n")
    assert list(graph.truth) == [0, 0, -1, -1]


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("p x\nq y\n", "none of its names"),
        ("a Town\nb TOWN\n", "look like one class"),
        ("a 1 2\nb 3 4\n", "unclear which"),
    ],
)
def test_bad_truth(read, truth, message):
    with pytest.raises(InputError, match=r"truth\.csv: .*" + message):
        read(SQUARE, truth)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook(tmp_path):
    rows = [
        ["Scanned"],
        [],
        [None, "From", "To", "Weight"],
        [None, 7, "007", 1.5],
        [None, 7.0, "x", "2"],
    ]
    path = workbook(tmp_path / "a.xlsx", Nodes=[["Id", "Age"], [7, 30]], Edges=rows)
    assert edges(read_graph(path)) == {"007~7": 1.5, "7~x": 2}

    workbook(path, May=rows, June=[*rows, [None, 7, 8, -1]])
    with pytest.raises(InputError, match="--sheet"):
        read_graph(path)
    with pytest.raises(InputError, match=r"sheet 'June', row 6: .*weight -1"):
        read_graph(path, sheet="June")


def test_a_file_that_unpacks_without_end_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a b\n" * 2_500_000) * 300)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_graph(tmp_path / "a.gz")


@given(st.integers(0, 2**32), st.sampled_from([",", " ", "\t", ";"]))
def test_long_lists_match_a_plain_count(tmp_path_factory, seed, separator):
    rng = random.Random(seed)
    rows = [
        (f"n{rng.randrange(60)}", f"n{rng.randrange(60)}", rng.randint(1, 9)) for _ in range(600)
    ]
    arcs = Counter()
    for source, target, weight in rows:
        arcs[source, target] += weight
    expected = {"~".join(sorted(p)): max(w, arcs[p[::-1]]) for p, w in arcs.items() if p[0] != p[1]}
    path = tmp_path_factory.mktemp("list") / "edges.txt"
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    graph = read_graph(path)
    assert edges(graph) == expected
    assert list(graph.nodes) == sorted({name for row in rows for name in row[:2]})


def test_a_column_that_short_rows_lack_does_not_name_the_nodes(read):
    graph = read(SQUARE, "node,class,id\nd,y\nb,x\n")
    assert list(graph.truth) == [-1, 0, -1, 1]
