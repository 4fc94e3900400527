"""Graphs from the objects of networkx, igraph, SciPy, NumPy and pandas."""

from collections.abc import Iterator, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from scipy.sparse import issparse

from silencer.core.errors import require
from silencer.core.graph import Graph, edge_list
from silencer.core.standard_form import real_numbers
from silencer.io.edge_list import EdgeList, merge, objects
from silencer.io.libraries import is_a
from silencer.io.matrix import from_matrix
from silencer.io.options import Options
from silencer.io.property_graph import columns, described

if TYPE_CHECKING:
    from os import PathLike

    import igraph
    import networkx
    import pandas as pd
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

    GraphLike: TypeAlias = (
        Graph | networkx.Graph | igraph.Graph | pd.DataFrame | sparray | spmatrix | ArrayLike
    )
    AttributesLike: TypeAlias = (
        str | PathLike[str] | pd.DataFrame | sparray | spmatrix | ArrayLike | bool | None
    )
else:  # Annotations are evaluated for `dataset=file`, which should not import those libraries.
    GraphLike = AttributesLike = Any


def as_graph(data: GraphLike) -> Graph:
    """`data` as a Graph, for a caller that takes no reader options. An array must be square."""
    if isinstance(data, Graph):
        return data
    options = Options(keywords=True)
    if issparse(data) or isinstance(data, np.ndarray):
        options = replace(options, layout="matrix", two_mode=False)
    return merge(from_object(data, options))


def lists_its_nodes(data: GraphLike) -> bool:
    """Whether `data` can hold a node without edges, as a graph or a matrix can."""
    is_graph = isinstance(data, Graph) or is_a(data, "networkx", "Graph")
    shape: Any = getattr(data, "shape", ())
    is_matrix = issparse(data) or (len(shape) == 2 and shape[0] == shape[1])
    return is_graph or is_matrix or is_a(data, "igraph", "Graph")


def from_object(data: Any, options: Options) -> EdgeList:
    """Nodes keep their objects and, except from a table, their order."""
    options.refuse("a Python object", "skip_rows", "network", "sheet", "separator")
    if is_a(data, "pandas", "Series") and data.index.nlevels == 2:  # such as counts by pair
        data = data.to_frame("weight")
    if is_a(data, "pandas", "DataFrame"):
        return _from_rows(data, options)
    if is_a(data, "networkx", "Graph") or is_a(data, "igraph", "Graph"):
        options.refuse("a graph", "source", "layout", "two_mode")
        return (_from_networkx if is_a(data, "networkx", "Graph") else _from_igraph)(data, options)
    if isinstance(data, Graph):
        options.refuse("a Graph", "source", "weight", "layout", "two_mode")
        sources, targets, weights = edge_list(data.sparse("a reader option"))
        return EdgeList(data.nodes, sources, targets, weights)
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
    """Whether the rows of an array or a list are edges. Few rows of numbers may be either."""
    if options.layout or options.source:
        return options.layout != "matrix"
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
    else:  # as edges, zeros and ones would join two nodes again and again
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
    # Beside weights, an array holds its ids as floats.
    if edges.nodes.dtype.kind == "f":
        require(
            np.all(edges.nodes % 1 == 0),
            "the ends of the edges are no whole numbers; pass layout='matrix' for a matrix",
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
    edges = EdgeList(objects(index), ends[0], ends[1], undirected=not network.is_directed())
    return described(edges, columns(list(network.nodes.values())), columns(values), options)


def _from_igraph(network: Any, options: Options) -> EdgeList:
    of_nodes = {name: network.vs[name] for name in network.vs.attributes()}
    nodes = np.arange(network.vcount())
    if "name" in of_nodes and len(set(of_nodes["name"])) == len(nodes):
        nodes = objects(of_nodes.pop("name"))
    ends = np.array(network.get_edgelist(), np.int32).reshape(-1, 2)
    edges = EdgeList(nodes, ends[:, 0], ends[:, 1], undirected=not network.is_directed())
    return described(edges, of_nodes, {k: network.es[k] for k in network.es.attributes()}, options)
