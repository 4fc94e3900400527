"""A result as a notebook shows it."""

from html import escape

import pandas as pd

from silencer.results.display.summary import lines
from silencer.results.findings import Findings

_ROWS = 10


def as_html(result: Findings, communities: pd.DataFrame | None) -> str:
    """The summary, and a table of the largest communities."""
    text = "<p>" + "<br>".join(map(escape, lines(result))) + "</p>"
    if communities is None:
        return text
    table = communities.head(_ROWS).dropna(axis="columns", how="all")
    table = table.drop(columns="distinctive", errors="ignore")  # `description` is its short form
    table = table.map(lambda cell: ", ".join(map(str, cell)) if isinstance(cell, list) else cell)
    text += table.to_html(float_format="{:.2f}".format, border=0)
    if result.n_communities > _ROWS:
        text += f"<p>The largest {_ROWS}; <code>.communities</code> has them all.</p>"
    # Notebooks typeset what stands between dollar signs, except inside these classes.
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'
