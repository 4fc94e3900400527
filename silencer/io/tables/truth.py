"""Known classes, from a table of nodes and labels."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.wording import counted, listed
from silencer.io.tables import headings, trimming
from silencer.io.tables.names import canonical, encode, lookalikes, text
from silencer.io.tables.table import Table, among, mask

_UNKNOWN = ["NA", "NaN", "nan", "#N/A"]
_LABELS = ["community", "class", "truth", "cluster", "group", "category", "club", "label"]


def join_truth(table: Table, nodes: Array) -> tuple[Array, str]:
    """Each node's class from 0, or -1 where the table gives none; and a note on the coverage."""
    known = text([str(node) for node in nodes.tolist()])
    if not table.names:
        table = trimming.below(table, trimming.starts(table, True)[-1])
        # Calling a row a header loses nothing if it names no node of the graph.
        table = trimming.body(table, not among(known, table.head[0]).any())
    node, label = _columns(table.names, table, known)
    table.refuse(~table.filled(node), "the label {} has no node", label)
    table.refuse(mask(pc.is_null(table.columns[label])), "the node {} has no label", node)
    table = table.where(table.filled(label))
    require(len(table), "it labels no node")
    names, (named,) = encode(table.columns[node])
    labels, (classes,) = encode(table.columns[label])
    first = np.unique(named, return_index=True)[1]
    table.refuse(classes != classes[first][named], "the node {} has two labels", node)
    if twins := lookalikes(labels):
        raise InputError(
            "the labels {!r} and {!r} look like one class; spell them alike".format(*twins)
        )

    rows = pc.fill_null(pc.index_in(canonical(known), canonical(names)), -1).to_numpy()
    # Ranks of the labels' text, so that class numbers do not depend on the order of the lines.
    ranks = pc.rank(labels).to_numpy().astype(np.int64)
    # -1 means no class beside classes that count from 0, and is a class beside +1 alone.
    unknown = [*_UNKNOWN, "-1"] if "0" in labels.to_pylist() else _UNKNOWN
    ranks[among(labels, unknown)] = -1
    truth = np.where(rows < 0, -1, ranks[classes[first][rows]])
    covered = truth >= 0
    require(covered.any(), "it labels no node of the graph")
    distinct, truth[covered] = np.unique(truth[covered], return_inverse=True)
    note = f"truth for {covered.sum():,} of {counted(len(nodes), 'node')}"
    note += f", with {counted(len(distinct), 'label')}"
    if strangers := len(names) - int((rows >= 0).sum()):
        note += f", and for {counted(strangers, 'name')} not in the graph"
    return truth, note


def _columns(titles: list[str], table: Table, known: pa.Array) -> tuple[int, int]:
    """The column that names the most nodes of the graph, and the column of labels."""
    found = [pc.sum(pc.is_in(pc.unique(column), known)).as_py() for column in table.columns]
    require(
        max(found),
        f"none of its names is a node of the graph, whose names are like {known[0].as_py()!r}",
    )
    cores = [headings.words(title) for title in titles]
    headed = [
        i
        for i, core in enumerate(cores)
        if found[i] and {"node", "id"} & set(core) and not set(_LABELS) & set(core)
    ]
    node = max(headed or range(len(found)), key=found.__getitem__)
    return node, label_column(table, node)


def label_column(table: Table, node: int) -> int:
    """The column of labels, beside the column `node` that names the nodes."""
    cores = [headings.words(title) for title in table.names]
    others = [i for i in range(len(cores)) if i != node]
    named = [i for word in _LABELS for i in others if word in cores[i]]
    require(
        named or len(others) == 1,
        f"it is unclear which of the columns {listed(map(table.title, others))} holds the labels; "
        "head that one 'class', or keep only the nodes and the labels",
    )
    return (named or others)[0]
