"""Graphs from the objects of networkx, igraph, SciPy, NumPy and pandas."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, issparse, sparray, spmatrix

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.io import limits
from silencer.io.edges import Edges, merge, objects
from silencer.io.tables import headings

if TYPE_CHECKING:
    import igraph
    import networkx
    import pandas as pd

GraphLike: TypeAlias = (
    "Graph | networkx.Graph | igraph.Graph | pd.DataFrame | sparray | spmatrix | ArrayLike"
)


def as_graph(data: GraphLike) -> Graph:
    """`data` as a Graph. Nodes keep their objects and, except from an edge list, their order."""
    if isinstance(data, Graph):
        return data
    for library, name, convert in (
        ("networkx", "Graph", _from_networkx),
        ("igraph", "Graph", _from_igraph),
        ("pandas", "DataFrame", _from_frame),
    ):
        # An object of a library that nobody has imported cannot exist.
        if isinstance(data, getattr(sys.modules.get(library), name, ())):
            return merge(convert(data))[0]
    require(
        issparse(data) or isinstance(data, list | tuple) or hasattr(data, "__array__"),
        "expected a Graph, a networkx or igraph graph, an adjacency matrix or a DataFrame of "
        f"edges, not {type(data).__name__}",
    )
    return merge(from_matrix(data))[0]


def from_matrix(matrix: Any) -> Edges:
    if not issparse(matrix):
        matrix = _numbers(matrix, "an adjacency matrix")
    require(matrix.ndim == 2, f"an adjacency matrix has 2 dimensions, not {matrix.ndim}")
    limits.check_matrix(*matrix.shape)
    entries = coo_array(matrix)
    weights = _numbers(entries.data, "an adjacency matrix")
    return Edges(np.arange(matrix.shape[0]), entries.row, entries.col, weights)


def _numbers(values: Any, what: str) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must hold real numbers: {error}") from error
    raise InputError(f"{what} must hold real numbers, not {array.dtype}")


def optional_weights(values: Sequence[Any]) -> Array | None:
    """Weights from an edge attribute, where an edge that lacks it counts 1."""
    if all(value is None for value in values):
        return None
    return _numbers([1 if value is None else value for value in values], "the weight attribute")


def igraph_ends(network: Any) -> tuple[Array, Array]:
    pairs = np.array(network.get_edgelist(), np.int32).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]


def _from_networkx(network: Any) -> Edges:
    index = {node: i for i, node in enumerate(network)}
    sources, targets, weights = [], [], []
    for source, target, weight in network.edges(data="weight"):
        sources.append(index[source])
        targets.append(index[target])
        weights.append(weight)
    ends = np.array([sources, targets], np.int32)
    return Edges(objects(index), ends[0], ends[1], optional_weights(weights))


def _from_igraph(network: Any) -> Edges:
    nodes: Array = np.arange(network.vcount())
    if "name" in network.vs.attributes() and len(set(network.vs["name"])) == len(nodes):
        nodes = objects(network.vs["name"])
    weights = optional_weights(network.es["weight"]) if network.is_weighted() else None
    return Edges(nodes, *igraph_ends(network), weights)


def _from_frame(frame: Any) -> Edges:
    import pandas as pd

    # A small edge list with default labels also has equal rows and columns.
    labelled = len(frame) > 3 or not isinstance(frame.index, pd.RangeIndex)
    if labelled and frame.index.equals(frame.columns):
        return replace(from_matrix(frame.to_numpy()), nodes=objects(frame.index))

    names = [str(name) for name in frame.columns]
    ends = headings.named_ends(names) or headings.paired_ends(names)
    weight = headings.named_weight(names)
    others = [column for column in range(len(names)) if column != weight]
    require(
        ends or len(others) == 2,
        f"the DataFrame has the columns {headings.listed(names)}; "
        "call them source, target and, if there is one, weight",
    )
    source, target = (frame.iloc[:, column] for column in ends or others)
    if source.dtype != target.dtype:  # a common number type could round large ids
        source, target = source.astype(object), target.astype(object)
    codes, nodes = pd.factorize(pd.concat([source, target]))
    codes = codes.reshape(2, -1)

    def place(row: int) -> str:
        return f"row {frame.index[row]}"

    if (codes < 0).any():
        raise InputError(f"{place(codes.min(axis=0).argmin())}: an end of the edge is missing")
    weights = None if weight is None else _numbers(frame.iloc[:, weight], repr(names[weight]))
    edges = Edges(np.asarray(nodes), codes[0], codes[1], weights, place=place)
    if edges.nodes.dtype != object:
        return edges.reordered(np.argsort(edges.nodes))
    if all(isinstance(node, str) for node in edges.nodes):
        return edges.sorted()
    return edges.reordered(np.argsort([repr(node) for node in edges.nodes]))
