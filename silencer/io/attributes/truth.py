"""Known classes, from a table of nodes and labels or from a node attribute."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.wording import counted, listed
from silencer.io.attributes.covers import covered, with_listed_groups
from silencer.io.attributes.joining import any_known, keyed, known_names, noting, places_of
from silencer.io.files import naming
from silencer.io.formats.signatures import format_of
from silencer.io.options import Options
from silencer.io.table_files import read_table
from silencer.io.tables import headings, trimming
from silencer.io.tables.frames import as_text
from silencer.io.tables.names import encode, lookalikes
from silencer.io.tables.table import Table, among, mask

_UNKNOWN = ["", "NA", "NaN", "nan", "#N/A"]
_LABELS = ["community", "class", "truth", "cluster", "group", "category", "club", "label"]


def with_truth(graph: Graph, options: Options) -> Graph:
    if options.truth is None:
        return graph
    file, name = Path(options.truth), os.fspath(options.truth)
    if name in graph.node_data and not file.is_file():
        return labelled(graph, as_text(graph.node_data[name]), np.arange(graph.n_nodes))
    require(
        file.exists() or not graph.node_data,
        f"{name}: No such file or node attribute; the attributes are {listed(graph.node_data)}",
    )
    with naming(file):
        plain = Options(file, comments=options.comments, encoding=options.encoding)
        format = format_of(file)
        if format == "edgelist" and (grouped := with_listed_groups(graph, file, plain)):
            return grouped
        table = read_table(file, format, plain)
        table = trimming.below(table, trimming.starts(table, True)[-1])
        # Calling a row a header loses nothing if it names no node of the graph.
        table = trimming.body(table, not any_known(table.head[0], known_names(graph)))
        table, node = keyed(table, graph)
        label = label_column(table, node)
        table.refuse(~table.filled(node), "the label {} has no node", label)
        table.refuse(mask(pc.is_null(table.columns[label])), "the node {} has no label", node)
        table = table.where(table.filled(label))
        require(len(table), "it labels no node")
        names, (named,) = encode(table.columns[node])
        first, classes = np.unique(named, return_index=True)[1], _classes(table.columns[label])
        if (classes != classes[first][named]).any():
            known = classes >= 0
            return covered(graph, places_of(names, graph)[named][known], classes[known])
        return labelled(graph, table.columns[label].take(first), places_of(names, graph))


def labelled(graph: Graph, cells: pa.ChunkedArray, places: Array) -> Graph:
    """`graph` with the labels in `cells` for the nodes at `places`, where -1 is no node of it."""
    truth, inside = np.full(graph.n_nodes, -1), places >= 0
    truth[places[inside]] = _classes(cells)[inside]
    known = truth >= 0
    require(known.any(), "it labels no node of the graph")
    distinct, truth[known] = np.unique(truth[known], return_inverse=True)
    note = f"truth for {known.sum():,} of {counted(graph.n_nodes, 'node')}"
    note += f", with {counted(len(distinct), 'label')}"
    if not inside.all():
        note += f", and for {counted(int((~inside).sum()), 'name')} not in the graph"
    return noting(replace(graph, truth=truth), note)


def _classes(cells: pa.ChunkedArray) -> Array:
    """A number for each cell's label, and -1 where it says that the class is unknown."""
    labels, (classes,) = encode(cells.fill_null(""))
    twins = lookalikes(labels)
    require(not twins, f"the labels {listed(twins)} look like one class; spell them alike")
    # Ranks of the labels' text, so that class numbers do not depend on the order of the lines.
    ranks = pc.rank(labels).to_numpy().astype(np.int64)
    # -1 means no class beside classes that count from 0, and is a class beside +1 alone.
    ranks[among(labels, [*_UNKNOWN, "-1"] if "0" in labels.to_pylist() else _UNKNOWN)] = -1
    return ranks[classes]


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
