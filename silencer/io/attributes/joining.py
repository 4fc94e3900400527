"""Which row of a table describes which node."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.wording import counted, listed
from silencer.io.edge_list import objects
from silencer.io.tables import headings, trimming
from silencer.io.tables.frames import as_text
from silencer.io.tables.names import canonical, encode, lookalikes
from silencer.io.tables.table import Table, mask


def node_names(graph: Graph) -> pa.Array:
    """The nodes as a table would spell them."""
    return canonical(pc.utf8_trim_whitespace(as_text(graph.nodes).combine_chunks()))


def name_column(table: Table, known: pa.Array) -> int:
    """The column that names the nodes. A column of small numbers may match some by accident."""
    tiers = {i: _tier(table, i) for i in range(len(table.columns))}
    found = {}
    for i, tier in tiers.items():
        # Without a heading that says so, a column of names shows itself by its first rows.
        if tier == 2 and not mask(pc.is_in(table.columns[i][:1000], known)).any():
            continue
        names = encode(table.columns[i])[0]
        matches = int(mask(pc.is_in(canonical(names), known)).sum())
        if tier == 2 and (len(names) < 0.9 * len(table) or 2 * matches < len(names)):
            continue
        found[i] = matches
    likely = min(tiers, key=tiers.__getitem__)
    require(
        any(found.values()),
        f"none of its names is a node of the graph: they are like {listed(table.values(likely), 2)}"
        f" and the nodes are like {listed(known[:3].to_pylist(), 2)}",
    )
    fitting = [i for i in found if 2 * found[i] >= max(found.values())]
    best = min(fitting, key=lambda i: (tiers[i], -found[i]))
    # R and pandas number the rows in a first column, which may or may not be the nodes.
    only_counts = not table.names[best] and trimming.counts_up(table.columns[best].to_pylist())
    rivals = [
        i
        for i in fitting
        if (only_counts or tiers[i] == tiers[best])
        and found[i] >= 0.9 * found[best]
        and not table.columns[i].equals(table.columns[best])
    ]
    titles = [table.title(i) for i in (*rivals, best)]
    require(
        not rivals,
        f"each of the columns {listed(titles)} could name the nodes; "
        f"say which, as in --attribute-columns '{titles[0]}:node'",
    )
    return best


def _tier(table: Table, column: int) -> int:
    """0 under a heading such as node or user_id, 1 for the first column, and 2 for any other."""
    heading = table.names[column]
    words = set(headings.words(heading))
    headed = words & {"node", "vertex"} or words in ({"label"}, {"key"})
    return 0 if headed or headings.is_common(heading) else 1 if column == 0 else 2


def join(table: Table, key: int, graph: Graph, grow: bool) -> tuple[Graph, Table, Array, str]:
    """The graph, the rows that describe its nodes, the node of each of those rows, and a note.

    With `grow`, the names that the graph lacks become nodes without edges, unless they outnumber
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

    known, n = node_names(graph), graph.n_nodes
    places = pc.fill_null(pc.index_in(canonical(names), known), -1).to_numpy().astype(np.int64)
    strangers = np.flatnonzero(places < 0)
    strangers = strangers[pc.sort_indices(names.take(strangers)).to_numpy()]
    require(len(strangers) < len(names), "none of its names is a node of the graph")
    note = f"attributes for {len(names) - len(strangers):,} of {counted(n, 'node')}"
    note += f", joined by {table.names[key]!r}" if table.names[key] else ""
    others = names.take(strangers).to_pylist()
    if others and grow and len(others) <= n:
        places[strangers] = n + np.arange(len(others))
        graph = _with_nodes(graph, others)
        note += f", and for {len(others):,} without edges, which were added ({listed(others, 3)})"
    elif others:
        note += f"; left out {counted(len(others), 'name')} not in the graph ({listed(others, 3)})"
    unmatched = known.take(np.setdiff1d(np.arange(n), places))
    if others and (twins := lookalikes(pa.concat_arrays([unmatched, names.take(strangers)]))):
        note += "; {!r} and {!r} are spelt differently, so they are not matched".format(*twins)
    keep = np.zeros(len(table), bool)
    keep[first[places >= 0]] = True
    return graph, table.where(keep), places[named[keep]], note


def _with_nodes(graph: Graph, names: list[str]) -> Graph:
    """The graph with these nodes after its own, as whole numbers if its own all are."""
    old, A = graph.nodes.tolist(), graph.sparse("a table of nodes")
    numbered = all(type(node) is int for node in old)
    new = [int(name) if numbered and _is_whole(name) else name for name in names]
    n = len(old) + len(new)
    indptr = np.pad(A.indptr, (0, len(new)), "edge")
    return replace(
        graph,
        nodes=objects(old + new),
        adjacency=csr_array((A.data, A.indices, indptr), (n, n)),
        node_data={key: objects([*v, *[None] * len(new)]) for key, v in graph.node_data.items()},
    )


def _is_whole(name: str) -> bool:
    return len(name) < 20 and name.removeprefix("-").isdecimal() and str(int(name)) == name
