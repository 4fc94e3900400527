"""Communities and suspect edges in one call."""

import os
from typing import Any

from silencer.auto import Auto
from silencer.core.result import Result
from silencer.io import read_graph
from silencer.io.convert import as_graph
from silencer.method import run_method


def detect(data: Any, n_communities: int | None = None, random_state: int = 0) -> Result:
    """Find the communities of a graph and score its edges, with nothing to tune.

    `data` is a path, a Graph, a networkx or igraph graph, a sparse or dense adjacency matrix, or
    a DataFrame of edges. Without `n_communities`, their number is chosen from the graph.
    """
    graph = read_graph(data) if isinstance(data, str | os.PathLike) else as_graph(data)
    return run_method(Auto(), graph, n_communities, random_state)
