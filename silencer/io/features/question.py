"""Asking before a table of measurements is read as a graph of its own entries."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.io.options import Options

if TYPE_CHECKING:
    from silencer.io.tables.table import Table

# A table is full if this share of its entries is neither 0 nor missing.
_FULL = 0.75
# In most columns, counts and ratings go down to this or less.
_LOWEST_COUNT = 5
# With fewer columns of whole numbers, a table is as likely a list of edges with weights and times.
_WIDE = 5
# Two columns of ends have at least this share of their names in common.
_SHARED = 0.2
_TWO_MODE = "for a two-mode graph of rows and columns"


def check_matrix(matrix: Any, options: Options) -> None:
    """A square matrix is taken for a graph, as one of similarities is full too."""
    rows, columns = matrix.shape
    if _is_settled(options) or rows == columns or matrix.size < max(_FULL * rows * columns, 1):
        return
    X = csr_array(matrix).toarray() if issparse(matrix) else matrix
    if _is_full(X) and not _are_counts(X):
        raise _question(options, f"{options.spelt({'two_mode': True})} {_TWO_MODE}")


def check_table(table: "Table", options: Options) -> None:
    """The same for a file or a DataFrame, which may be a list of edges with numbers beside them."""
    if _is_settled(options) or len(table) < 4:
        return
    from silencer.io.tables import headings

    # These rows lie below any title and header.
    rows = table.head[max(1, len(table.head) // 4) :]
    columns = dict(enumerate(map(_numbers, zip(*rows, strict=True))))
    numeric = {i: values for i, values in columns.items() if values is not None}
    is_square = abs(len(table) - len(numeric)) <= 1
    if len(numeric) < 2 or is_square or any(map(headings.named_ends, table.head[:5])):
        return
    X = np.column_stack(list(numeric.values()))
    measured = [i for i, values in numeric.items() if _has_fractions(values)]
    if len(measured) > 1:
        # A list of edges has its ends side by side, before most of its other numbers.
        starts = [i for i in range(measured[1] - 1) if measured[0] not in (i, i + 1)]
        could_be_graph = any(_share_names(table, i) or _are_two_kinds(table, i) for i in starts)
    else:
        headed = all(map(headings.is_common, table.head[0][:2]))
        is_wide = len(numeric) >= max(_WIDE, len(columns) - 1)
        could_be_graph = not is_wide or headed or _are_counts(X) or _share_names(table, 0)
    if _is_full(X) and not could_be_graph:
        raise _question(
            options,
            f"{options.spelt({'layout': 'matrix', 'two_mode': True})} {_TWO_MODE}",
            f"{options.spelt({'layout': 'edges'})} if each row is an edge",
        )


def _is_settled(options: Options) -> bool:
    return bool(options.layout or options.source or options.weight or options.two_mode)


def _question(options: Options, *others: str) -> InputError:
    return InputError(
        "this table is full of measurements, so it may hold features and no graph; pass "
        f"{options.spelt({'layout': 'features'})} to cluster its rows, or {', or '.join(others)}"
    )


def _is_full(X: Array) -> bool:
    return bool(np.mean(abs(X) > 0) >= _FULL)


def _has_fractions(X: Array) -> bool:
    """Halves do not count, as ratings have them."""
    return bool(np.any(X[np.isfinite(X)] % 0.5))


def _are_counts(X: Array) -> bool:
    """Whether these could be counts or ratings."""
    lowest = np.nan_to_num(X).min(axis=0)
    return not _has_fractions(X) and lowest.min() >= 0 and np.median(lowest) <= _LOWEST_COUNT


def _numbers(cells: tuple[str, ...]) -> Array | None:
    """A column's values, with NaN for a gap; or None if it holds text."""
    from silencer.io.tables.numbers import MISSING

    try:
        return np.array(
            ["nan" if not c or c in MISSING else c.replace(",", ".") for c in cells], float
        )
    except ValueError:
        return None


def _share_names(table: "Table", column: int) -> bool:
    """Whether this column and the next could name the same nodes. Row numbers name none."""
    from silencer.io.tables.trimming import counts_up

    first, second = table.distinct(column), table.distinct(column + 1)
    cells = [row[column] for row in table.head]
    if counts_up(cells) or counts_up(cells[1:]):
        return False
    return len(first.keys() & second.keys()) > _SHARED * max(len(first), len(second))


def _are_two_kinds(table: "Table", column: int) -> bool:
    """Whether this column and the next could be users and items, and no id or class of a row."""
    sample = table.sample
    pairs = set(zip(*(cells.to_pylist() for cells in sample.columns[column:][:2]), strict=True))
    first, second = len(table.distinct(column)), len(table.distinct(column + 1))
    repeats = max(table.distinct(column).values(), default=0) > 1
    return repeats and min(first, second) > 4 and 10 * len(pairs) > len(sample)
