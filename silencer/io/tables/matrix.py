"""Whether a table is a matrix, and where its names stand."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np

from silencer.core.errors import require
from silencer.io.tables import headings
from silencer.io.tables.margins import TOTAL, body, counts_up, width
from silencer.io.tables.numbers import MISSING, is_number
from silencer.io.tables.table import Table

#: What a matrix holds where there is no tie, beside the many ways to write zero.
BLANKS = [None, "", "0", "0.0", "FALSE", "False", *MISSING]
#: What it may hold in place of a 1.
MARKS = ["x", "X", "TRUE", "True"]


def framed(table: Table, header: bool | None) -> tuple[Table, bool]:
    """The rows of a matrix under its headings, and whether the first column names them."""
    (corner, *first), *rest = table.head
    size, top = len(table.columns), [cell for cell in (corner, *first) if cell]
    side = [row[0] for row in rest]
    if header is None:
        words = not all(map(_fits, first))
        numbered = len(table) == size + 1 and all(map(str.isdecimal, top))
        repeated = top[: len(side)] == side or (
            not is_number(corner) and first[: len(side)] == side
        )
        header = len(set(top)) == len(top) > 1 and (words or numbered or repeated or not corner)
    if header and not first[-1] and corner and all(width(row) == size for row in rest):
        return replace(table.cut(slice(1, None)), names=["", corner, *first[:-1]]), True  # R's way
    table = body(table, header) if rest else replace(table, names=[""] * size)
    if TOTAL.fullmatch(table.names[-1]):
        table = replace(table, columns=table.columns[:-1], names=table.names[:-1])
        table, size = table.noting("skipped the column of totals"), size - 1
    side = [row[0] for row in table.head]
    words = not all(map(_fits, side))
    oblong = len(table) != size and len(set(side)) == len(side)
    titled = header and (not corner or (oblong and headings.is_common(corner)))
    rising = all(map(str.isdecimal, side)) and side == sorted(side, key=lambda n: (len(n), n))
    numbered = len(table) == size - 1 or counts_up(side) or (header and rising and len(side) > 4)
    return table, bool(words or titled or (oblong and numbered))


def labels(table: Table, named: bool) -> tuple[list[str], list[str]]:
    """The names of the rows and of the columns, or an empty list where there are none."""
    rows = [cell or "" for cell in table.columns[0].to_pylist()] if named else []
    columns = table.names[named:] if any(table.names) else []
    return [normalize("NFC", name) for name in rows], [normalize("NFC", name) for name in columns]


def is_matrix(table: Table, header: bool | None) -> list[bool]:
    """Whether the table is a matrix, with both answers where it could also be a list."""
    first = table.head[0]
    require(
        len(table) != 2 or len(first) < 20 or not all(map(is_number, first)),
        "it has two long rows; if they hold the sources and the targets, save it transposed",
    )
    last = [row[-1] for row in table.head[1:]]
    require(
        len(last) < 4 or set(last) != set(first[:-1]) or all(map(is_number, last)),
        "it is a matrix with the names of its rows last; move them to the first column",
    )
    if not first[0] and 2 * len({row[0] for row in table.head[1:]} & {*first}) > len(first) > 4:
        return [True]
    if len(first) < 3 or len(table) < 2 or not all(map(_fits, table.head[-1][1:])):
        return [False]
    table, named = framed(table, header)
    side = [row[0] for row in table.head]
    if not all(_fits(cell) for row in table.head for cell in row[named:]):
        return [False]
    if named and len(set(side)) < len(side):
        return [False]
    rows, columns = labels(table, named)
    if rows and set(rows) == set(columns):
        return [True]
    if len(columns) < 30 and (
        headings.named_ends(columns) or headings.named_weight(columns) is not None
    ):
        return [False]
    ties = _ties(table, named)
    breadth = ties.shape[1]
    if len(table) == breadth and breadth > 2:
        empty, mirrored = not ties.diagonal().any(), _is_symmetric(table, named)
        if (empty and mirrored) or (breadth > 3 and (empty or mirrored)):
            return [True]
        if empty or breadth > 3 or not all(map(is_number, columns)):
            return [True, False]
    # As a list of edges, it would lead again and again to the nodes 0 and 1.
    cells = {cell for row in table.head for cell in row[named:]}
    if cells <= {*BLANKS, *MARKS, "1", "1.0"} and len(table) > 2:
        certain = not first[0] or (breadth > 2 and (named or len(table) > 3))
        if certain or breadth > 2 or (columns and not is_number(side[0])):
            return [True] if certain else [True, False]
    sparse = breadth > 2 and ties.mean() < 0.8 and ties[:, : 2 - named].mean() < 0.8
    if named and not all(map(is_number, side)) and columns and breadth > 1:
        return [True] if sparse else [True, False] if breadth > 2 or not first[0] else [False]
    return [True, False] if sparse and len(first) > 3 else [False]


def two_mode(table: Table, named: bool) -> list[bool]:
    """Whether the rows and the columns of a matrix are two kinds of node."""
    rows, columns = labels(table, named)
    shared = set(rows) & set(columns)
    if shared and (set(rows) == set(columns)):
        return [False]
    if shared and not all(map(is_number, shared)):
        return [False, True]
    if len(table) != len(table.columns) - named:
        return [True]
    return [False] if not (rows and columns) or _is_symmetric(table, named) else [False, True]


def _fits(cell: str) -> bool:
    return cell in BLANKS or cell in MARKS or is_number(cell)


def _ties(table: Table, named: bool) -> np.ndarray:
    """Which cells of the first rows hold a number other than zero."""
    return np.array(
        [[c not in BLANKS and c.strip("0.,eE+-") != "" for c in row[named:]] for row in table.head]
    )


def _is_symmetric(table: Table, named: bool) -> bool:
    block = [row[named:][: len(table.head)] for row in table.head]
    return block == [list(column) for column in zip(*block, strict=True)]
