"""The options of `read_graph`, as arguments of the command."""

import argparse
from pathlib import Path


def add_reader_arguments(detect: argparse.ArgumentParser) -> None:
    # An option that is not given is not passed on, so its default is that of read_graph.
    add = detect.add_argument_group("attributes", argument_default=argparse.SUPPRESS).add_argument
    add(
        "--attributes",
        nargs="?",
        const=True,
        metavar="FILE",
        help="a table about the nodes, as more evidence; or the names of attributes in the "
        "graph's own file, as in dept,age; or nothing, for all of those",
    )
    add(
        "--attribute-columns",
        metavar="NAMES",
        help="the columns to use, as in age,floor:category,bio:text; "
        "id:node says which names the nodes (default: all but ids and the truth)",
    )
    add("--attribute-sheet", metavar="NAME", help="the sheet with the table about the nodes")
    add = detect.add_argument_group("reading", argument_default=argparse.SUPPRESS).add_argument
    add(
        "--truth",
        type=Path,
        metavar="FILE",
        help="nodes and their known classes, or the name of a node attribute or of a column of "
        "--attributes; prints scores",
    )
    add("--source", metavar="COLUMN", help="one end of an edge: a heading, or a position from 1")
    add("--target", metavar="COLUMN", help="the other end")
    add("--weight", metavar="COLUMN", help="the column, edge attribute or variable with weights")
    add("--ignore-weights", action="store_true", help="give every edge the same weight")
    add("--count-repeats", action="store_true", help="weigh a pair by how often it is listed")
    add("--drop-negative", action="store_true", help="leave out the edges of negative weight")
    add(
        "--format",
        metavar="NAME",
        help="edgelist, xlsx, parquet, adjlist, sif, graphml, gexf, gml, pajek, json, mtx, npz "
        "or mat (default: by the suffix)",
    )
    either = argparse.BooleanOptionalAction
    add("--layout", metavar="NAME", help="what a table's rows hold: edges, matrix or neighbours")
    add("--two-mode", action=either, help="whether the two ends are two kinds of node")
    add("--skip-rows", type=int, metavar="N", help="how many lines stand above the table")
    add("--header", action=either, help="whether the first row names the columns")
    add("--comments", action=either, help="whether lines that start with # or %% are skipped")
    add("--separator", metavar="MARK", help="one character, tab or space")
    add("--decimal", metavar="MARK", help="point or comma")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--network", metavar="NAME", help="one of a file's several graphs, by name or position")
    add("--encoding", metavar="NAME", help="for text that is not UTF-8, such as cp1252 or utf-16")
