"""GraphML and GEXF, which both list nodes and edges with keyed attributes.

They are streamed through expat: the readers of networkx and igraph lose the direction of an
undirected edge, which the rule for repeated weights needs, and cannot say where a bad one stands.
"""

from collections import defaultdict
from pathlib import Path
from xml.parsers import expat

import numpy as np

from silencer.core.errors import InputError, require
from silencer.io import limits
from silencer.io.edges import Edges, objects
from silencer.io.files import blocks
from silencer.io.formats.networks import node_names, weight_attribute
from silencer.io.options import Options


def read_markup(path: Path, options: Options) -> Edges:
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

    ids, lines = list(document.index), document.lines
    labels = {
        key: [values.get(i) for i in range(len(ids))]
        for key, values in document.values["node"].items()
    }
    names, notes = node_names(ids, labels)
    key, note = weight_attribute(document.values["edge"], options)
    weights = None
    if key is not None:
        given, weights = document.values["edge"][key], np.empty(len(lines))
        for edge, line in enumerate(lines):
            text = given.get(edge, document.defaults.get(("edge", key), "1"))
            try:
                weights[edge] = float(text)
            except ValueError:
                raise InputError(f"line {line}: the weight {text!r} is not a number") from None
    ends = np.array(document.ends, np.int32).reshape(-1, 2)
    return Edges(
        objects(names),
        ends[:, 0],
        ends[:, 1],
        weights,
        notes + note,
        lambda edge: f"line {lines[edge]}",
    )


class _Document:
    def __init__(self) -> None:
        self.index: dict[str, int] = {}
        self.ends: list[int] = []
        self.lines: list[int] = []
        #: By "node" or "edge", then the attribute's name, then the item's number.
        self.values: dict[str, dict[str, dict[int, str]]] = {
            kind: defaultdict(dict) for kind in ("node", "edge")
        }
        self.defaults: dict[tuple[str, str], str] = {}
        self._titles: dict[tuple[str, str], str] = {}
        self._open: list[tuple[str, dict[str, str], int]] = []
        self._text: list[str] = []
        self._graphs = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = lambda *_: require(False, "XML entities are not read")

    def _node(self, name: str | None) -> int:
        if name is None:
            raise InputError("a node needs an id, and an edge a source and a target")
        return self.index.setdefault(name, len(self.index))

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag, number, depth = tag.rpartition(":")[2], -1, len(self._open)
        self._text.clear()
        if depth >= limits.NESTING:
            limits.check(depth + 1, limits.NESTING, "levels of nesting")
        if not depth:
            require(tag in ("graphml", "gexf"), f"<{tag}> starts neither GraphML nor GEXF")
        elif tag == "node":
            number = self._node(given.get("id"))
            if "label" in given:
                self.values[tag]["label"][number] = given["label"]
        elif tag == "edge":
            number = len(self.lines)
            self.ends += self._node(given.get("source")), self._node(given.get("target"))
            self.lines.append(self.parser.CurrentLineNumber)
            if "weight" in given:
                self.values[tag]["weight"][number] = given["weight"]
        elif tag in ("key", "attribute"):
            title = given.get("attr.name") or given.get("title") or ""
            for kind in self._kinds(given):
                self._titles[kind, given.get("id", "")] = title
        elif tag == "graph" and depth == 1:
            self._graphs += 1
            require(self._graphs == 1, "a second graph starts here; a file must hold one")
        elif tag == "hyperedge":
            raise InputError("hyperedges are not read")
        self._open.append((tag, given, number))

    def _kinds(self, declaration: dict[str, str]) -> list[str]:
        """Whether an attribute is declared for nodes, edges or both."""
        scope = declaration.get("for") or next(
            (given.get("class") for tag, given, _ in self._open if tag == "attributes"), "all"
        )
        return [kind for kind in self.values if scope in (kind, "all")]

    def _end(self, _: str) -> None:
        tag, given, _number = self._open.pop()
        if tag == "default":
            declaration = self._open[-1][1]
            for kind in self._kinds(declaration):
                title = self._titles.get((kind, declaration.get("id", "")), "")
                self.defaults[kind, title] = "".join(self._text)
        elif tag in ("data", "attvalue") and len(self._open) > 1:
            kind, _given, number = self._open[-1 if tag == "data" else -2]
            key = given.get("key") or given.get("for") or given.get("id", "")
            if kind in self.values and (title := self._titles.get((kind, key), key)):
                self.values[kind][title][number] = given.get("value", "".join(self._text))
