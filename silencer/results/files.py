"""A result as CSV, GraphML and GEXF files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.io.drafts import PathLike, write_files
from silencer.io.write import csv_blocks, edge_list_csv, text_cells
from silencer.results.columns import EdgeTable, arc_table, node_table
from silencer.results.findings import Findings
from silencer.results.memberships import membership_columns

_NETWORK_SUFFIXES = (".graphml", ".gexf")


def communities_file(result: Findings, path: PathLike = "") -> Iterator[bytes]:
    """The columns of `Result.to_frame` as CSV, or the whole graph if the suffix asks for that."""
    if Path(path).suffix.lower() in _NETWORK_SUFFIXES:
        return _network_file(result, result.given_graph(), path)
    return _node_file(result, slice(None))


def nodes_file(result: Findings) -> Iterator[bytes]:
    """The same columns, the most suspect node first."""
    return _node_file(result, np.argsort(-result.scored_nodes(), kind="stable"))


def _node_file(result: Findings, order: Array | slice) -> Iterator[bytes]:
    (columns, sentences), names = node_table(result), text_cells(result.nodes)
    columns = {name: x[order] for name, x in ({"node": np.arange(len(names))} | columns).items()}
    return csv_blocks(columns, node=names, reason=text_cells(sentences))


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
