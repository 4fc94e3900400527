"""Where a table's data begins: titles, the header, and stray rows and columns."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from silencer.errors import InputError, require
from silencer.io import headings
from silencer.io.edges import counted
from silencer.io.numbers import is_number
from silencer.io.table import Table, mask

_SAMPLE_ROWS = 200
_TITLE_ROWS = 12
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")


def split_header(
    table: Table, header: bool | None, guess: Callable[[Table], bool]
) -> tuple[list[str], Table, list[str]]:
    """The headings ("" without a header), the data under them, and notes on what was skipped.

    `guess` says whether a table's first row is a header, where its words and types do not.
    """
    rows = table.head(_SAMPLE_ROWS)
    titles = _titles(rows, header is not False)
    notes = [f"skipped {counted(titles, 'title row')}"] if titles else []
    table, rows = _without_empty_columns(table.cut(slice(titles, None))), []
    rows = table.head(_SAMPLE_ROWS)
    if header is None:
        header = _heads_numbers(rows) or guess(table)
    if not header:
        width = Counter(map(_width, rows)).most_common(1)[0][0]
        return [""] * max(width, 2), _narrowed(table, max(width, 2)), notes

    names = rows[0][: max(_width(rows[0]), 2)]
    table = table.cut(slice(1, None))
    require(len(table), "it has a header and no rows of data")
    # Files that were joined end to end repeat their header.
    again = np.ones(len(table), bool)
    for name, column in zip(names, table.columns, strict=False):
        again &= mask(pc.equal(column, name))
    table = table.where(~again)
    require(len(table), "it has a header and no rows of data")
    last = table.cut(slice(-1, None)).head(1)[0]
    if len(table) > 1 and _TOTAL.fullmatch(last[0]) and not all(last[: len(names)]):
        table = table.cut(slice(-1))
        notes.append("skipped the row of totals")
    # R leaves the column of row names out of the header.
    if all(_width(row) == len(names) + 1 for row in rows[1:]) and _counts_up(rows[1:]):
        names = ["", *names]
    return names, _narrowed(table, len(names)), notes


def recurs(table: Table, cells: list[str]) -> bool:
    """Whether any of `cells` stands in the table below its first row, other than in a copy of it."""
    below = [column[1:] for column in table.columns]
    same = [mask(pc.equal(c, cell)) for c, cell in zip(below, table.head(1)[0], strict=True)]
    copies = np.logical_and.reduce(same)
    return any(
        (mask(pc.equal(column, cell)) & ~copies).any() for cell in cells for column in below if cell
    )


def unsure(table: Table, alternative: str) -> InputError:
    first = headings.listed([cell for cell in table.head(1)[0] if cell])
    return InputError(
        f"{table.place(0)}: {first} could be a header or {alternative}; "
        "pass --header or --no-header"
    )


def _width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _counts_up(rows: list[list[str]]) -> bool:
    return [row[0] for row in rows] == [str(i + 1) for i in range(len(rows))]


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is all words, and one of them stands above a column of numbers."""
    return not any(map(is_number, rows[0])) and any(
        first
        and any(rest)
        and all(is_number(cell) for cell in rest if cell)
        and not any(first in row and row != rows[0] for row in rows)
        for first, *rest in zip(
            *(row for i, row in enumerate(rows) if not i or row != rows[0]), strict=True
        )
    )


def _titles(rows: list[list[str]], headed: bool) -> int:
    """How many rows stand above the table: rows of another shape, or any above a plain header."""
    sizes = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(sizes)).most_common(1)[0][0]
    odd = 0
    for i, row in enumerate(rows[:_TITLE_ROWS]):
        above = {cell for title in rows[:i] for cell in title if cell and not is_number(cell)}
        if any(above.intersection(below) for below in rows[i + 1 :]):
            break
        if headed and headings.named_ends(row):
            return i
        if sizes[i] >= 2 and all(size == 1 or size != usual for size in sizes[:i]):
            is_header = headed and sizes[i] >= usual and _heads_numbers(rows[i:])
            prose = all(size == 1 or size > usual + 1 for size in sizes[:i])
            if is_header or (prose and sizes[i] == usual and not _heads_numbers(rows[odd:])):
                odd = i
    numeric = any(
        all(is_number(c) for c in row if c) and size > 1
        for row, size in zip(rows[:odd], sizes, strict=False)
    )
    return 0 if numeric else odd


def _without_empty_columns(table: Table) -> Table:
    used = [c for i, c in enumerate(table.columns) if table.filled(i).any()]
    if len(used) < 2:
        raise InputError(
            f"{table.place(0)}: {max(table.head(1)[0])[:60]!r} is one column, and two are needed; "
            "pass --separator or --format if the file has more"
        )
    return replace(table, columns=used)


def _narrowed(table: Table, width: int) -> Table:
    for column in range(width, len(table.columns)):
        table.refuse(
            table.filled(column),
            f"{{}} lies beyond the table's {width} columns; "
            "a cell that holds the separator needs quotes",
            column,
        )
    return replace(table, columns=table.columns[:width])
