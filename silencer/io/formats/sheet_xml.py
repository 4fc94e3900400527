"""What calamine does not tell about a sheet, taken from the workbook's XML.

Regular expressions find it in 0.14 s for 200,000 edges. ElementTree needs 1.2 s and openpyxl 3.9 s,
where all the rest of reading takes 0.5 s.
"""

import re
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from silencer.core.errors import require
from silencer.io import limits

# The start of a cell's tag, with its column's letters and its row; the whole tag, unless it closes
# itself; a formula; and a cell that has a formula but no value. Any tag may have a prefix.
_CELL = rb"""<(?:\w+:)?c\s(?=[^>]*?\br=["']([A-Z]+)(\d+))"""
_FILLED = _CELL + rb"[^>]*(?<!/)>"
_FORMULA = rb"\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?"
_NO_VALUE = _FILLED + _FORMULA + rb"\s*(?:<v ?/>|<v></v>)?\s*</(?:\w+:)?c>"
# A place beyond column Z or row 999,999. A sheet without one is within the limits.
_FAR_CELL = rb"""r=["'][A-Z](?:[A-Z]|\d{7})"""


def unseen_cells(archive: ZipFile, title: str) -> dict[tuple[int, int], int]:
    """By row and column, counted from 0, the cells that show something else than they store.

    The value is the number of digits under a format such as 000, which shows 7 as 007, or 0 for
    a formula with no stored result. A sheet past the limit is refused before it is loaded.
    """
    content = archive.read(_sheet_path(archive, title))
    if re.search(_FAR_CELL, content):
        _check_size(content, title)

    unseen = {}
    for style, digits in _padded_styles(archive).items():
        for letters, row in re.findall(_CELL + rb'(?=[^>]*\bs="%d")[^>]*(?<!/)>' % style, content):
            unseen[int(row) - 1, _column(letters)] = digits
    if any(tag in content for tag in (b"<f>", b"<f ", b":f>", b":f ")):
        # A formula whose result is the empty text has the type "str".
        for match in re.finditer(_NO_VALUE, content):
            if b't="str"' not in match[0]:
                unseen[int(match[2]) - 1, _column(match[1])] = 0
    return unseen


def _check_size(content: bytes, title: str) -> None:
    places = re.findall(_FILLED, content)
    height = max((int(row) for _, row in places), default=0)
    breadth = max(map(_column, {letters for letters, _ in places}), default=0) + 1
    limits.check(breadth, limits.MATRIX_COLUMNS, "columns")
    limits.check(height * breadth, limits.SHEET_CELLS, f"cells in sheet {title!r}")


def _parsed(archive: ZipFile, name: str) -> Element:
    content = archive.read(name)
    require(b"<!ENTITY" not in content, "XML entities are not read")
    return fromstring(content)


def _sheet_path(archive: ZipFile, title: str) -> str:
    sheets = _parsed(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = _parsed(archive, "xl/_rels/workbook.xml.rels")
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _padded_styles(archive: ZipFile) -> dict[int, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _parsed(archive, "xl/styles.xml")
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind(".//{*}numFmt")}
    used = [codes.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/{*}xf")]
    return {style: len(code) for style, code in enumerate(used) if set(code) == {"0"}}


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1
