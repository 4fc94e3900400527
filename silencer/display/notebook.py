"""A result as a notebook shows it."""

from html import escape

from scipy.sparse import issparse

from silencer.core.result import Result
from silencer.display.summary import lines

_ROWS = 10


def as_html(result: Result) -> str:
    """The summary, and a table of the largest communities."""
    text = "<p>" + "<br>".join(map(escape, lines(result))) + "</p>"
    if result.graph is None or not issparse(result.graph.adjacency):
        return text
    table = result.communities.head(_ROWS).dropna(axis="columns", how="all")
    table = table.map(lambda cell: ", ".join(map(str, cell)) if isinstance(cell, list) else cell)
    text += table.to_html(float_format="{:.2f}".format, border=0)
    if result.n_communities > _ROWS:
        text += f"<p>The largest {_ROWS}; <code>.communities</code> has them all.</p>"
    # Notebooks typeset what stands between dollar signs, except inside these classes.
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'
