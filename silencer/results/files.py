"""A result as CSV, GraphML and GEXF files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from silencer.core.graph import Graph
from silencer.io.drafts import PathLike, write_files
from silencer.io.write import csv_blocks, edge_list_csv, text_cells
from silencer.results.columns import EdgeTable, arc_table, node_columns
from silencer.results.findings import Findings
from silencer.results.memberships import membership_columns

_NETWORK_SUFFIXES = (".graphml", ".gexf")


def communities_file(result: Findings, path: PathLike = "") -> Iterator[bytes]:
    """The columns of `Result.to_frame` as CSV, or the whole graph if the suffix asks for that."""
    if Path(path).suffix.lower() in _NETWORK_SUFFIXES:
        return _network_file(result, result.given_graph(), path)
    names = text_cells(result.nodes)
    return csv_blocks({"node": np.arange(len(names))} | node_columns(result), node=names)


def suspects_file(result: Findings) -> Iterator[bytes]:
    """The columns of `Result.edges`: every edge with its evidence, the most suspect first."""
    result.scored_edges()
    yield from pairs_file(result, arc_table(result))


def memberships_file(result: Findings) -> Iterator[bytes]:
    """The columns of `Result.memberships`."""
    return csv_blocks(membership_columns(result), node=text_cells(result.nodes))


def pairs_file(result: Findings, edges: EdgeTable) -> Iterator[bytes]:
    """A table of pairs of the result's nodes, with their reasons."""
    names = text_cells(result.nodes)
    columns = {"source": edges.sources, "target": edges.targets} | edges.columns
    yield from csv_blocks(columns, source=names, target=names, reason=text_cells(edges.sentences))


def cleaned_file(result: Findings, cleaned: Graph, path: PathLike) -> Iterator[bytes]:
    """`Result.cleaned` as an edge list, or with the result as GraphML or GEXF."""
    if Path(path).suffix.lower() in _NETWORK_SUFFIXES:
        return _network_file(result, cleaned, path)
    return edge_list_csv(cleaned)


def write_communities(result: Findings, path: PathLike) -> None:
    write_files([(path, communities_file(result, path))])


def write_suspects(result: Findings, path: PathLike) -> None:
    write_files([(path, suspects_file(result))])


def _network_file(result: Findings, graph: Graph, path: PathLike) -> Iterator[bytes]:
    """The edges that `graph` has, with the result as attributes of nodes and edges."""
    from silencer.results.markup import gexf, graphml

    edges = arc_table(result)
    if graph is not result.graph:
        edges = edges.rows(graph.sparse("a network file")[edges.sources, edges.targets] > 0)
    yield from (gexf if Path(path).suffix.lower() == ".gexf" else graphml)(result, edges)
