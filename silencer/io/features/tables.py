"""Which columns of a file or a DataFrame are features, and which one names the rows."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.wording import listed
from silencer.io.attributes.columns import Column, chosen, read_column, title
from silencer.io.edge_list import EdgeList, objects
from silencer.io.features.graph import neighbour_graph
from silencer.io.options import Options
from silencer.io.tables import trimming
from silencer.io.tables.frames import as_text
from silencer.io.tables.numbers import DATE, is_number, is_value
from silencer.io.tables.table import Table


def under_header(table: Table, options: Options) -> Table:
    """The rows of data. A header has a word above numbers, or numbers the columns."""
    if options.skip_rows is None:
        table = trimming.below(table, 0 if table.headed else trimming.starts(table, False)[-1])
    else:
        table = trimming.below(table, int(table.lines.searchsorted(options.skip_rows, "right")))
    first, *rest = table.head
    numeric = [top for i, top in enumerate(first) if any(is_number(row[i]) for row in rest[:20])]
    worded = any(top[:1].isalpha() and not is_value(top) for top in numeric)
    numbers = list(filter(None, numeric))
    counting = len(numbers) > 1 and numbers[0] == "0" and trimming.counts_up(numbers)
    steps = np.diff(np.array(numbers if trimming.ascends(numbers) else [], float))
    numbered = counting or (len(steps) > 3 and len(set(steps)) == 1)  # such as years
    header = bool(worded or numbered) if options.header is None else options.header
    # R leaves the column of row names out of the header.
    short = header and not table.columns[-1][0].is_valid and table.columns[-1].null_count == 1
    table = trimming.body(table, header or table.headed)
    return replace(table, names=["", *table.names[:-1]]) if short and table.names[0] else table


def from_table(table: Table, options: Options) -> EdgeList:
    """Rows are named by the first column of ids, or else numbered from 1."""
    table = under_header(table, options)
    kinds = _kinds(table, options)
    columns = [_column(table, i, kind, options) for i, kind in enumerate(kinds)]
    others = {
        i: table.columns[i].fill_null("") for i, c in enumerate(columns) if c.kind != "number"
    }
    data = {i: cells.to_numpy() for i, cells in others.items()}
    return _graph(columns, data, None, objects(str(i + 1) for i in range(len(table))), table.notes)


def from_frame(frame: Any, options: Options) -> EdgeList:
    """Rows are named by an index of the user's, or by the first column of ids, or by position."""
    require(len(frame) > 1, "a table of features needs two rows or more")
    # Floats are features whatever their heading, and writing them as text would take long.
    given = [column for _, column in frame.items()]
    typed = [column.dtype.kind in "fb" for column in given]
    blank = pa.chunked_array([pa.nulls(len(frame), pa.string())])
    cells = [blank if skip else as_text(c) for c, skip in zip(given, typed, strict=True)]
    names, positions = list(map(str, frame.columns)), list(range(1, len(given) + 1))
    table = Table(cells, np.arange(len(frame)), positions, names, unit="row")
    columns = []
    for i, kind in enumerate(_kinds(table, options)):
        if typed[i] and kind in ("", "number"):
            values = given[i].to_numpy(np.float64, na_value=np.nan)
            columns.append(Column(title(table, i), "number", values))
        else:
            kind = kind or "category" * (given[i].dtype == "category")
            columns.append(_column(table, i, kind, options))
    data = {i: given[i].to_numpy() for i, c in enumerate(columns) if c.kind != "number"}
    index = frame.index.to_flat_index()
    labels = objects(index) if index.is_unique else np.arange(len(frame))
    own = index.is_unique and (index.name is not None or index.dtype.kind != "i")
    return _graph(columns, data, labels if own else None, labels, [])


def _kinds(table: Table, options: Options) -> list[str]:
    """What the options say of each column, or ""."""
    choice = chosen(table, None if options.attributes is not None else options.attribute_columns)
    rest = "not chosen" if set(choice.values()) - {"node"} else ""
    return [
        "the truth" if title(table, i) == options.truth_name else choice.get(i, rest)
        for i in range(len(table.names))
    ]


def _column(table: Table, i: int, kind: str, options: Options) -> Column:
    name = title(table, i)
    if kind not in ("", "number"):
        return Column(name, kind)
    if not kind and not i and not table.names[0] and any(table.names):
        return Column(name, "id-like")  # where pandas and R write the names of the rows
    if not kind and DATE.fullmatch(pc.max(table.columns[i]).as_py() or ""):
        return Column(name, "dates")
    column = read_column(table, i, kind, options.decimal)
    is_class = name.casefold() == "target" and column.kind == "number" and not kind
    return Column(name, "category") if is_class and not np.any(column.values % 1 > 0) else column


def _graph(
    columns: list[Column],
    data: dict[int, Array],
    names: Array | None,
    numbers: Array,
    notes: list[str],
) -> EdgeList:
    """`data` holds the columns that are no features. Without `names`, one of them may serve."""
    features = [column for column in columns if column.kind == "number"]
    require(features, "no column holds measurements: a table of features needs numbers")
    keys = [i for i in data if columns[i].kind == "node"]
    if not keys and names is None:
        keys = [i for i in data if columns[i].kind in ("id-like", "text") and _are_names(data[i])]
    if keys:
        names, heading = data.pop(keys[0]), columns[keys[0]].name
        require(_are_names(names), f"the column {heading!r} needs another name in each row")
        notes = [*notes, f"rows named by {heading!r}"]
    left_out = defaultdict(list)
    for i in data:
        left_out[columns[i].kind].append(columns[i].name)
    edges = neighbour_graph(np.column_stack([column.values for column in features]))
    edges = edges.noting(
        f"features {listed([column.name for column in features])}",
        *(f"left out as {kind} {listed(headings)}" for kind, headings in left_out.items()),
        *notes,
    )
    node_data = {columns[i].name: values for i, values in data.items()}
    return replace(edges, nodes=numbers if names is None else names, node_data=node_data)


def _are_names(values: Array) -> bool:
    return len(set(as_text(values).to_pylist()) - {""}) == len(values)
