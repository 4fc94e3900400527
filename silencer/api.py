"""Communities and suspect edges in one call."""

import os
from typing import Unpack

from silencer.auto import Auto
from silencer.core.result import Result
from silencer.core.seeds import RandomState, as_seed
from silencer.io import read_graph
from silencer.io.convert import GraphLike
from silencer.io.options import ReaderOptions
from silencer.method import run_method


def detect(
    data: str | os.PathLike[str] | GraphLike,
    n_communities: int | None = None,
    random_state: RandomState = 0,
    **reader_options: Unpack[ReaderOptions],
) -> Result:
    """Find the communities of a graph and score its edges, with nothing to tune.

    Parameters
    ----------
    data : path, Graph, networkx or igraph graph, matrix, DataFrame or list of edges
        A file that `read_graph` reads, or an object that holds the graph.
    n_communities : int, optional
        Without it, the number of communities is chosen from the graph.
    random_state : int, RandomState, Generator or None
        The seed. None draws a new one for each call.
    **reader_options
        The options of `read_graph`, such as `source`, `target`, `weight` and `count_repeats`.

    Returns
    -------
    Result
        Each node's community and confidence, and each edge's probability of being noise.

    Examples
    --------
    >>> import networkx
    >>> import silencer
    >>> result = silencer.detect(networkx.barbell_graph(6, 0))
    >>> sorted(result.nodes[result.labels == result.labels[0]])
    [0, 1, 2, 3, 4, 5]
    """
    graph = read_graph(data, **reader_options)
    return run_method(Auto(), graph, n_communities, as_seed(random_state))
