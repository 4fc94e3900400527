"""Which columns of a table are used, and whether each holds numbers, categories or text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.wording import listed
from silencer.io.tables import headings
from silencer.io.tables.numbers import FAILED, MISSING, is_number, parse_numbers
from silencer.io.tables.table import Table, among, mask, matching

KINDS = ("number", "category", "text", "node")
_MISSING = [*MISSING, "", "?", "<NA>", "NaT", "#N/A", "unknown", "Unknown", "inf", "-inf"]
_IDS = {"id", "uid", "uuid", "index", "key", "name", "label", "phone", "unnamed"}
# Whole numbers under such a heading are codes, whose order means nothing.
_CODES = {"id", "code", "zip", "postcode", "category", "type", "class", "group", "cluster"}
_CODES |= {"community", "dept", "department", "team", "office", "region", "country", "label"}
_UNITS = r"^[$€£¥] ?| ?[%€]$"
# Three parts, of which one is a year; then perhaps a time.
_LOCAL_DATE = r"^(?P<day>\w+[-/. ]\w+[-/., ]+\d{4}|\d+/\d+/\d\d?|\d+-[A-Za-z]+-\d\d)(?: \d.*)?$"
_DATE_ORDERS = ("%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d", "%d/%b/%Y", "%b/%d/%Y")
_JUDGED_CELLS = 500


@dataclass(frozen=True)
class Column:
    name: str
    #: "number", "category" or "text"; or else why the column is left out.
    kind: str
    #: Floats with NaN for a missing one, or text with null.
    values: Any = None


def title(table: Table, column: int) -> str:
    name = table.title(column)
    return name if isinstance(name, str) else f"column {name}"


def chosen(table: Table, choice: str | Sequence[str | int] | None) -> dict[int, str]:
    """The columns that `choice` names, each with the kind that follows its colon, or with ""."""
    if isinstance(choice, str):
        choice = [choice] if choice in table.names else choice.split(",")
    found: dict[int, str] = {}
    for entry in (str(entry).strip() for entry in choice or ()):
        name, _, kind = entry.rpartition(":")
        if entry in table.names or kind not in KINDS:
            name, kind = entry, ""
        pattern = re.compile(re.escape(name) + r"(\[\d+\])?")
        named = [i for i, heading in enumerate(table.names) if pattern.fullmatch(heading)]
        named = named or [i for i, place in enumerate(table.positions) if str(place) == name]
        there = listed(filter(None, table.names)) or "no headings; give positions from 1"
        require(named, f"no attribute is called {name!r}; there are {there}")
        found |= dict.fromkeys(named, kind)
    return found


def read_column(table: Table, column: int, kind: str, decimal: str | None) -> Column:
    """A column as the given `kind`, or else as what its cells and its heading show it to be."""
    name, cells = title(table, column), table.columns[column].combine_chunks()
    filled = ~among(cells, [*_MISSING, None])
    given = cells if filled.all() else cells.filter(filled)
    if not len(given):
        return Column(name, "empty")
    sample = given.take(np.arange(0, len(given), len(given) // _JUDGED_CELLS + 1))
    words = set(headings.words(table.names[column]))
    if kind == "number" or (not kind and _looks_numeric(sample)):
        values = np.full(len(cells), np.nan)
        own = replace(table, columns=[pa.chunked_array([given])], lines=table.lines[filled])
        values[filled] = _numbers(own, name, decimal)
        kind = kind or _kind_of_numbers(values[filled], words)
        if kind == "number":
            return Column(name, kind, values)
    kind = kind or _kind_of_text(given, sample, words)
    return Column(name, kind, pc.if_else(filled, cells, None))


def plain_values(cells: pa.ChunkedArray) -> Array:
    """Numbers if all cells are written as such, else the texts, with None for an empty cell."""
    distinct = pc.unique(cells).drop_null()
    distinct = values = distinct.filter(pc.not_equal(distinct, ""))
    given = ~among(distinct, _MISSING)
    # Zeros in front make a number a code, and a float would change one of many digits.
    if matching(distinct.filter(given), r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?\d+)?").all():
        numbers = pc.if_else(given, distinct, None)
        whole = matching(numbers.drop_null(), r"-?\d+").all()
        values = numbers.cast(pa.int64() if whole else pa.float64())
    return np.array([*values.to_pylist(), None], object)[
        pc.index_in(cells, distinct).fill_null(-1).to_numpy()
    ]


def _looks_numeric(sample: pa.Array) -> bool:
    """Whether nearly all cells are numbers or dates. Zeros in front make a number a code."""
    with suppress(pa.ArrowInvalid):
        return len(_seconds(sample)) > 0
    cells = pc.replace_substring_regex(pc.unique(sample), _UNITS, "")
    padded = matching(cells, r"0\d+").any()
    failed = mask(pc.match_substring_regex(cells, FAILED)).sum()
    return not padded and sum(map(is_number, cells.to_pylist())) > 0.9 * (len(cells) - failed)


def _seconds(dates: Any) -> Array:
    """ISO dates, or dates such as 3/4/2020 in the first order of day and month that fits all."""
    found = pc.extract_regex(dates, _LOCAL_DATE)
    if not found.null_count:
        days = pc.replace_substring_regex(pc.struct_field(found, 0), "[-., ]+", "/")
        for order in _DATE_ORDERS:
            with suppress(pa.ArrowInvalid):
                return pc.strptime(days, order, "s").cast(pa.int64()).to_numpy().astype(float)
    return pc.cast(dates, pa.timestamp("ns")).cast(pa.int64()).to_numpy() / 1e9


def _numbers(table: Table, name: str, decimal: str | None) -> Array:
    """The only column of `table`, which has no gaps."""
    first = table.columns[0][0].as_py()
    if not is_number(first) or re.match(_LOCAL_DATE, first):
        with suppress(pa.ArrowInvalid):
            return _seconds(table.columns[0])
        table = replace(table, columns=[pc.replace_substring_regex(table.columns[0], _UNITS, "")])
    remedy = f"correct it, or pass --attribute-columns with '{name}:category'"
    return parse_numbers(table, 0, decimal, remedy, f"under {name!r}, the cell")


def _kind_of_numbers(values: Array, words: set[str]) -> str:
    """Whole numbers may be ids or codes, as their spread and the `words` of the heading show."""
    if values.min() == values.max():
        return "constant"
    if (values[:100] % 1).any() or (values % 1).any():
        return "number"
    distinct = len(np.unique(values))
    consecutive = distinct > 9 and np.ptp(values) < 1.1 * distinct
    if distinct == len(values) and (words & (_IDS | _CODES) or consecutive):
        return "id-like"
    is_code = words & _CODES and not words & {"size", "count", "n", "num", "of"}
    return "category" if is_code else "number"


def _kind_of_text(cells: pa.Array, sample: pa.Array, words: set[str]) -> str:
    """Cells that repeat are categories. The others are text if they are long, and else ids."""
    distinct = pc.count_distinct(cells).as_py()
    length = pc.mean(pc.count_substring_regex(sample, r"[^\s,;|]+")).as_py()  # in words
    varied = 2 * distinct > len(cells)
    if distinct == 1:
        return "constant"
    if length >= 3 and (varied or distinct > 50):
        return "text"
    if varied and words & _IDS:
        return "id-like"
    if varied and length >= 1.5:
        return "text"
    return "id-like" if distinct > 0.9 * len(cells) else "category"
