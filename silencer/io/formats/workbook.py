"""A sheet of an Excel workbook as a Table, through calamine."""

from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from silencer.core.errors import require
from silencer.core.wording import counted, listed, mention
from silencer.io import limits
from silencer.io.files import check_archive, parsing
from silencer.io.formats.sheet_xml import unseen_cells
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.table import Table, from_cells

_CACHED_CELLS = 2**17


def read_table(path: Path, options: Options) -> Table:
    with parsing("Excel"), ZipFile(path) as archive, path.open("rb") as file:
        check_archive(path)
        book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        titles = [sheet.name for sheet in sheets]
        require(
            options.sheet in (None, *titles),
            f"no sheet is called {options.sheet!r}; the sheets are {listed(titles)}",
        )
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        wanted = [options.sheet] if options.sheet else ["Edges"] if "Edges" in shown else shown
        tables = {title: table for title in wanted if (table := _table(book, archive, title))}
        title = _choose(tables)
        table, read = tables[title], [title]
        # NodeXL lists the nodes, with those that have no edge, on a sheet of their own.
        nodes = title == "Edges" and "Vertices" in titles and _table(book, archive, "Vertices")
        names = list(filter(None, nodes.columns[0].to_pylist())) if nodes else []
        if names[:1] == ["Vertex"]:
            table, read = replace(table, nodes=names[1:]), [title, "Vertices"]
    return table.noting(*mention("ignored sheet", (t for t in titles if t not in read)))


def _choose(tables: dict[str, Table]) -> str:
    """The only sheet with source and target columns, or with a table."""
    require(tables, "it holds no rows of data")
    wide = [t for t in tables if any(sum(map(bool, row)) > 1 for row in tables[t].head)]
    headed = [t for t in wide if any(map(headings.named_ends, tables[t].head[:12]))]
    titles = headed or wide or list(tables)[:1]
    require(len(titles) == 1, f"each of the sheets {listed(titles)} holds a table; pass --sheet")
    return titles[0]


def _table(book: Any, archive: ZipFile, title: str) -> Table | None:
    unseen = unseen_cells(archive, title)
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # Cells that are merged down a column all show the value of the first.
    merged = [(top, left, end) for (top, left), (end, _) in sheet.merged_cell_ranges if end > top]
    for top, left, end in merged:
        for row in grid[top + 1 : end + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    columns = _columns(grid, unseen)
    if not any(any(map(str.strip, column)) for column in columns):
        return None
    table = from_cells([pa.chunked_array([column], pa.string()) for column in columns])
    limits.check_columns([len(columns)] * len(table))
    notes = [f"sheet {title!r}"] + [f"filled {counted(len(merged), 'merged cell')}"] * bool(merged)
    return replace(table, unit=f"sheet {title!r}, row", notes=notes)


def _columns(grid: list[list[Any]], unseen: dict[tuple[int, int], int]) -> list[list[str]]:
    """The text that each cell shows."""
    number_text = lru_cache(_CACHED_CELLS)(_text)  # the ids of nodes come many times
    columns = [
        [
            cell if type(cell) is str else number_text(cell) if type(cell) is float else _text(cell)
            for cell in map(itemgetter(column), grid)
        ]
        for column in range(len(grid[0]) if grid else 0)
    ]
    # calamine ends the sheet at the last value, and a formula without a result may stand beyond it.
    height = max([len(grid), *(row + 1 for row, _ in unseen)])
    columns += [[] for _ in range(len(columns), max((c + 1 for _, c in unseen), default=0))]
    for cells in columns:
        cells += [""] * (height - len(cells))
    for (row, column), digits in unseen.items():
        if not digits:
            columns[column][row] = "#FORMULA!"
        elif columns[column][row].isdecimal() and type(grid[row][column]) is not str:
            columns[column][row] = columns[column][row].zfill(digits)
    return columns


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.value if isinstance(value, CellError) else str(value)
