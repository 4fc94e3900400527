"""The one reader behind `read_graph`, `silencer detect` and `dataset=file`."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph
from silencer.core.wording import listed
from silencer.io.convert import AttributesLike, GraphLike, from_object, lists_its_nodes
from silencer.io.edge_list import EdgeList, merge
from silencer.io.files import naming
from silencer.io.formats.signatures import FORMATS, format_of
from silencer.io.options import Options
from silencer.io.table_files import TABLE_FORMATS, read_table

_MATRICES = ("mtx", "npz", "mat")
_EDGE_LISTS = (*TABLE_FORMATS, "sif")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}

log = logging.getLogger("silencer")


def read_graph(
    path: str | os.PathLike[str] | GraphLike,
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
    encoding: str = Options.encoding,
    layout: str | None = None,
    two_mode: bool | None = None,
    skip_rows: int | None = None,
    drop_negative: bool = False,
    network: str | int | None = None,
    attributes: AttributesLike = None,
    attribute_columns: str | Sequence[str | int] | None = None,
    attribute_sheet: str | None = None,
) -> Graph:
    """Read an undirected graph, and log a line that says what was read, merged and dropped.

    An option left at None is worked out from the input. Where that leaves two readings, an
    InputError names the option that settles it.

    Parameters
    ----------
    path : path, DataFrame, networkx or igraph graph, matrix, list of edges or Graph
        The graph's file, or an object that holds the graph.
    truth : str or path, optional
        A table of nodes and their classes, joined by name; or the name of a node attribute,
        or of a column of `attributes`. It is never among the attributes.
    source, target, weight : str or int, optional
        A column's heading, or its position from 1. `weight` also names an edge attribute, or the
        variable of a MATLAB file.
    ignore_weights : bool
        Give every edge the same weight.
    count_repeats : bool
        An edge's weight is the number of times that its pair is listed.
    format : str, optional
        Such as "edgelist", "graphml" or "pajek", in place of what the file's suffix says.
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
    layout : {"edges", "matrix", "neighbours"}, optional
        Whether a row of a table is one edge, a row of a matrix, or a node and its neighbours.
    two_mode : bool, optional
        Whether the two ends are two kinds of node, which stay apart even where they share a name.
    skip_rows : int, optional
        How many lines, or rows of a sheet, stand above the table.
    drop_negative : bool
        Leave out the edges of negative weight, which are otherwise an error.
    network : str or int, optional
        Which of a file's several graphs to read: its name, or its position from 1.
    attributes : path, DataFrame, matrix, str, list of str or True, optional
        What is known of the nodes: a table, which is joined by name; a matrix with a row for each
        node, in their order; the names of attributes that the graph itself has; or True for all
        of those. ``docs/attributes.md`` has the details.
    attribute_columns : str or list, optional
        The columns of that table to use, by heading or position. ":number", ":category" or ":text"
        after one says what it holds, and ":node" that it names the nodes.
    attribute_sheet : str, optional
        The sheet with that table, in a workbook that has several.

    Returns
    -------
    Graph
        Its `summary` is the line that is logged.

    Examples
    --------
    >>> import pandas as pd
    >>> from silencer import read_graph
    >>> calls = pd.DataFrame({"from": ["ann", "bob", "bob"], "to": ["bob", "ann", "cat"]})
    >>> graph = read_graph(calls, count_repeats=True)
    >>> graph.nodes.tolist()
    ['ann', 'bob', 'cat']
    >>> graph.adjacency.toarray()[1].tolist()
    [2.0, 0.0, 1.0]
    """
    file = Path(path) if isinstance(path, str | os.PathLike) else None
    # A config file gives a position as a number.
    source, target, weight, sheet, network = (
        None if name is None else str(name) for name in (source, target, weight, sheet, network)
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
        layout=layout,
        two_mode=two_mode,
        skip_rows=skip_rows,
        drop_negative=drop_negative,
        network=network,
        keywords=file is None,
    )
    if format is not None:
        require_choice("--format", format, FORMATS)
    if file is not None:
        with naming(file):
            graph = _merged(
                _edges(file, format or format_of(file), options), options, count_repeats
            )
    elif isinstance(path, Graph) and options == Options(keywords=True):
        graph = path
    else:
        graph = _merged(from_object(path, options), options, count_repeats)
        if isinstance(path, Graph):
            graph = replace(path, adjacency=graph.adjacency, summary=graph.summary)
    with_truth = partial(_with_truth, truth=truth, options=options)
    if attributes is None or attributes is False:
        require(
            attribute_columns is None and attribute_sheet is None,
            "--attribute-columns and --attribute-sheet need --attributes",
        )
        graph = with_truth(graph)
    else:
        from silencer.io.attributes.attach import Request, attach

        sheet = None if attribute_sheet is None else str(attribute_sheet)
        reading = Options(comments=comments, encoding=encoding, decimal=decimal, sheet=sheet)
        grow = (format or format_of(file)) in _EDGE_LISTS if file else not lists_its_nodes(path)
        request = Request(attributes, attribute_columns, truth, reading, grow)
        graph = attach(graph, request, with_truth)
    if not isinstance(path, Graph) or (attributes is not None and graph.summary != path.summary):
        log.info("Read %s: %s", file.name if file else type(path).__name__, graph.summary)
    return graph


def _merged(edges: EdgeList, options: Options, count_repeats: bool) -> Graph:
    if options.ignore_weights:
        edges = replace(edges, weights=None)
    if edges.lookalikes:
        message = "Names such as %r and %r are spelt differently, so they are different nodes."
        log.warning(message, *edges.lookalikes)
    graph = merge(edges, count_repeats, options.drop_negative)
    require(graph.sparse("a file").nnz, f"the graph has no edges ({graph.summary})")
    return graph


def _with_truth(graph: Graph, truth: str | os.PathLike[str] | None, options: Options) -> Graph:
    if truth is None:
        return graph
    from silencer.io.tables.frames import from_attribute
    from silencer.io.tables.truth import join_truth

    file, name = Path(truth), os.fspath(truth)
    if name in graph.node_data and not file.is_file():
        classes, note = join_truth(from_attribute(graph.nodes, graph.node_data[name]), graph.nodes)
    else:
        require(
            file.exists() or not graph.node_data,
            f"{name}: No such file or node attribute; the attributes are {listed(graph.node_data)}",
        )
        with naming(file):
            plain = Options(comments=options.comments, encoding=options.encoding)
            classes, note = join_truth(read_table(file, format_of(file), plain), graph.nodes)
    return replace(graph, truth=classes, summary=f"{graph.summary}; {note}".removeprefix("; "))


def _edges(path: Path, format: str, options: Options) -> EdgeList:
    # Each reader is imported only when needed, with the libraries behind it.
    if format in TABLE_FORMATS:
        import pyarrow

        from silencer.io.formats.conventions import table_edges

        options.refuse("a table", "network")
        edges = table_edges(read_table(path, format, options), options)
        # Arrow keeps freed memory for itself, where NumPy cannot use it.
        pyarrow.default_memory_pool().release_unused()
        return edges.sorted()
    if format in _MATRICES:
        from silencer.io.formats.matrices import read_matrix

        options.refuse(format, "source", "skip_rows", "network")
        return read_matrix(path, format, options)
    from silencer.io.formats import gml, lists, markup, node_link, pajek
    from silencer.io.property_graph import chosen
    from silencer.io.tables.names import lookalikes, text

    options.refuse(format, "source", "skip_rows", "layout", "two_mode")
    read = {
        "adjlist": lists.read_adjlist,
        "sif": lists.read_sif,
        "gml": gml.read_gml,
        "pajek": pajek.read_pajek,
        "json": node_link.read_json,
    }.get(format, markup.read_markup)
    edges = chosen(read(path, options), options).edges(options).sorted()
    return replace(edges, lookalikes=lookalikes(text(edges.nodes)))
