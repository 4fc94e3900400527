"""From what a user passes as `attributes` to a graph that has them, and the truth apart."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.wording import counted, listed
from silencer.io.attributes import encoding, matrices, sources
from silencer.io.attributes.columns import Column, chosen, plain_values, read_column, title
from silencer.io.attributes.joining import join, keyed, known_names, noting
from silencer.io.attributes.truth import label_column, labelled, with_truth
from silencer.io.files import naming
from silencer.io.libraries import is_a
from silencer.io.options import Options
from silencer.io.tables.table import Table

_USES = {"number": "numbers", "count": "counts", "category": "categories", "text": "text"}
_TRUTH = "the truth"
# In a matrix with more columns than this, a row of zeros means missing values.
_FEW_COLUMNS = 3
# A wider table is a matrix, such as of words, whose cells nobody reads node by node.
_KEPT_COLUMNS = 50


def attach(graph: Graph, options: Options, grow: bool) -> Graph:
    """`graph` with its attributes and its truth.

    `grow` says that it came as a list of edges, which cannot name a node that has none.
    """
    given: Any = options.attributes
    if given is True and graph.attributes is not None and options.attribute_columns is None:
        return with_truth(graph, options)
    if _names_own_attributes(given, graph):
        require(
            graph.node_data, "the graph has no node attributes of its own; pass a table of them"
        )
        require(
            given is True or options.attribute_columns is None, "choose the attributes in one place"
        )
        table = sources.from_graph(graph)
        choice = chosen(table, options.attribute_columns if given is True else given)
        graph = noting(with_truth(graph, options), "attributes from the graph")
        truth = [i for i, name in enumerate(table.names) if name == str(options.truth)]
        return _encoded(graph, table, np.arange(graph.n_nodes), 0, choice, truth, options)

    path = Path(given) if isinstance(given, str | os.PathLike) else None
    is_frame = is_a(given, "pandas", "DataFrame") or is_a(given, "pandas", "Series")
    if is_frame or (path and path.suffix.lower() not in matrices.SUFFIXES):
        graph = _from_table(graph, path, options, grow)
        # Arrow keeps freed memory for itself, where NumPy cannot use it.
        pa.default_memory_pool().release_unused()
        return graph
    require(options.attribute_columns is None, "--attribute-columns does not apply to a matrix")
    require(
        path or issparse(given) or isinstance(given, list | tuple) or hasattr(given, "__array__"),
        "attributes must be a path, a DataFrame, a matrix, the names of node attributes or True, "
        f"not {type(given).__name__}",
    )
    with naming(path) if path else nullcontext():
        X = matrices.checked_matrix(matrices.load_matrix(path) if path else given, graph.n_nodes)
    return _from_matrix(with_truth(graph, options), X)


def _names_own_attributes(given: Any, graph: Graph) -> bool:
    if isinstance(given, str):
        is_file = Path(given).exists() or not graph.node_data
        first = given.split(",")[0].partition(":")[0]
        return not is_file and (
            given in graph.node_data or first in graph.node_data or "." not in given
        )
    is_list = isinstance(given, list | tuple) and len(given) > 0
    return given is True or (is_list and all(isinstance(name, str) for name in given))


def _from_table(graph: Graph, path: Path | None, options: Options, grow: bool) -> Graph:
    kinds = {}
    with naming(path) if path else nullcontext():
        if path:
            table = sources.from_file(path, known_names(graph), options)
        else:
            frame: Any = options.attributes
            frame = frame.to_frame() if frame.ndim == 1 else frame
            table = sources.from_frame(frame)
            kinds = {i: "category" for i, t in enumerate(frame.dtypes, 1) if t == "category"}
        choice = chosen(table, options.attribute_columns)
        table, key = keyed(table, graph, next((i for i in choice if choice[i] == "node"), None))
        graph, table, places, note = join(table, key, graph, grow)
        truth = _truth_columns(table, key, path, options)
        if truth:
            graph = labelled(graph, table.columns[truth[0]], places)
    if not truth:
        graph = with_truth(graph, options)
    graph = noting(graph, *(n for n in table.notes if not n.startswith("ignored sheet")), note)
    choice = {i: kind for i, kind in choice.items() if i != key}
    choice = {i: choice.get(i) or kinds.get(i, "") for i in choice or range(len(table.columns))}
    with naming(path) if path else nullcontext():
        graph = _encoded(graph, table, places, key, choice, truth, options)
    return _keeping(graph, table, places, [i for i in choice if _describes(table, i, key)])


def _describes(table: Table, column: int, key: int) -> bool:
    """The first column, if it has no heading, only numbers the rows."""
    return column != key and bool(column or table.names[0])


def _keeping(graph: Graph, table: Table, places: Array, columns: list[int]) -> Graph:
    """`graph` with these columns in its `node_data`, for the page and the network files."""
    data = dict(graph.node_data)
    for i in columns[:_KEPT_COLUMNS]:
        name = title(table, i)
        while name in data:
            name = f"table_{name}"
        data[name] = np.full(graph.n_nodes, None)
        data[name][places] = plain_values(table.columns[i])
    note = f"only the first {_KEPT_COLUMNS} columns are shown with the nodes"
    return noting(replace(graph, node_data=data), note * (len(columns) > _KEPT_COLUMNS))


def _truth_columns(table: Table, key: int, path: Path | None, options: Options) -> list[int]:
    """The column of the truth, if that option is a heading of the table or the table's own file."""
    if options.truth is None:
        return []
    if not Path(options.truth).is_file():
        return [i for i, name in enumerate(table.names) if name == os.fspath(options.truth)][:1]
    return [label_column(table, key)] if path and path.samefile(options.truth) else []


def _encoded(
    graph: Graph,
    table: Table,
    places: Array,
    key: int,
    choice: Mapping[int, str],
    truth: list[int],
    options: Options,
) -> Graph:
    """`graph` with the chosen columns of `table`, whose rows describe the nodes at `places`."""
    # In the order of the nodes, so that the order of the rows changes nothing.
    order = np.argsort(places)
    classes = None if graph.truth is None else graph.truth[places]
    columns = []
    for i in choice or range(len(table.columns)):
        if i in truth:
            columns.append(Column(title(table, i), _TRUTH))
        elif _describes(table, i, key):
            column = read_column(table, i, choice.get(i, ""), options.decimal)
            if column.kind in _USES and is_copy(column.values, classes):
                column = Column(column.name, _TRUTH)
            used = column.kind in _USES
            columns.append(replace(column, values=column.values.take(order) if used else None))
    X, names, kinds = encoding.encode(columns)
    notes = _uses(kinds)
    if X is None:
        cause = f"no column can serve as an attribute ({'; '.join(notes) or 'none'})"
        require(_TRUTH not in kinds and options.attribute_columns is None, cause)
        return noting(replace(graph, attributes=None), f"{cause}, so the edges alone are used")
    n = graph.n_nodes
    spread = csr_array(
        (np.ones(len(places)), (places[order], np.arange(len(places)))), (n, len(places))
    )
    return noting(replace(graph, attributes=spread @ X, attribute_names=names), *notes)


def _from_matrix(graph: Graph, X: Array | csr_array) -> Graph:
    names, left_out = None, []
    # A sparse matrix that is nearly full is a table of numbers in another container.
    if not issparse(X) or 2 * X.size > X.shape[0] * X.shape[1]:
        values = X if isinstance(X, np.ndarray) else X.toarray()
        if values.shape[1] > _FEW_COLUMNS:
            values[~values.any(axis=1)] = np.nan
        columns = [
            Column(f"attribute {i}", _TRUTH if is_copy(column, graph.truth) else "number", column)
            for i, column in enumerate(values.T)
        ]
        encoded, names, kinds = encoding.encode(columns)
        require(encoded is not None, "the matrix of attributes holds only the truth")
        X, left_out = encoded, _uses({_TRUTH: kinds[_TRUTH]})
    described = int((abs(X).sum(axis=1) > 0).sum())
    require(described, "the matrix of attributes holds no values")
    note = f"{counted(X.shape[1], 'attribute')} for {described:,} of {counted(X.shape[0], 'node')}"
    return noting(replace(graph, attributes=X, attribute_names=names), note, *left_out)


def is_copy(values: Any, truth: Array | None) -> bool:
    """Whether a column is the truth under other names, on more nodes than chance explains."""
    if truth is None:
        return False
    if not isinstance(values, np.ndarray):
        values = pc.dictionary_encode(values).indices.to_numpy(zero_copy_only=False).astype(float)
    both = (truth >= 0) & ~np.isnan(values)
    values, truth = values[both], truth[both]
    classes, first, member = np.unique(truth, return_index=True, return_inverse=True)
    same = np.array_equal(values, values[first][member])
    return same and 1 < len(np.unique(values[first])) == len(classes) <= len(truth) / 2


def _uses(kinds: Mapping[str, list[str]]) -> list[str]:
    """Notes such as "as numbers 'age'" and "left out as id-like 'email'"."""
    return [
        f"{'used as ' + _USES[kind] if kind in _USES else 'left out as ' + kind} {listed(names, 8)}"
        + f" ({len(names):,} columns)" * (len(names) > 8)
        for kind, names in kinds.items()
        if names
    ]
