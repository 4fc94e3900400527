"""What a result offers beyond communities, and the other kinds of input, each beside a peer.

Every feature meets a small and a large real input, and one of ten times the large one's size.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from measuring import COMMAND, Trial, in_turn, run
from peers import PEERS
from scipy.sparse import find, save_npz, vstack

import silencer
from silencer.core.graph import edge_list
from silencer.datasets.download import fetch

SETUP = """
import numpy as np, scipy.sparse, silencer
from sklearn.cluster import KMeans
from silencer.baselines.slpa import SLPA
from silencer.compute.igraph_bridge import to_igraph
from silencer.method import run_method

def resource_allocation(A, count):
    weighed, best = scipy.sparse.diags_array(1 / A.sum(axis=1)) @ A, []
    for first in range(0, A.shape[0], 1000):
        rows = A[first : first + 1000]
        paths = rows @ weighed
        scores = (paths - paths * rows).data
        best.append(scores.argpartition(-min(count, len(scores)))[-count:])
    return best
"""
GRAPH = "data = silencer.read_graph({!r})\nnetwork = to_igraph(data.adjacency)[0]"
TABLE = "data = scipy.sparse.load_npz({!r})"
DETECT = "result = silencer.detect(data)"
LEIDEN = "igraph's Leiden", PEERS["igraph's Leiden"][1]


class Feature(NamedTuple):
    name: str
    #: The call in Python, which may use the result of an earlier one, and the command's options.
    call: str
    options: str
    #: The peer's name and call.
    peer: tuple[str, str] | None


OF_ANY_GRAPH = [
    Feature(
        "False nodes",
        f"{DETECT}\nresult.to_frame()",
        "--nodes nodes.csv",
        ("Leiden and clustering", f"{LEIDEN[1]}\nnetwork.transitivity_local_undirected()"),
    ),
    Feature(
        "Missing edges",
        "result.missing_edges(1000)",
        "--missing next.csv --top 1000",
        ("resource allocation", "resource_allocation(data.adjacency, 1000)"),
    ),
    Feature(
        "Overlap",
        "result.memberships",
        "--memberships groups.csv",
        ("SLPA", "run_method(SLPA(), data, None, 0)"),
    ),
    Feature("The page", "result.to_html('page.html')", "--html page.html", None),
]
DIRECTED = Feature("Directed graph", DETECT, "", LEIDEN)
TWO_MODE = Feature("Two-mode graph", DETECT, "", LEIDEN)
FEATURE_TABLE = Feature(
    "Table of features",
    "silencer.detect(data, layout='features')",
    "--layout features",
    ("k-means", "KMeans(10, random_state=0).fit(data)"),
)


def _edges(name: str, copies: int, path: Path) -> None:
    """A list of the edges or arcs. A tenth of them join each copy to another, so degrees stay."""
    if name == "usps":  # each image points to its nearest, which the data set makes symmetric
        graph = silencer.read_graph(*fetch("usps10_graph.txt"))
    else:
        graph = silencer.load_dataset(name)
    i, j, _ = edge_list(graph.adjacency) if graph.arcs is None else find(graph.arcs)
    rng, copy = np.random.default_rng(0), np.arange(copies)[:, None]
    other = (copy + rng.integers(copies, size=len(i)) * (rng.random(len(i)) < 0.1)) % copies
    ends = {"source": copy * graph.n_nodes + i, "target": other * graph.n_nodes + j}
    pd.DataFrame({end: nodes.ravel() for end, nodes in ends.items()}).to_csv(path, index=False)


def _words(name: str, copies: int, path: Path) -> None:
    """A table of documents by words. Each further copy lacks a random third of the entries."""
    table, rng = silencer.load_dataset(name).attributes, np.random.default_rng(0)
    parts = [table.copy() for _ in range(copies)]
    for part in parts[1:]:
        part.data *= rng.random(table.nnz) > 1 / 3
        part.eliminate_zeros()
    save_npz(path, vstack(parts), compressed=False)


def _time(
    trial: Trial, chosen: list[Feature], write: Callable[..., None], small: str, large: str
) -> None:
    load, suffix = (TABLE, "npz") if write is _words else (GRAPH, "csv")
    calls = {(each.name, "Python"): each.call for each in chosen}
    calls |= {(each.name, each.peer[0]): each.peer[1] for each in chosen if each.peer}
    warm_up = ""
    for name, copies in (small, 1), (large, 1), (large, 10):
        path = trial.data / f"{name}-{copies}.{suffix}"
        if not path.exists():
            write(name, copies, path)
        label, loading = name + f" × {copies}" * (copies > 1), load.format(str(path))
        warm_up = warm_up or "\n".join([SETUP, loading, *calls.values()])
        timed, _ = in_turn(f"{warm_up}\n{loading}", calls.values(), cwd=trial.data)
        for (feature, way), figures in zip(calls, timed, strict=True):
            trial.show(f"{feature}, {label}: {way}", figures)
        for each in chosen:
            arguments = "detect", path, "-o", "out.csv", *each.options.split()
            figures, _ = run("-c", COMMAND, *arguments, cwd=trial.data)
            trial.show(f"{each.name}, {label}: command", figures)


def features(trial: Trial) -> None:
    _time(trial, OF_ANY_GRAPH, _edges, "school", "blogcatalog")
    _time(trial, [DIRECTED], _edges, "twitter_olympics", "usps")
    _time(trial, [TWO_MODE], _edges, "cstr", "classic3")
    _time(trial, [FEATURE_TABLE], _words, "citeseer", "pubmed")


GROUPS = (features,)
