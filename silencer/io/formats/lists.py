"""Formats with a node and its neighbours on a line: networkx's adjacency lists, and SIF."""

import re
from pathlib import Path
from unicodedata import normalize

from silencer.core.errors import InputError, require
from silencer.core.wording import mention
from silencer.io.files import as_utf8, parsing, short_lines
from silencer.io.options import Options
from silencer.io.property_graph import PropertyGraph
from silencer.io.tables import headings

_FRACTION = re.compile(r"-?\d\.\d+")
_AS_TABLE = "pass --format edgelist to read it as a table"


def read_sif(path: Path, options: Options) -> list[PropertyGraph]:
    """Cytoscape's lines of a source, a type of interaction and one or more targets."""
    lines, network, types = _lines(path, options), PropertyGraph(), set()
    separator = options.separator or ("\t" if any("\t" in row for row in lines.values()) else None)
    for line, row in lines.items():
        source, *rest = [word for word in map(str.strip, row.split(separator)) if word] or [row]
        require(
            len(rest) != 1,
            f"line {line}: SIF has a source, a type and a target; "
            "pass --format edgelist for a table of two columns",
        )
        if rest and not network.nodes and headings.has(rest[0], {"interaction", "type"}):
            headed = headings.paired_ends([source, rest[1]])
            require(not headed, f"line {line}: SIF has no header; {_AS_TABLE}")
        network.nodes[source] = {}
        for target in rest[1:]:
            network.add(source, target, {}, True, line)
            types.add(rest[0])
    _check_no_weights(network)
    network.notes += mention("interaction type", sorted(types))
    return [network]


def read_adjlist(path: Path, options: Options) -> list[PropertyGraph]:
    import networkx

    rows = [row.partition(" #")[0].strip() for row in _lines(path, options).values()]
    marks = [mark for mark in "\t ,;" if any(mark in row.partition("{")[0] for row in rows)]
    separator = options.separator or (marks[0] if marks and marks[0] != " " else None)
    require(
        not any(re.match(r"\([^)]*, ", row) for row in rows[:1] if separator is None),
        "the names hold spaces, which also separate them; write it with a tab as the delimiter",
    )
    multiline = _is_multiline(rows, separator)
    parse = networkx.parse_multiline_adjlist if multiline else networkx.parse_adjlist
    if multiline:  # networkx cannot read back the NumPy numbers that it writes
        rows = [re.sub(r"\bnp\.\w+\(([^()]*)\)", r"\1", row) for row in rows]
    with parsing("adjacency list"):
        graph = parse(iter(rows), "\0", separator, create_using=networkx.MultiDiGraph)
    network = PropertyGraph(
        nodes={name: {} for name in graph if name}, unit="edge", direction="list"
    )
    for at, (source, target, values) in enumerate(graph.edges(data=True), 1):
        if target:
            network.add(source, target, values, False, at)
    _check_no_weights(network)
    # networkx leaves out a dictionary that it cannot evaluate.
    require(
        sum(map(bool, network.values)) == sum("{'" in row for row in rows if multiline),
        "the attributes of some edges cannot be read; save it as GraphML",
    )
    return [network]


def _check_no_weights(network: PropertyGraph) -> None:
    """A fraction that stands among the neighbours, where no line starts with one, is a weight."""
    sources, targets = (list(filter(_FRACTION.fullmatch, network.ends[i::2])) for i in (0, 1))
    if targets and not sources:
        raise InputError(f"{targets[0]!r} is a weight, and would be a node; {_AS_TABLE}")


def _is_multiline(rows: list[str], separator: str | None) -> bool:
    """Whether each node's line counts the lines under it, which hold one neighbour each."""
    at, some = 0, False
    while at < len(rows):
        words = rows[at].split(separator)
        if len(words) != 2 or not words[1].isdecimal() or len(words[1]) > 9:
            return False
        block = rows[at + 1 : (at := at + 1 + int(words[1]))]
        if not all(row.endswith("}") or len(row.split(separator)) == 1 for row in block):
            return False
        some = some or bool(block)
    return some and at == len(rows)


def _lines(path: Path, options: Options) -> dict[int, str]:
    """The lines that are neither empty nor comments, by their numbers."""
    rows = normalize("NFC", as_utf8(short_lines(path), options.encoding).decode()).split("\n")
    marks = () if options.comments is False else ("#",)
    return {i: row for i, row in enumerate(rows, 1) if row.strip() and not row.startswith(marks)}
