"""Weights from a column of text, with a decimal point or a decimal comma."""

import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.io.tables.table import Table, matching

#: What stands in a cell in place of a missing number.
MISSING = ["NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "-", "."]
#: What a spreadsheet shows for a formula that failed.
FAILED = r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|FORMULA!)"
FORMULA_ADVICE = "a formula that failed or has no stored value; correct it and save the sheet again"
TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\d?[-/.]\d\d?[-/.]\d{4}.*|\d\d?:\d\d.*")
_MARKS = {"point": ".", "comma": ","}
_LOOKS_NUMERIC = re.compile(r"[+\-−]?[.,]?\d([\d.,]|[ '\u00a0\u202f]\d{3}\b)*([eE][+-]?\d+)?")


def is_number(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell))


def is_value(cell: str) -> bool:
    """Whether this is a number or a word that stands for one, and so heads no column."""
    return is_number(cell) or cell.casefold() in ("na", "n/a", "null", "nan", "inf", "-inf")


def parse_numbers(
    table: Table, column: int, decimal: str | None, remedy: str, what: str = "the weight"
) -> Array:
    cells = table.columns[column]
    # Spreadsheets that separate with semicolons write 1.234 for a thousand and more.
    has_point = decimal == "point" or (decimal is None and table.separator != ";")
    if has_point and not cells.null_count:
        with suppress(pa.ArrowInvalid):
            return pc.cast(cells, pa.float64()).to_numpy()

    table.refuse(~table.filled(column), f"{what} is missing; {remedy}")
    table.refuse(matching(cells, FAILED), f"{what} {{}} is {FORMULA_ADVICE}", column)
    if not is_number(cells[0].as_py()):
        for word, digit in TRUTHS.items():
            cells = pc.replace_substring_regex(cells, f"(?i)^{word}$", digit)
    marks = [decimal] if decimal else _MARKS
    fits = {name: matching(cells, _pattern(_MARKS[name])) for name in marks}
    best = max(fits, key=lambda name: fits[name].sum())
    kind = f"a number with a decimal {best}" if decimal or best == "comma" else "a number"
    table.refuse(~fits[best], f"{what} {{}} is not {kind}; {remedy}", column)
    if len(fits) > 1 and all(fit.all() for fit in fits.values()):
        cause = "could hold decimals or thousands; pass --decimal point or --decimal comma"
        table.refuse(matching(cells, ".*[.,].*"), f"{what} {{}} {cause}", column)
    digits = pc.replace_substring_regex(cells, rf"[^\deE+\-{_MARKS[best]}]", "")
    return pc.cast(pc.replace_substring(digits, ",", "."), pa.float64()).to_numpy()


def _pattern(mark: str) -> str:
    groups = "[" + ".,".replace(mark, "") + " '\u00a0\u202f]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+)"
    return rf"[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
