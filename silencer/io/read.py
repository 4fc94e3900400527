"""The one reader behind `read_graph`, `silencer detect` and `dataset=file`."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph
from silencer.io.edges import Edges, merge
from silencer.io.files import naming
from silencer.io.options import Options

if TYPE_CHECKING:
    from silencer.io.tables.table import Table

FORMATS = ("edgelist", "xlsx", "mtx", "npz", "mat", "gml", "pajek", "graphml", "gexf")
_SUFFIXES = {"net": "pajek", "paj": "pajek", "xlsm": "xlsx", "xml": "graphml", "mm": "mtx"}
_UNREADABLE = {"pkl", "pickle", "gpickle", "xls", "ods", "json", "parquet", "zip", "npy", "dot"}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def read_graph(
    path: str | os.PathLike[str],
    truth: str | os.PathLike[str] | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | None = None,
    ignore_weights: bool = False,
    count_repeats: bool = False,
    format: str | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Graph:
    """Read an undirected graph, and log a line that says what was read, merged and dropped.

    An option left at None is worked out from the file. Where that leaves two readings, an
    InputError names the option that settles it.

    Parameters
    ----------
    path : str or path
        The graph's file.
    truth : str or path, optional
        A table of nodes and their classes, joined by name.
    source, target, weight : str or int, optional
        A column's heading, or its position from 1. `weight` also names an edge attribute, or the
        variable of a MATLAB file.
    ignore_weights : bool
        Give every edge the same weight.
    count_repeats : bool
        An edge's weight is the number of times that its pair is listed.
    format : str, optional
        One of `FORMATS`, in place of what the file's suffix says.
    header : bool, optional
        Whether the first row names the columns.
    comments : bool, optional
        Whether lines that start with # or % are skipped.
    separator : str, optional
        One character, "tab" or "space".
    decimal : {"point", "comma"}, optional
        The decimal mark of the weights.
    sheet : str, optional
        The name of a workbook's sheet.
    encoding : str
        The encoding of a text file.

    Returns
    -------
    Graph
        Its `summary` is the line that is logged.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from silencer import read_graph
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "calls.csv")
    ...     _ = path.write_text("from,to\\nann,bob\\nbob,ann\\nbob,cat\\n")
    ...     graph = read_graph(path, count_repeats=True)
    >>> graph.nodes.tolist()
    ['ann', 'bob', 'cat']
    >>> graph.adjacency.toarray()[1].tolist()
    [2.0, 0.0, 1.0]
    """
    path = Path(path)
    # A config file gives a column's position as a number.
    source, target, weight, sheet = (
        None if name is None else str(name) for name in (source, target, weight, sheet)
    )
    options = Options(
        source=source,
        target=target,
        weight=weight,
        ignore_weights=ignore_weights or count_repeats,
        header=header,
        comments=comments,
        separator=_SEPARATORS.get(str(separator), separator),
        decimal=decimal,
        sheet=sheet,
        encoding=encoding,
    )
    if format is not None:
        require_choice("--format", format, FORMATS)
    with naming(path):
        edges = _edges(path, format or _format(path), options)
        if options.ignore_weights:
            edges = replace(edges, weights=None)
        graph, summary = merge(edges, count_repeats)
        require(graph.sparse("a file").nnz, f"the graph has no edges ({summary})")
    if truth is not None:
        from silencer.io.tables.truth import join_truth

        with naming(Path(truth)):
            plain = replace(options, separator=None, sheet=None)
            table = _table(Path(truth), _format(Path(truth)), plain)
            classes, coverage = join_truth(table, graph.nodes)
        graph, summary = replace(graph, truth=classes), f"{summary}; {coverage}"
    logging.getLogger("silencer").info("Read %s: %s", path.name, summary)
    return replace(graph, summary=summary)


def _format(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    require(
        suffix not in _UNREADABLE,
        f".{suffix} files are not read; save it as CSV, .xlsx, GraphML, GEXF, GML, Pajek, "
        "Matrix Market, .npz or .mat",
    )
    return suffix if suffix in FORMATS else _SUFFIXES.get(suffix, "edgelist")


def _table(path: Path, format: str, options: Options) -> "Table":
    if format == "xlsx":
        from silencer.io.formats import workbook

        return workbook.read_table(path, options)
    from silencer.io.formats import delimited

    return delimited.read_table(path, options)


def _edges(path: Path, format: str, options: Options) -> Edges:
    # Each reader is imported only when needed, with the libraries behind it.
    if format in ("edgelist", "xlsx"):
        from silencer.io.tables.edge_table import table_edges
        from silencer.io.tables.table import release_memory

        edges = table_edges(_table(path, format, options), options)
        release_memory()
        return edges.sorted()
    require(options.source is None, f"--source and --target apply to edge lists, not to {format}")
    if format in ("mtx", "npz", "mat"):
        from silencer.io.formats.matrices import read_matrix

        return read_matrix(path, format, options)
    from silencer.io.formats import markup, networks

    readers = {"gml": networks.read_gml, "pajek": networks.read_pajek}
    return readers.get(format, markup.read_markup)(path, options).sorted()
