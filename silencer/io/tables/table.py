"""The cells of a delimited file or a sheet, as text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.wording import quoted
from silencer.io import limits
from silencer.io.cells import texts

#: The number of the line on which a row starts, and its cells.
Row = tuple[int, Sequence[str]]

#: Enough rows to judge a table's layout from, and to judge which columns share names.
HEAD_ROWS, SAMPLE_ROWS = 200, 50_000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text. An empty cell is "", and a cell past the end of a short row is null."""

    columns: list[pa.ChunkedArray]
    lines: Array
    #: Each column's position in the input, from 1.
    positions: list[int] = field(default_factory=list)
    #: Each column's heading or "", once the header is split off.
    names: list[str] = field(default_factory=list)
    #: What `lines` count.
    unit: str = "line"
    separator: str | None = None
    #: The comment lines, with their numbers.
    comments: list[tuple[int, str]] = field(default_factory=list)
    #: Whether the input itself says that the first row is the header.
    headed: bool = False
    #: Nodes that the input lists apart from this table.
    nodes: list[str] = field(default_factory=list)
    #: What was chosen or left out so far, for the summary.
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice) -> "Table":
        return replace(self, columns=[c[rows] for c in self.columns], lines=self.lines[rows])

    @cached_property
    def head(self) -> list[list[str]]:
        return [[cell or "" for cell in row] for row in self[:HEAD_ROWS].rows()]

    @cached_property
    def sample(self) -> "Table":
        """Rows from all over the table, in their order."""
        keep = np.zeros(len(self), bool)
        keep[:: len(self) // SAMPLE_ROWS + 1] = True
        return self.where(keep)

    def rows(self) -> list[tuple[str | None, ...]]:
        return list(zip(*(column.to_pylist() for column in self.columns), strict=True))

    def values(self, column: int) -> list[str]:
        """The filled cells of a column in the sample."""
        cells = self.sample.columns[column].filter(self.sample.filled(column))
        return cells.to_numpy().tolist()

    @cached_property
    def distinct(self) -> Callable[[int], Counter[str]]:
        """How often each name stands in a column of the sample."""
        sample = replace(self.sample)  # a copy, so that the cache does not keep this table alive
        return cache(lambda column: Counter(sample.values(column)))

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def title(self, column: int) -> str | int:
        """What a message or an option calls a column."""
        name = self.names[column]
        return name if name and self.names.count(name) == 1 else self.positions[column]

    def refuse(self, bad: Array, cause: str, column: int = 0) -> None:
        """Stop at the first row that is `bad`. Braces in `cause` stand for its cell in `column`."""
        if bad.any():
            row = int(bad.argmax())
            cell = quoted(self.columns[column][row].as_py() or "")
            raise InputError(f"{self.place(row)}: {cause.replace('{}', cell)}")

    def filled(self, column: int) -> Array:
        return mask(pc.not_equal(self.columns[column], ""))

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=[*self.notes, *notes])

    def where(self, keep: Array) -> "Table":
        if keep.all():
            return self
        return replace(self, columns=[c.filter(keep) for c in self.columns], lines=self.lines[keep])


def mask(condition: pa.Array | pa.ChunkedArray) -> Array:
    return pc.fill_null(condition, False).to_numpy(zero_copy_only=False)


def among(cells: pa.Array | pa.ChunkedArray, wanted: Iterable[str | None]) -> Array:
    return mask(pc.is_in(cells, texts(wanted)))


def matching(cells: pa.Array | pa.ChunkedArray, pattern: str) -> Array:
    """Which cells match the whole pattern."""
    return mask(pc.match_substring_regex(cells, f"^({pattern})$"))


def from_rows(rows: Iterable[Row]) -> Iterator[Table]:
    rows = iter(rows)
    while batch := list(islice(rows, SAMPLE_ROWS)):
        lines, cells = zip(*batch, strict=True)
        limits.check_columns([len(row) for row in cells])
        yield Table([texts(column) for column in zip_longest(*cells)], np.array(lines, np.int32))


def from_cells(columns: list[pa.ChunkedArray], first: int = 1) -> Table:
    """A table whose rows are numbered from `first`."""
    return stack([Table(columns, np.arange(len(columns[0]), dtype=np.int32) + first)])


def stack(parts: list[Table]) -> Table:
    """The parts as one table of two columns or more, without padding and without empty rows."""
    blocks = [{"0": texts([]), "1": texts([])}]
    blocks += ({str(i): _trim(cells) for i, cells in enumerate(part.columns)} for part in parts)
    columns = pa.concat_tables(map(pa.table, blocks), promote_options="default").columns
    lines = np.concatenate([part.lines for part in parts])
    table, keep = (
        Table(columns, lines, list(range(1, len(columns) + 1))),
        np.zeros(len(lines), bool),
    )
    for i in range(len(columns)):
        keep |= keep.all() or table.filled(i)
    require(keep.any(), "it holds no rows of data")
    return table.where(keep)


def _trim(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim_whitespace(cells)
    return cells if trimmed.equals(cells) else trimmed  # so that no second copy stays
