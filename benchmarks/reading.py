"""The readers and `silencer detect`."""

import gzip
import json
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from measuring import growth, measure, note, run, show

import silencer
from silencer.baselines.leiden import Leiden
from silencer.core.graph import Graph, edge_list
from silencer.core.metrics import agreement
from silencer.datasets.generators import lfr
from silencer.io.write import write_edge_list
from silencer.method import run_method
from silencer.noise.random import Add

COMMAND = "from silencer.cli import main; raise SystemExit(main())"
READ = "import sys, silencer; silencer.read_graph(sys.argv[1])"
PANDAS = """
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
pd.factorize(pd.concat([table.source, table.target]))
"""


def noisy_list(data: Path, edges: int) -> Path:
    """An LFR graph with 25% false edges added and text names, in shuffled lines; and its truth."""
    path = data / f"lfr-{edges}.csv"
    if not path.exists():
        rng, n = np.random.default_rng(0), edges // 10
        clean = lfr(n, degree=17)
        names = np.array([f"user_{i:08x}" for i in rng.choice(2**32, n, replace=False)], object)
        pd.DataFrame({"node": names, "class": clean.truth}).to_csv(
            path.with_suffix(".truth"), index=False
        )
        sources, targets, _ = edge_list(Add(0.25).apply(clean, 0).graph.adjacency)
        rows = rng.permutation(len(sources))[:edges]
        pd.DataFrame({"source": names[sources[rows]], "target": names[targets[rows]]}).to_csv(
            path, index=False
        )
    return path


def small(data: Path) -> None:
    write_edge_list(silencer.load_dataset("karate"), data / "karate.csv")
    measure("`import silencer`", "import silencer")
    measure("`silencer detect --help`", COMMAND, "detect", "--help")
    with TemporaryDirectory() as cache:
        for state in ("first run, compiling", "warm"):
            cold = os.environ | {"NUMBA_CACHE_DIR": cache}
            figures, _ = run("-c", COMMAND, "detect", data / "karate.csv", env=cold)
            show(f"`silencer detect`, Karate, {state}", figures)


def limits(data: Path) -> None:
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
        (data / name).write_bytes(content)
        measure(f"refusing {name}", COMMAND, "detect", data / name, status=1)


def report(data: Path) -> None:
    path, output = noisy_list(data, 200_000), data / "communities.csv"
    arguments = ["detect", path, "-o", output, "--html", data / "report.html"]
    measure("200,000 edges to CSV and HTML", COMMAND, *arguments)
    graph = silencer.read_graph(path, truth=path.with_suffix(".truth"))
    ours = pd.read_csv(output, index_col="node").community[graph.nodes].to_numpy()
    theirs = run_method(Leiden(), graph, None, 0).labels
    ami = [agreement(graph.truth, labels)["ami"] for labels in (ours, theirs)]
    note("AMI {:.3f}; Leiden's {:.3f}".format(*ami))


def formats(data: Path) -> None:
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
    sizes = [20_000, 200_000]
    for suffix, writer in writers.items():
        paths = [noisy_list(data, edges).with_suffix(f".{suffix}") for edges in sizes]
        for path in paths:
            if not path.exists():
                writer(silencer.read_graph(path.with_suffix(".csv")), path)
        growth(f"reading .{suffix}", READ, paths, sizes)


def read(data: Path) -> None:
    sizes = [1_000_000, 10_000_000]
    paths = [noisy_list(data, edges) for edges in sizes]
    growth("reading CSV", READ, paths, sizes)
    growth("pandas: read_csv and factorize", PANDAS, paths, sizes)


def whole(data: Path) -> None:
    arguments = ["detect", noisy_list(data, 10_000_000), "-o", data / "communities.csv"]
    measure("10,000,000 edges from file to CSV", COMMAND, *arguments)


GROUPS = (small, limits, report, formats, read, whole)
