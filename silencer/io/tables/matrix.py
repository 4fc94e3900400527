"""Whether a table is a matrix, and where its names stand."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np

from silencer.core.errors import require
from silencer.io.tables import headings
from silencer.io.tables.numbers import MISSING, is_number
from silencer.io.tables.table import Table
from silencer.io.tables.trimming import TOTAL, ascends, body, counts_up, width

#: What a matrix holds where there is no tie, beside the many ways to write zero.
BLANKS = [None, "", "0", "0.0", "FALSE", "False", *MISSING]
#: What it may hold in place of a 1.
MARKS = ["x", "X", "TRUE", "True"]


def is_header(table: Table) -> bool:
    """Whether the first row, if this is a matrix, names its columns."""
    (corner, *first), *rest = table.head
    top, side = [cell for cell in (corner, *first) if cell], [row[0] for row in rest]
    # Three signs of a header: a row too many for a square, the first column's names again, or
    # cells that a matrix does not hold.
    extra = len(table) == len(table.columns) + 1 and all(map(str.isdecimal, top))
    # The first row of a symmetric matrix also equals its first column, but does not ascend.
    repeated = top[: len(side)] == side or (
        side[3:] and first[: len(side)] == side and ascends(side)
    )
    unlike = not corner or not all(map(_fits, first))
    return bool(rest and len({*top}) == len(top) > 1 and (unlike or extra or repeated))


def framed(table: Table) -> tuple[Table, bool]:
    """The matrix without its column of totals, and whether its first column names the rows."""
    names, size = table.names, len(table.names)
    if names[0] and not names[-1] and all(width(row) == size for row in table.head):
        return replace(table, names=["", *names[:-1]]), True  # R leaves the corner out
    if TOTAL.fullmatch(names[-1]):
        table = replace(table, columns=table.columns[:-1], names=names[:-1])
        table, size = table.noting("skipped the column of totals"), size - 1
    side = [row[0] for row in table.head]
    if not all(map(_fits, side)) or (any(names) and not names[0]):
        return table, True
    # The first column could be entries. It is names if it looks like ids or spoils a square.
    ids = (
        headings.is_common(names[0]) or counts_up(side) or (names[0] and side[4:] and ascends(side))
    )
    oblong = len(table) != size and len(set(side)) == len(side)
    return table, bool(oblong and (ids or len(table) == size - 1))


def labels(table: Table) -> tuple[list[str], list[str]]:
    """The names of the rows and of the columns, or an empty list where there are none."""
    table, named = framed(table)
    rows = [cell or "" for cell in table.columns[0].to_pylist()] if named else []
    columns = table.names[named:] if any(table.names) else []
    return [normalize("NFC", name) for name in rows], [normalize("NFC", name) for name in columns]


def is_matrix(table: Table, header: bool) -> list[bool]:
    """Whether the table is a matrix. Two signs settle it, and one leaves both answers open."""
    first, *rest = table.head
    require(
        len(table) != 2 or len(first) < 10 or not all(map(is_number, first)),
        "it has two long rows; if they hold the sources and the targets, save it transposed",
    )
    last = [row[-1] for row in rest]
    require(
        len(last) < 4 or set(last) != set(first[:-1]) or all(map(is_number, last)),
        "it is a matrix with the names of its rows last; move them to the first column",
    )
    # A header that mostly repeats the first column settles it at once.
    echoed = {row[0] for row in rest} & {*first} - {""}
    inner = {cell for row in rest for cell in row[1:]}
    if 2 * len(echoed) > len(first) > 4 and not (first[0] and echoed & inner):
        return [True]
    if len(first) < 3 or not rest or not all(map(_fits, rest[-1][1:])):
        return [False]
    table, named = framed(body(table, header))
    (rows, columns), block = labels(table), [row[named:] for row in table.head]
    cells, breadth = {cell for row in block for cell in row}, len(block[0])
    if not all(map(_fits, cells)) or len(set(rows)) < len(rows):
        return [False]
    if rows and set(rows) == set(columns) and not is_number(first[0]):
        return [True]
    weighted = headings.named_weight(columns) is not None
    if breadth < 30 and (weighted or headings.named_ends(columns)):
        return [False]
    ties = np.array([[c not in BLANKS and c.strip("0.,eE+-") != "" for c in row] for row in block])
    square, wide = len(table) == breadth > 2, len(first) > 3
    binary = len(table) > 2 and cells <= {*BLANKS, *MARKS, "1", "1.0"}
    signs = [
        # As many rows as columns; then also an empty diagonal; then also symmetry.
        square and (wide or not all(map(is_number, columns))),
        square and not ties.diagonal().any(),
        square and _is_symmetric(block),
        # Names along the top and down the side.
        header and not all(map(is_number, rows)) and (wide or not first[0]),
        # As a list of edges, it would lead again and again to the nodes 0 and 1.
        binary,
        binary and breadth > 2 and len(table) > 3,
        # Many blanks, also in the columns where a list would have its ends.
        wide and not square and max(ties.mean(), ties[:, : 2 - named].mean()) < 0.8,
    ]
    return [True] if sum(signs) > 1 else [True, False] if any(signs) else [False]


def two_mode(table: Table) -> list[bool]:
    """Whether the rows and the columns of a matrix are two kinds of node."""
    (rows, columns), (table, named) = map(set, labels(table)), framed(table)
    if rows and rows == columns:
        return [False]
    if not all(map(is_number, rows & columns)):
        return [False, True]
    if len(table) != len(table.columns) - named:
        return [True]
    one_kind = not (rows and columns) or _is_symmetric([row[named:] for row in table.head])
    return [False] if one_kind else [False, True]


def _fits(cell: str) -> bool:
    """Whether this could be an entry of a matrix."""
    return cell in BLANKS or cell in MARKS or is_number(cell)


def _is_symmetric(rows: list[list[str]]) -> bool:
    block = np.array(rows)[:, : len(rows)]
    return np.array_equal(block, block.T)
