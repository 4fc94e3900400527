"""Keeping a name in a CSV file from running as a formula in a spreadsheet."""

import re

# Signed numbers and handles such as @alice compute nothing, so they stay as they are. Leading
# apostrophes are matched too, so that a name which only looks escaped also comes back unchanged.
_FORMULA = re.compile(r"'*\s*(?![+-][\d.]+([eE][+-]?\d+)?\Z|@[\w.]+\Z)[=+\-@]")


def escape(name: str) -> str:
    return "'" + name if _FORMULA.match(name) else name


def unescape(name: str) -> str:
    return name[1:] if name.startswith("'") and _FORMULA.match(name) else name
