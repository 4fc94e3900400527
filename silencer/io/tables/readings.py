"""Reading a table on evidence.

`propose` lists the readings that the options and the evidence leave open. `judge` takes the
reading if there is one, and otherwise asks, with the options that select each.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from silencer.core.errors import InputError, require
from silencer.io.edges import Edges, first_edge
from silencer.io.options import Options
from silencer.io.tables import evidence, headings, listings, margins, matrix
from silencer.io.tables.table import HEAD_ROWS, Table
from silencer.io.wording import listed, quoted

_MOST_SHOWN = 8


@dataclass(frozen=True)
class Reading:
    """One way to read a table, with the doubts met on the way and the options that settle them."""

    table: Table
    options: Options
    layout: str = "edges"
    ends: tuple[int, int] = (0, 1)
    weight: int | None = None
    #: Whether the first column of a matrix names its rows.
    named: bool = False
    two_mode: bool = False
    doubts: tuple[str, ...] = ()
    advice: dict[str, Any] = field(default_factory=dict)

    def fork(self, doubt: str, ways: Iterable[tuple[dict, dict]]) -> list["Reading"]:
        """A reading for each way, which is a pair of options to advise and fields to change."""
        ways = list(ways)
        if len(ways) == 1:
            return [replace(self, **ways[0][1])]
        doubts = (*self.doubts, doubt)
        return [replace(self, doubts=doubts, advice=self.advice | a, **c) for a, c in ways]

    def edges(self) -> Edges:
        if self.layout == "matrix":
            return listings.from_matrix(self.table, self.named, self.two_mode, self.options)
        if self.layout == "neighbours":
            return listings.from_neighbours(self.table, self.two_mode, self.options)
        options = replace(self.options, layout=self.advice.get("layout", self.options.layout))
        return listings.from_edges(self.table, self.ends, self.weight, self.two_mode, options)


def propose(table: Table, options: Options) -> list[Reading]:
    if table.headed:
        options = replace(options, header=True, skip_rows=None)
    readings = [Reading(table, options)]
    for step in (_start, _shape, _header, _layout, _ends, _mode, _weight):
        readings = [way for reading in readings for way in step(reading)][: 2 * _MOST_SHOWN]
    return readings


def judge(table: Table, readings: list[Reading]) -> Edges:
    if len(readings) == 1:
        return readings[0].edges()
    offers, doubts, errors = [], readings[0].doubts, []
    for reading in readings:
        # Only options that work are offered. The first rows are enough to try a list.
        rows = slice(None if reading.layout == "matrix" else HEAD_ROWS)
        try:
            edge = first_edge(replace(reading, table=reading.table.cut(rows)).edges())
        except InputError as error:
            errors.append(error)
            continue
        if edge:
            offers.append(f"{reading.options.spelt(reading.advice)} ({edge})")
    if not offers:
        raise errors[0] if errors else InputError("the graph has no edges")
    shown = ((table.separator or ",").join(row[: margins.width(row)]) for row in table.head[:3])
    raise InputError(
        f"{table.place(0)}: {', and '.join(doubts)}. The first rows are {listed(shown)}. "
        f"Pass {' or '.join(offers[:_MOST_SHOWN])}"
    )


def _start(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    if options.skip_rows is not None:
        tops = [int(table.lines.searchsorted(options.skip_rows, "right"))]
    else:
        untitled = options.layout == "neighbours" or table.headed
        tops = [0] if untitled else margins.starts(table, options.header is not False)
    skipped = [int(table.lines[top - 1]) if top else 0 for top in tops]
    return reading.fork(
        "the first row could be an edge, or a title or a count above the table",
        (
            ({"skip_rows": n}, {"table": margins.below(table, top)})
            for top, n in zip(tops, skipped, strict=True)
        ),
    )


def _shape(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    told = options.layout or options.source or options.weight
    answers = [options.layout == "matrix"] if told else matrix.is_matrix(table, options.header)
    ways: list[tuple[dict, dict]] = []
    if True in answers:
        rows, named = matrix.framed(table, options.header)
        ways.append(({"layout": "matrix"}, {"layout": "matrix", "table": rows, "named": named}))
    if False in answers:
        ways.append(({"layout": "edges"}, {}))
    return reading.fork("it could be an adjacency matrix or a list of edges", ways)


def _header(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    if reading.layout == "matrix":
        return [reading]
    asked = {options.source, options.target, options.weight}
    if options.header is not None:
        answers = [options.header]
    elif any(cell in asked and not cell.isdecimal() for cell in table.head[0]):
        answers = [True]
    else:
        answers = margins.is_header(table)
    return reading.fork(
        f"{listed(filter(None, table.head[0]))} could be a header or an edge",
        (({"header": h}, {"table": listings.unpacked(margins.body(table, h))}) for h in answers),
    )


def _layout(reading: Reading) -> list[Reading]:
    options = reading.options
    if reading.layout == "matrix" or options.layout or options.source or options.weight:
        return [replace(reading, layout=options.layout or reading.layout)]
    layouts = ["neighbours", "edges"] if evidence.lists_neighbours(reading.table) else ["edges"]
    return reading.fork(
        "a row could be one edge, or a node and its neighbours",
        (({"layout": layout}, {"layout": layout}) for layout in layouts),
    )


def _ends(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    if reading.layout != "edges":
        return [reading]
    if options.source is not None and options.target is not None:
        pairs = [(_find(options.source, table), _find(options.target, table))]
        require(pairs[0][0] != pairs[0][1], "--source and --target name the same column")
    else:
        weight = _find(options.weight, table) if options.weight else None
        pairs = evidence.ends(table, headings.named_weight(table.names))
        pairs = [pair for pair in pairs if weight not in pair] or evidence.ends(table, weight)
    return reading.fork(
        "it is unclear which columns hold the ends of an edge",
        (
            ({"source": table.title(i), "target": table.title(j)}, {"ends": (i, j)})
            for i, j in pairs
        ),
    )


def _mode(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    doubt = "the two ends could be one kind of node, or two kinds (a bipartite graph)"
    if options.two_mode is not None or reading.layout == "neighbours":
        answers = [bool(options.two_mode)]
    elif reading.layout == "matrix":
        answers = matrix.two_mode(table, reading.named)
        rows, columns = map(set, matrix.labels(table, reading.named))
        doubt = f"{listed(sorted(rows ^ columns), 3)} name only a row or only a column, so they "
        doubt += "are misspelt, or further nodes, or the matrix has two kinds (is bipartite)"
    else:
        answers = evidence.two_mode(table, reading.ends, options.source is not None)
    return reading.fork(doubt, (({"two_mode": two}, {"two_mode": two}) for two in answers))


def _weight(reading: Reading) -> list[Reading]:
    table, options = reading.table, reading.options
    if reading.layout != "edges" or options.ignore_weights:
        return [reading]
    if options.weight is not None:
        weight = _find(options.weight, table)
        require(weight not in reading.ends, "--weight names a column that holds an end of the edge")
        return [replace(reading, weight=weight)]
    columns = evidence.weights(table, reading.ends)
    ways: list[tuple[dict, dict]] = []
    for column in columns:
        advice: dict = (
            {"ignore_weights": True} if column is None else {"weight": table.title(column)}
        )
        if column is not None and any(cell[0] == "-" for cell in table.values(column)):
            advice["drop_negative"] = True
        ways.append((advice, {"weight": column}))
    titles = listed(table.title(column) for column in columns if column is not None)
    return reading.fork(
        f"the numbers in column {titles} could be weights (0 or less is no tie) or other details",
        ways,
    )


def _find(wanted: str, table: Table) -> int:
    """The column that a user means by a heading, or by its position in the file."""
    for normal in (str, headings.words):
        found = [i for i, name in enumerate(table.names) if name and normal(name) == normal(wanted)]
        require(len(found) < 2, f"several columns are headed {wanted!r}; give the position of one")
        if found:
            return found[0]
    require(
        wanted.isdecimal() and int(wanted) in table.positions,
        f"no column is called {quoted(wanted)}; "
        f"the columns are {listed(map(table.title, range(len(table.names))))}",
    )
    return table.positions.index(int(wanted))
