"""Columns that have types, from Parquet or pandas, as a Table of text."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa

from silencer.core.errors import require
from silencer.io.cells import texts
from silencer.io.tables.table import Table, from_cells


def from_columns(names: list[str], columns: list[Any], positions: list[int]) -> Table:
    """The Table whose first row, numbered 0, holds these headings."""
    require(len(columns) > 1, "it has one column or none, and two are needed")
    headed = zip(names, map(as_text, columns), strict=True)
    cells = [pa.chunked_array([texts([name]), *column.chunks]) for name, column in headed]
    return replace(from_cells(cells, first=0), positions=positions, unit="row", headed=True)


def as_text(column: Any) -> pa.ChunkedArray:
    """Any values as text, with "" for a missing one. A whole number has no decimal point."""
    is_arrow = isinstance(column, pa.ChunkedArray)
    try:
        typed = column if is_arrow else pa.array(column, from_pandas=True)
        if pa.types.is_floating(typed.type):
            typed = typed.cast(pa.float64())
            with suppress(pa.ArrowInvalid):  # Arrow would write a large float with an exponent
                typed = typed.cast(pa.int64())
        return pa.chunked_array(typed.cast(pa.string()).fill_null(""))
    except (pa.ArrowException, OverflowError):  # lists, and objects of several types
        values = column.to_pylist() if is_arrow else column
        return pa.chunked_array(texts(["" if value is None else str(value) for value in values]))
