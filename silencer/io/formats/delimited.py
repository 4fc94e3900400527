"""Delimited text as a Table.

The csv module defines how a file is read. Arrow's parser, many times faster, takes each block
after the first rows that has nothing on which the two could differ.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.io.files import as_utf8, short_lines
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.numbers import is_number
from silencer.io.tables.table import SAMPLE_ROWS, Row, Table, from_rows, stack

HEAD_ROWS = SAMPLE_ROWS
BLOCK_BYTES = 8_000_000

# Some of these would pass for an edge list, and give a wrong graph.
_OTHER_FORMATS = {
    "mtx": rb"%+MatrixMarket",
    "gml": rb"(?:(?:Creator|Version) .*\s+)*graph\s*\[",
    "pajek": rb"(?i)\*(?:vertices|network)\s",
    "graphml": rb"<\?xml|<graphml|<gexf",
}

# What networkx's write_edgelist puts after each edge, and a remark at the end of a line.
_ATTRIBUTES = re.compile(r" \{(?:'.*)?\}$| # .*")
_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,})]+)")


def read_table(path: Path, options: Options) -> Table:
    data = as_utf8(short_lines(path), options.encoding)
    require(data and not data.isspace(), "the file is empty")
    for name, opening in _OTHER_FORMATS.items():
        require(
            not re.match(opening, data[:1000].lstrip()),
            f"line 1: this is no table; pass --format {name} to read it as a graph",
        )
    marks = () if options.comments is False else ("#", "%")
    separator = options.separator or _separator(data, marks)
    rows = _Rows(data, separator, marks)
    head = list(islice(rows, HEAD_ROWS))
    require(head, "it holds only comments; pass --no-comments if names start with # or %")
    parts = from_rows(_commented_header(rows, head) + head)
    with rows.file as file:
        while (start := file.tell()) < len(data):
            stop = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
            if columns := _regular(data[start:stop], separator, marks, len(head[-1][1])):
                parts.append(Table(columns, rows.skip(len(columns[0]), stop)))
            else:
                parts += from_rows(rows.until(stop))
    del data
    return replace(stack(parts), separator=separator, comments=rows.comments)


class _Rows:
    """An iterator of rows that keeps count of lines, and sets comments aside."""

    def __init__(self, data: bytes, separator: str, marks: tuple[str, ...]) -> None:
        self.separator, self.marks = separator, marks
        self.file = io.BytesIO(data)
        self.line = 0
        self.comments: list[tuple[int, str]] = []
        self._record: list[str] = []
        self._reader = self._parse(self._lines())

    def _parse(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _lines(self) -> Iterator[str]:
        for line in map(bytes.decode, self.file):
            self.line += 1
            if not self._record:  # inside quotes, every line is part of a cell
                text = line.strip()
                if text.startswith(self.marks):
                    self.comments.append((self.line, text))
                    continue
                if not text:
                    continue
                if self.separator == " ":
                    line = _ATTRIBUTES.sub(_weight_only, text.replace("\t", " ")).rstrip() + "\n"
            self._record.append(line)
            yield line

    def until(self, stop: int) -> Iterator[Row]:
        while self.file.tell() < stop and (row := next(self, None)):
            yield row

    def skip(self, lines: int, stop: int) -> Array:
        """Pass over lines that were read elsewhere, and give their numbers."""
        self.file.seek(stop)
        self.line += lines
        return np.arange(self.line - lines, self.line, dtype=np.int32) + 1

    def __iter__(self) -> "_Rows":
        return self

    def __next__(self) -> Row:
        self._record.clear()
        try:
            cells = next(self._reader)
            if len(self._record) > 1 or cells[-1].endswith("\n"):
                next(self._parse(iter(self._record), strict=True))
        except csv.Error as error:
            start = self.line - len(self._record) + 1
            cause = "a quote is not closed" if '"' in self._record[0] else error
            raise InputError(f"line {start}: {cause}") from error
        return self.line - len(self._record) + 1, cells


def _weight_only(attributes: re.Match[str]) -> str:
    weight = _WEIGHT.search(attributes[0])
    return f" {weight[1]}" if weight else ""


def _separator(data: bytes, marks: tuple[str, ...]) -> str:
    """The mark that splits the most of the first rows alike; white space if none splits half."""
    samples = {separator: _sample(data, separator, marks) for separator in "\t;,| "}
    shares = {}
    for separator, rows in samples.items():
        widths = Counter(len(cells) for cells in rows if len(cells) > 1 and " {'" not in cells[0])
        if separator != " " and 2 * widths.total() >= len(rows) > 0:
            shares[separator] = max(widths.values()) / len(rows)
    best = max(shares, key=shares.__getitem__, default=" ")
    # Spaces also separate where they stand beside tabs, or between numbers.
    spaced = any(" " in cell.strip() for cells in samples[best] for cell in cells)
    if spaced and len(set(map(len, samples[" "]))) == 1:
        numbers = all(is_number(cell) for cells in samples[" "] for cell in cells)
        if numbers or (best == "\t" and shares[best] < 1):
            return " "
    return best


def _sample(data: bytes, separator: str, marks: tuple[str, ...]) -> list[Sequence[str]]:
    rows = []
    with suppress(InputError):  # under the wrong separator, quotes seem to be out of place
        for _, cells in islice(_Rows(data, separator, marks), SAMPLE_ROWS):
            rows.append(cells)
    return rows


def _commented_header(rows: _Rows, head: list[Row]) -> list[Row]:
    """A last leading comment such as ``# source target time``, which names the columns."""
    for line, text in [comment for comment in rows.comments if comment[0] < head[0][0]][-1:]:
        cells = text.lstrip("#% ").split(None if rows.separator == " " else rows.separator)
        ends = headings.named_ends(cells) or headings.paired_ends(cells)
        if ends and len(cells) == len(head[0][1]) and not headings.named_ends(head[0][1]):
            return [(line, cells)]
    return []


def _regular(
    block: bytes, separator: str, marks: tuple[str, ...], width: int
) -> list[pa.ChunkedArray]:
    """The columns, if each line of the block is one row of `width` cells; else nothing."""
    signs = [f"{before}{mark}" for mark in marks for before in "\n\t "]
    signs += ["  ", "\n ", " \n", " {"] if separator == " " else [' "']
    if separator == " ":
        block = block.replace(b"\t", b" ").replace(b" {}\n", b"\n")
    block = block.removesuffix(b"\n")
    framed = b"\n%b\n" % block
    # The search for one byte is much the faster, and usually settles it.
    if any(sign[-1] in block and sign in framed for sign in map(str.encode, signs)):
        return []
    # Arrow's threads can outlive the call, and one that frees Python's memory at exit aborts.
    copy = pa.allocate_buffer(len(block) + 1)
    memoryview(copy).cast("B")[:] = memoryview(framed)[1:]
    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(copy),
            pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES // 2 + 4096),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except ValueError:
        return []
    open_quote = block.count(b'"', block.rfind(b"\n") + 1) % 2
    return table.columns if len(table) == block.count(b"\n") + 1 and not open_quote else []
