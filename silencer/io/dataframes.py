"""Edges from a DataFrame. It is judged as a file would be, and its nodes stay its own objects."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.standard_form import real_numbers
from silencer.io import limits
from silencer.io.edge_list import EdgeList, objects
from silencer.io.features import question
from silencer.io.matrix import from_matrix
from silencer.io.options import Options
from silencer.io.tables import matrix
from silencer.io.tables.frames import as_text, from_columns
from silencer.io.tables.listings import Reading, with_other_columns
from silencer.io.tables.readings import judge, propose
from silencer.io.tables.table import SAMPLE_ROWS, Table


def from_frame(frame: pd.DataFrame, options: Options) -> EdgeList:
    require(len(frame), "the graph has no edges")
    could_be_matrix = options.layout != "edges" and not (options.source or options.two_mode)
    if could_be_matrix and (order := _alignment(frame)) is not None:
        entries = real_numbers(frame.fillna(0), "an adjacency matrix")[:, order]
        edges = from_matrix(entries, replace(options, layout="matrix"))
        gaps = ["took missing entries for no tie"] if frame.isna().any(axis=None) else []
        return replace(edges.noting(*gaps), nodes=objects(frame.index))
    limits.check_columns([frame.shape[1]] * min(len(frame), limits.COLUMNS))
    index = frame.index
    plain = index.nlevels == 1 and index.name is None and pd.api.types.is_integer_dtype(index)
    columns = _columns(frame, not plain)
    # A sample as text settles the reading. A list of edges is then taken from the frame itself,
    # and any other layout from the text of all rows.
    table = _table(columns, len(frame) // SAMPLE_ROWS + 1)
    question.check_table(table, options)
    reading, *rivals = propose(table, options)
    if not rivals and reading.layout == "edges":
        return _listed(columns, index, reading)
    if not rivals:
        # The rows of a matrix with two kinds of node are named by the index, whatever it is.
        two_mode = reading.layout == "matrix" and reading.two_mode
        unnamed = two_mode and not matrix.split_names(reading.table)[1]
        table = _table(columns := _columns(frame, unnamed or not plain), 1)
        reading, *rivals = propose(table, replace(options, layout=reading.layout))
    edges = judge(table, [reading, *rivals]).sorted()
    # Give each node back the object whose text is its name.
    cells = list(columns.values())
    if reading.layout == "matrix":  # only its first column can hold names
        cells = cells[: bool(matrix.split_names(reading.table)[1])]
    known: dict[str, Any] = {}
    for values in [*cells, frame.columns]:
        distinct = values.unique()
        names = as_text(np.asarray(distinct)).to_pylist()
        known = dict(zip(names, distinct.tolist(), strict=True)) | known
    return replace(edges, nodes=objects(known.get(name, name) for name in edges.nodes))


def _alignment(frame: pd.DataFrame) -> Array | None:
    """The columns in the order of the rows, if both have the same names."""
    # A small list of edges with default labels also has equal rows and columns.
    numeric = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    unlabelled = isinstance(frame.index, pd.RangeIndex) and (len(frame) < 4 or not numeric)
    if frame.shape[0] != frame.shape[1] or (unlabelled and frame.index.equals(frame.columns)):
        return None
    as_strings = frame.index.map(str), frame.columns.map(str)
    for rows, columns in frame.axes, as_strings:
        if rows.is_unique and columns.is_unique and (order := columns.get_indexer(rows)).min() >= 0:
            return order
    return None


def _columns(frame: pd.DataFrame, indexed: bool) -> dict[tuple[int, str], pd.Series]:
    """The columns by position and heading. The levels of the index stand before position 1."""
    index, columns = frame.index, {}
    for level, name in enumerate(index.names if indexed else []):
        title = str(name) if name is not None else f"level_{level}" * (index.nlevels > 1)
        columns[level + 1 - index.nlevels, title] = pd.Series(index.get_level_values(level))
    return columns | {(i + 1, str(name)): frame.iloc[:, i] for i, name in enumerate(frame.columns)}


def _table(columns: dict[tuple[int, str], pd.Series], step: int) -> Table:
    texts = [as_text(column.iloc[::step]) for column in columns.values()]
    return from_columns([title for _, title in columns], texts, [at for at, _ in columns])


def _listed(
    columns: dict[tuple[int, str], pd.Series], rows: pd.Index, reading: Reading
) -> EdgeList:
    table, ends = reading.table, reading.ends
    at = {position: column for (position, _), column in columns.items()}
    source, target = (at[table.positions[end]] for end in ends)
    if source.dtype != target.dtype:  # a common number type could round large ids
        source, target = source.astype(object), target.astype(object)
    codes, distinct = pd.factorize(pd.concat([source, target]))
    codes, nodes = codes.reshape(2, -1), np.asarray(distinct)

    def place(row: int) -> str:
        return f"row {rows[row]}"

    if nodes.dtype == object and "" in distinct:
        codes[codes == distinct.get_loc("")] = -1
    if (codes < 0).any():
        raise InputError(f"{place(codes.min(axis=0).argmin())}: an end of the edge is missing")
    weights = None
    if reading.weight is not None:
        column, key = at[table.positions[reading.weight]], table.title(reading.weight)
        if isinstance(column.iloc[0], dict):  # the triples of networkx's edges(data=True)
            column = column.map(lambda values: values.get(key, 1))
        weights = real_numbers(column, f"the column {key!r}")
    edges = EdgeList(nodes, codes[0], codes[1], weights, place=place)
    edges = with_other_columns(edges, reading, lambda column: as_text(at[table.positions[column]]))
    if edges.nodes.dtype != object:
        return edges.reordered(np.argsort(edges.nodes))
    if all(isinstance(node, str) for node in edges.nodes):
        return edges.sorted()
    return edges.reordered(np.argsort([repr(node) for node in edges.nodes]))
