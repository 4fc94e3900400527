"""Edges from a table whose reading is settled: a list of edges or neighbours, or a matrix."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.errors import InputError, require
from silencer.core.wording import counted, listed, mention, quoted
from silencer.io.edge_list import EdgeList
from silencer.io.options import Options
from silencer.io.tables import headings, matrix, trimming
from silencer.io.tables.names import canonical, encode, lookalikes, spoilt_ids, text
from silencer.io.tables.numbers import FAILED, FORMULA_ADVICE, parse_numbers
from silencer.io.tables.table import Table, among, mask
from silencer.io.tables.trimming import width

#: The column in which Gephi declares each edge directed or not, and its words for the latter.
GEPHI_TYPE, GEPHI_UNDIRECTED = "Type", ["Undirected", "undirected"]

_FAILED = f"{{}} is no node, but {FORMULA_ADVICE}"
_SPOILT = (
    "the id {} stands among whole numbers, and would be another node; "
    "save all ids as whole numbers, and remove the rows that lack one"
)


def unpacked(table: Table) -> Table:
    """With a last column of dictionaries, as networkx writes them, turned into one for each key."""
    cells = table.columns[-1]
    first = pc.index(pc.starts_with(cells, "{"), True).as_py() if len(table.columns) > 2 else -1
    if first < 0 or not cells[first].as_py().endswith("}"):
        return table
    entries = {*table.values(len(table.columns) - 1), cells[first].as_py()}
    keys = sorted({key for entry in entries for key in re.findall(r"""['"](\w+)['"]:""", entry)})
    patterns = (rf"""['"]{key}['"]: *(?:np\.\w+\()?['"]?(?P<v>[^,}})'"]*)""" for key in keys)
    # An edge that lacks the weight counts 1.
    added = [pc.struct_field(pc.extract_regex(cells, p), 0).fill_null("1") for p in patterns]
    return replace(
        table,
        columns=table.columns[:-1] + added,
        names=table.names[:-1] + keys,
        positions=table.positions[:-1] + table.positions[-1:] * len(keys),
    )


def column_notes(table: Table, ends: tuple[int, int], weight: int | None) -> list[str]:
    notes = ["edges between columns {!r} and {!r}".format(*map(table.title, ends))]
    notes += [] if weight is None else [f"weights from column {table.title(weight)!r}"]
    unused = [i for i in range(len(table.names)) if i not in (*ends, weight)]
    return notes + mention("ignored column", map(table.title, unused))


def from_edges(
    table: Table, ends: tuple[int, int], weight: int | None, two_mode: bool, options: Options
) -> EdgeList:
    (source, target), used = ends, [i for i in (*ends, weight) if i is not None]
    usual = Counter(map(width, table.head)).most_common(1)[0][0]
    last = max(width(table.names) or usual, max(used) + 1)
    for column in range(last, len(table.columns) if options.layout is None else 0):
        cause = f"{{}} lies beyond the table's {last} columns; a cell that holds the separator "
        cause += "needs quotes, and a node followed by its neighbours needs --layout neighbours"
        table.refuse(table.filled(column), cause, column)
    if options.layout is None:
        cause = "{} starts another header; remove that row or table, or pass --layout edges"
        table.refuse(trimming.further_headers(table), cause)
    filled = [table.filled(i) for i in used]
    stated, linked = np.logical_or.reduce(filled), filled[1]
    table.refuse(stated & ~filled[0], "the edge has no source")
    # An empty target, and no weight, declares a node without edges.
    broken = mask(pc.is_null(table.columns[target])) | (~linked & filled[-1])
    table.refuse(stated & broken, "the edge from {} has no target", source)
    require(linked.any(), "no row has a target, so the graph has no edges")

    notes = column_notes(table, ends, weight)
    if blank := int((~stated).sum()):
        notes.append(f"skipped {counted(blank, 'row')} with neither end")
    loners, table = table.where(stated & ~linked), table.where(linked)
    listing = replace(table, columns=[table.columns[i] for i in used], names=[]).noting(*notes)
    lone = [*loners.columns[source].to_pylist(), *table.nodes]
    kinds = [table.names[source] or "source", table.names[target] or "target"]
    edges = _edges(listing, [lone, []], kinds if two_mode else [], options)
    if len(loners) and not two_mode:
        joined = text(edges.nodes[np.union1d(edges.sources, edges.targets)])
        clash = mask(pc.is_in(canonical(loners.columns[source]), canonical(joined)))
        loners.refuse(clash, "the edge from {} has no target", source)
    if options.layout is None:
        _check_whole_names(listing)
    if GEPHI_TYPE in table.names:
        kind = table.columns[table.names.index(GEPHI_TYPE)]
        return replace(edges, undirected=among(kind, GEPHI_UNDIRECTED))
    return edges


def from_neighbours(table: Table, two_mode: bool, options: Options) -> EdgeList:
    table.refuse(~table.filled(0), "the row has no node in its first column")
    owners = table.columns[0]
    if pc.all(pc.ends_with(owners, ":")).as_py():
        owners = pc.utf8_slice_codeunits(owners, 0, -1)
    used = headings.series(table.names)
    unused = (table.title(i) for i in range(1, len(table.names)) if i not in used)
    table = table.noting("a node and its neighbours a row", *mention("ignored column", unused))
    listing = _melted(table, owners, [table.columns[i] for i in used], [None, "", "NA"])
    listing = replace(listing, columns=listing.columns[::2])
    kinds = ["node", "neighbour"] if two_mode else []
    return _edges(listing, [owners.to_pylist(), []], kinds, options)


def from_matrix(table: Table, two_mode: bool, options: Options) -> EdgeList:
    (rows, columns), (table, named) = matrix.labels(table), matrix.framed(table)
    height, breadth = len(table), len(table.columns) - named
    notes = [f"a {height:,} x {breadth:,} matrix" + " numbered from 1" * (not (rows or columns))]
    if not two_mode and not set(rows) & set(columns):
        require(height == breadth, f"{notes[0]} is not square, so it needs --two-mode")
        notes += mention("ignored heading", columns if rows else [])
        rows = columns = rows or columns
    rows = rows or [str(i + 1) for i in range(height)]
    columns = columns or [str(i + 1) for i in range(breadth)]
    for names in (rows, columns):
        bad = [name for name, count in Counter(names).items() if count > 1 or not name]
        require(not bad, f"a matrix needs one name for each row and column; see {listed(bad)}")
    listing = _melted(table, pa.chunked_array([rows]), table.columns[named:], matrix.BLANKS)
    listing.columns[1] = pa.chunked_array([text(columns).take(listing.columns[1])])
    listing.columns[2] = pc.if_else(
        among(listing.columns[2], matrix.MARKS), "1", listing.columns[2]
    )
    edges = _edges(listing.noting(*notes), [rows, columns], ["row", "column"] * two_mode, options)
    return edges.without_zeros()


def _melted(table: Table, owners: pa.ChunkedArray, columns: list, blanks: list) -> Table:
    """A row for each cell that is not blank: the owner of its row, its column, and its text."""
    kept = [np.flatnonzero(~among(column, blanks)) for column in columns]
    cells = pa.chunked_array(
        [c.take(rows).combine_chunks() for c, rows in zip(columns, kept, strict=True)]
    )
    rows, at = np.concatenate(kept), np.repeat(np.arange(len(kept)), list(map(len, kept)))
    require(len(rows), "the graph has no edges")
    order = np.argsort(rows, kind="stable")
    melted = [owners.take(rows[order]), at[order], cells.take(order)]
    return replace(table, columns=melted, lines=table.lines[rows[order]])


def _edges(table: Table, declared: list[list[str]], kinds: list[str], options: Options) -> EdgeList:
    """From columns of sources, targets and perhaps weights, and more nodes for each side."""
    sides = [(table.columns[i], pa.chunked_array([text(declared[i])])) for i in (0, 1)]
    nodes, (sources, _, targets, _) = encode(*sides[0], *sides[1])
    _check_comments(table, nodes, options)
    faults = {
        _FAILED: mask(pc.match_substring_regex(nodes, f"^{FAILED}$")),
        _SPOILT: among(nodes, spoilt_ids(nodes)),
    }
    for cause, bad in faults.items():
        for side, codes in enumerate((sources, targets) if bad.any() else ()):
            table.refuse(bad[codes], cause, side)
    notes, twins = list(table.notes), lookalikes(nodes)
    is_source = np.zeros(len(nodes), bool)
    is_source[sources] = True
    if kinds:
        (left, (sources, _)), (right, (targets, _)) = encode(*sides[0]), encode(*sides[1])
        notes.append(f"a two-mode graph of {len(left):,} and {counted(len(right), 'node')}")
        if len(left) + len(right) > len(nodes):
            kinds = kinds if kinds[0] != kinds[1] else ["source", "target"]
            left = pc.binary_join_element_wise(kinds[0], left, " ")
            right = pc.binary_join_element_wise(kinds[1], right, " ")
        nodes, targets = pa.concat_arrays([left, right]), targets + len(left)
    elif len(nodes) < 2 * len(table) and not is_source[targets].any() and not declared[1]:
        notes.append("a two-mode graph, as the two ends share no name")
    if skipped := sum(line > table.lines[0] for line, _ in table.comments):
        notes.append(f"skipped {counted(skipped, 'comment')} among the edges")
    remedy = "correct it" + " or pass --ignore-weights" * (not declared[1])
    weights = parse_numbers(table, 2, options.decimal, remedy) if len(table.columns) > 2 else None
    place = replace(table, columns=[]).place
    names = nodes.to_numpy(zero_copy_only=False)
    return EdgeList(names, sources, targets, weights, notes, place, lookalikes=twins)


def _check_whole_names(table: Table) -> None:
    """Refuse ends that are other nodes with something around them: brackets, or more nodes."""
    sources, targets = (set(table.cut(slice(2000)).values(i)) for i in (0, 1))
    bare = {name.strip("()[]{},;:'") for name in sources}
    pieces = [{p.strip(" ()[]{}'") for p in re.split("[,;|]", name)} for name in targets - sources]
    lists = sum(len(parts & bare) > 1 for parts in pieces)
    wrapped = not sources & targets and sum(bool(parts & bare) for parts in pieces)
    if 5 * max(lists, wrapped) > len(targets):
        longest = max(sorted(targets - sources), key=len)
        raise InputError(
            f"{table.place(0)}: ends such as {quoted(longest)} hold punctuation or several names; "
            "save one edge a row with one name a cell, or pass --layout edges if those are names"
        )


def _check_comments(table: Table, nodes: pa.Array, options: Options) -> None:
    """Among hashtags, a skipped line such as ``#python,#data`` may well have been an edge."""
    if options.comments is None and table.comments:
        marks = tuple(mark for mark in "#%" if pc.any(pc.starts_with(nodes, mark)).as_py())
        for line, comment in table.comments:
            if (
                comment.startswith(marks)
                and comment[1:2].isalnum()
                and str(table.separator) in comment
            ):
                raise InputError(
                    f"line {line}: names start with {comment[0]} here, so this could be an edge "
                    "or a comment; pass --no-comments or --comments"
                )
