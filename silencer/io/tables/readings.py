"""Reading a table on evidence.

`propose` lists the readings that the options and the evidence leave open. `judge` takes the
reading if there is one, and otherwise asks, with the options that tell the readings apart.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product, repeat
from typing import Any

from silencer.core.errors import InputError, require
from silencer.core.wording import listed, quoted
from silencer.io.edge_list import EdgeList, first_edge
from silencer.io.options import Options
from silencer.io.tables import evidence, headings, listings, matrix, trimming
from silencer.io.tables.listings import Reading
from silencer.io.tables.table import HEAD_ROWS, Table

_MOST_SHOWN = 8


def _choices(reading: Reading) -> list[tuple[str, dict[str, Any]]]:
    """Each doubt in the order of `propose`, with the options that settle it as `reading` does."""
    table = reading.table
    ends = dict(zip(("source", "target"), map(table.title, reading.ends), strict=True))
    weight: dict[str, Any] = {"ignore_weights": True}
    if reading.weight is not None:
        weight = {"weight": table.title(reading.weight)}
        if any(cell[0] == "-" for cell in table.values(reading.weight)):
            weight["drop_negative"] = True
    layouts = "a row could be one edge, a row of a matrix, or a node and its neighbours"
    kinds = "the two ends could be one kind of node, or two kinds (a bipartite graph)"
    if reading.layout == "matrix":
        rows, columns = map(set, matrix.split_names(table)[1:])
        kinds = f"{listed(sorted(rows ^ columns), 3)} name only a row or only a column, so they"
        kinds += " are misspelt, or further nodes, or the matrix has two kinds (is bipartite)"
    return [
        ("the first row could be an edge, a title or a count", {"skip_rows": reading.skip_rows}),
        (layouts, {"layout": reading.layout}),
        ("the first row could be a header or an edge", {"header": reading.header}),
        ("it is unclear which columns hold the ends of an edge", ends),
        (kinds, {"two_mode": reading.two_mode}),
        ("a column could hold weights (0 or less is no tie) or other numbers", weight),
    ]


def propose(table: Table, options: Options) -> Iterator[Reading]:
    if table.headed:
        options = replace(options, header=True, skip_rows=0)
    skips = [options.skip_rows or 0]
    if options.skip_rows is None and options.layout != "neighbours":
        tops = trimming.starts(table, options.header is not False)
        skips = [top and int(table.lines[top - 1]) for top in tops]
    for skip_rows in skips:
        top = skip_rows and int(table.lines.searchsorted(skip_rows, "right"))
        for layout, header, body in _bodies(trimming.below(table, top), options):
            for columns in _columns(body, layout, options):
                yield Reading(body, options, skip_rows, layout, header, *columns)


def judge(table: Table, proposed: Iterable[Reading]) -> EdgeList:
    readings = list(islice(proposed, 2 * _MOST_SHOWN))
    if len(readings) == 1:
        return readings[0].edges()
    choices = list(map(_choices, readings))
    offers, errors = [], []
    doubts: list[str] = []
    for reading, ours in zip(readings, choices, strict=True):
        # The first choice in which two readings differ is the one that tells them apart.
        deciding = [
            next((a for a, b in zip(ours, other, strict=True) if a[1] != b[1]), None)
            for other in choices
        ]
        advice = {k: v for choice in ours if choice in deciding for k, v in choice[1].items()}
        doubts = doubts or [choice[0] for choice in ours if choice in deciding]
        # Only options that work are offered. The first rows are enough to try a list.
        rows = reading.table if reading.layout == "matrix" else reading.table[:HEAD_ROWS]
        options = replace(reading.options, layout=advice.get("layout", reading.options.layout))
        try:
            if edge := first_edge(replace(reading, table=rows, options=options).edges()):
                offers.append(f"{options.spelt(advice)} ({edge})")
        except InputError as error:
            errors.append(error)
    if not offers:
        raise errors[0] if errors else InputError("the graph has no edges")
    shown = ((table.separator or ",").join(row[: trimming.width(row)]) for row in table.head[:3])
    raise InputError(
        f"{table.place(0)}: {', and '.join(doubts)}. The first rows are {listed(shown)}. "
        f"Pass {' or '.join(offers[:_MOST_SHOWN])}"
    )


def _bodies(table: Table, options: Options) -> Iterator[tuple[str, bool, Table]]:
    """Each layout that is left open, whether it has a header, and the data under that."""
    columns = {options.source, options.target, options.weight} - {None}
    told = options.layout or ("edges" if columns else None)
    header = options.header
    if header is None and any(cell in columns and not cell.isdecimal() for cell in table.head[0]):
        header = True
    headed = matrix.is_header(table) if header is None else header
    answers = [told == "matrix"] if told else matrix.is_matrix(table, headed)
    if True in answers:
        yield "matrix", headed, trimming.body(table, headed)
    if False in answers:
        headers = trimming.is_header(table) if header is None else [header]
        bodies = [listings.split_dictionaries(trimming.body(table, headed)) for headed in headers]
        neighbours = not told and evidence.lists_neighbours(bodies[0])
        for layout in ["neighbours"] * neighbours + [told or "edges"]:
            yield from zip(repeat(layout), headers, bodies)


def _columns(
    table: Table, layout: str, options: Options
) -> Iterator[tuple[evidence.Pair, bool, int | None]]:
    """Each open choice of the two ends, of whether they are two kinds, and of the weight."""
    told = [] if options.two_mode is None else [options.two_mode]
    if layout != "edges":
        modes = told or (matrix.two_mode(table) if layout == "matrix" else [False])
        yield from product([(0, 1)], modes, [None])
        return
    weight = _find(options.weight, table) if options.weight else None
    if chosen := options.source is not None:
        pairs = [(_find(options.source, table), _find(options.target, table))]
    else:
        pairs = evidence.ends(table, headings.named_weight(table.names))
        pairs = [pair for pair in pairs if weight not in pair] or evidence.ends(table, weight)
    for ends in pairs:
        require(ends[0] != ends[1], "--source and --target name the same column")
        require(weight not in ends, "--weight names a column that holds an end of the edge")
        settled = options.weight or options.ignore_weights
        weights = [weight] if settled else evidence.weights(table, ends)
        yield from product([ends], told or evidence.two_mode(table, ends, chosen), weights)


def _find(column: object, table: Table) -> int:
    """The column that a user means by a heading, or by its position in the file."""
    wanted = str(column)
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
