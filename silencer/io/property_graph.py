"""Nodes and edges with named attributes, as graph formats and graph libraries hold them."""

import html
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.wording import counted, listed, mention, quoted
from silencer.io.edge_list import Direction, EdgeList, objects
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.two_mode import with_sides

Values = dict[str, Any]

_LABELS = ("label", "Label", "name", "Name", "_graphml_vertex_id", "_nx_name")
# The attributes in which networkx and igraph keep the sides of a two-mode graph.
_SIDES = ("bipartite", "type")


@dataclass(eq=False)
class PropertyGraph:
    """One graph of a file, which its reader fills in."""

    name: str = ""
    #: The attributes of each node, by its id.
    nodes: dict[str, Values] = field(default_factory=dict)
    #: The source and the target of each edge in turn.
    ends: list[str] = field(default_factory=list)
    values: list[Values] = field(default_factory=list)
    undirected: list[bool] = field(default_factory=list)
    #: As in `EdgeList`.
    direction: Direction = "declared"
    #: In a file that declares two modes, the ids of the second.
    second_side: set[str] = field(default_factory=set)
    #: Where each edge stands, counted in `unit`.
    places: list[int] = field(default_factory=list)
    unit: str = "line"
    notes: list[str] = field(default_factory=list)

    def add(self, source: str, target: str, values: Values, undirected: bool, place: int) -> None:
        self.ends += source, target
        self.values.append(values)
        self.undirected.append(undirected)
        self.places.append(place)

    def place(self, edge: int) -> str:
        return f"{self.unit} {self.places[edge]}"

    def declare(self, name: str, values: Values, where: str = "") -> None:
        require(name not in self.nodes, f"{where}two nodes have the id {quoted(name)}")
        self.nodes[name] = values

    def resolve_ends(self, *aliases: Iterable[str | None]) -> None:
        """Make sure that the ends are ids of nodes.

        Where they are not, the first of `aliases`, which name each node in turn, that fits is used.
        """
        ends = set(self.ends)
        for names in () if ends <= self.nodes.keys() else aliases:
            ids = dict(zip(names, self.nodes, strict=False))
            if len(ids) == len(self.nodes) and ends <= ids.keys():
                self.ends = [ids[end] for end in self.ends]
                return
        for at, end in enumerate(self.ends):
            if end not in self.nodes:
                raise InputError(f"{self.place(at // 2)}: no node has the id {quoted(end)}")

    def edges(self, options: Options) -> EdgeList:
        index = {name: i for i, name in enumerate(dict.fromkeys(chain(self.nodes, self.ends)))}
        ends = np.fromiter(map(index.__getitem__, self.ends), np.int32)
        data = columns([self.nodes.get(name, {}) for name in index])
        names, notes = _names(list(index), data)
        undirected = np.array(self.undirected, bool)
        edges = EdgeList(objects(names), ends[::2], ends[1::2], None, self.notes + notes)
        edges = replace(edges, place=self.place, undirected=undirected, direction=self.direction)
        if self.second_side:
            edges = with_sides(edges, np.array([name in self.second_side for name in index]))
        return described(edges, data, columns(self.values), options)


def chosen(networks: list[PropertyGraph], options: Options) -> PropertyGraph:
    """The only graph of a file, or the one that the user names."""
    require(networks, "it holds no graph")
    names = [network.name for network in networks]
    titles = [name if name and names.count(name) == 1 else i for i, name in enumerate(names, 1)]
    if options.network is None:
        offers = (options.spelt({"network": title}) for title in titles[:8])
        require(len(names) == 1, f"it holds {len(names)} networks; pass {' or '.join(offers)}")
        return networks[0]
    keys = {str(i + 1): i for i in range(len(names))} | {str(t): i for i, t in enumerate(titles)}
    require(
        options.network in keys,
        f"no network is called {options.network!r}; the networks are {listed(titles)}",
    )
    at = keys[str(options.network)]
    networks[at].notes += mention("ignored network", titles[:at] + titles[at + 1 :])
    return networks[at]


def columns(items: Sequence[Mapping[Hashable, Any]] | Sequence[Values]) -> dict[str, Sequence[Any]]:
    """The values of each attribute, with None for an item that lacks it."""
    keys: dict[Any, None] = dict.fromkeys(chain.from_iterable(items))
    return {str(key): [item.get(key) for item in items] for key in keys}


def described(
    edges: EdgeList,
    of_nodes: Mapping[str, Sequence[Any]],
    of_edges: Mapping[str, Sequence[Any]],
    options: Options,
) -> EdgeList:
    """`edges` with the attributes of the nodes, and with weights from one attribute."""
    key = _weight_attribute(of_edges, options)
    notes, weights = [], None
    if key is not None:
        weights, missing = _weights(of_edges[key], edges.place)
        notes.append(f"weights from {key!r}")
        notes += [f"weight 1 for {counted(missing, 'edge')} without it"] if missing else []
    notes += mention("ignored edge attribute", (name for name in of_edges if name != key))
    data = {name: objects(values) for name, values in of_nodes.items()}
    notes += mention("node attribute", data)
    others = {name: objects(values) for name, values in of_edges.items() if name != key}
    for name in _SIDES:
        if set(map(number, of_nodes.get(name, ()))) == {0, 1}:
            edges = with_sides(edges, np.array(list(map(number, of_nodes[name]))))
    return replace(
        edges.noting(*notes), weights=weights, weight_name=key, node_data=data, edge_data=others
    )


def number(value: Any) -> float | None:
    """The number that an attribute holds, if any. graph-tool writes them in hexadecimal."""
    try:
        return float.fromhex(value) if isinstance(value, str) and "0x" in value else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def typed(word: str) -> int | float | str:
    """A number as a number, and any other text as it is."""
    with suppress(ValueError):
        return int(word)
    return word if (value := number(word)) is None else value


def unescaped(text: str, entity: str = r"&#?\w+;") -> str:
    """With entities such as &#233; as their characters, as GML and Pajek files hold them."""
    return re.sub(entity, lambda found: html.unescape(found[0]), text) if "&" in text else text


def _names(ids: list[str], data: dict[str, Sequence[Any]]) -> tuple[list[str], list[str]]:
    """The names and a note: labels, if they are distinct and the ids are mere numbers."""
    keys = [key for key in _LABELS if key in data]
    if not keys or not all(re.fullmatch(r"(n?-?\d+(::)?)+", name) for name in ids):
        return ids, []
    for key in keys:
        labels = [
            f"{v:.16g}" if isinstance(v, float) else str(v) for v in data[key] if v is not None
        ]
        if all(labels) and len(set(labels)) == len(ids):
            del data[key]
            return labels, [f"names from {key!r}"] if labels != ids else []
    return ids, ["ids are the names, as labels repeat or are missing"]


def _weight_attribute(attributes: Mapping[str, Sequence[Any]], options: Options) -> str | None:
    if options.ignore_weights:
        return None
    if options.weight is not None:
        require(
            options.weight in attributes,
            f"no edge attribute is called {options.weight!r}; "
            f"there are {listed(attributes) or 'none'}",
        )
        return str(options.weight)
    if any(value not in (None, "") for value in attributes.get("weight", ())):
        return "weight"
    firsts = {k: next((v for v in vs if v is not None), None) for k, vs in attributes.items()}
    numeric = [key for key, first in firsts.items() if number(first) is not None]
    if (found := headings.named_weight(numeric)) is not None:
        return numeric[found]
    for key in numeric:
        ancillary = headings.has(key, headings.TIMES | headings.DETAILS)
        if not ancillary and any((number(value) or 0) < 0 for value in attributes[key]):
            raise InputError(
                f"the edge attribute {key!r} is negative for some edges, which may be no ties; "
                f"pass {options.spelt({'weight': key, 'drop_negative': True})} "
                f"or {options.spelt({'ignore_weights': True})}"
            )
    return None


def _weights(values: Sequence[Any], place: Callable[[int], str] | None) -> tuple[Array, int]:
    """The weights, and how many edges lack one and so count 1."""
    missing = [value is None or (isinstance(value, str) and not value) for value in values]
    weights = [1.0 if lacks else number(v) for v, lacks in zip(values, missing, strict=True)]
    if None in weights:
        edge = weights.index(None)
        where = f"{place(edge)}: " if place else ""
        raise InputError(f"{where}the weight {quoted(values[edge])} is not a number")
    return np.array(weights, np.float64), sum(missing)
