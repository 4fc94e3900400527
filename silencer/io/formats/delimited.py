"""Delimited text as a Table.

The csv module defines how a file is read. Arrow's parser, many times faster, takes each block
after the first rows, unless it holds something that the two would read differently.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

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

_parse = partial(csv.reader, skipinitialspace=True)


def read_table(path: Path, options: Options) -> Table:
    data = as_utf8(short_lines(path), options.encoding)
    require(data and not data.isspace(), "the file is empty")
    check_is_table(data, path, options)
    if options.separator is None and re.match(rb"\d+::\d+\b", data):  # as MovieLens has it
        data = data.replace(b"::", b"\t")
    marks = () if options.comments is False else ("#", "%")
    separator = options.separator or _separator(data, marks, options.skip_rows or 0)
    comments: list[tuple[int, str]] = []
    file = io.BytesIO(data)
    head = list(islice(_rows(file, 1, len(data), separator, marks, comments), FIRST_ROWS))
    require(head, "it holds only comments; pass --no-comments if names start with # or %")
    parts = list(from_rows(_commented_header(comments, separator, head[0]) + head))
    line, start = 1, 0
    with file:
        while file.tell() < len(data):
            line, start = line + data.count(b"\n", start, file.tell()), file.tell()
            stop = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
            if columns := _arrow_columns(data[start:stop], separator, marks, len(head[-1][1])):
                parts.append(Table(columns, np.arange(len(columns[0]), dtype=np.int32) + line))
                line, start = line + len(columns[0]), file.seek(stop)
            else:
                parts += from_rows(_rows(file, line, stop, separator, marks, comments))
    del data
    return replace(stack(parts), separator=separator, comments=comments)


def _rows(
    file: io.BytesIO, first: int, stop: int, separator: str, marks: tuple[str, ...], comments: list
) -> Iterator[Row]:
    """The rows from line `first` up to the byte `stop`. Comments go to `comments`."""
    record: dict[int, str] = {}

    def lines() -> Iterator[str]:
        for number, line in enumerate(map(bytes.decode, file), first):
            if not record:  # inside quotes, every line is part of a cell
                text = line.strip()
                if text.startswith(marks) and not re.match(FAILED, text):
                    comments.append((number, text))
                    continue
                if not text:
                    continue
                if separator == " ":
                    line = text.replace("\t", " ").partition(" # ")[0].rstrip() + "\n"
                if text[0] == "(" or text[-1] == "}" or '\\"' in text:
                    line = _quoted(line.removesuffix("\n"), separator) + "\n"
            record[number] = line
            yield line

    try:
        for cells in _parse(lines(), delimiter=separator):
            # A cell that spans lines may come from a stray quote, which a strict parse exposes.
            if len(record) > 1 or cells[-1].endswith("\n"):
                next(_parse(record.values(), delimiter=separator, strict=True))
            yield min(record), cells
            record.clear()
            if file.tell() >= stop:
                return
    except csv.Error as error:
        cause = "a quote is not closed" if '"' in record[min(record)] else error
        raise InputError(f"line {min(record)}: {cause}") from error


def _quoted(line: str, separator: str) -> str:
    """The line with the quotes of CSV, where networkx wrote none or Gephi its own."""
    mark = re.escape(separator)
    # networkx writes nodes such as (0, 1), and an edge's data as {'weight': 2}, without quotes.
    line = re.sub(rf'^(\([^()"]*\))({mark})(\([^()"]*\))(?={mark}|$)', r'"\1"\2"\3"', line)
    line = re.sub(
        rf"""(?<=.{mark})\{{'[^"]*\}}$""", r'"\g<0>"', line.removesuffix(separator + "{}")
    )
    # Gephi writes a quote within a cell as \", which shows when the line is no valid CSV.
    with suppress(csv.Error):
        next(_parse([line], delimiter=separator, strict=True))
        return line
    return line.replace('\\"', '""')


def _separator(data: bytes, marks: tuple[str, ...], skipped: int) -> str:
    """The mark that splits the most of the first rows alike; white space if none splits half."""
    samples: dict[str, list[Sequence[str]]] = {separator: [] for separator in "\t;,| "}
    shares = {}
    for separator, rows in samples.items():
        with suppress(InputError):  # under the wrong separator, quotes seem to be out of place
            found = _rows(io.BytesIO(data), 1, len(data), separator, marks, [])
            rows.extend(islice((cells for line, cells in found if line > skipped), HEAD_ROWS))
        # A comma inside networkx's tuple "(0, 1)" or dictionary "{'a': 1, …" separates nothing.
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


def _commented_header(comments: list[tuple[int, str]], separator: str, first: Row) -> list[Row]:
    """A last leading comment such as ``# source target time``, which names the columns."""
    for line, text in [comment for comment in comments if comment[0] < first[0]][-1:]:
        cells = text.lstrip("#% ").split(None if separator == " " else separator)
        ends = headings.named_ends(cells) or headings.paired_ends(cells)
        fits = len(cells) == len(first[1]) and not any(map(is_number, cells))
        if ends and fits and not headings.named_ends(first[1]):
            return [(line, cells)]
    return []


def _arrow_columns(
    block: bytes, separator: str, marks: tuple[str, ...], width: int
) -> list[pa.ChunkedArray]:
    """The columns, if each line of the block is one row of `width` cells; else nothing."""
    # What only `_rows` reads right: comments, padding, networkx's brackets and escaped quotes.
    signs = [f"{before}{mark}" for mark in marks for before in "\n\t "]
    signs += ["  ", "\n ", " \n"] if separator == " " else [' "']
    signs += [separator + "{", "\n(", '\\"']
    if separator == " ":
        block = block.replace(b"\t", b" ").replace(b" {}\n", b"\n")
    block = block if block.endswith(b"\n") else block + b"\n"
    start = b"\n" + block[:1]
    # Looking for a sign's last byte is much faster than for the whole sign, and usually enough.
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
