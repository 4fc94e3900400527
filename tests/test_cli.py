"""The `silencer` command, as a user calls it."""

import csv
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from silencer import cli, read_graph
from silencer.catalogue import METHODS
from silencer.io.options import FORMATS
from tests.support.graphs_on_file import nested_groups

CLIQUES = nx.relabel_nodes(nx.barbell_graph(6, 0), lambda node: f"Doe, {node}é")
FILE = "my édges, 1.csv"

NODE_NOISE = "noise_probability", "reason"


def table(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(FILE).write_text(nx.to_pandas_edgelist(CLIQUES).to_csv(index=False), "utf-8")
    return tmp_path


def assert_cliques(communities):
    labels = [communities[node] for node in CLIQUES]
    assert len(set(labels[:6])) == len(set(labels[6:])) == 1
    assert labels[0] != labels[6]


def test_csv_goes_to_standard_output_and_messages_do_not(capsys, folder):
    assert cli.main(["detect", FILE]) == 0
    out, err = capsys.readouterr()
    assert_cliques({row["node"]: row["community"] for row in table(out)})
    assert "12 nodes, 31 unweighted edges" in err
    assert "Found 2 communities" in err
    assert [path.name for path in folder.iterdir()] == [FILE]


def test_all_results_at_once(capsys, folder):
    Path("t.txt").write_text(
        "".join(f"{n}\t{i // 6}\n" for i, n in enumerate(CLIQUES) if i % 2), "utf-8"
    )
    arguments = ["-o", "c.csv", "--edges", "e.csv", "--html", "r.html", "--truth", "t.txt"]
    assert cli.main(["detect", FILE, *arguments]) == 0
    out, err = capsys.readouterr()
    assert not out
    assert "truth for 6 of 12 nodes" in err
    assert "AMI 1.000" in err
    assert {path.name for path in folder.iterdir()} == {FILE, "t.txt", "c.csv", "e.csv", "r.html"}
    suspects = table(Path("e.csv").read_text("utf-8"))
    assert {frozenset((row["source"], row["target"])) for row in suspects} == set(
        map(frozenset, CLIQUES.edges)
    )
    probabilities = [float(row["noise_probability"]) for row in suspects]
    assert probabilities == sorted(probabilities, reverse=True)
    assert "12 nodes, 31 unweighted edges" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "reader"), [("g.graphml", nx.read_graphml), ("g.GEXF", nx.read_gexf)]
)
def test_graph_for_gephi(name, reader):
    assert cli.main(["detect", FILE, "-o", name]) == 0
    network = reader(name)
    assert_cliques(dict(network.nodes(data="community")))
    assert nx.utils.edges_equal(network.edges, CLIQUES.edges)
    assert all(0 <= p <= 1 for *_, p in network.edges(data="noise_probability"))
    assert (read_graph(name).adjacency != read_graph(FILE).adjacency).nnz == 0


def test_levels_are_listed_chosen_and_written(capsys):
    nx.write_edgelist(nested_groups(), "n.txt", data=False)
    assert cli.main(["detect", "n.txt", "--level", "0", "-o", "c.csv"]) == 0
    assert "Levels, coarsest first" in capsys.readouterr().err
    rows = table(Path("c.csv").read_text("utf-8"))
    assert list(rows[0]) == ["node", "community", "confidence", "level_0", "level_1", *NODE_NOISE]
    assert all(row["community"] == row["level_0"] for row in rows)
    assert [len({row[f"level_{i}"] for row in rows}) for i in (0, 1)] == [3, 12]
    assert read_graph("n.txt", truth="c.csv").n_classes == 3

    assert cli.main(["detect", "n.txt", "--level", "fine", "-o", "g.graphml"]) == 0
    nodes = nx.read_graphml("g.graphml").nodes
    assert all(nodes[row["node"]]["level_0"] == int(row["level_0"]) for row in rows)
    assert all(node["community"] == node["level_1"] for node in nodes.values())


def test_decoys_score_the_edges_for_another_method():
    arguments = ["--method", "leiden", "--measurer", "decoys", "--edges", "e.csv", "-o", "c.csv"]
    assert cli.main(["detect", FILE, *arguments]) == 0
    assert len(table(Path("e.csv").read_text("utf-8"))) == CLIQUES.number_of_edges()
    assert list(table(Path("c.csv").read_text("utf-8"))[0]) == [
        "node",
        "community",
        "confidence",
        *NODE_NOISE,
    ]


def test_the_cleaned_graph_is_written_only_where_edges_are_scored(capsys):
    assert cli.main(["detect", FILE, "--cleaned", "clean.csv"]) == 0
    assert "Cleaned: " in capsys.readouterr().err
    # The one doubtful edge stays, since it holds the graph together.
    assert read_graph("clean.csv").adjacency.nnz == 2 * CLIQUES.number_of_edges()
    assert cli.main(["detect", FILE, "--cleaned", "other.csv", "--method", "leiden"]) == 1
    assert cli.main(["detect", FILE, "--cleaned", FILE]) == 1
    assert "--cleaned needs" in (said := capsys.readouterr().err) and "is an input" in said


@pytest.mark.parametrize("method", cli.METHODS)
def test_every_method_runs(capsys, method):
    command = ["detect", FILE, "-k", "2", "--method", method, "--html", "r.html"]
    if method.endswith("kmeans"):
        np.save("known.npy", np.random.default_rng(0).random((len(CLIQUES), 2)))
        command += ["--attributes", "known.npy"]
    assert cli.main(command) == 0
    rows = table(capsys.readouterr().out)
    assert {row["node"] for row in rows} == set(CLIQUES)
    assert f"method {method}," in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-k 13", "k must be"),
        ("-k 0", "k must be"),
        ("--seed -1", "seed must be"),
        ("--method nmf", "needs k"),
        ("--method leiden --edges e.csv", "scores no edges"),
        ("--level medium", "level must be"),
        ("--level 9", "level"),
        ("--method leiden --level 0", "leiden has no levels"),
        ("--measurer decoys", "auto already"),
        ("--html c.csv", "two results"),
        ("--html missing/r.html", "does not exist"),
        ("--html .", "is a folder"),
        ("--edges link.csv", "is an input"),
        ("--edges e.xlsx", "written as CSV"),
        ("--truth none.csv", "none.csv: No such file"),
        ("--weight w", "no column is called 'w'"),
        ("--source source", "go together"),
        ("--format tiff", "must be one of"),
        ("--encoding klingon", "no text encoding"),
        ("--separator é", "one ASCII character"),
    ],
)
def test_errors_are_one_line_and_leave_nothing(capsys, folder, arguments, message):
    Path("link.csv").symlink_to(FILE)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cli.main(["detect", FILE, "-o", "c.csv", *arguments.split()]) == 1
    out, err = capsys.readouterr()
    (line,) = [line for line in err.splitlines() if not line.startswith("Read ")]
    assert message in line
    assert not out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_no_result_is_kept_when_a_later_one_fails(folder):
    Path(FILE).write_text("a,b\nb,c\x07\n")
    assert cli.main(["detect", FILE, "-o", "g.gexf", "--edges", "e.csv", "--html", "r.html"]) == 1
    assert [path.name for path in folder.iterdir()] == [FILE]


def test_help_lists_every_format_and_has_examples(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["detect", "--help"])
    out = capsys.readouterr().out
    assert all(word in out for word in [*FORMATS, "silencer detect edges.csv"])


def test_help_leads_with_what_an_analyst_needs(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match="0"):
        cli.main(["detect", "--help"])
    lines = capsys.readouterr().out.splitlines()
    first, rest = (set(re.findall(r"[\w-]+", " ".join(part))) for part in (lines[:28], lines[28:]))
    assert {"-o", "--html", "--edges", "--nodes", "--missing", "-k", "--method"} <= first
    assert first & set(METHODS) == {"auto", "leiden", "infomap", "silencer"}
    assert set(METHODS) <= first | rest


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy"}),
        (["detect", FILE], {"mlflow", "hydra", "optuna", "sklearn", "matplotlib", "networkx"}),
    ],
)
def test_nothing_heavy_is_imported(arguments, unwanted):
    code = "from silencer.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-X", "importtime", "-c", code, *arguments]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert "silencer.cli" in imported
    assert not imported & unwanted


def test_report_passes_on_its_defaults(capsys, monkeypatch):
    def write_report(experiment, folder, reference, **_):
        return folder / experiment / reference

    module = SimpleNamespace(write_report=write_report)
    monkeypatch.setitem(sys.modules, "silencer.experiment.report", module)
    assert cli.main(["report", "table2"]) == 0
    assert capsys.readouterr().out == f"{Path('report/table2/silencer')}\n"
