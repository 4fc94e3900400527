"""The page: one file that loads nothing. Its summary is HTML, and its script explores the rest."""

import base64
import hashlib
import os
from dataclasses import replace
from importlib.resources import files

import jinja2
import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.io.write import write_text
from silencer.results.columns import edge_table
from silencer.results.communities import CENTRAL_NODES
from silencer.results.display import drawing, summary
from silencer.results.display.page import matrix
from silencer.results.display.page.data import View, packed, selection
from silencer.results.display.palette import MOST_COMMUNITIES, colour
from silencer.results.findings import Findings

# The rows of a list that can be read without scripts.
_PLAIN_ROWS = 20


def write_page(result: Findings, path: str | os.PathLike[str], title: str) -> None:
    graph = result.given_graph()
    write_text([render(graph, result, title, graph.summary, "")], path)


def render(graph: Graph, result: Findings, title: str, reading: str, settings: str) -> str:
    """The page as HTML. `reading` says what was read, and `settings` how the method ran."""
    result, A = replace(result, graph=graph), graph.sparse("the page")
    views = [View.of(level) for level in _at_each_level(result)]
    nodes, edges = selection(views, edge_table(result))
    folder = files(__package__)
    script = (folder / "explore.js").read_text("utf-8")

    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters["number"] = "{:,}".format
    templates.filters["percent"] = "{:.0%}".format
    return templates.from_string((folder / "report.html").read_text("utf-8")).render(
        title=title,
        reading=reading,
        settings=settings,
        style=(folder / "page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=packed(result, views, nodes, edges),
        graph=graph,
        result=result,
        views=views,
        edges=edges,
        n_held=len(nodes),
        n_edges=A.nnz // 2,
        n_suspects=len(summary.suspects(result)[0]),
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


def _at_each_level(result: Findings) -> list[Findings]:
    return [
        replace(
            result,
            labels=level.labels,
            confidence=level.confidence,
            has_structure=level.has_structure,
            level=number,
        )
        for number, level in enumerate(result.hierarchy)
    ] or [result]


def _least_certain(result: Findings) -> Array:
    if result.confidence is None:
        return np.empty(0, int)
    placed = np.flatnonzero(result.labels >= 0)
    return placed[np.argsort(result.confidence[placed], kind="stable")[:_PLAIN_ROWS]]
