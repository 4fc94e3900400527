"""True groups that overlap, from a file whose lines are lists."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.covers import cover_of, sole_classes
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.wording import counted
from silencer.io.attributes.joining import noting, places_of
from silencer.io.files import parsing, read_text
from silencer.io.options import Options


def with_listed_groups(graph: Graph, file: Path, options: Options) -> Graph | None:
    """`graph` with the groups of a file of lists, or None if the file is a table.

    A line lists the nodes of one group, as in CYC2008 and SNAP, or a node and the numbers of its
    groups, as the LFR generator writes them.
    """
    comments = () if options.comments is False else ("#", "%")
    rows = _rows(read_text(file, options.encoding), comments)
    widths = np.array([len(row) for row in rows], int)
    if not len(rows) or widths.max() < 3:
        return None
    cells = [cell for row in rows for cell in row]
    places, lines = (
        places_of(pa.array(cells, pa.string()), graph),
        np.arange(len(rows)).repeat(widths),
    )
    first, known = np.diff(lines, prepend=-1) > 0, places >= 0
    if not known[lines == 0].any() and widths.max() == widths[0] == np.median(widths):
        return None  # a header, above rows of its own width
    if known[first].mean() < known.mean() / 2:
        return None  # a table about other nodes, some of whose values equal names by accident
    # The lines of a table name their nodes first, and few others by accident.
    if len(np.unique(places[known & ~first])) > len(np.unique(places[known & first])):
        return covered(graph, places, lines)
    labels = np.array(cells)[~first]
    if np.ptp(widths) and widths.min() > 1 and known[0] and np.strings.isdecimal(labels).all():
        return covered(graph, places[first].repeat(widths - 1), labels)
    return None


def covered(graph: Graph, places: Array, groups: Array) -> Graph:
    """`graph` with the node at each of `places` in a group, where -1 is no node of it."""
    inside = places >= 0
    require(inside.any(), "it labels no node of the graph")
    cover = cover_of(graph.n_nodes, places[inside], groups[inside])
    counts = np.diff(cover.indptr)
    note = f"truth for {(counts > 0).sum():,} of {counted(graph.n_nodes, 'node')}"
    note += f", in {counted(cover.shape[1], 'group')}, with {(counts > 1).sum():,} in several"
    if not inside.all():
        note += f"; left out {counted(int((~inside).sum()), 'membership')} not in the graph"
    truth = sole_classes(cover) if (counts == 1).any() else None
    return noting(replace(graph, truth=truth, cover=cover), note)


def _rows(text: str, comments: tuple[str, ...]) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.strip() and line[0] not in comments]
    separator = next((mark for mark in "\t,;" if any(mark in line for line in lines)), " ")
    with parsing("text"):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        cells = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    return [row for row in cells if row]
