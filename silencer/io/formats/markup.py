"""GraphML and GEXF, which both list nodes and edges with keyed attributes.

They are streamed through expat: the readers of networkx and igraph refuse or drop some of what
other programs write, and cannot say where a bad weight stands.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.parsers import expat

from silencer.core.errors import InputError, require
from silencer.io import limits
from silencer.io.files import blocks
from silencer.io.options import Options
from silencer.io.property_graph import PropertyGraph, Values, number, typed

_NUMBERS = {"int", "integer", "long", "short", "byte", "float", "double"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_OVER_TIME = "added up the values that an edge has over time"


def read_markup(path: Path, options: Options) -> list[PropertyGraph]:
    document = _Document()
    try:
        for block in blocks(path):
            document.parser.Parse(block)
        document.parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"line {error.lineno}: not valid XML: {cause}") from error
    except (ValueError, LookupError) as error:
        raise InputError(f"line {document.parser.CurrentLineNumber}: {error}") from error
    return document.networks


@dataclass
class _Key:
    """The declaration of an attribute. One that holds a drawing has no title."""

    title: str
    type: str | None = None

    def value(self, text: str) -> Any:
        if self.type == "boolean":
            return _BOOLEANS.get(text.strip().lower(), text)
        return typed(text) if self.type in _NUMBERS else text


class _Document:
    def __init__(self) -> None:
        self.networks: list[PropertyGraph] = []
        #: By "node" or "edge", and then by id or title.
        self._keys: dict[str, dict[str, _Key]] = {"node": {}, "edge": {}}
        self._defaults: dict[str, Values] = {"node": {}, "edge": {}}
        #: The open elements: the tag, its XML attributes, and the values of a node or an edge.
        self._open: list[tuple[str, dict[str, str], Values]] = []
        self._text: list[str] = []
        self._timed: set[str] = set()
        self._direction = ""
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = lambda *_: require(False, "XML entities are not read")

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag, depth = tag.rpartition(":")[2], len(self._open)
        values: Values = {}
        if depth and self._open[-1][0] == "NodeLabel":  # its text comes before its children
            self._drawn_label()
        self._text.clear()
        if depth >= limits.NESTING:
            limits.check(depth + 1, limits.NESTING, "levels of nesting")
        if not depth:
            require(tag in ("graphml", "gexf"), f"<{tag}> starts neither GraphML nor GEXF")
        elif tag == "edge":
            values = self._edge(given)
        elif tag == "node":
            require("id" in given and self.networks, "a node needs an id, and a graph around it")
            values = self.networks[-1].nodes.setdefault(given["id"], dict(self._defaults[tag]))
            if "label" in given:
                values["label"] = given["label"]
        elif tag in ("key", "attribute"):
            name, kind = given.get("id", ""), given.get("attr.type") or given.get("type")
            title = given.get("attr.name") or given.get("title") or name
            # Gephi's weights that change over time have this id, whatever their title.
            title = "" if "yfiles.type" in given else name if name == "weight" else title
            for scope in self._scopes(given):
                self._keys[scope][name] = _Key(title, kind)
        elif tag == "graph" and depth == 1:
            self.networks.append(PropertyGraph(given.get("id", "")))
            self._direction = given.get("edgedefault") or given.get("defaultedgetype", "undirected")
        elif tag == "hyperedge":
            raise InputError("hyperedges are not read")
        self._open.append((tag, given, values))

    def _edge(self, given: dict[str, str]) -> Values:
        if "source" not in given or "target" not in given or not self.networks:
            raise InputError("an edge needs a source and a target, and a graph around it")
        values = dict(self._defaults["edge"])
        if "weight" in given:
            values["weight"] = given["weight"]
        undirected = given.get("type", self._direction) != "directed"
        if "directed" in given:
            undirected = given["directed"] in ("false", "0")
        line = self.parser.CurrentLineNumber
        self.networks[-1].add(given["source"], given["target"], values, undirected, line)
        self._timed.clear()
        return values

    def _scopes(self, declaration: dict[str, str]) -> list[str]:
        """Whether an attribute is declared for nodes, edges or both."""
        scope = declaration.get("for") or next(
            (given.get("class") for tag, given, _ in self._open if tag == "attributes"), "all"
        )
        return [kind for kind in self._keys if scope in (kind, "all")]

    def _end(self, _: str) -> None:
        tag, given, _values = self._open.pop()
        if tag in ("data", "attvalue") and len(self._open) > 1:
            kind, _given, values = self._open[-1 if tag == "data" else -2]
            name = given.get("key") or given.get("for") or given.get("id", "")
            if kind in self._keys and (key := self._keys[kind].get(name) or _Key(name)).title:
                value = key.value(given.get("value", "".join(self._text)))
                if kind == "edge" and tag == "attvalue":
                    value = self._over_time(key.title, values.get(key.title), value)
                values[key.title] = value
        elif tag == "default":
            declaration = self._open[-1][1]
            for scope in self._scopes(declaration):
                if (key := self._keys[scope].get(declaration.get("id", ""), _Key(""))).title:
                    self._defaults[scope][key.title] = key.value("".join(self._text))
        elif tag in ("NodeLabel", "Label.Text"):
            self._drawn_label()

    def _over_time(self, title: str, earlier: Any, value: Any) -> Any:
        """The first value of an edge replaces its static one, and further numbers add to it."""
        first, second = number(earlier), number(value)
        if title in self._timed and first is not None and second is not None:
            if _OVER_TIME not in self.networks[-1].notes:
                self.networks[-1].notes.append(_OVER_TIME)
            return first + second
        self._timed.add(title)
        return value

    def _drawn_label(self) -> None:
        """yEd keeps a node's label inside its drawing."""
        owners = [(tag, values) for tag, _, values in self._open if tag in ("node", "edge")]
        if owners and owners[-1][0] == "node" and (label := "".join(self._text).strip()):
            owners[-1][1].setdefault("label", label)
