"""Where a table's data begins: titles, the header, and stray rows and columns."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.words import counted
from silencer.io.tables import headings
from silencer.io.tables.numbers import is_number, is_value
from silencer.io.tables.table import Table, mask

_TITLE_ROWS = 12
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")


def split_header(
    table: Table, header: bool | None, guess: Callable[[Table], bool]
) -> tuple[list[str], Table, list[str]]:
    """The headings ("" without a header), the data under them, and notes on what was skipped.

    `guess` says whether a table's first row is a header, where its words and types do not.
    """
    titles = _titles(table, header is not False)
    notes = [f"skipped {counted(titles, 'title row')}"] if titles else []
    table = _without_empty_columns(table.cut(slice(titles, None)))
    rows = table.head()
    if header is None:
        header = (_heads_numbers(rows) and not recurs(table, rows[0][:2])) or guess(table)
    if not header:
        width = Counter(map(_width, rows)).most_common(1)[0][0]
        return [""] * max(width, 2), _narrowed(table, max(width, 2)), notes

    names = rows[0][: max(_width(rows[0]), 2)]
    # Files that were joined end to end repeat their header.
    table = table.cut(slice(1, None)).where(~_copies_of_first(table)[1:])
    require(len(table), "it has a header and no rows of data")
    last = table.cut(slice(-1, None)).head(1)[0]
    if len(table) > 1 and _TOTAL.fullmatch(last[0]) and not all(last[: len(names)]):
        table = table.cut(slice(-1))
        notes.append("skipped the row of totals")
    # R leaves the column of row names out of the header.
    if all(_width(row) == len(names) + 1 for row in rows[1:]) and counts_up(rows[1:], 0):
        names = ["", *names]
    return names, _narrowed(table, len(names)), notes


def recurs(table: Table, cells: list[str]) -> bool:
    """Whether any of `cells` stands in a row that differs from the first."""
    others = ~_copies_of_first(table)
    return any(
        (mask(pc.equal(column, cell)) & others).any()
        for cell in filter(None, cells)
        for column in table.columns
    )


def _copies_of_first(table: Table) -> Array:
    pairs = zip(table.columns, table.head(1)[0], strict=True)
    return np.logical_and.reduce([mask(pc.equal(column, cell)) for column, cell in pairs if cell])


def _width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def counts_up(rows: list[list[str]], column: int) -> bool:
    """Whether a column only numbers the rows."""
    return any(all(row[column] == str(i) for i, row in enumerate(rows, start)) for start in (0, 1))


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is all words, and one of them stands above a column of numbers."""
    first, rest = rows[0], [row for row in rows if row != rows[0]]
    if any(map(is_value, first)):
        return False
    columns = ([row[i] for row in rest if row[i]] for i, cell in enumerate(first) if cell)
    return any(cells and all(map(is_number, cells)) for cells in columns)


def _titles(table: Table, headed: bool) -> int:
    """How many rows stand above the table: lone cells, sentences, or any above a plain header."""
    rows = table.head()
    filled = [list(filter(None, row)) for row in rows]
    usual = Counter(map(len, reversed(filled))).most_common(1)[0][0]
    start = 0
    for i, cells in enumerate(filled[:_TITLE_ROWS]):
        if headed and headings.named_ends(cells):
            return i
        if headed and len(cells) > 1 and len(cells) == usual and _heads_numbers(rows[i:]):
            return i
        words = {cell for cell in cells if not is_number(cell)}
        is_sentence = table.separator == " " and len(cells) > usual and words
        if start == i < len(rows) - 1 and usual > 1 and (len(cells) == 1 or is_sentence):
            start += 1
        # A row of numbers, or one whose words come again, is data, and so is all that follows.
        if len(cells) > 1 and (not words or any(words.intersection(r) for r in rows[i + 1 :])):
            return min(start, i)
    return start


def _without_empty_columns(table: Table) -> Table:
    used = [i for i in range(len(table.columns)) if table.filled(i).any()]
    if len(used) < 2:
        raise InputError(
            f"{table.place(0)}: {max(table.head(1)[0])[:60]!r} is one column, and two are needed; "
            "pass --separator or --format if the file has more"
        )
    return replace(table, columns=[table.columns[i] for i in used], positions=[i + 1 for i in used])


def _narrowed(table: Table, width: int) -> Table:
    for column in range(width, len(table.columns)):
        table.refuse(
            table.filled(column),
            f"{{}} lies beyond the table's {width} columns; "
            "a cell that holds the separator needs quotes",
            column,
        )
    return replace(table, columns=table.columns[:width], positions=table.positions[:width])
