"""Fill the manual's figures and charts from results/: python benchmarks/publish.py

A table or a phrase stands between ``<!-- NAME ARGUMENTS -->`` and ``<!-- end -->``, where NAME is a
function of summaries.py, timings.py or headlines.py.
"""

import re
from pathlib import Path

import headlines
import summaries
import timings
from figures import FIGURES
from stored import PICTURES, markdown

ROOT = Path(__file__).parent.parent
FILLED = re.compile(r"(?s)<!-- ([\w ]+) -->.*?<!-- end -->")


def filled(page: str) -> str:
    def figures(found: re.Match[str]) -> str:
        name, *arguments = found[1].split()
        made = (vars(summaries) | vars(timings) | vars(headlines))[name](*arguments)
        text = made if isinstance(made, str) else f"\n{markdown(made)}\n"
        return f"<!-- {found[1]} -->{text}<!-- end -->"

    return FILLED.sub(figures, page)


if __name__ == "__main__":
    for path in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        path.write_text(filled(path.read_text("utf-8")), "utf-8")
    for draw in FIGURES:
        draw().savefig(PICTURES / f"{draw.__name__}.png")
