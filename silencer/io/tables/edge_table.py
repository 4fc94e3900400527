"""Edges from the rows of a table."""

import logging
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.words import counted
from silencer.io.edges import Edges
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.columns import end_columns, has_header, weight_column
from silencer.io.tables.layout import split_header
from silencer.io.tables.names import canonical, encode, lookalikes
from silencer.io.tables.numbers import parse_numbers
from silencer.io.tables.table import Table, mask

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*(\w*)")
_USERS = {"user", "customer"}
_ITEMS = {"item", "movie", "product", "book", "song", "track", "business"}
# Years, dates such as 20240131, and Unix times from 1973 on.
_TIMES = [(1900, 2100), (19000101, 21001231), (1e8, 1e19)]


def table_edges(table: Table, options: Options) -> Edges:
    options = _konect(table, options)
    names, table, notes = split_header(table, options.header, lambda t: has_header(t, options))
    ends = end_columns(names, table, options)
    weight = weight_column(names, table, ends, options)
    table, loners = _split_loners(table, ends, weight)

    nodes, codes = encode(*(table.columns[end] for end in ends))
    _check_comments(table, nodes, options)
    _check_float_ids(table, ends)
    if len(loners):
        lone = encode(loners.columns[ends[0]])
        linked = mask(pc.is_in(canonical(lone[0]), canonical(nodes)))[lone[1][0]]
        loners.refuse(linked, "the edge from {} has no target", ends[0])
        nodes = pa.concat_arrays([nodes, lone[0]])

    if twins := lookalikes(nodes):
        logging.getLogger("silencer").warning(
            "Names such as %r and %r are spelt differently, so they are different nodes.", *twins
        )

    titles = table.titles(names)
    if any(names) and [names[end].casefold() for end in ends] != ["source", "target"]:
        notes.append(f"edges between columns {titles[ends[0]]} and {titles[ends[1]]}")
    weights = None
    if weight is not None:
        weights = parse_numbers(table, weight, options.decimal)
        if options.weight is None and not names[weight]:
            _check_not_times(table, weight, weights)
        notes.append(f"weights from column {titles[weight]}")
    unused = [title for i, title in enumerate(titles) if i not in (*ends, weight)]
    if unused:
        notes.append(f"ignored column{'s' * (len(unused) > 1)} {', '.join(unused[:8])}")
    notes += _modes(names, ends, codes, options)
    if skipped := sum(line > table.lines[0] for line, _ in table.comments):
        notes.append(f"skipped {counted(skipped, 'comment')} among the edges")
    place = replace(table, columns=[]).place
    return Edges(nodes.to_numpy(zero_copy_only=False), codes[0], codes[1], weights, notes, place)


def _konect(table: Table, options: Options) -> Options:
    """The options that the first line of a KONECT file implies."""
    kind = _KONECT.match(table.comments[0][1]) if table.comments else None
    if not kind:
        return options
    require(
        kind[1] != "bip",
        f"line {table.comments[0][0]}: a bipartite KONECT network, which numbers both kinds of "
        "node from 1; give them different names and remove this line",
    )
    if options.weight is not None or options.ignore_weights or len(table.columns) < 3:
        return options
    if kind[2] == "unweighted":
        return replace(options, ignore_weights=True)
    return replace(options, weight="3")


def _split_loners(table: Table, ends: tuple[int, int], weight: int | None) -> tuple[Table, Table]:
    """The rows that are edges, and those whose empty target declares a node without edges."""
    source, target = ends
    table.refuse(~table.filled(source), "the edge has no source")
    linked = table.filled(target)
    broken = mask(pc.is_null(table.columns[target]))
    if weight is not None:
        broken |= ~linked & table.filled(weight)
    table.refuse(broken, "the edge from {} has no target", source)
    require(linked.any(), "no row has a target, so the graph has no edges")
    return table.where(linked), table.where(~linked)


def _check_comments(table: Table, nodes: pa.Array, options: Options) -> None:
    """Among hashtags, a skipped line such as ``#python,#data`` may well have been an edge."""
    if options.comments is None and table.comments:
        marks = tuple(mark for mark in "#%" if pc.any(pc.starts_with(nodes, mark)).as_py())
        for line, text in table.comments:
            if text.startswith(marks) and text[1:2].isalnum() and str(table.separator) in text:
                raise InputError(
                    f"line {line}: names start with {text[0]} here, so this could be an edge or "
                    "a comment; pass --no-comments or --comments"
                )


def _check_float_ids(table: Table, ends: tuple[int, int]) -> None:
    """One gap makes pandas save a column of ids as 1.0, 2.0, which then match no other id."""
    rows = table.head()
    for floats, whole in (ends, ends[::-1]):
        if all(re.fullmatch(r"\d+\.0", row[floats]) and row[whole].isdecimal() for row in rows):
            raise InputError(
                f"{table.place(0)}: one column has ids like {rows[0][floats]!r} and the other like "
                f"{rows[0][whole]!r}, so no id would match; save both as whole numbers"
            )


def _check_not_times(table: Table, column: int, weights: Array) -> None:
    low, high, position = weights.min(), weights.max(), table.positions[column]
    if any(start <= low and high <= end for start, end in _TIMES) and (low < high or low > 1e9):
        raise InputError(
            f"{table.place(0)}: {table.head(1)[0][column]} in the unnamed column {position} "
            f"could be a time or a weight; pass --ignore-weights or --weight {position}"
        )


def _modes(names: list[str], ends: tuple[int, int], codes: Array, options: Options) -> list[str]:
    is_source = np.zeros(codes.max() + 1, bool)
    is_source[codes[0]] = True
    if not is_source[codes[1]].any():
        is_matching = len(is_source) == codes.size
        quiet = is_matching and not any(names)
        return [] if quiet else ["a two-mode graph, as the two columns share no name"]
    words = {word for end in ends for word in headings.words(names[end])}
    source, target = (names[end] for end in ends)
    require(
        options.source or not (words & _USERS and words & _ITEMS),
        f"the columns {source!r} and {target!r} look bipartite but share names; make the names "
        "differ, or pass --source and --target if a shared name is one node",
    )
    return []
