"""A result as CSV, GraphML and GEXF files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from silencer.core.graph import Graph
from silencer.io.write import csv_blocks, text_cells, write_bytes, write_edge_list, write_text
from silencer.results.columns import EdgeTable, edge_table, node_columns
from silencer.results.findings import Findings

NETWORK_SUFFIXES = (".graphml", ".gexf")


def communities_csv(result: Findings) -> Iterator[str]:
    names, columns = text_cells(result.nodes), node_columns(result)
    lines = csv_blocks({"node": np.arange(len(names))} | columns, node=names)
    return (str(block, "utf-8") for block in lines)


def write_communities(result: Findings, path: str | os.PathLike[str]) -> None:
    """node,community,confidence, which is empty where it is undefined; then any levels."""
    write_text(communities_csv(result), path)


def write_suspects(result: Findings, path: str | os.PathLike[str]) -> None:
    """The columns of `Result.edges`: every edge with its evidence, the most suspect first."""
    result.scored_edges()
    edges, names = edge_table(result), text_cells(result.nodes)
    columns = {"source": edges.sources, "target": edges.targets} | edges.columns
    write_bytes(
        csv_blocks(columns, source=names, target=names, reason=text_cells(edges.sentences)), path
    )


def write_network(graph: Graph, result: Findings, path: str | os.PathLike[str]) -> None:
    """GraphML or GEXF, by the suffix, with the result as attributes of nodes and edges."""
    result = replace(result, graph=graph)
    _write_markup(result, edge_table(result), path)


def write_cleaned(result: Findings, path: str | os.PathLike[str]) -> str:
    """Write `Result.cleaned` as an edge list, GraphML or GEXF, and say what it lacks."""
    from silencer.results.cleaning import cleaned, dropped

    graph = cleaned(result)
    if Path(path).suffix.lower() in NETWORK_SUFFIXES:
        edges = edge_table(result)
        _write_markup(result, edges.rows(~dropped(graph.n_nodes, edges)), path)
    else:
        write_edge_list(graph, path)
    return f"Cleaned: {graph.summary}"


def _write_markup(result: Findings, edges: EdgeTable, path: str | os.PathLike[str]) -> None:
    from silencer.results.markup import gexf, graphml

    write_bytes((gexf if Path(path).suffix.lower() == ".gexf" else graphml)(result, edges), path)
