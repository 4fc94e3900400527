"""The readers and `silencer detect`."""

import gzip
import json
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx
import scipy.io
import scipy.sparse
from graphs import noisy_list
from measuring import COMMAND, Trial, run, timed

import silencer
from silencer.core.graph import Graph
from silencer.io.write import write_edge_list

READ = "import sys, silencer; silencer.read_graph(sys.argv[1])"
PANDAS = """
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
pd.factorize(pd.concat([table.source, table.target]))
"""


def small(trial: Trial) -> None:
    write_edge_list(silencer.load_dataset("karate"), trial.data / "karate.csv")
    trial.measure("`import silencer`", "import silencer")
    trial.measure("`silencer detect --help`", COMMAND, "detect", "--help")
    with TemporaryDirectory() as cache:
        for state in ("first run, compiling", "warm"):
            cold = os.environ | {"NUMBA_CACHE_DIR": cache}
            figures, _ = run("-c", COMMAND, "detect", trial.data / "karate.csv", env=cold)
            trial.show(f"`silencer detect`, Karate, {state}", figures)


def limits(trial: Trial) -> None:
    files = {
        "nodes.mtx": b"%%%%MatrixMarket matrix coordinate pattern general\n%d %d 1\n1 2\n"
        % (10**12, 10**12),
        "nodes.net": b"*Vertices %d\n" % 10**12,
        "nesting.gml": b"graph [ " + b"a [ " * 10**6,
        "nesting.graphml": b"<graphml>" + b"<a>" * 10**6,
        "nesting.json": b"[" * 10**6,
        "expansion.gz": gzip.compress(b"a b\n" * 10**7) * 250,
        "line.csv": b"a" * 10**7,
    }
    for name, content in files.items():
        (trial.data / name).write_bytes(content)
        trial.measure(f"refusing {name}", COMMAND, "detect", trial.data / name, status=1)


def formats(trial: Trial) -> None:
    def network(graph: Graph) -> networkx.Graph:
        return networkx.from_scipy_sparse_array(graph.adjacency)

    writers: dict[str, Callable[[Graph, Path], object]] = {
        "mtx": lambda graph, path: scipy.io.mmwrite(path, graph.adjacency),
        "npz": lambda graph, path: scipy.sparse.save_npz(path, graph.adjacency),
        "mat": lambda graph, path: scipy.io.savemat(path, {"A": graph.adjacency}),
        "net": lambda graph, path: networkx.write_pajek(network(graph), path),
        "gml": lambda graph, path: networkx.write_gml(network(graph), path),
        "graphml": lambda graph, path: networkx.write_graphml(network(graph), path),
        "gexf": lambda graph, path: networkx.write_gexf(network(graph), path),
        "json": lambda graph, path: path.write_text(
            json.dumps(networkx.node_link_data(network(graph)))
        ),
        "adjlist": lambda graph, path: networkx.write_adjlist(network(graph), path),
        "parquet": lambda graph, path: networkx.to_pandas_edgelist(network(graph)).to_parquet(path),
        "xlsx": lambda graph, path: networkx.to_pandas_edgelist(network(graph)).to_excel(
            path, index=False
        ),
    }
    edges = noisy_list(trial.data, 200_000)
    for suffix, writer in writers.items():
        path = edges.with_suffix(f".{suffix}")
        if not path.exists():
            writer(silencer.read_graph(edges), path)
        trial.measure(f"200,000 edges as .{suffix}", READ, path)
    warm = f"import silencer\nsilencer.read_graph({str(edges)!r})"
    workbook = f"silencer.read_graph({str(edges.with_suffix('.xlsx'))!r})"
    trial.show("the workbook without start-up", timed(warm, workbook))


def read(trial: Trial) -> None:
    """CSV files: reading them, the same in pandas, and the whole command."""
    cases = {
        "reading": (READ,),
        "pandas' read_csv and factorize": (PANDAS,),
        "from file to CSV": (COMMAND, "detect", "-o", trial.data / "communities.csv"),
    }
    for case, arguments in cases.items():
        small, large = (
            trial.measure(f"{edges:,} edges: {case}", *arguments, noisy_list(trial.data, edges))
            for edges in (1_000_000, 10_000_000)
        )
        trial.ratio("growth", large, small)


GROUPS = (small, limits, formats, read)
