"""Columns as lines of text, a block at a time. Arrow formats the numbers and joins the cells."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array

_BLOCK_ROWS = 20_000


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, rows, _BLOCK_ROWS))


def texts(items: Iterable[str | None]) -> pa.Array:
    return pa.array(items, pa.string())


def numbers(values: Array, name: str = "") -> pa.Array:
    """Numbers or truth values as text, and NaN as null. Our estimates are rounded, by `name`."""
    if name == "noise_probability":
        values = _rounded_chances(values)
    if name == "score":  # it is computed in single precision
        values = values.astype(np.float32)
    cells = pa.array(values, from_pandas=True)
    if name in ("confidence", "likeness", "strength"):
        cells = cells.cast(pa.decimal128(38, 4))
    return cells.cast(pa.string())


def _rounded_chances(values: Array) -> Array:
    """Six digits of the distance from 0 or 1, since the most suspect edges differ only in that.

    So a table that is sorted by this column has the ranking, and no cell has over 12 decimals.
    """
    distance = np.fmax(np.minimum(values, 1 - values), 1e-7).astype(np.float64)
    scale = 10 ** np.minimum(5 - np.floor(np.log10(distance)), 12)
    return np.rint(values * scale) / scale


def joined(*parts: pa.Array | str) -> pa.Array:
    """The parts side by side, row by row. A row is null if any of its parts is."""
    return pc.binary_join_element_wise(*parts, "")


def as_bytes(*parts: pa.Array | str) -> bytes:
    """The parts side by side, row after row, without those that are null."""
    rows = joined(*(part if isinstance(part, str) else part.fill_null("") for part in parts))
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer()
