"""Weights from a column of text, with a decimal point or a decimal comma."""

import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.io.tables.table import Table, mask

_MARKS = {"point": ".", "comma": ","}
_LOOKS_NUMERIC = re.compile(r"[+\-−]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")


def is_number(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell))


def is_value(cell: str) -> bool:
    """Whether this is a number or a word that stands for one, and so heads no column."""
    return is_number(cell) or cell.casefold() in ("na", "n/a", "null", "nan", "inf", "-inf")


def parse_numbers(table: Table, column: int, decimal: str | None) -> Array:
    cells = table.columns[column]
    # Spreadsheets that separate with semicolons write 1.234 for a thousand and more.
    if decimal == "point" or (decimal is None and table.separator != ";"):
        with suppress(pa.ArrowInvalid):
            return pc.cast(cells, pa.float64()).to_numpy()

    table.refuse(
        ~table.filled(column), "the weight is missing; fill it in or pass --ignore-weights"
    )
    fits = {
        name: mask(pc.match_substring_regex(cells, _pattern(mark)))
        for name, mark in _MARKS.items()
        if decimal in (None, name)
    }
    best = max(fits, key=lambda name: fits[name].sum())
    kind = f"a number with a decimal {best}" if decimal or best == "comma" else "a number"
    cause = f"the weight {{}} is not {kind}; correct it or pass --ignore-weights"
    table.refuse(~fits[best], cause, column)
    if len(fits) > 1 and all(fit.all() for fit in fits.values()):
        table.refuse(
            mask(pc.match_substring_regex(cells, "[.,]")),
            "the weight {} could hold decimals or thousands; "
            "pass --decimal point or --decimal comma",
            column,
        )
    digits = pc.replace_substring_regex(cells, rf"[^\deE+\-{_MARKS[best]}]", "")
    return pc.cast(pc.replace_substring(digits, ",", "."), pa.float64()).to_numpy()


def _pattern(mark: str) -> str:
    groups = "[" + ".,".replace(mark, "") + " '\u00a0\u202f]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+)"
    return rf"^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$"
