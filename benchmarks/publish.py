"""Rebuild the manual's tables and figures from results/: python benchmarks/publish.py

A table stands between ``<!-- NAME ARGUMENTS -->`` and ``<!-- end -->``.
"""

import re
from pathlib import Path

from figures import FIGURES
from stored import markdown
from summaries import TABLES

DOCS = Path(__file__).parent.parent / "docs"


def filled(page: str) -> str:
    def table(found: re.Match[str]) -> str:
        name, *arguments = found[1].split()
        return f"<!-- {found[1]} -->\n{markdown(TABLES[name](*arguments))}\n<!-- end -->"

    return re.sub(r"(?s)<!-- ([\w ]+) -->.*?<!-- end -->", table, page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(filled(path.read_text("utf-8")), "utf-8")
    for draw in FIGURES:
        draw().savefig(DOCS / "img" / f"{draw.__name__}.png")
