"""Columns that have types, from Parquet or pandas, as a Table of text."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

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


def as_text(column: Any) -> pa.ChunkedArray:
    """Any values as text, with "" for a missing one. A whole number has no decimal point."""
    try:
        typed = (
            column if isinstance(column, pa.ChunkedArray) else pa.array(column, from_pandas=True)
        )
        if pa.types.is_floating(typed.type):
            typed = typed.cast(pa.float64())
            with suppress(pa.ArrowInvalid):  # Arrow would write a large float with an exponent
                typed = typed.cast(pa.int64())
        cells = typed.cast(pa.string()).fill_null("")
    except (pa.ArrowException, OverflowError):  # lists, and objects of several types
        values: Iterable = column.to_pylist() if isinstance(column, pa.ChunkedArray) else column
        cells = text(["" if value is None else str(value) for value in values])
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
