"""The nodes' attributes as the page shows and searches them: a column of text for each."""

from typing import Any

import numpy as np

from silencer.core.graph import Graph
from silencer.results.node_attributes import kinds, own_names

#: A page holds columns while they fit in this many bytes, with two for each node's code.
MOST_BYTES = 50_000_000


def attribute_columns(graph: Graph) -> tuple[list[dict[str, Any]], list[str]]:
    """The columns that fit, and the names of the others. `codes` are positions in `values`."""
    columns, omitted, room, kind = [], [], MOST_BYTES, kinds(graph)
    for name in own_names(graph):
        texts = list(map(_text, graph.node_data[name].tolist()))
        if all(text == str(node) for text, node in zip(texts, graph.nodes, strict=True)):
            continue
        code = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        if (size := sum(map(len, code)) + 2 * len(texts)) > room:
            omitted.append(str(name))
            continue
        room -= size
        cells = {"values": [*code], "codes": np.array([code[text] for text in texts])}
        columns.append({"name": str(name), "kind": kind.get(str(name))} | cells)
    return columns, omitted


def _text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)
