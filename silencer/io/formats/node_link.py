"""Graphs in JSON: node-link, as networkx and D3 have it, and Cytoscape's elements.

The json module reads the file. networkx's own converters are not used, as they keep only the last
of repeated edges, and turn D3's positions into further nodes.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from silencer.core.errors import require
from silencer.io import limits
from silencer.io.files import as_utf8, blocks, parsing
from silencer.io.options import Options
from silencer.io.property_graph import PropertyGraph, Values

_UNKNOWN = "it is neither node-link JSON, with nodes and links, nor Cytoscape's, with elements"


def read_json(path: Path, options: Options) -> list[PropertyGraph]:
    data = as_utf8(blocks(path), options.encoding)
    marks = np.frombuffer(re.sub(rb'"(?:[^"\\]++|\\.)*+"|[^"\[\]{}]++', b"", data), np.uint8)
    depths = np.cumsum(np.where(np.isin(marks, list(b"[{")), 1, -1))
    limits.check(int(depths.max(initial=0)), limits.NESTING, "levels of nesting")
    with parsing("JSON"):
        document = json.loads(data)
    graphs = [document]
    if isinstance(document, dict) and not {"links", "edges", "elements", "adjacency"} & {*document}:
        # The JSON Graph Format wraps its graphs.
        graphs = document.get("graphs") or [document.get("graph")]
    require(isinstance(graphs, list), _UNKNOWN)
    return [_network(graph) for graph in graphs]


def _network(graph: Any) -> PropertyGraph:
    nodes, links = _items(graph)
    about = graph if isinstance(graph, dict) else {}
    network = PropertyGraph(str(about.get("label") or about.get("id") or ""), unit="edge")
    for at, values in enumerate(nodes):
        name = values.pop("id") if "id" in values else values.pop("key", at)
        network.declare(_text(name), values)
    network.direction = "declared" if about.get("directed") else "list"
    undirected = about.get("directed") is False
    for at, values in enumerate(links, 1):
        keys = ("source", "target") if "source" in values else ("from", "to")
        source, target = (values.pop(key, None) for key in keys)
        require(None not in (source, target), f"edge {at} needs a source and a target")
        network.add(_text(source), _text(target), values, undirected, at)
    if nodes:  # an edge may also give its ends by their positions or their names
        network.resolve_ends(map(str, range(len(nodes))), (str(n.get("name")) for n in nodes))
    return network


def _items(graph: Any) -> tuple[list[Values], list[Values]]:
    """The attributes of the nodes and of the edges."""
    graph = graph.get("elements", graph) if isinstance(graph, dict) else graph
    if isinstance(graph, list):
        items = _flat(graph)
        is_edge = [{"source", "target"} <= {*item} or {"from", "to"} <= {*item} for item in items]
        require(any(is_edge), _UNKNOWN)
        nodes, links = ([i for i, e in zip(items, is_edge, strict=True) if e == k] for k in (0, 1))
        return nodes, links
    require(isinstance(graph, dict) and {"links", "edges", "adjacency"} & {*graph}, _UNKNOWN)
    nodes, links = _flat(graph.get("nodes", [])), graph.get("links") or graph.get("edges") or []
    cause = "networkx's adjacency JSON is not read; write it with node_link_data"
    require("adjacency" not in graph, cause)
    return nodes, _flat(links, ("source", "target", "weight"))


def _flat(items: Any, fields: tuple[str, ...] = ("id",)) -> list[Values]:
    """Each item as one dictionary, with what it keeps under data, attributes or metadata."""
    if isinstance(items, dict):
        items = [{"id": key} | (v if isinstance(v, dict) else {}) for key, v in items.items()]
    require(isinstance(items, list), _UNKNOWN)
    flat = []
    for item in items:
        if not isinstance(item, dict):
            cells = item if isinstance(item, list) and len(fields) > 1 else [item]
            require(len(cells) <= len(fields), _UNKNOWN)
            item = dict(zip(fields, cells, strict=False))
        for key in ("data", "attributes", "metadata"):
            if isinstance(item.get(key), dict):
                inner = item.pop(key)
                item = item | inner if key == "data" else inner | item
        flat.append(item)
    return flat


def _text(name: Any) -> str:
    """A node's id as text. D3 puts the node itself in an edge, and networkx a list for a tuple."""
    if isinstance(name, dict):
        return _text(name.get("id", name.get("index")))
    return str(tuple(name) if isinstance(name, list) else name)
