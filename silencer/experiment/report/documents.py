"""The tables as Markdown, LaTeX, CSV and HTML. Names are the user's text, and stay text."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import jinja2
import pandas as pd

from silencer.experiment.leaders import markdown_text
from silencer.experiment.named_runs import CELL
from silencer.experiment.report.tables import Cell, ScoreTable, slug
from silencer.io.formulas import escape

_ARROWS = {1: " ↑", 0: "", -1: " ↓"}
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
    # pdfLaTeX has Greek letters only as commands. Unicode spells lambda without its b.
    | {
        letter: "$\\" + unicodedata.name(letter).split()[-1].lower().replace("md", "mbd") + "$"
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    }
)
# What fits on a page of LaTeX, and how many tables it can hold back before it must place them.
_PAGE_ROWS, _WAITING_TABLES = 40, 16


def _remarks(cell: Cell) -> str:
    return _ARROWS[cell.verdict] + (f" ({cell.note})" if cell.note else "")


def markdown(experiment: str, legend: Sequence[str], tables: Sequence[ScoreTable]) -> str:
    def show(cell: Cell) -> str:
        stars = "**" * cell.best
        return stars + markdown_text(cell.text) + stars + _remarks(cell)

    blocks = [f"# {markdown_text(experiment)}", *map(markdown_text, legend)]
    for table in tables:
        rows = [map(markdown_text, table.header), ["---"] * len(table.header)]
        lines = [f"| {' | '.join(row)} |" for row in [*rows, *(map(show, r) for r in table.rows)]]
        blocks += [f"## {markdown_text(table.title)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def latex(experiment: str, legend: Sequence[str], tables: Sequence[ScoreTable]) -> str:
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    lines += [f"% {' '.join(line.split())}" for line in legend]
    pieces = [(t, first) for t in tables for first in range(0, len(t.rows), _PAGE_ROWS)]
    for number, (table, first) in enumerate(pieces, 1):
        title = table.title + " (continued)" * bool(first)
        label = f"tab:{slug(experiment)}:{table.name}" + f":{first // _PAGE_ROWS + 1}" * bool(first)
        lines += [
            "",
            r"\begin{table*}[tp]\centering",
            rf"\caption{{{_latex_text(title)}}}\label{{{label}}}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(table.header)}}}\toprule",
            _latex_row(map(Cell, table.header)) + r"\midrule",
            *map(_latex_row, table.rows[first : first + _PAGE_ROWS]),
            r"\bottomrule\end{tabular}}\end{table*}",
        ]
        if number % _WAITING_TABLES == 0:
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def _latex_row(cells: Iterable[Cell]) -> str:
    def show(cell: Cell) -> str:
        text = _latex_text(cell.text)
        return (rf"\textbf{{{text}}}" if cell.best else text) + _remarks(cell).translate(_LATEX)

    return " & ".join(map(show, cells)) + r" \\"


def csv(cells: pd.DataFrame) -> str:
    """One line for each metric and cell, with the figures unrounded."""
    figures = ["mean", "std", "seeds", "failed", "unfinished", "trials", "p_holm"]
    figures += ["samples", "too_few", "lead", "runner_up", "p_lead"]
    names = cells[[*CELL, "runner_up"]].astype(object).fillna("").map(escape)
    table = cells.assign(**names)
    table = table[table[["seeds", "failed", "unfinished"]].any(axis=1)]
    table = table[["metric", *CELL, *figures]].rename(columns={"variant": "method"})
    return table.to_csv(index=False, lineterminator="\n")


def page(
    experiment: str,
    legend: Sequence[str],
    tables: Sequence[ScoreTable],
    figures: Sequence[tuple[str, str, str, str]],
) -> str:
    """One self-contained page. Each figure is a name, a title, a caption and a PNG in base 64."""
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True).render(
        experiment=experiment, legend=legend, tables=tables, figures=figures, remarks=_remarks
    )
