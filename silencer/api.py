"""Communities and suspect edges in one call."""

import os
from typing import Unpack

from silencer.catalogue import load_method
from silencer.core.seeds import RandomState, as_seed
from silencer.io import read_graph
from silencer.io.options import AttributesLike, GraphLike, ReaderOptions
from silencer.method import run_method
from silencer.results.result import Result


def detect(
    data: str | os.PathLike[str] | GraphLike,
    n_communities: int | None = None,
    random_state: RandomState = 0,
    level: int | str | None = None,
    attributes: AttributesLike = None,
    method: str = "auto",
    *,
    measurer: str | None = None,
    **reader_options: Unpack[ReaderOptions],
) -> Result:
    """Find the communities of a graph and score its edges, with nothing to tune.

    Parameters
    ----------
    data : path, Graph, networkx or igraph graph, matrix, DataFrame, list of edges or AnnData
        A file that `read_graph` reads, or an object that holds the graph. With
        ``layout="features"``, a table of measurements whose rows are to be clustered.
    n_communities : int, optional
        Without it, the number of communities is chosen from the graph.
    random_state : int, RandomState, Generator or None
        The seed. None draws a new one for each call.
    level : int, "coarse" or "fine", optional
        The level that `labels` shows, counted from 0 for the coarsest. Without it, the one that
        the graph supports best. Only "auto" has levels.
    attributes : path, DataFrame, matrix, str, list of str or True, optional
        What is known of the nodes, as a second source of evidence: a table, which is joined by
        name; a matrix in the order of the nodes; the names of attributes that the graph itself
        has; or True for all of those. `attribute_columns` chooses among a table's columns.
    method : str
        "auto", or another of the methods that `silencer detect --help` lists, which runs with its
        default settings.
    measurer : {"loss", "decoys"}, optional
        "decoys" silences the suspect edges before a method other than "auto" runs, and scores
        every edge. Otherwise the method runs as it is.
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
    asked = attributes is not None and attributes is not False
    detector, seed = load_method(method, level, measurer, asked), as_seed(random_state)
    graph = read_graph(data, attributes=attributes, **reader_options)
    usable = asked and graph.attributes is not None
    return run_method(detector, graph, n_communities, seed, attributes=usable)
