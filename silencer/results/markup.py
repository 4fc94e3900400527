"""The graph with its result as GraphML or GEXF, streamed so that no tree is held in memory."""

import re
from collections.abc import Iterator, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.pairs import contains, pair_codes
from silencer.io.cells import as_bytes, blocks, joined, numbers, texts
from silencer.results.columns import EdgeTable, free_name, node_table
from silencer.results.communities import rank_communities
from silencer.results.findings import Findings
from silencer.results.layout import lay_out

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
)
_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}
# Gephi and Cytoscape draw a node some tens of units wide.
_SCALE = 20
# Programs that read these formats take attributes of these names for something else: Gephi for
# appearance, networkx for an edge's identity, and all for the weight that is in use.
_RESERVED = {
    "graphml node": {"r", "g", "b", "size"},
    "graphml edge": {"r", "g", "b", "size", "weight"},
    "gexf node": {"viz"},
    "gexf edge": {"id", "key", "networkx_key", "weight"},
}
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'


class _Attribute(NamedTuple):
    name: str
    type: str
    #: Numbers; or, with `words`, positions in those.
    values: Array
    words: pa.Array | None = None

    def cells(self, rows: slice) -> pa.Array:
        values = self.values[rows]
        return numbers(values, self.name) if self.words is None else self.words.take(values)


def graphml(result: Findings, edges: EdgeTable) -> Iterator[bytes]:
    names, places, graph = _names(result), _places(result), result.given_graph()
    given = _renamed(graph.node_data, "graphml node")
    columns, sentences = node_table(result)
    of_nodes = _attributes({"x": places.real, "y": places.imag} | columns, sentences, given)
    if "label" not in given:
        of_nodes.insert(0, _Attribute("label", "string", np.arange(len(names)), names))
    of_edges = _of_edges(edges, _renamed(_given_edges(edges, graph), "graphml edge"))

    def data(prefix: str, attributes: list[_Attribute], rows: slice) -> Iterator[pa.Array]:
        for key, attribute in enumerate(attributes):
            yield joined(f'<data key="{prefix}{key}">', attribute.cells(rows), "</data>")

    keys = "".join(
        f'<key id="{kind[0]}{key}" for="{kind}" attr.name="{a.name}" attr.type="{a.type}"/>\n'
        for kind, attributes in [("node", of_nodes), ("edge", of_edges)]
        for key, a in enumerate(attributes)
    )
    yield (
        f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{keys}<graph edgedefault="{_edge_type(graph)}">\n'
    ).encode()
    for rows in blocks(len(names)):
        yield as_bytes('<node id="', names[rows], '">', *data("n", of_nodes, rows), "</node>\n")
    for rows in blocks(len(edges)):
        ends = _ends(names, edges, rows)
        yield as_bytes("<edge", ends, ">", *data("e", of_edges, rows), "</edge>\n")
    yield b"</graph>\n</graphml>\n"


def gexf(result: Findings, edges: EdgeTable) -> Iterator[bytes]:
    names, places, graph = _names(result), _places(result), result.given_graph()
    given = _renamed(graph.node_data, "gexf node")
    labels = _given("label", given.pop("label")).words if "label" in given else names
    of_nodes = _attributes(*node_table(result), given)
    of_edges = _of_edges(edges, _renamed(_given_edges(edges, graph), "gexf edge"))
    of_edges = [attribute for attribute in of_edges if attribute.name != "weight"]

    def values(attributes: list[_Attribute], rows: slice) -> Iterator[pa.Array | str]:
        yield "><attvalues>"
        for key, attribute in enumerate(attributes):
            yield joined(f'<attvalue for="{key}" value="', attribute.cells(rows), '"/>')
        yield "</attvalues>"

    declared = "".join(
        f'<attributes class="{kind}" mode="static">\n'
        + "".join(
            f'<attribute id="{key}" title="{a.name}" type="{a.type}"/>\n'
            for key, a in enumerate(attributes)
        )
        + "</attributes>\n"
        for kind, attributes in [("node", of_nodes), ("edge", of_edges)]
    )
    yield (
        f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" '
        'xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">\n'
        f'<graph defaultedgetype="{_edge_type(graph)}" mode="static">\n{declared}<nodes>\n'
    ).encode()
    for rows in blocks(len(names)):
        x, y = numbers(places[rows].real), numbers(places[rows].imag)
        yield as_bytes(
            joined('<node id="', names[rows], '"'),
            joined(' label="', (labels or names)[rows], '"'),
            *values(of_nodes, rows),
            joined('<viz:position x="', x, '" y="', y, '" z="0"/></node>\n'),
        )
    yield b"</nodes>\n<edges>\n"
    for rows in blocks(len(edges)):
        weights = numbers(edges.columns["weight"][rows])
        yield as_bytes(
            joined('<edge id="', numbers(rows.start + np.arange(len(weights))), '"'),
            joined(_ends(names, edges, rows), ' weight="', weights, '"'),
            *values(of_edges, rows),
            "</edge>\n",
        )
    yield b"</edges>\n</graph>\n</gexf>\n"


def _edge_type(graph: Graph) -> str:
    return "undirected" if graph.arcs is None else "directed"


def _renamed(given: Mapping[str, Array], place: str) -> dict[str, Array]:
    """The input's attributes, with `input_` before each name that is reserved in this place."""
    return {
        free_name(f"input_{name}", given) if name in _RESERVED[place] else name: values
        for name, values in given.items()
    }


def _escaped(value: Any) -> str:
    text = str(value)
    if _NOT_XML.search(text):
        require(False, f"XML cannot hold the control character in {text!r}; use CSV")
    return text.translate(_ENTITIES)


def _names(result: Findings) -> pa.Array:
    return texts(map(_escaped, result.nodes.tolist()))


def _ends(names: pa.Array, edges: EdgeTable, rows: slice) -> pa.Array:
    sources, targets = names.take(edges.sources[rows]), names.take(edges.targets[rows])
    return joined(' source="', sources, '" target="', targets, '"')


def _places(result: Findings) -> Array:
    A = result.given_graph().sparse("a network file")
    return np.round(_SCALE * lay_out(A, rank_communities(A, np.asarray(result.labels))).places, 1)


def _attributes(
    own: Mapping[str, Array], sentences: list[str], given: Mapping[str, Array]
) -> list[_Attribute]:
    """The input's attributes under their own names, and then ours."""
    attributes = [_given(name, values) for name, values in given.items()]
    for name, values in own.items():
        words = texts(map(_escaped, sentences)) if name == "reason" else None
        kind = "string" if name == "reason" else _TYPES[values.dtype.kind]
        attributes.append(_Attribute(free_name(name, given), kind, values, words))
    return attributes


def _of_edges(edges: EdgeTable, given: Mapping[str, Array]) -> list[_Attribute]:
    """Without the degrees, which every program works out."""
    own = {name: values for name, values in edges.columns.items() if not name.endswith("_degree")}
    return _attributes(own, edges.sentences, given)


def _given_edges(edges: EdgeTable, graph: Graph) -> dict[str, Array]:
    """The input's attributes in the order of `edges`. A repeated edge has its first row's."""
    if (data := graph.edge_data) is None:
        return {}
    n = graph.n_nodes
    listed = pair_codes(n, data.sources, data.targets)
    wanted = pair_codes(n, edges.sources, edges.targets)
    if graph.arcs is not None:
        # An arc has its own row's. Failing that, it stems from an undirected edge's reverse row.
        backward = data.sources > data.targets
        listed = np.concatenate([2 * listed + backward, 2 * listed + ~backward])
        wanted = 2 * wanted + (edges.sources > edges.targets)
    listed, first = np.unique(listed, return_index=True)
    rows = first.take(np.searchsorted(listed, wanted), mode="clip") % len(data.sources)
    found, gap = contains(listed, wanted), np.array(None)
    return {name: np.where(found, values[rows], gap) for name, values in data.columns.items()}


def _given(name: str, values: Array) -> _Attribute:
    """An attribute of the input, with the narrowest type that holds all its values."""
    items = values.tolist()
    kinds = set(map(type, items)) - {type(None)}
    classes = {"boolean": bool | np.bool, "long": Integral, "double": Real, "string": object}
    fitting = next(t for t, base in classes.items() if all(issubclass(k, base) for k in kinds))
    write = {"boolean": lambda v: str(v).lower(), "long": lambda v: str(int(v))}.get(
        fitting, (lambda v: repr(float(v))) if fitting == "double" else _escaped
    )
    # NaN, which is unequal to itself, marks a gap as None does.
    gap = (item is None or (isinstance(item, float) and item != item) for item in items)
    words = texts(None if lacks else write(item) for item, lacks in zip(items, gap, strict=True))
    return _Attribute(_escaped(name), fitting, np.arange(len(items)), words)
