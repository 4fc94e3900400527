"""Tables of attributes from files, DataFrames and graphs. Each has its headings as `names`."""

from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.wording import listed
from silencer.io.attributes.joining import any_known, name_column
from silencer.io.files import parsing
from silencer.io.formats.signatures import format_of
from silencer.io.options import Options
from silencer.io.table_files import TABLE_FORMATS, read_table
from silencer.io.tables import headings, trimming
from silencer.io.tables.frames import as_text
from silencer.io.tables.table import Table, from_cells


def from_file(path: Path, known: pa.Array, options: Options) -> Table:
    """`known` holds the names of the graph's nodes, which tell a header from a first row."""
    format, sheet = format_of(path), options.attribute_sheet
    options = Options(path, sheet=sheet, comments=options.comments, encoding=options.encoding)
    require(
        format in TABLE_FORMATS,
        "attributes come from a table or a matrix; to use those in the graph's own file, "
        "pass --attributes with their names, or with nothing",
    )
    if format == "xlsx" and sheet is None:
        return _sheet_of_nodes(path, known, options)
    return _with_headings(read_table(path, format, options), known)


def from_frame(frame: Any) -> Table:
    """A DataFrame, with its index as the first column."""
    index = frame.index.to_flat_index()
    names = ["" if index.name is None else index.name, *frame.columns]
    return _from_values(names, [index.to_series(), *(column for _, column in frame.items())], "row")


def from_graph(graph: Graph) -> Table:
    """The graph's own attributes, with a row for each node. A vector gives a column per entry."""
    names: list[Any] = [""]
    columns = [np.arange(graph.n_nodes)]
    for name, values in graph.node_data.items():
        vectors = _vectors(values)
        columns += [values] if vectors is None else list(vectors.T)
        names += [name] if vectors is None else [f"{name}[{i}]" for i in range(vectors.shape[1])]
    return _from_values(names, columns, "node")


def _from_values(names: list[Any], columns: list[Any], unit: str) -> Table:
    require(len(columns[0]) and len(columns) > 1, "there are no node attributes")
    table = from_cells([as_text(column) for column in columns])
    positions = list(range(len(names)))
    return replace(table, names=[str(n).strip() for n in names], positions=positions, unit=unit)


def _vectors(values: Array) -> Array | None:
    """The values as rows, if they are lists of numbers that all have one length."""
    given = [value for value in values if value is not None]
    if not given or not all(isinstance(value, list | tuple | np.ndarray) for value in given):
        return None
    if len(set(map(len, given))) > 1 or not all(isinstance(x, Real) for v in given for x in v):
        return None
    return np.array([[np.nan] * len(given[0]) if v is None else v for v in values], np.float64)


def _with_headings(table: Table, known: pa.Array) -> Table:
    table = trimming.below(table, trimming.starts(table, False)[-1])
    has_header = table.headed or not any_known(table.head[0][:1], known)
    # R leaves the column of row names out of the header.
    short = has_header and not table.columns[-1][0].is_valid and table.columns[-1].null_count == 1
    table = trimming.body(table, has_header)
    return replace(table, names=["", *table.names[:-1]]) if short and table.names[0] else table


def _sheet_of_nodes(path: Path, known: pa.Array, options: Options) -> Table:
    """The only sheet that describes the graph's nodes. Its edges may be in the same workbook."""
    from python_calamine import CalamineWorkbook

    with parsing("Excel"), path.open("rb") as file:
        titles = CalamineWorkbook.from_filelike(file).sheet_names
    tables, faults = {}, []
    for title in titles:
        try:
            table = _with_headings(read_table(path, "xlsx", replace(options, sheet=title)), known)
            if len(titles) > 1:
                require(not headings.named_ends(table.names), "it lists edges")
                require(name_column(table, known) is not None, "it names no node of the graph")
            tables[title] = table
        except InputError as error:
            faults.append(f"sheet {title!r}: {error}")
    require(tables, "; ".join(faults))
    require(len(tables) == 1, f"the sheets {listed(tables)} all list nodes; pass --attribute-sheet")
    return tables.popitem()[1]
