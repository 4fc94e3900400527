"""The tables as Markdown, LaTeX, CSV and HTML. Names are the user's text, and stay text."""

import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
import pandas as pd

from silencer.experiment.report.runs import CELL
from silencer.experiment.report.tables import Cell, Table
from silencer.io.formulas import escape

_ARROWS = {1: " ↑", 0: "", -1: " ↓"}
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
)


def _remarks(cell: Cell) -> str:
    return _ARROWS[cell.verdict] + (f" ({cell.note})" if cell.note else "")


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&$~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def markdown(experiment: str, legend: Sequence[str], tables: Sequence[Table]) -> str:
    def show(cell: Cell) -> str:
        stars = "**" * cell.best
        return stars + _markdown_text(cell.text) + stars + _remarks(cell)

    blocks = [f"# {_markdown_text(experiment)}", *map(_markdown_text, legend)]
    for table in tables:
        rows = [map(_markdown_text, table.header), ["---"] * len(table.header)]
        lines = [f"| {' | '.join(row)} |" for row in [*rows, *(map(show, r) for r in table.rows)]]
        blocks += [f"## {_markdown_text(table.title)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def latex(legend: Sequence[str], tables: Sequence[Table]) -> str:
    def show(cell: Cell) -> str:
        text = cell.text.translate(_LATEX)
        return (rf"\textbf{{{text}}}" if cell.best else text) + _remarks(cell).translate(_LATEX)

    lines = [r"% Needs \usepackage{booktabs,adjustbox}."]
    lines += [f"% {' '.join(line.split())}" for line in legend]
    for table in tables:
        rows = [
            " & ".join(map(show, row)) + r" \\" for row in [map(Cell, table.header), *table.rows]
        ]
        lines += [
            "",
            r"\begin{table*}\centering",
            rf"\caption{{{table.title.translate(_LATEX)}}}",
            r"\begin{adjustbox}{max width=\textwidth}",
            rf"\begin{{tabular}}{{{'l' * len(table.header)}}}\toprule",
            rows[0] + r"\midrule",
            *rows[1:],
            r"\bottomrule\end{tabular}\end{adjustbox}\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def csv(cells: pd.DataFrame) -> str:
    """One line for each metric and cell, with the figures unrounded."""
    figures = ["mean", "std", "seeds", "failed", "unfinished", "trials", "p_holm"]
    table = cells.assign(**{name: cells[name].astype(str).map(escape) for name in CELL})
    table = table[table[["seeds", "failed", "unfinished"]].any(axis=1)]
    table = table[["metric", *CELL, *figures]].rename(columns={"variant": "method"})
    return table.to_csv(index=False, lineterminator="\n")


def page(
    experiment: str,
    legend: Sequence[str],
    tables: Sequence[Table],
    figures: Sequence[tuple[str, str, str]],
) -> str:
    """One self-contained page. Each figure is a name, a caption and a PNG in base 64."""
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True).render(
        experiment=experiment, legend=legend, tables=tables, figures=figures, remarks=_remarks
    )
