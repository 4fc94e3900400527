"""Which row of a table describes which node."""

from dataclasses import replace
from functools import partial
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.standard_form import grown
from silencer.core.wording import counted, listed
from silencer.io.edge_list import objects
from silencer.io.tables import headings, trimming
from silencer.io.tables.frames import as_text
from silencer.io.tables.names import canonical, encode, lookalikes
from silencer.io.tables.table import Table, among, mask


def node_names(graph: Graph) -> pa.Array:
    """The nodes as a table would spell them."""
    return canonical(pc.utf8_trim_whitespace(as_text(graph.nodes).combine_chunks()))


def known_names(graph: Graph) -> pa.Array:
    """Those names, and where they start with their kind, also the ids alone."""
    names = node_names(graph)
    return pa.concat_arrays([names, *(_ids(names, kind) for kind in graph.kinds)])


def any_known(cells: Any, known: pa.Array) -> bool:
    return bool(mask(pc.is_in(canonical(as_text(cells)), known)).any())


def _ids(names: pa.Array, kind: str) -> pa.Array:
    prefix = normalize("NFD", f"{kind} ")
    return pc.utf8_slice_codeunits(names.filter(pc.starts_with(names, prefix)), len(prefix))


def places_of(names: pa.Array, graph: Graph) -> Array:
    """The position of each name among the nodes, or -1."""
    places = pc.index_in(canonical(names), node_names(graph))
    return pc.fill_null(places, -1).to_numpy().astype(np.int64)


def keyed(table: Table, graph: Graph, key: int | None = None) -> tuple[Table, int]:
    """The table with a column that names the nodes as the graph does, and that column."""
    known = known_names(graph)
    if key is None:
        key = name_column(table, known)
        first = _first_row_number(known, len(table))
        if first is not None and (key is None or _numbers_rows(table, key)):
            return _with_row_numbers(table, first, key)
    if key is None:
        likely = min(range(len(table.columns)), key=partial(_heading_rank, table))
        raise InputError(
            "none of its names is a node of the graph: they are like "
            f"{listed(table.values(likely), 2)} and the nodes are like "
            f"{listed(known[:3].to_pylist(), 2)}"
        )
    if not graph.kinds or any_known(table.columns[key], node_names(graph)):
        return table, key
    columns = list(table.columns)
    names = pc.binary_join_element_wise(_kinds(table, key, graph), columns[key], " ")
    columns[key] = pc.if_else(table.filled(key), names, columns[key])
    return replace(table, columns=columns), key


def _first_row_number(known: pa.Array, rows: int) -> int | None:
    """0 or 1, if the nodes are numbers that span exactly so many rows, as tidygraph writes them."""
    if not pc.all(pc.match_substring_regex(known, r"^[0-9]{1,9}$")).as_py():
        return None
    low, high = pc.min_max(known.cast(pa.int64())).as_py().values()
    return low if low <= 1 and high - low + 1 == rows else None


def _with_row_numbers(table: Table, first: int, counter: int | None) -> tuple[Table, int]:
    """With the row numbers in place of the column `counter`, or else as a further column."""
    key = len(table.columns) if counter is None else counter
    columns, names, positions = list(table.columns), list(table.names), list(table.positions)
    columns[key : key + 1] = [as_text(first + np.arange(len(table)))]
    names[key : key + 1] = [f"row number from {first}"]
    return replace(table, columns=columns, names=names, positions=[*positions, -1]), key


def _numbers_rows(table: Table, column: int) -> bool:
    """R and pandas number the rows in a column without a heading, from 1 and from 0."""
    unheaded = any(table.names) and not table.names[column]
    return unheaded and trimming.counts_up(table.columns[column].to_pylist())


def _kinds(table: Table, key: int, graph: Graph) -> Any:
    """The kind of node that the ids stand for: by a column of kinds, the heading, or the ids."""
    for i, column in enumerate(table.columns):
        if i != key and among(column, graph.kinds).mean() > 0.5:
            return column.fill_null("")
    heading = {*headings.words(table.names[key])} - headings.FILLERS
    ids = table.columns[key].unique()
    headed = [kind for kind in graph.kinds if headings.has(kind, heading)]
    names, overlap = node_names(graph), {}
    for kind in headed or graph.kinds:
        own = _ids(names, kind)
        shared = mask(pc.is_in(own, canonical(ids))).sum()
        overlap[kind] = shared / (len(own) + len(ids) - shared)
    fitting = [kind for kind in overlap if overlap[kind] >= 0.9 * max(overlap.values())]
    require(
        len(fitting) == 1,
        f"its ids could be those of any of the kinds {listed(fitting)}; "
        "head their column with one of these, or add a column with each row's kind",
    )
    return fitting[0]


def name_column(table: Table, known: pa.Array) -> int | None:
    """The column that names the nodes. A column of small numbers may match some by accident."""
    ranks = {i: _heading_rank(table, i) for i in range(len(table.columns))}
    found = {}
    for i, rank in ranks.items():
        # Without a heading that says so, a column of names shows itself by its first rows.
        if rank == 2 and not any_known(table.columns[i][:1000], known):
            continue
        names = encode(table.columns[i].drop_null())[0]
        matches = int(mask(pc.is_in(canonical(names), known)).sum())
        if rank == 2 and (len(names) < 0.9 * len(table) or 2 * matches < len(names)):
            continue
        found[i] = matches
    if not any(found.values()):
        return None
    fitting = [i for i in found if 2 * found[i] >= max(found.values())]
    best = min(fitting, key=lambda i: (ranks[i], -found[i]))
    only_counts = _numbers_rows(table, best)
    rivals = [
        i
        for i in fitting
        if (only_counts or ranks[i] == ranks[best])
        and found[i] >= 0.9 * found[best]
        and not table.columns[i].equals(table.columns[best])
    ]
    titles = [table.title(i) for i in (*rivals, best)]
    require(
        not rivals,
        f"each of the columns {listed(titles)} could name the nodes; "
        f"head one 'node', or for attributes pass --attribute-columns '{titles[0]}:node'",
    )
    return best


def _heading_rank(table: Table, column: int) -> int:
    """-1 under the heading node, 0 under one such as user_id, 1 for the first column, else 2."""
    heading = table.names[column]
    words = set(headings.words(heading))
    if words & {"node", "vertex"}:
        return -1
    headed = words == {"key"} or headings.is_common(heading)
    return 0 if headed else 1 if column == 0 else 2


def join(table: Table, key: int, graph: Graph, grow: bool) -> tuple[Graph, Table, Array, str]:
    """The graph, the rows that describe its nodes, the node of each of those rows, and a note.

    With `grow`, names that the graph lacks become nodes without edges, unless they outnumber
    its own: such a table is the directory of a larger population.
    """
    table = table.where(table.filled(key))
    names, (named,) = encode(table.columns[key])
    first = np.unique(named, return_index=True)[1]
    if len(first) < len(table):
        for i in set(range(len(table.columns))) - {key}:
            cells = pc.fill_null(table.columns[i], "")
            differs = mask(pc.not_equal(cells, cells.take(first[named])))
            # A column that numbers the rows differs on each of them.
            if table.names[i] or i > 0:
                table.refuse(differs, "the node {} has a second row with other values", key)

    places, n = places_of(names, graph), graph.n_nodes
    unknown = np.flatnonzero(places < 0)
    unknown = unknown[pc.sort_indices(names.take(unknown)).to_numpy()]
    require(len(unknown) < len(names), "none of its names is a node of the graph")
    note = f"attributes for {len(names) - len(unknown):,} of {counted(n, 'node')}"
    note += f", joined by {table.names[key]!r}" if table.names[key] else ""
    others = names.take(unknown).to_pylist()
    if others and grow and len(others) <= n:
        graph = _with_nodes(graph, others, places[places >= 0])
        places[unknown] = n + np.arange(len(others))
        note += f", and for {len(others):,} without edges, which were added ({listed(others, 3)})"
    elif others:
        note += f"; left out {counted(len(others), 'name')} not in the graph ({listed(others, 3)})"
    unmatched = node_names(graph).take(np.setdiff1d(np.arange(n), places))
    if others and (twins := lookalikes(pa.concat_arrays([unmatched, names.take(unknown)]))):
        note += "; {!r} and {!r} are spelt differently, so they are not matched".format(*twins)
    keep = np.zeros(len(table), bool)
    keep[first[places >= 0]] = True
    return graph, table.where(keep), places[named[keep]], note


def _with_nodes(graph: Graph, names: list[str], matched: Array) -> Graph:
    """The graph with these nodes after its own, as whole numbers if its own all are.

    In a two-mode graph each joins the side of its kind, or else that of most `matched` nodes.
    """
    old, A = graph.nodes.tolist(), graph.sparse("a table of nodes")
    numbered = all(type(node) is int for node in old)
    new = [int(name) if numbered and _is_whole(name) else name for name in names]
    sides = graph.sides
    if sides is not None:
        usual = round(sides[matched].mean())
        added = [name.startswith(f"{graph.kinds[1]} ") if graph.kinds else usual for name in names]
        sides = np.append(sides, added)
    return replace(
        graph,
        sides=sides,
        nodes=objects(old + new),
        adjacency=grown(A, len(old) + len(new)),
        node_data={key: objects([*v, *[None] * len(new)]) for key, v in graph.node_data.items()},
    )


def _is_whole(name: str) -> bool:
    return len(name) < 20 and name.removeprefix("-").isdecimal() and str(int(name)) == name


def noting(graph: Graph, *notes: str) -> Graph:
    return replace(graph, summary="; ".join(filter(None, [graph.summary, *notes])))
