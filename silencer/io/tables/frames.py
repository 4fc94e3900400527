"""Columns that have types, from Parquet or pandas, as a Table of text."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.io.tables.names import text
from silencer.io.tables.table import Table, stack


def from_columns(names: list[str], columns: list[Any], positions: list[int]) -> Table:
    """The Table whose first row, numbered 0, holds these headings."""
    require(len(columns) > 1, "it has one column or none, and two are needed")
    cells = [
        pa.chunked_array([text([name]), *as_text(column).chunks])
        for name, column in zip(names, columns, strict=True)
    ]
    table = stack([Table(cells, np.arange(len(cells[0]), dtype=np.int32))])
    return replace(table, positions=positions, unit="row", headed=True)


def from_attribute(nodes: Array, values: Array) -> Table:
    """A table of the nodes and their values of one attribute."""
    columns = [pa.chunked_array([text(map(str, nodes.tolist()))]), as_text(values)]
    return Table(columns, np.arange(1, len(nodes) + 1), [1, 2], ["node", "class"], "node")


def as_text(column: Any) -> pa.ChunkedArray:
    """Any values as text, with "" for a missing one. A whole number has no decimal point."""
    try:
        typed = (
            column if isinstance(column, pa.ChunkedArray) else pa.array(column, from_pandas=True)
        )
        if pa.types.is_floating(typed.type):
            typed = _whole(typed)
        cells = typed.cast(pa.string()).fill_null("")
    except (pa.ArrowException, OverflowError):  # lists, and objects of several types
        values: Iterable = column.to_pylist() if isinstance(column, pa.ChunkedArray) else column
        cells = text(["" if value is None else str(value) for value in values])
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def _whole(numbers: Any) -> Any:
    """Floats as integers if they all are, since Arrow writes a large float with an exponent."""
    try:
        return numbers.cast(pa.int64())
    except pa.ArrowInvalid:
        return numbers.cast(pa.float64())
