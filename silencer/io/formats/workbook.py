"""A sheet of an Excel workbook as a Table."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from silencer.core.errors import require
from silencer.io.files import check_archive, parsing
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.table import Row, Table, from_rows, stack

_HEAD_ROWS = 12


def read_table(path: Path, options: Options) -> Table:
    with parsing("Excel"), warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        check_archive(path)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheet = _sheet(book, options.sheet)
        return replace(stack(from_rows(_rows(sheet))), unit=f"sheet {sheet.title!r}, row")


def _sheet(book: Any, wanted: str | None) -> Any:
    """The sheet asked for; else the only one with a table, or with source and target columns."""
    sheets, titles = book.worksheets, headings.listed(book.sheetnames)
    if wanted is not None:
        require(
            wanted in book.sheetnames, f"no sheet is called {wanted!r}; the sheets are {titles}"
        )
        return book[wanted]
    heads = {s: [cells for _, cells in islice(_rows(s), _HEAD_ROWS)] for s in sheets}
    visible = [s for s in sheets if s.sheet_state == "visible"]
    tables = [s for s in visible if any(sum(map(bool, cells)) > 1 for cells in heads[s])]
    headed = [s for s in tables if any(map(headings.named_ends, heads[s]))]
    candidates = headed or tables or sheets[:1]
    require(len(candidates) == 1, f"several of the sheets {titles} hold a table; pass --sheet")
    return candidates[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, [*cells, ""]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # The format 000 shows 7 as 007, and the name is what the sheet shows.
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
