"""The page: one file that loads nothing. Its summary is HTML, and its script explores the rest."""

import base64
import hashlib
import re
from dataclasses import replace
from importlib.resources import files

import jinja2
import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.wording import listed
from silencer.results.columns import edge_table
from silencer.results.communities import CENTRAL_NODES
from silencer.results.display import drawing, summary
from silencer.results.display.page import data, matrix, view
from silencer.results.display.page.attributes import attribute_columns
from silencer.results.display.page.packing import pack
from silencer.results.display.palette import MOST_COMMUNITIES, colour
from silencer.results.findings import Findings
from silencer.results.suggestions import Suggestions

# The rows of a list that can be read without scripts.
_PLAIN_ROWS = 20
# How many of the likeliest missing edges a page holds.
_SUGGESTIONS = 500
# Each comes after those that it imports.
_MODULES = (
    "packing graph elements address links export list tables layout picture views search main"
)


def render(
    graph: Graph,
    result: Findings,
    title: str,
    reading: str,
    settings: str,
    suggestions: Suggestions | None = None,
) -> str:
    """The page as HTML. `reading` says what was read, and `settings` how the method ran.

    `suggestions` are learned here unless they are given.
    """
    result = replace(result, graph=graph)
    A, edges = graph.sparse("the page"), edge_table(result)
    suggestions = suggestions or Suggestions(result)
    missing = suggestions.likeliest(_SUGGESTIONS)
    views = view.views(result, edges, suggestions, missing)
    edges = data.held_edges(views, edges)
    attributes, omitted_attributes = attribute_columns(graph)
    contents = data.contents(result, views, edges, missing)
    folder, script = files(__package__), _script()

    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters["number"] = "{:,}".format
    templates.filters["percent"] = "{:.0%}".format
    templates.filters["chance"] = _chance
    return templates.from_string((folder / "report.html").read_text("utf-8")).render(
        title=title,
        reading=reading,
        settings=settings,
        style=(folder / "page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=pack(contents | {"title": title, "attributes": attributes}),
        doubt=data.doubt,
        missing=missing,
        suggestions=suggestions,
        two_mode=contents["sides"] is not None,
        has_attributes=bool(attributes),
        omitted_attributes=listed(omitted_attributes, len(omitted_attributes)),
        graph=graph,
        result=result,
        views=views,
        edges=edges,
        n_edges=A.nnz // 2,
        n_suspects=len(summary.suspects(result)[0]),
        suspect_nodes=drawing.suspect_nodes(result),
        degrees=np.diff(A.indptr),
        uncertain=_least_certain(result),
        rows=_PLAIN_ROWS,
        central=CENTRAL_NODES,
        most_pictured=MOST_COMMUNITIES,
        summary=summary,
        drawing=drawing,
        matrix=matrix,
        colour=colour,
    )


def _script() -> str:
    """The modules as one, since a page that loads nothing cannot import them."""
    modules = (files(__package__) / "script" / f"{name}.js" for name in _MODULES.split())
    text = "".join(module.read_text("utf-8") for module in modules)
    return re.sub(r"(?m)^import [^;]*;\n|^export ", "", text)


def _chance(probability: float) -> str:
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def _least_certain(result: Findings) -> Array:
    if result.confidence is None:
        return np.empty(0, int)
    placed = np.flatnonzero(result.labels >= 0)
    return placed[np.argsort(result.confidence[placed], kind="stable")[:_PLAIN_ROWS]]
