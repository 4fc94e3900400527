"""The one reader behind `read_graph`, `silencer detect` and `dataset=file`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.io.convert import FILE_OPTIONS, from_object, lists_its_nodes
from silencer.io.edge_list import EdgeList, merge
from silencer.io.features import question
from silencer.io.files import naming
from silencer.io.formats.signatures import format_of
from silencer.io.matrix import from_matrix
from silencer.io.options import Options, with_signature_of
from silencer.io.table_files import TABLE_FORMATS, read_table

_MATRICES = ("mtx", "npz", "mat")
_EDGE_LISTS = (*TABLE_FORMATS, "sif")

log = logging.getLogger("silencer")


@with_signature_of(Options)
def read_graph(*arguments: Any, **keywords: Any) -> Graph:
    """Read a graph, and log a line that says what was read, merged and dropped.

    An option left at None is worked out from the input. Where that leaves two readings, an
    InputError names the option that settles it.

    Parameters
    ----------
    path : path, DataFrame, networkx or igraph graph, matrix, list of edges, AnnData or Graph
        The graph's file, or an object that holds the graph.
    {options}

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
    options = Options(*arguments, **keywords)
    data, file = options.path, options.file
    features = options.layout == "features"
    if file is not None and features and file.suffix.lower() == ".npy":
        from silencer.io.attributes.matrices import load_matrix

        with naming(file):
            graph = _merged(from_matrix(load_matrix(file), options), options)
    elif file is not None:
        with naming(file):
            options.format = options.format or format_of(file)
            graph = _merged(_edges(file, options.format, options), options)
    elif isinstance(data, Graph):
        graph = _reweighted(data, options)
    else:
        graph = _merged(from_object(data, options), options)
    asked = options.attributes is not None and options.attributes is not False
    require(
        asked
        or ((features or options.attribute_columns is None) and options.attribute_sheet is None),
        "--attribute-columns and --attribute-sheet need --attributes",
    )
    if asked:
        from silencer.io.attributes.attach import attach

        grow = options.format in _EDGE_LISTS if file else not lists_its_nodes(data)
        graph = attach(graph, options, grow and not features)
    elif options.truth is not None:
        from silencer.io.attributes.truth import with_truth

        graph = with_truth(graph, options)
    if not isinstance(data, Graph) or (asked and graph.summary != data.summary):
        log.info("Read %s: %s", file.name if file else type(data).__name__, graph.summary)
    return graph


def _reweighted(graph: Graph, options: Options) -> Graph:
    """A Graph is read already, so an option can only take its weights away."""
    options.refuse("a Graph", "source", "weight", "layout", "two_mode", *FILE_OPTIONS)
    if not options.ignore_weights:
        return graph
    arcs = None if graph.arcs is None else graph.arcs.sign()
    A, summary = graph.sparse("ignore_weights").sign(), f"{graph.summary}; ignored the weights"
    return replace(graph, adjacency=A, arcs=arcs, summary=summary.removeprefix("; "))


def _merged(edges: EdgeList, options: Options) -> Graph:
    if options.ignore_weights:
        edges = replace(edges, weights=None)
    if edges.lookalikes:
        message = "Names such as %r and %r are spelt differently, so they are different nodes."
        log.warning(message, *edges.lookalikes)
    graph = merge(edges, options.count_repeats, options.drop_negative)
    require(graph.sparse("a file").nnz, f"the graph has no edges ({graph.summary})")
    return graph


def _edges(path: Path, format: str, options: Options) -> EdgeList:
    # Each reader is imported only when needed, with the libraries behind it.
    if format in TABLE_FORMATS:
        import pyarrow

        from silencer.io.formats.conventions import table_edges

        options.refuse("a table", "network")
        table = read_table(path, format, options)
        if options.layout == "features":
            from silencer.io.features.tables import from_table

            return from_table(table, options)
        question.check_table(table, options)
        edges = table_edges(table, options)
        del table
        # Arrow keeps freed memory for itself, where NumPy cannot use it.
        pyarrow.default_memory_pool().release_unused()
        return edges.sorted()
    if format in _MATRICES:
        from silencer.io.formats.matrices import read_matrix

        options.refuse(format, "source", "skip_rows", "network")
        return read_matrix(path, format, options)
    from silencer.io.cells import texts
    from silencer.io.formats import gml, lists, markup, node_link, pajek
    from silencer.io.property_graph import chosen
    from silencer.io.tables.names import lookalikes

    options.refuse(format, "source", "skip_rows", "layout", "two_mode")
    read = {
        "adjlist": lists.read_adjlist,
        "sif": lists.read_sif,
        "gml": gml.read_gml,
        "pajek": pajek.read_pajek,
        "json": node_link.read_json,
    }.get(format, markup.read_markup)
    edges = chosen(read(path, options), options).edges(options).sorted()
    return replace(edges, lookalikes=lookalikes(texts(edges.nodes)))
