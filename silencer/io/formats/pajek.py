"""Pajek networks and projects, and Infomap's variant of them.

They are parsed here, as igraph stops reading at a blank line and shifts the weights after a list
section, and networkx reads one section of edges only.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from silencer.core.errors import InputError, require
from silencer.core.wording import listed, mention
from silencer.io import limits
from silencer.io.edge_list import Direction
from silencer.io.files import read_text
from silencer.io.options import Options
from silencer.io.property_graph import PropertyGraph, number, typed, unescaped

_WORD = re.compile(r'"(.*?)"(?=\s|$)|(\S+)')
_PAIRS = {"edges", "arcs", "links"}
_EDGES = _PAIRS | {"edgeslist", "arcslist", "matrix"}
_DIRECTIONS: dict[str, Direction] = {"links": "list", "matrix": "matrix"}
_NODE_DATA = {"partition", "vector"}
_LAYERED = {"intra", "inter", "multilayer", "multiplex", "states"}


@dataclass
class _Section:
    line: int
    kind: str
    title: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_pajek(path: Path, options: Options) -> list[PropertyGraph]:
    parts: list[list[_Section]] = []
    for section in _sections(read_text(path, options.encoding)):
        require(
            section.kind not in _LAYERED,
            f"line {section.line}: Infomap's multilayer and state networks are not read; "
            "save the links as a table of source and target",
        )
        repeated = parts and any(before.kind == section.kind == "vertices" for before in parts[-1])
        if not parts or section.kind == "network" or repeated:
            parts.append([])
        parts[-1].append(section)
    sections = [section for part in parts for section in part]
    limits.check(sum(_sizes(s)[0] for s in sections if s.kind == "vertices"), limits.NODES, "nodes")
    return [_network(part) for part in parts if any(s.kind in _EDGES for s in part)]


def _sizes(vertices: _Section) -> list[int]:
    """The number of nodes and, in a two-mode network, that of the first kind."""
    return [int(word[:100]) for word in vertices.title[:2] if word.isdecimal()] or [0]


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    for line, row in enumerate(text.split("\n"), 1):
        if not (row := row.strip()) or row[0] in "%#":
            continue
        if row[0] == "*":
            row = "*" + row[1:].lstrip()
        words = (
            [bare or string for string, bare in _WORD.findall(row)] if '"' in row else row.split()
        )
        if row[0] == "*":
            kind = words[0][1:].lower().replace("nodes", "vertices")
            if kind == "vertices" and sections and _heads_values(sections[-1]):
                continue
            sections.append(_Section(line, kind, words[1:]))
        elif sections:
            sections[-1].rows.append((line, words))
        else:
            raise InputError(
                f"line {line}: not a valid Pajek file, which starts with *Vertices; "
                "pass --format edgelist for a list of edges"
            )
    return sections


def _heads_values(section: _Section) -> bool:
    """Whether a *Vertices line after this one only counts its values."""
    return section.kind in (*_NODE_DATA, "permutation", "hierarchy") and not section.rows


def _network(sections: list[_Section]) -> PropertyGraph:
    network = PropertyGraph(" ".join(sections[0].title) if sections[0].kind == "network" else "")
    sizes, relations, skipped = [0], [], []
    for section in sections:
        if section.kind == "vertices":
            sizes = _sizes(section)
            for _, (name, *rest) in section.rows:
                label = {"label": unescaped(rest[0], r"&#\w+;")} if rest else {}
                network.declare(_id(name), label)
            # Infomap may count from 0.
            ends = (words[:2] for s in sections if s.kind in _PAIRS for _, words in s.rows)
            first = 0 if "0" in (network.nodes or {w for pair in ends for w in pair}) else 1
            if len(network.nodes) < sizes[0]:
                network.nodes = {str(i): {} for i in range(first, first + sizes[0])} | network.nodes
        elif section.kind in _EDGES:
            relations.append(" ".join(section.title).lstrip(":"))
            undirected = section.kind.startswith("edges")
            network.direction = _DIRECTIONS.get(section.kind, network.direction)
            for line, source, target, weight in _edges(section, sizes):
                values = {} if weight is None else {"weight": weight}
                network.add(source, target, values, undirected, line)
        elif section.kind in _NODE_DATA and len(section.rows) == len(network.nodes):
            title = " ".join(section.title) or section.kind
            for i, (_, words) in enumerate(section.rows, 1):
                network.nodes.get(str(i), {})[title] = typed(words[0])
        elif section.kind != "network":
            skipped.append(f"*{section.kind}")
    if len(sizes) > 1:
        network.second_side = {str(i + 1) for i in range(sizes[1], sizes[0])}
        network.direction = "none" if network.direction == "matrix" else network.direction
    if network.nodes:
        _resolve_ends(network)
    if len(titles := [t for t in dict.fromkeys(relations) if t and not t.isdecimal()]) > 1:
        network.notes.append(f"joined the relations {listed(titles)}")
    network.notes += mention("ignored section", skipped)
    return network


def _edges(section: _Section, sizes: list[int]) -> Iterator[tuple[int, str, str, str | None]]:
    """The line, the source, the target and the weight of each edge."""
    if section.kind == "matrix":
        # The matrix of a two-mode network has a row for each node of the first kind.
        height, shift = (sizes[1], sizes[1]) if len(sizes) > 1 else (sizes[0], 0)
        breadth = sizes[0] - shift
        cells = [(line, word) for line, words in section.rows for word in words]
        require(
            len(cells) == height * breadth,
            f"line {section.line}: the matrix has {len(cells):,} entries, not {height * breadth:,}",
        )
        for at, (line, cell) in enumerate(cells):
            if number(cell) != 0:
                yield line, str(at // breadth + 1), str(at % breadth + shift + 1), cell
        return
    for line, words in section.rows:
        if words[0].endswith(":"):  # the number of a relation
            words = words[1:]
        if section.kind.endswith("list"):
            yield from ((line, words[0], target.lstrip("-"), None) for target in words[1:])
        elif len(words) < 2:
            raise InputError(f"line {line}: the edge has no target")
        else:
            # A word in place of the weight starts the drawing's parameters, such as "c Blue",
            # and a bracket starts the times at which the edge exists.
            drawn = len(words) > 3 and words[2].isalpha()
            weighted = len(words) > 2 and not drawn and not words[2].startswith("[")
            yield line, words[0], words[1], words[2] if weighted else None


def _resolve_ends(network: PropertyGraph) -> None:
    """An edge may give its ends by their labels, or by ids with zeros in front."""
    try:
        network.resolve_ends(values.get("label") for values in network.nodes.values())
    except InputError:
        network.ends = list(map(_id, network.ends))
        network.resolve_ends()


def _id(word: str) -> str:
    return word.lstrip("0") or "0"
