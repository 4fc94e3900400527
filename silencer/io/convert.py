"""Graphs from the objects of networkx, igraph, SciPy, NumPy and pandas."""

from collections.abc import Iterator, Set
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.standard_form import real_numbers
from silencer.io.annotated_data import from_anndata
from silencer.io.edge_list import EdgeList, merge, objects
from silencer.io.libraries import is_a
from silencer.io.matrix import from_matrix
from silencer.io.options import GraphLike, Options
from silencer.io.property_graph import columns, described

FILE_OPTIONS = ("skip_rows", "network", "sheet", "separator")


def as_graph(data: GraphLike) -> Graph:
    """`data` as a Graph, for a caller that takes no reader options. An array must be square."""
    if isinstance(data, Graph):
        return data
    options = Options(data)
    if issparse(data) or isinstance(data, np.ndarray):
        options = replace(options, layout="matrix", two_mode=False)
    return merge(from_object(data, options))


def lists_its_nodes(data: GraphLike) -> bool:
    """Whether `data` can hold a node without edges, as a graph or a matrix can."""
    is_graph = isinstance(data, Graph) or is_a(data, "networkx", "Graph")
    shape: Any = getattr(data, "shape", ())
    is_matrix = issparse(data) or (len(shape) == 2 and shape[0] == shape[1])
    return (
        is_graph or is_matrix or is_a(data, "igraph", "Graph") or is_a(data, "anndata", "AnnData")
    )


def from_object(data: Any, options: Options) -> EdgeList:
    """Nodes keep their objects and, except from a table, their order."""
    options.refuse("a Python object", *FILE_OPTIONS)
    if is_a(data, "anndata", "AnnData"):
        return from_anndata(data, options)
    if options.layout == "features" and is_a(data, "pandas", "DataFrame"):
        from silencer.io.features.tables import from_frame

        return from_frame(data, options)
    if is_a(data, "pandas", "Series") and data.index.nlevels == 2:  # such as counts by pair
        data = data.to_frame("weight")
    if is_a(data, "pandas", "DataFrame"):
        return _from_rows(data, options)
    if is_a(data, "networkx", "Graph") or is_a(data, "igraph", "Graph"):
        options.refuse("a graph", "source", "layout", "two_mode")
        return (_from_networkx if is_a(data, "networkx", "Graph") else _from_igraph)(data, options)
    if isinstance(data, Set | Iterator):  # such as networkx's G.edges, or a zip
        data = list(data)
    require(
        issparse(data) or isinstance(data, list | tuple) or hasattr(data, "__array__"),
        "expected a Graph, a networkx or igraph graph, an adjacency matrix, or a DataFrame or "
        f"list of edges, not {type(data).__name__}",
    )
    if not issparse(data) and _lists_edges(data, options):
        return _from_rows(data if isinstance(data, list | tuple) else np.asarray(data), options)
    options.refuse("a matrix", "source", "weight")
    return from_matrix(data, options)


def _lists_edges(data: Any, options: Options) -> bool:
    """Whether an array or a list holds edges. Two or three rows of numbers may be a matrix."""
    if options.layout or options.source:
        return options.layout not in ("matrix", "features")
    rows = data if isinstance(data, list | tuple) else np.asarray(data)
    require(np.iterable(rows) and len(rows), "the graph has no edges")
    if not isinstance(rows[0], list | tuple | np.ndarray) or len(rows[0]) not in (2, 3):
        return False
    if not all(isinstance(cell, int | float | complex | np.number | np.bool) for cell in rows[0]):
        return True
    if len(rows) == len(rows[0]):
        matrix = real_numbers(rows, "an adjacency matrix")
        tuples, empty = isinstance(rows[0], tuple), not matrix.diagonal().any()
        mirrored = np.array_equal(matrix, matrix.T) and (empty or (len(rows) > 2 and not tuples))
        doubt = not mirrored and (tuples or not empty)
    else:  # rows of only zeros and ones are more likely a two-mode matrix than edges
        doubt = len(rows) > 2 and all(cell in (0, 1) for row in rows for cell in row)
    require(
        not doubt,
        f"these {len(rows)} rows of {len(rows[0])} numbers could be edges, or an adjacency matrix, "
        "which is bipartite if it is not square; pass layout='edges' or layout='matrix'",
    )
    return len(rows) != len(rows[0])


def _from_rows(rows: Any, options: Options) -> EdgeList:
    import pandas as pd

    from silencer.io.dataframes import from_frame

    if isinstance(rows, pd.DataFrame):
        return from_frame(rows, options)
    frame = pd.DataFrame(list(rows) if isinstance(rows, tuple) else rows)
    options = replace(options, layout=options.layout or "edges")
    if options.layout == "edges" and options.source is None:
        options = replace(options, source="0", target="1")
    edges = from_frame(frame, options)
    # An array with a column of weights holds its ids as floats too.
    if edges.nodes.dtype.kind == "f":
        require(
            np.all(edges.nodes % 1 == 0),
            "the ends of the edges are no whole numbers; pass layout='features' to cluster the "
            "rows of a table of measurements, or layout='matrix' for a matrix",
        )
        return replace(edges, nodes=edges.nodes.astype(np.int64))
    return edges


def _from_networkx(network: Any, options: Options) -> EdgeList:
    index = {node: i for i, node in enumerate(network)}
    sources, targets, values = [], [], []
    for source, target, attributes in network.edges(data=True):
        sources.append(index[source])
        targets.append(index[target])
        values.append(attributes)
    ends = np.array([sources, targets], np.int32)
    undirected = not network.is_directed()
    edges = EdgeList(objects(index), ends[0], ends[1], undirected=undirected, direction="declared")
    return described(edges, columns(list(network.nodes.values())), columns(values), options)


def _from_igraph(network: Any, options: Options) -> EdgeList:
    of_nodes = {name: network.vs[name] for name in network.vs.attributes()}
    nodes = _igraph_names(of_nodes, network.vcount())
    ends = np.array(network.get_edgelist(), np.int32).reshape(-1, 2).T
    undirected = not network.is_directed()
    edges = EdgeList(nodes, ends[0], ends[1], undirected=undirected, direction="declared")
    return described(edges, of_nodes, {k: network.es[k] for k in network.es.attributes()}, options)


def _igraph_names(of_nodes: dict[str, list[Any]], n: int) -> Array:
    """The names, taken out of the attributes, or else the indices.

    igraph keeps the nodes of networkx in "_nx_name", and those of a file in "id". Ids that are
    numbers must replace the indices, or a table of nodes would be joined to the wrong ones.
    """
    for key in "name", "_nx_name":
        if key in of_nodes and len(set(of_nodes[key])) == n:
            return objects(of_nodes.pop(key))
    ids = [str(value).removesuffix(".0") for value in of_nodes.get("id", ())]
    if all(map(str.isdecimal, ids)) and len(set(map(int, ids))) == n:
        return objects(map(int, ids))
    return np.arange(n)
