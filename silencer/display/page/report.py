"""The page: one file with no scripts and no outside resources."""

import os
from typing import Any

import jinja2
import numpy as np

from silencer.core.communities import Communities, rank_communities
from silencer.core.graph import Graph
from silencer.core.result import Result
from silencer.display import drawing, summary
from silencer.display.page import matrix
from silencer.display.palette import ALERT, MOST_COMMUNITIES, colour
from silencer.io.write import write_text

_COMMUNITY_ROWS = 500
_CENTRAL_NODES = 5
_LIST_ROWS = 15


def render(graph: Graph, result: Result, title: str, reading: str, settings: str) -> str:
    """The report as HTML. `reading` says what was read, and `settings` how the method ran."""
    A = graph.sparse("the report")
    communities = rank_communities(A, result.labels)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0], "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["number"] = "{:,}".format
    templates.filters["percent"] = "{:.0%}".format
    return templates.get_template("report.html").render(
        title=title,
        summary=reading,
        settings=settings,
        verdict=summary.verdict(graph, result),
        levels=summary.levels(result),
        scores=None if graph.truth is None else summary.scores(graph.truth, result),
        result=result,
        names=graph.nodes,
        n_edges=A.nnz // 2,
        degrees=np.diff(A.indptr),
        n_suspects=len(summary.suspects(result)[0]),
        communities=communities,
        listed=min(len(communities), _COMMUNITY_ROWS),
        central=_CENTRAL_NODES,
        drawing=drawing.draw(graph, result, communities),
        width=drawing.WIDTH,
        links_each=drawing.LINKS_EACH,
        matrix=matrix.matrix_picture(graph, result, communities),
        nodes_per_cell=-(-len(matrix.shown_nodes(communities)) // matrix.MOST_CELLS),
        edges=_most_suspect(result),
        uncertain=_least_certain(result, communities),
        most_pictured=MOST_COMMUNITIES,
        alert=ALERT,
        colour=colour,
    )


def _most_suspect(result: Result) -> list[tuple[Any, ...]]:
    noise = result.edge_noise
    if noise is None:
        return []
    top = np.argsort(-noise.data, kind="stable")[:_LIST_ROWS]
    return list(zip(noise.row[top], noise.col[top], noise.data[top], strict=True))


def _least_certain(result: Result, communities: Communities) -> list[int]:
    if result.confidence is None:
        return []
    placed = np.flatnonzero(communities.ranks < len(communities))
    return placed[np.argsort(result.confidence[placed], kind="stable")[:_LIST_ROWS]].tolist()


def write_page(result: Result, path: str | os.PathLike[str], title: str) -> None:
    graph = result.given_graph()
    write_text([render(graph, result, title, graph.summary, "")], path)
