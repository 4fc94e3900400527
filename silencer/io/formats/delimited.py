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
from silencer.io.formats.signatures import check_is_table
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.numbers import FAILED, is_number
from silencer.io.tables.table import HEAD_ROWS, Row, Table, from_rows, stack

#: How many rows the csv module reads before Arrow's parser may take over.
FIRST_ROWS = HEAD_ROWS
BLOCK_BYTES = 8_000_000

# networkx writes nodes that are tuples without quotes, though they hold separators.
_TUPLES = r"(\([^()\"]*\))({0})(\([^()\"]*\))(?={0}|$)"


def read_table(path: Path, options: Options) -> Table:
    data = as_utf8(short_lines(path), options.encoding)
    require(data and not data.isspace(), "the file is empty")
    check_is_table(data, path, options)
    marks = () if options.comments is False else ("#", "%")
    separator = options.separator or _separator(data, marks, options.skip_rows or 0)
    rows = _Rows(data, separator, marks)
    head = list(islice(rows, FIRST_ROWS))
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
                if text.startswith(self.marks) and not re.match(FAILED, text):
                    self.comments.append((self.line, text))
                    continue
                if not text:
                    continue
                if self.separator == " ":
                    line = text.replace("\t", " ").partition(" # ")[0].rstrip() + "\n"
                if text[0] == "(" or text[-1] == "}" or '\\"' in text:
                    line = self._quoted(line.removesuffix("\n")) + "\n"
            self._record.append(line)
            yield line

    def _quoted(self, line: str) -> str:
        """The line with the quotes of CSV, where networkx wrote none or Gephi its own."""
        if line.startswith("("):
            line = re.sub("^" + _TUPLES.format(re.escape(self.separator)), r'"\1"\2"\3"', line)
        if (
            (at := line.find(self.separator + "{", 1) + 1)
            and line[-1] == "}"
            and '"' not in line[at:]
            and line[at + 1] in "'}"
        ):
            return line[: at - 1] if line[at:] == "{}" else f'{line[:at]}"{line[at:]}"'
        try:
            next(self._parse(iter([line]), strict=True))
        except csv.Error:
            return line.replace('\\"', '""')
        return line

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


def _separator(data: bytes, marks: tuple[str, ...], skipped: int) -> str:
    """The mark that splits the most of the first rows alike; white space if none splits half."""
    samples: dict[str, list[Sequence[str]]] = {separator: [] for separator in "\t;,| "}
    shares = {}
    for separator, rows in samples.items():
        with suppress(InputError):  # under the wrong separator, quotes seem to be out of place
            kept = (cells for line, cells in _Rows(data, separator, marks) if line > skipped)
            rows.extend(islice(kept, HEAD_ROWS))
        widths = Counter(
            len(c) for c in rows if len(c) > 1 and not re.search(r"^\([^)]*$| \"?\{'", c[0])
        )
        split = any(all(cells[:2]) or any(cells[2:]) for cells in rows if len(cells) > 1)
        if separator != " " and split and 2 * widths.total() >= len(rows):
            shares[separator] = max(widths.values()) / len(rows)
    best, words = max(shares, key=shares.__getitem__, default=" "), samples[" "]
    # Spaces also separate where they stand beside tabs, between numbers or between the two ends.
    spaced = any(" " in cell.strip() for cells in samples[best] for cell in cells)
    if spaced and len(set(map(len, words))) == 1 < len(words[0]):
        numbers = all(is_number(cell) for cells in words[1:] or words for cell in cells)
        first, second = ({cells[i] for cells in words} for i in (0, 1))
        first_only = all(" " in c[0] and " " not in c[-1] for c in samples[best])
        is_pair = first_only and 3 * len(first & second) > len(first)
        if numbers or (best == "\t" and (shares[best] < 1 or is_pair)):
            return " "
    return best


def _commented_header(rows: _Rows, head: list[Row]) -> list[Row]:
    """A last leading comment such as ``# source target time``, which names the columns."""
    for line, text in [comment for comment in rows.comments if comment[0] < head[0][0]][-1:]:
        cells = text.lstrip("#% ").split(None if rows.separator == " " else rows.separator)
        ends = headings.named_ends(cells) or headings.paired_ends(cells)
        fits = len(cells) == len(head[0][1]) and not any(map(is_number, cells))
        if ends and fits and not headings.named_ends(head[0][1]):
            return [(line, cells)]
    return []


def _regular(
    block: bytes, separator: str, marks: tuple[str, ...], width: int
) -> list[pa.ChunkedArray]:
    """The columns, if each line of the block is one row of `width` cells; else nothing."""
    signs = [f"{before}{mark}" for mark in marks for before in "\n\t "]
    signs += ["  ", "\n ", " \n"] if separator == " " else [' "']
    signs += [separator + "{", "\n(", '\\"']
    if separator == " ":
        block = block.replace(b"\t", b" ").replace(b" {}\n", b"\n")
    block = block if block.endswith(b"\n") else block + b"\n"
    start = b"\n" + block[:1]
    # The search for one byte is much the faster, and usually settles it.
    if any(s == start or (s[-1] in block and s in block) for s in map(str.encode, signs)):
        return []
    # Arrow's threads can outlive the call, and one that frees Python's memory at exit aborts.
    copy = pa.allocate_buffer(len(block))
    memoryview(copy).cast("B")[:] = block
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
    open_quote = block.count(b'"', block.rfind(b"\n", 0, -1) + 1) % 2
    return table.columns if len(table) == block.count(b"\n") and not open_quote else []
