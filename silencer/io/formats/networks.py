"""GML and Pajek files through igraph, and what they share with GraphML and GEXF."""

import html
import re
import tempfile
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from silencer.core.errors import require
from silencer.io import limits
from silencer.io.convert import igraph_ends, optional_weights
from silencer.io.edges import Edges, objects
from silencer.io.files import as_utf8, blocks, parsing
from silencer.io.options import Options
from silencer.io.tables import headings

_GML_TOKEN = re.compile(rb'"[^"]*"|(?m:^#.*)|[\[\]]')


def node_names(
    ids: list[str], attributes: Mapping[str, Sequence[Any]]
) -> tuple[list[str], list[str]]:
    """The names and a note: labels, if they are distinct and the ids are mere numbers."""
    if all(re.fullmatch(r"n?-?\d+", name) for name in ids):
        keys = [key for key in ("label", "Label", "name") if key in attributes]
        for key in keys:
            labels = [_text(label) for label in attributes[key]]
            if all(labels) and len(set(labels)) == len(labels):
                return labels, [f"names from {key!r}"] if labels != ids else []
        if keys:
            return ids, ["ids are the names, as labels repeat or are missing"]
    return ids, []


def weight_attribute(attributes: Collection[str], options: Options) -> tuple[str | None, list[str]]:
    """The edge attribute that holds the weights, and a note."""
    names = list(attributes)
    if options.ignore_weights:
        return None, []
    if options.weight is not None:
        require(
            options.weight in names,
            f"no edge attribute is called {options.weight!r}; "
            f"there are {headings.listed(names) or 'none'}",
        )
    found = names.index(options.weight) if options.weight else headings.named_weight(names)
    return (None, []) if found is None else (names[found], [f"weights from {names[found]!r}"])


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.16g}"
    return value or ""


def read_gml(path: Path, options: Options) -> Edges:
    data = as_utf8(blocks(path), options.encoding)
    depth = 0
    for token in _GML_TOKEN.finditer(data):
        depth += (token[0] == b"[") - (token[0] == b"]")
        if depth > limits.NESTING:
            limits.check(depth, limits.NESTING, "levels of nesting")
    # igraph obeys the first "directed", and would turn a numeric label such as 007 into 7.
    data = re.sub(rb"(?m)(^|\s)graph\s*\[", rb"\g<0> directed 1 ", data, count=1)
    data = re.sub(rb"(?m)^(\s*label\s+)([\d.+-]+)(?=\s)", rb'\1"\2"', data)
    # igraph decodes only some entities, so they are shielded from it and all decoded below.
    network = _load("GML", data.replace(b"&", b"&amp;"))
    attributes = {
        key: [_unescape(label) for label in network.vs[key]] for key in network.vs.attributes()
    }
    ids = [_text(number) for number in attributes.get("id", [])]
    require(len(ids) == network.vcount() and all(ids), "a node has no id")
    return _edges(network, *node_names(ids, attributes), data, options)


def _unescape(label: Any) -> Any:
    if isinstance(label, str) and "&" in label:
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), label)
    return label


def read_pajek(path: Path, options: Options) -> Edges:
    data = as_utf8(blocks(path), options.encoding)
    for size in re.findall(rb"(?i)\*vertices\s+(\d+)", data):
        limits.check(int(size), limits.NODES, "nodes")
    network = _load("Pajek", re.sub(rb"(?im)^(\s*)\*edges", rb"\1*arcs", data) + b"\n")
    ids = [str(i + 1) for i in range(network.vcount())]
    labels = {"label": network.vs["name"]} if "name" in network.vs.attributes() else {}
    return _edges(network, *node_names(ids, labels), data, options)


def _load(kind: str, data: bytes) -> Any:
    """Both readers mark the graph as directed first, so that each edge keeps its direction."""
    import igraph

    with parsing(kind), warnings.catch_warnings(action="ignore"), tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        try:
            return getattr(igraph.Graph, f"Read_{kind}")(file)
        except igraph.InternalError as error:
            raise ValueError(re.sub(r"^Error at \S+ | -- .*", "", str(error))) from error


def _edges(
    network: Any, names: list[str], notes: list[str], data: bytes, options: Options
) -> Edges:
    key, note = weight_attribute(network.es.attributes(), options)
    weights = (
        None if key is None else optional_weights([w if w != "" else None for w in network.es[key]])
    )
    # igraph gives NaN for an edge that lacks the attribute, which then counts 1.
    if (
        weights is not None
        and np.isnan(weights).any()
        and not re.search(rb"(?i)\s[+-]?nan\b", data)
    ):
        weights[np.isnan(weights)] = 1
    return Edges(objects(names), *igraph_ends(network), weights, notes + note)
