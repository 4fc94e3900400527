"""The cells of a delimited file or a sheet, as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.io import limits

#: The number of the line on which a row starts, and its cells.
Row = tuple[int, Sequence[str]]

#: Enough rows to judge a table's layout from.
SAMPLE_ROWS = 200
_BATCH_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text. An empty cell is "", and a cell past the end of a short row is null."""

    columns: list[pa.ChunkedArray]
    lines: Array
    #: What `lines` count.
    unit: str = "line"
    separator: str | None = None
    #: The comment lines, with their numbers.
    comments: list[tuple[int, str]] = field(default_factory=list)
    #: Each column's position in the file, from 1; set once empty columns are dropped.
    positions: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def titles(self, headings: list[str]) -> list[str]:
        """What a message calls each column."""
        pairs = zip(headings, self.positions, strict=True)
        return [repr(heading) if heading else str(position) for heading, position in pairs]

    def refuse(self, bad: Array, cause: str, column: int = 0) -> None:
        """Stop at the first row that is `bad`. Braces in `cause` stand for its cell in `column`."""
        if bad.any():
            row = int(bad.argmax())
            cell = repr((self.columns[column][row].as_py() or "")[:60])
            raise InputError(f"{self.place(row)}: {cause.replace('{}', cell)}")

    def head(self, count: int = SAMPLE_ROWS) -> list[list[str]]:
        columns = (column[:count].to_pylist() for column in self.columns)
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]

    def filled(self, column: int) -> Array:
        return mask(pc.not_equal(self.columns[column], ""))

    def cut(self, rows: slice) -> "Table":
        return replace(self, columns=[c[rows] for c in self.columns], lines=self.lines[rows])

    def where(self, keep: Array) -> "Table":
        if keep.all():
            return self
        return replace(self, columns=[c.filter(keep) for c in self.columns], lines=self.lines[keep])

    def tidy(self) -> "Table":
        """Without spaces around cells, empty rows, and empty columns at the right."""
        table = replace(
            self, columns=[pa.chunked_array(map(_trim, c.chunks)) for c in self.columns]
        )
        keep, last = np.zeros(len(self), bool), 0
        for column in range(len(self.columns)):
            filled = table.filled(column)
            keep |= filled
            last = column if filled.any() else last
        if not keep.any():
            raise InputError("it holds no rows of data")
        return replace(table, columns=table.columns[: max(last + 1, 2)]).where(keep)


def _trim(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(cells)
    return cells if trimmed.equals(cells) else trimmed  # seldom is a second copy needed


def release_memory() -> None:
    """Arrow keeps freed memory for itself, where NumPy cannot use it."""
    pa.default_memory_pool().release_unused()


def mask(condition: pa.Array | pa.ChunkedArray) -> Array:
    return pc.fill_null(condition, False).to_numpy(zero_copy_only=False)


def from_rows(rows: Iterable[Row]) -> list[Table]:
    rows, parts = iter(rows), []
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines, cells = zip(*batch, strict=True)
        limits.check(max(map(len, cells)), limits.COLUMNS, "columns")
        columns = [pa.chunked_array([pa.array(c, pa.string())]) for c in zip_longest(*cells)]
        parts.append(Table(columns, np.array(lines, np.int32)))
    return parts


def stack(parts: list[Table]) -> Table:
    if not parts:
        raise InputError("it holds no rows of data")
    chunks: list[list[pa.Array]] = [[] for _ in range(max(2, *(len(p.columns) for p in parts)))]
    for part in parts:
        missing = pa.nulls(len(part), pa.string()) if len(part.columns) < len(chunks) else None
        for i, column in enumerate(chunks):
            column += part.columns[i].chunks if i < len(part.columns) else [missing]
    lines = np.concatenate([part.lines for part in parts])
    return Table([pa.chunked_array(column) for column in chunks], lines).tidy()
