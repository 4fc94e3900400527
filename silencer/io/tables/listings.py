"""Edges from a table whose reading is settled: a list of edges or neighbours, or a matrix."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.wording import counted, listed, mention, quoted
from silencer.io.cells import texts
from silencer.io.edge_list import Direction, EdgeList
from silencer.io.options import Options
from silencer.io.tables import headings, matrix, trimming
from silencer.io.tables.names import encode, lookalikes, mangled_ids
from silencer.io.tables.numbers import FAILED, FORMULA_ADVICE, parse_numbers
from silencer.io.tables.table import Table, among, mask, matching
from silencer.io.tables.trimming import width
from silencer.io.two_mode import by_kind, with_evident_sides

_FAILED = f"{{}} is no node, but {FORMULA_ADVICE}"
_MANGLED = (
    "the id {} stands among whole numbers, and would be another node; "
    "save all ids as whole numbers, and remove the rows that lack one"
)


@dataclass(frozen=True)
class Reading:
    """One way to read a table. `table` holds the data alone, under its headings."""

    table: Table
    options: Options
    skip_rows: int
    layout: str
    header: bool
    ends: tuple[int, int]
    two_mode: bool
    weight: int | None

    def edges(self) -> EdgeList:
        read = {"edges": _from_edges, "neighbours": _from_neighbours, "matrix": _from_matrix}
        return read[self.layout](self)


def split_dictionaries(table: Table) -> Table:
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


def _from_edges(reading: Reading) -> EdgeList:
    table, options, (source, target) = reading.table, reading.options, reading.ends
    used = [i for i in (source, target, reading.weight) if i is not None]
    if options.layout is None:
        usual = Counter(map(width, table.head)).most_common(1)[0][0]
        last = max(width(table.names) or usual, max(used) + 1)
        cause = f"{{}} lies beyond the table's {last} columns; a cell that holds the separator "
        cause += "needs quotes, and a node followed by its neighbours needs --layout neighbours"
        for column in range(last, len(table.columns)):
            table.refuse(table.filled(column), cause, column)
        trimming.refuse_second_header(table)
    filled = [table.filled(i) for i in used]
    nonblank, linked = np.logical_or.reduce(filled), filled[1]
    table.refuse(nonblank & ~filled[0], "the edge has no source")
    # An empty target, and no weight, declares a node without edges.
    broken = mask(pc.is_null(table.columns[target])) | (~linked & filled[-1])
    table.refuse(nonblank & broken, "the edge from {} has no target", source)
    require(linked.any(), "no row has a target, so the graph has no edges")

    if blank := int((~nonblank).sum()):
        table = table.noting(f"skipped {counted(blank, 'row')} with neither end")
    loners, table = table.where(nonblank & ~linked), table.where(linked)
    listing = replace(table, columns=[table.columns[i] for i in used], names=[])
    edges, declared = _edges(listing, options, [*loners.columns[source].to_pylist(), *table.nodes])
    if len(loners) and not reading.two_mode:
        clash = np.isin(declared[0][: len(loners)], [edges.sources, edges.targets])
        loners.refuse(clash, "the edge from {} has no target", source)
    if options.layout is None:
        _check_whole_names(listing)
    return with_other_columns(edges, reading, table.columns.__getitem__, declared)


def with_other_columns(
    edges: EdgeList,
    reading: Reading,
    cells: Callable[[int], pa.ChunkedArray],
    declared: Sequence[Array] = (),
) -> EdgeList:
    """The edges of a list in a file or a DataFrame, with what its other columns say of them.

    `cells` gives a column's text, with a row for each edge.
    """
    table, ends, weight = reading.table, reading.ends, reading.weight
    typed = headings.type_columns(table.names, ends) * reading.two_mode
    unused = [i for i in range(len(table.names)) if i not in (*ends, weight, *typed)]
    edges = edges.noting("edges between columns {!r} and {!r}".format(*map(table.title, ends)))
    if weight is not None:
        name = table.title(weight)
        edges = replace(edges.noting(f"weights from column {name!r}"), weight_name=name)
    edges = edges.noting(*mention("ignored column", map(table.title, unused)))
    if "Type" in table.names:  # Gephi declares each edge directed or not
        kind = pc.utf8_lower(cells(table.names.index("Type")))
        direction: Direction = "declared" if among(kind, ["directed"]).any() else "list"
        edges = replace(edges, undirected=among(kind, ["undirected"]), direction=direction)
    if typed:
        types, of_ends = encode(*(cells(i).fill_null("") for i in typed))
        edges = by_kind(edges, types.to_pylist(), of_ends, declared)
    elif reading.two_mode:
        kinds = [table.names[ends[0]] or "source", table.names[ends[1]] or "target"]
        kinds = kinds if kinds[0] != kinds[1] else ["source", "target"]
        edges = by_kind(edges, kinds, declared=declared)
    # BioGRID and MITAB write a dash for an unknown partner, which as a node would be a hub.
    dashes = np.any([edges.nodes == f"{kind} -".lstrip() for kind in ("", *edges.kinds)], axis=0)
    if dashes.any() and any(among(cells(end), ["-"]).any() for end in ends):  # '- is a real name
        edges = edges.without(dashes)
    return with_evident_sides(edges, reading.options)


def _from_neighbours(reading: Reading) -> EdgeList:
    table, owners = reading.table, reading.table.columns[0]
    table.refuse(~table.filled(0), "the row has no node in its first column")
    if pc.all(pc.ends_with(owners, ":")).as_py():
        owners = pc.utf8_slice_codeunits(owners, 0, -1)
    used = headings.series(table.names)
    unused = (table.title(i) for i in range(1, len(table.names)) if i not in used)
    table = table.noting("a node and its neighbours a row", *mention("ignored column", unused))
    rows, _, neighbours = _melted([table.columns[i] for i in used], [None, "", "NA", "-"])
    listing = replace(table, columns=[owners.take(rows), neighbours], lines=table.lines[rows])
    edges, declared = _edges(listing, reading.options, owners.to_pylist())
    if reading.two_mode:
        return by_kind(edges, ["node", "neighbour"], declared=declared)
    return with_evident_sides(edges, reading.options)


def _from_matrix(reading: Reading) -> EdgeList:
    table, rows, columns = matrix.split_names(reading.table)
    height, breadth = len(table), len(table.columns)
    notes = [f"a {height:,} x {breadth:,} matrix" + " numbered from 1" * (not (rows or columns))]
    if not reading.two_mode and not set(rows) & set(columns):
        require(height == breadth, f"{notes[0]} is not square, so it needs --two-mode")
        notes += mention("ignored heading", columns if rows else [])
        rows = columns = rows or columns
    rows = rows or [str(i + 1) for i in range(height)]
    columns = columns or [str(i + 1) for i in range(breadth)]
    for names in (rows, columns):
        bad = [name for name, count in Counter(names).items() if count > 1 or not name]
        require(not bad, f"a matrix needs one name for each row and column; see {listed(bad)}")
    i, j, cells = _melted(table.columns, matrix.BLANKS)
    weights = pc.if_else(among(cells, matrix.MARKS), "1", cells)
    triples = [pa.chunked_array(c) for c in (texts(rows).take(i), texts(columns).take(j), weights)]
    listing = replace(table, columns=triples, lines=table.lines[i])
    edges, declared = _edges(listing.noting(*notes), reading.options, rows, columns)
    if reading.two_mode:
        return by_kind(edges.without_zeros(), ["row", "column"], declared=declared)
    return replace(edges.without_zeros(), direction="matrix")


def _melted(columns: list[pa.ChunkedArray], blanks: list) -> tuple[Array, Array, pa.ChunkedArray]:
    """The row, the column and the text of each cell that is not blank, row by row."""
    kept = [np.flatnonzero(~among(column, blanks)) for column in columns]
    cells = pa.chunked_array([c.combine_chunks() for c in map(pc.take, columns, kept)])
    rows, at = np.concatenate(kept), np.repeat(np.arange(len(kept)), list(map(len, kept)))
    require(len(rows), "the graph has no edges")
    order = np.argsort(rows, kind="stable")
    return rows[order], at[order], cells.take(order)


def _edges(table: Table, options: Options, *declared: list[str]) -> tuple[EdgeList, list[Array]]:
    """From columns of sources, targets and perhaps weights; and the `declared` nodes' positions."""
    more = (pa.chunked_array(texts(names)) for names in declared)
    nodes, (sources, targets, *places) = encode(*table.columns[:2], *more)
    _check_comments(table, nodes, options)
    faults = {_FAILED: matching(nodes, FAILED), _MANGLED: among(nodes, mangled_ids(nodes))}
    for cause, bad in faults.items():
        for side, codes in enumerate((sources, targets) if bad.any() else ()):
            table.refuse(bad[codes], cause, side)
    if skipped := sum(line > table.lines[0] for line, _ in table.comments):
        table = table.noting(f"skipped {counted(skipped, 'comment')} among the edges")
    remedy = "correct it" + " or pass --ignore-weights" * (len(declared) < 2)
    weights = parse_numbers(table, 2, options.decimal, remedy) if len(table.columns) > 2 else None
    place, names = replace(table, columns=[]).place, nodes.to_numpy(zero_copy_only=False)
    edges = EdgeList(names, sources, targets, weights, table.notes, place)
    return replace(edges, lookalikes=lookalikes(nodes)), places


def _check_whole_names(table: Table) -> None:
    """Refuse ends that are other nodes with something around them: brackets, or more nodes."""
    sources, targets = (set(table[:2000].values(i)) for i in (0, 1))
    bare = {name.strip("()[]{},;:'") for name in sources}
    pieces = [{p.strip(" ()[]{}'") for p in re.split("[,;|]", name)} for name in targets - sources]
    lists = sum(len(parts & bare) > 1 for parts in pieces)
    wrapped = not sources & targets and sum(bool(parts & bare) for parts in pieces)
    longest = max(sorted(targets - sources), key=len, default="")
    require(
        5 * max(lists, wrapped) <= len(targets),
        f"{table.place(0)}: ends such as {quoted(longest)} hold punctuation or several names; "
        "save one edge a row with one name a cell, or pass --layout edges if those are names",
    )


def _check_comments(table: Table, nodes: pa.Array, options: Options) -> None:
    """Among hashtags, a skipped line such as ``#python,#data`` may well have been an edge."""
    if options.comments is None and table.comments:
        marks = tuple(mark for mark in "#%" if pc.any(pc.starts_with(nodes, mark)).as_py())
        for line, comment in table.comments:
            is_name = comment.startswith(marks) and comment[1:2].isalnum()
            require(
                not is_name or str(table.separator) not in comment,
                f"line {line}: names start with {comment[0]} here, so this could be an edge "
                "or a comment; pass --no-comments or --comments",
            )
