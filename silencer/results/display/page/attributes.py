"""The nodes' attributes as the page shows and searches them: a column of text for each."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.results.node_attributes import own_columns, own_names

#: A page holds columns while they fit in this many bytes, with two for each node's code.
MOST_BYTES = 8_000_000

# The names of encoded columns: "dept=Sales" for a category, "bio: neural" for a word.
_ENCODED = re.compile(r"(.+?)(=|: )(.*)", re.DOTALL)


def attribute_columns(graph: Graph, nodes: Array) -> tuple[list[dict[str, Any]], list[str]]:
    """The columns that fit, and the names of the others. `codes` are positions in `values`."""
    cells, kinds = _decoded(graph)
    cells |= {str(name): graph.node_data[name] for name in own_names(graph)}
    kinds |= {column.name: column.kind for column in own_columns(graph)}
    columns, omitted, room = [], [], MOST_BYTES
    for name, values in cells.items():
        texts = list(map(_text, values[nodes].tolist()))
        if all(text == str(node) for text, node in zip(texts, graph.nodes[nodes], strict=True)):
            continue
        code = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        if (size := sum(map(len, code)) + 2 * len(nodes)) > room:
            omitted.append(name)
            continue
        room -= size
        codes = [code[text] for text in texts]
        columns.append({"name": name, "kind": kinds.get(name), "values": [*code], "codes": codes})
    return columns, omitted


def _text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)


def _decoded(graph: Graph) -> tuple[dict[str, Array], dict[str, str]]:
    """The categories and words of a table of attributes, which a graph keeps only as a matrix."""
    if graph.attributes is None or graph.attribute_names is None:
        return {}, {}
    X, kinds = csc_array(graph.attributes), {}
    found: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for column, name in enumerate(graph.attribute_names):
        if parts := _ENCODED.fullmatch(str(name)):
            kinds[parts[1]] = "category" if parts[2] == "=" else "text"
            for node in X.indices[X.indptr[column] : X.indptr[column + 1]].tolist():
                found[parts[1]][node].append(parts[3])
    nodes = range(graph.n_nodes)
    return {
        name: np.array([", ".join(words.get(node, ())) for node in nodes], object)
        for name, words in found.items()
    }, kinds
