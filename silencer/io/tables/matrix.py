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
    # Three signs of a header: one row more than a square has, the same names as in the first
    # column, or cells that are no entries.
    extra = len(table) == len(table.columns) + 1 and all(map(str.isdecimal, top))
    # The first row of a symmetric matrix also equals its first column, but does not ascend.
    repeated = top[: len(side)] == side or (
        side[3:] and first[: len(side)] == side and ascends(side)
    )
    unlike = not corner or not all(map(_is_entry, first))
    return bool(rest and len({*top}) == len(top) > 1 and (unlike or extra or repeated))


def split_names(table: Table) -> tuple[Table, list[str], list[str]]:
    """The entries alone, and the names of the rows and of the columns, if there are any."""
    names, side = table.names, [row[0] for row in table.head]
    # R leaves the corner out of the header.
    if names[0] and not names[-1] and all(width(row) == len(names) for row in table.head):
        names = ["", *names[:-1]]
    if TOTAL.fullmatch(names[-1]):
        table = replace(table, columns=table.columns[:-1]).noting("skipped the column of totals")
        names = names[:-1]
    # A first column of numbers holds names if it looks like ids, or if the rest is then square.
    rising = names[0] and len(side) > 4 and ascends(side)
    ids = headings.is_common(names[0]) or counts_up(side) or rising
    oblong = len(table) != len(names) and len(set(side)) == len(side)
    numbered = oblong and (ids or len(table) == len(names) - 1)
    named = bool(numbered or not all(map(_is_entry, side)) or (any(names) and not names[0]))
    rows = [normalize("NFC", cell or "") for cell in table.columns[0].to_pylist() * named]
    columns = [normalize("NFC", name) for name in names[named:] * any(names)]
    return replace(table, columns=table.columns[named:]), rows, columns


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
    if len(first) < 3 or not rest or not all(map(_is_entry, rest[-1][1:])):
        return [False]
    table, rows, columns = split_names(body(table, header))
    block, breadth = table.head, len(table.columns)
    cells = {cell for row in block for cell in row}
    if not all(map(_is_entry, cells)) or len(set(rows)) < len(rows):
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
        # As a list of edges, its nodes would be only 0 and 1, or numbers with a decimal mark.
        binary or (square and wide and not all(row[0].isdecimal() for row in block)),
        binary and breadth > 2 and len(table) > 3,
        # Many blanks, also in the columns where a list would have its ends.
        wide and not square and max(ties.mean(), ties[:, : 2 - bool(rows)].mean()) < 0.8,
    ]
    return [True] if sum(signs) > 1 else [True, False] if any(signs) else [False]


def two_mode(table: Table) -> list[bool]:
    """Whether the rows and the columns of a matrix are two kinds of node."""
    entries, rows, columns = split_names(table)
    if rows and set(rows) == set(columns):
        return [False]
    if not all(map(is_number, set(rows) & set(columns))):
        return [False, True]
    if len(entries) != len(entries.columns):
        return [True]
    return [False, True] if rows and columns and not _is_symmetric(entries.head) else [False]


def _is_entry(cell: str) -> bool:
    """Whether this could be an entry of a matrix."""
    return cell in BLANKS or cell in MARKS or is_number(cell)


def _is_symmetric(rows: list[list[str]]) -> bool:
    block = np.array(rows)[:, : len(rows)]
    return np.array_equal(block, block.T)
