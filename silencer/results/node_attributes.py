"""The nodes' attributes as their file or table gave them, which no method sees."""

import re
from collections.abc import Sequence

from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.errors import InputError
from silencer.core.graph import Graph
from silencer.io.attributes import sources
from silencer.io.attributes.attach import is_copy
from silencer.io.attributes.columns import KINDS, Column, read_column
from silencer.io.attributes.encoding import encode

# How a program drew a node says nothing of what the node is.
_APPEARANCE = {"x", "y", "z", "r", "g", "b", "pos", "size", "color", "shape", "viz", "graphics"}
# How the name of an encoded column starts: "dept=Sales", "bio: neural" or "age".
_ENCODED = re.compile(r"(.*?)(=|: |$)", re.DOTALL)
_KIND_OF_MARK = {"=": "category", ": ": "text", "": "number"}


def own_names(graph: Graph) -> list[str]:
    hidden = _hidden(graph)
    return [name for name in graph.node_data if str(name).lower() not in hidden]


def kinds(graph: Graph) -> dict[str, str]:
    """Whether each attribute is a "number", a "category" or a "text": as it is used, if it is."""
    return {column.name: column.kind for column in own_columns(graph)} | _kinds_in_use(graph)


def _kinds_in_use(graph: Graph) -> dict[str, str]:
    starts = map(
        _ENCODED.match, map(str, () if graph.attribute_names is None else graph.attribute_names)
    )
    return {start[1]: _KIND_OF_MARK[start[2]] for start in starts if start}


def _hidden(graph: Graph) -> set[str]:
    return _APPEARANCE - {name.lower() for name in _kinds_in_use(graph)}


def own_columns(graph: Graph) -> list[Column]:
    """Those that hold numbers, categories or text, and not ids or one constant."""
    if not own_names(graph):
        return []
    try:
        table, columns = sources.from_graph(graph), []
    except (InputError, UnicodeError):  # A description is an extra, and must not fail a result.
        return []
    for place, name in enumerate(table.names):
        if place and name.partition("[")[0].lower() not in _APPEARANCE:
            try:
                columns.append(read_column(table, place, "", None))
            except InputError:  # numbers with a few words among them
                columns.append(read_column(table, place, "category", None))
    return [column for column in columns if column.kind in KINDS]


def evidence_names(graph: Graph) -> list[str]:
    """The attributes that could serve as evidence. The truth cannot."""
    usable = (c for c in own_columns(graph) if not is_copy(c.values, graph.truth))
    return list(dict.fromkeys(column.name.partition("[")[0] for column in usable))


def describing(graph: Graph) -> tuple[csr_array | Array, Sequence[str] | None] | None:
    """The matrix that describes communities, and its columns' names: the one in use, if any."""
    if graph.attributes is not None:
        return graph.attributes, graph.attribute_names
    matrix, names, _ = encode(own_columns(graph))
    return None if matrix is None else (matrix, names)
