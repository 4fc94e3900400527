"""What stands around a table's data: titles, the header and totals or notes below it.

Where a function gives a list, it holds each answer that the evidence leaves open.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from silencer.core.errors import InputError, require
from silencer.core.wording import mention, quoted
from silencer.io.tables import headings
from silencer.io.tables.numbers import DATE, is_number, is_value
from silencer.io.tables.table import HEAD_ROWS, Table, mask

_TITLE_ROWS = 50
# How a line below the data starts: a credit, a fence of Markdown, or a database's count of rows.
_NOTE = re.compile(r"(?i)(sources?|notes?): |```|\(\d+ rows")
TOTAL = re.compile(r"(?i:(grand )?(totals?|sum):?)|All")


def starts(table: Table, headed: bool) -> list[int]:
    """The row on which the table starts, below any titles. `headed` allows for a header."""
    rows = table.head
    filled = [list(filter(None, row)) for row in rows]
    usual = Counter(map(len, reversed(filled))).most_common(1)[0][0]
    top = 0
    for i, cells in enumerate(filled[:_TITLE_ROWS]):
        is_sentence = table.separator == " " and len(cells) > usual
        fits = len(cells) >= usual and not is_sentence
        named = headings.named_ends(cells) or (fits and _heads_numbers(rows[i:]))
        if headed and len(cells) > 1 and (named or headings.paired_ends(cells)):
            # This row reads like a header. The rows above it are titles, unless they have numbers
            # and words in the same places as the data. A gap between them speaks for titles again.
            after_gap = top > 0 or table.lines[i] > table.lines[0] + i
            alike = {*map(_types, rows[top:i])} & {*map(_types, rows[i + 1 :])}
            if alike and (not named or recurs(table[i:HEAD_ROWS], cells)):
                return [top]
            return [i, top] if alike and not after_gap else [i]
        words = {cell for cell in cells if not is_number(cell)}
        # The data starts at a row whose words come again, or at numbers other than a lone count.
        count = len(cells) == 1 and cells != ["0"] and table.columns[1][i].as_py() is None
        if not (words or count) or any(words.intersection(r) for r in rows[i + 1 :]):
            break
        if top == i < len(rows) - 1 and usual > 1 and (len(cells) == 1 or is_sentence):
            top += 1
    return [top + 1, top] if _gives_sizes(table[top:]) else [top]


def _types(row: list[str]) -> tuple[bool | None, ...]:
    """For each cell, whether it is a number; None if it is empty."""
    return tuple(is_number(cell) if cell else None for cell in row)


def _gives_sizes(table: Table) -> bool:
    """Whether the first row could count the nodes and the edges below it."""
    *nodes, edges = filter(None, table.head[0])
    ids = [int(c) for row in table.head[1:] for c in row[:2] if c.isdecimal() and len(c) < 20]
    counts = edges == str(len(table) - 1) and len(set(nodes)) == 1 and nodes[0].isdecimal()
    return counts and bool(ids) and int(nodes[0][:20]) >= max(ids)


def below(table: Table, top: int) -> Table:
    """The table from row `top` on, without its empty columns."""
    titles = [" ".join(filter(None, row)) for row in table.head[:top]]
    table = table[top:].noting(*mention("skipped title row", titles))
    require(len(table), "it holds no rows of data")
    used = [i for i, cell in enumerate(table.head[0]) if cell or table.filled(i).any()]
    require(
        len(used) > 1,
        f"{table.place(0)}: {quoted(max(table.head[0]))} is one column, and two are needed; "
        "pass --separator or --format if the file has more",
    )
    columns, positions = ([items[i] for i in used] for items in (table.columns, table.positions))
    return replace(table, columns=columns, positions=positions)


def is_header(table: Table) -> list[bool]:
    """Whether the first row of a list is a header."""
    first, *rest = table.head
    if list(filter(None, first)) == [str(i) for i in range(width(first) - (not first[0]))]:
        return _is_pandas_header(table)
    # pandas heads the values of a Series 0.
    first = first[:-1] if first[2:] and first[-1] == "0" else first
    if any(map(is_value, first)):
        return [False]
    if [cell.casefold() for cell in first[:2]] == ["source", "target"]:
        return [True]
    if recurs(table, first[:2]):
        return [False]
    common = all(map(headings.is_common, filter(None, first))) or (not rest and len(first) > 3)
    if common or headings.named_ends(first) or _heads_numbers(table.head):
        return [True]
    # The row is either an edge whose nodes have no other edge, or a header with unusual words.
    shapes = {_shape(cell) for row in rest for cell in row}
    if all(_shape(cell) in shapes for cell in first) or re.search("[,@<=]", "".join(first)):
        return [False]
    lower_above_capitals = "".join(first).islower() and all(n[:1].isupper() for n in shapes - {""})
    if (rest and headings.paired_ends(first)) or (len(shapes) > 4 and lower_above_capitals):
        return [True]
    # Names that never come again suggest a header, unless no other name comes twice either.
    cells = [cell for row in rest for cell in row[:2]]
    is_matching = len(rest) == len(table) - 1 and len(set(cells)) == len(cells)
    return [False] if is_matching or first[0] == first[1] else [True, False]


def refuse_second_header(table: Table) -> None:
    """Stop at a header that stands directly under the first, or after an empty line."""
    gaps = np.flatnonzero(np.diff(table.lines[:-1]) > 1) + 1
    for row in [0, *gaps[:3]] if any(table.names) and len(table) > 3 else []:
        rest = table[row:]
        cells = list(filter(None, rest.head[0]))
        unlike = all(map(headings.is_common, cells)) or (not row and _heads_numbers(rest.head))
        if len(cells) > 1 and unlike and not recurs(rest, cells[:2]):
            cause = "starts another header; remove that row or table, or pass --layout edges"
            raise InputError(f"{rest.place(0)}: {quoted(rest.head[0][0])} {cause}")


def _is_pandas_header(table: Table) -> list[bool]:
    """pandas heads unnamed columns 0, 1, 2, which is also a likely first edge."""
    first, *rest = table.head
    if not first[0] or (rest and not any(is_number(cell) for row in rest for cell in row[:2])):
        return [True]
    # A header is possible if no other weight is a whole number, or no other row has the node 0.
    odd = rest and not any(_shape(cell) == "0" for row in rest for cell in row[2:3] or ["0"])
    lone = not recurs(table, ["0"]) and not counts_up([row[0] for row in table.head])
    return [True, False] if table.separator != " " and (odd or lone) else [False]


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is all words, and one of them stands above numbers or dates."""
    first, rest = rows[0], [row for row in rows if row != rows[0]]
    worded = (i for i, cell in enumerate(first) if cell and not DATE.fullmatch(cell))
    columns = (
        {bool(is_number(r[i]) or DATE.fullmatch(r[i])) for r in rest if r[i]} for i in worded
    )
    return not any(map(is_value, first)) and {True} in columns


def _shape(cell: str) -> str:
    """What names of one series share, such as n1 and n2, or A and B."""
    is_letter = len(cell) == 1 and cell not in "uvij" and cell.isalpha()
    return "a" if is_letter else re.sub(r"\d+", "0", cell)


def body(table: Table, header: bool) -> Table:
    """The data, with its headings as `names`."""
    names = table.head[0] if header else [""] * len(table.columns)
    if header:
        # Files that were joined end to end repeat their header.
        table = table[1:].where(~_copies_of_first(table)[1:])
        ruled = len(table) > 1 and re.fullmatch("[-=:+]{6,}", "".join(table.head[0]))
        table = table[1:].noting("skipped a line of dashes") if ruled else table
        require(len(table), "it has a header and no rows of data")
        # R leaves the column of row names out of the header.
        short = all(width(row) == width(names) + 1 == len(names) for row in table.head)
        if short and ascends([row[0] for row in table.head]):
            names = ["", *names[:-1]]
    # Totals and notes are dropped from the end, back to the last row that is data.
    tail = table[-10:]
    end = len(tail)
    for i in range(len(tail) - 1, 0, -1):
        row, after_gap = tail.head[i], tail.lines[i] > tail.lines[i - 1] + 1
        total = TOTAL.fullmatch(row[0]) and (not all(row) or is_number(row[1]))
        if not total and width(row) > 1:
            break
        if total or _NOTE.match(row[0]) or (after_gap and row[0].count(" ") > 1):
            end = i
    skipped = mention("skipped last row", (row[0] for row in tail.head[end:]))
    return replace(table[: len(table) - len(tail) + end].noting(*skipped), names=names)


def recurs(table: Table, cells: list[str]) -> bool:
    """Whether any of `cells` stands in a row that differs from the first."""
    others = ~_copies_of_first(table)
    found = (mask(pc.equal(column, c)) for c in filter(None, cells) for column in table.columns)
    return any((rows & others).any() for rows in found)


def _copies_of_first(table: Table) -> np.ndarray:
    pairs = zip(table.columns[:4], table.head[0], strict=False)
    return np.logical_and.reduce([mask(pc.equal(pc.fill_null(c, ""), cell)) for c, cell in pairs])


def width(row: list[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def ascends(cells: list[str]) -> bool:
    """Whether these are whole numbers, each larger than the last."""
    ordered = sorted(set(cells), key=lambda cell: (len(cell), cell))
    return "".join(cells).isdecimal() and cells == ordered


def counts_up(cells: list[str]) -> bool:
    """Whether these cells only number the rows."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))
