"""Edges from a table: which columns hold the ends and the weight, and what the rows mean."""

import logging
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.adjacency import Array
from silencer.errors import InputError, require
from silencer.io import headings
from silencer.io.edges import Edges, counted
from silencer.io.layout import recurs, split_header, unsure
from silencer.io.names import canonical, encode, lookalikes
from silencer.io.numbers import is_number, parse_numbers
from silencer.io.options import Options
from silencer.io.table import Table, mask

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*(\w*)")
_ITEMS = {"item", "movie", "product", "book", "song", "track", "business"}
# Years, dates such as 20240131, and Unix times from 1973 on.
_TIMES = [(1900, 2100), (19000101, 21001231), (1e8, np.inf)]


def table_edges(table: Table, options: Options) -> Edges:
    options = _konect(table, options)
    names, table, notes = split_header(table, options.header, lambda t: _has_header(t, options))
    ends = _end_columns(names, table, options)
    weight = _weight_column(names, table, ends, options)
    table, loners = _split_loners(table, ends, weight)

    nodes, codes = encode(*(table.columns[end] for end in ends))
    _check_comments(table, nodes, options)
    _check_float_ids(table, ends)
    if len(loners):
        lone = encode(loners.columns[ends[0]])
        linked = mask(pc.is_in(canonical(lone[0]), canonical(nodes)))[lone[1][0]]
        loners.refuse(linked, "the edge from {} has no target", ends[0])
        nodes = pa.concat_arrays([nodes, lone[0]])

    if twins := lookalikes(nodes):
        logging.getLogger("silencer").warning(
            "Names such as %r and %r are spelt differently, so they are different nodes.", *twins
        )

    if any(names) and [names[end].casefold() for end in ends] != ["source", "target"]:
        notes.append(f"edges between columns {' and '.join(_title(names, end) for end in ends)}")
    weights = None
    if weight is not None:
        weights = parse_numbers(table, weight, options.decimal)
        if options.weight is None and not names[weight]:
            _check_not_times(table, weight, weights)
        notes.append(f"weights from column {_title(names, weight)}")
    unused = [_title(names, i) for i in range(len(names)) if i not in (*ends, weight)]
    if unused:
        notes.append(f"ignored column{'s' * (len(unused) > 1)} {', '.join(unused[:8])}")
    notes += _modes(names, ends, codes, options)
    if skipped := sum(line > table.lines[0] for line, _ in table.comments):
        notes.append(f"skipped {counted(skipped, 'comment')} among the edges")
    place = replace(table, columns=[]).place
    return Edges(nodes.to_numpy(zero_copy_only=False), codes[0], codes[1], weights, notes, place)


def _title(names: list[str], column: int) -> str:
    return repr(names[column]) if names[column] else str(column + 1)


def _konect(table: Table, options: Options) -> Options:
    """The options that the first line of a KONECT file implies."""
    kind = _KONECT.match(table.comments[0][1]) if table.comments else None
    if not kind:
        return options
    require(
        kind[1] != "bip",
        f"line {table.comments[0][0]}: a bipartite KONECT network, which numbers both kinds of "
        "node from 1; give them different names and remove this line",
    )
    if options.weight is not None or options.ignore_weights or len(table.columns) < 3:
        return options
    if kind[2] == "unweighted":
        return replace(options, ignore_weights=True)
    return replace(options, weight="3")


def _has_header(table: Table, options: Options) -> bool:
    first, *rest = table.head()
    asked = {options.source, options.target, options.weight}
    if any(cell in asked and not cell.isdecimal() for cell in first):
        return True
    if any(map(is_number, first)):
        # pandas heads unnamed columns 0, 1, 2, which shows only above names that are no numbers.
        numbered = [cell for cell in first if cell] == [
            str(i) for i in range(sum(map(bool, first)))
        ]
        cells = [row[first.index("0")] for row in rest] if numbered else []
        return bool(cells) and not any(map(is_number, cells)) and not recurs(table, first[:1])
    if headings.named_ends(first) == (0, 1) and first[0].casefold() == "source":
        return True
    if recurs(table, first[:2]):
        return False
    if headings.named_ends(first) or all(map(headings.is_common, filter(None, first))):
        return True
    shapes = {_shape(cell) for row in rest for cell in row}
    alike = all(_shape(cell) in shapes for cell in first)
    if headings.paired_ends(first) and not alike:
        return True
    # The row is a pair of nodes joined to nothing else, or an unusual header.
    cells = [cell for row in rest for cell in row[:2]]
    if (alike and re.search(r"\d", "".join(first))) or len(set(cells)) == len(cells):
        return False
    raise unsure(table, "an edge")


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _end_columns(names: list[str], table: Table, options: Options) -> tuple[int, int]:
    if options.source is not None and options.target is not None:
        source, target = (headings.find(end, names) for end in (options.source, options.target))
        require(source != target, "--source and --target name the same column")
        return source, target
    if ends := headings.named_ends(names):
        return ends
    rows = table.head()
    require(
        len(names) <= 3
        or len(table) not in (len(names), len(names) - 1)
        or not all(is_number(cell) for row in rows for cell in row[1:]),
        "it looks like an adjacency matrix; list one edge a row, save it as .mtx or .npz, "
        "or pass --source and --target",
    )
    if ends := headings.paired_ends(names):
        return ends
    weight = (
        headings.find(options.weight, names) if options.weight else headings.named_weight(names)
    )
    free = [i for i, name in enumerate(names) if i != weight and (name or not any(names))]
    if len(free) >= 2:
        first, second, *others = ({row[i] for row in rows} for i in free)
        # In "a likes b" the third column shares names with the first, and the second does not.
        rival = not first & second and any(
            cells & (first | second) and not all(map(is_number, cells)) for cells in others
        )
        serial = [row[free[0]] for row in rows] in (
            [str(i + start) for i in range(len(rows))] for start in (0, 1)
        )
        if not others or not (rival or (any(names) and (serial or len(others) > 1))):
            return free[0], free[1]
    raise InputError(
        f"it is unclear which of the columns {headings.listed(names)} hold the ends of an edge; "
        "pass --source and --target"
    )


def _weight_column(
    names: list[str], table: Table, ends: tuple[int, int], options: Options
) -> int | None:
    if options.ignore_weights:
        return None
    if options.weight is not None:
        weight = headings.find(options.weight, names)
        require(weight not in ends, "--weight names a column that holds an end of the edge")
        return weight
    if any(names):
        others = ["" if i in ends else name for i, name in enumerate(names)]
        column = headings.named_weight(others)
        if column is not None and others.count(names[column]) > 1:
            headings.find(names[column], others)
        return column if column is not None and table.filled(column).any() else None
    rows = table.head()
    numeric = [i for i in range(len(names)) if i not in ends and any(is_number(r[i]) for r in rows)]
    require(
        len(numeric) < 2,
        f"{table.place(0)}: several unnamed columns "
        "could hold weights; pass --weight with its number, or --ignore-weights",
    )
    if not numeric and len(names) == 3 and re.fullmatch(r"(?i)[+-]?(nan|inf\w*)", rows[0][2]):
        return 2
    return numeric[0] if numeric else None


def _split_loners(table: Table, ends: tuple[int, int], weight: int | None) -> tuple[Table, Table]:
    """The rows that are edges, and those whose empty target declares a node without edges."""
    source, target = ends
    table.refuse(~table.filled(source), "the edge has no source")
    linked = table.filled(target)
    broken = mask(pc.is_null(table.columns[target]))
    if weight is not None:
        broken |= ~linked & table.filled(weight)
    table.refuse(broken, "the edge from {} has no target", source)
    require(linked.any(), "the graph has no edges")
    return table.where(linked), table.where(~linked)


def _check_comments(table: Table, nodes: pa.Array, options: Options) -> None:
    """Among hashtags, a skipped line such as ``#python,#data`` may well have been an edge."""
    if options.comments is None and table.comments:
        marks = tuple(mark for mark in "#%" if pc.any(pc.starts_with(nodes, mark)).as_py())
        for line, text in table.comments:
            if text.startswith(marks) and text[1:2].isalnum() and str(table.separator) in text:
                raise InputError(
                    f"line {line}: names start with {text[0]} here, so this could be an edge or "
                    "a comment; pass --no-comments or --comments"
                )


def _check_float_ids(table: Table, ends: tuple[int, int]) -> None:
    """One gap makes pandas save a column of ids as 1.0, 2.0, which then match no other id."""
    rows = table.head()
    for floats, whole in (ends, ends[::-1]):
        if all(re.fullmatch(r"\d+\.0", row[floats]) and row[whole].isdecimal() for row in rows):
            raise InputError(
                f"{table.place(0)}: one column has ids like {rows[0][floats]!r} and the other like "
                f"{rows[0][whole]!r}, so no id would match; save both as whole numbers"
            )


def _check_not_times(table: Table, column: int, weights: Array) -> None:
    low, high = weights.min(), weights.max()
    if any(start <= low and high <= end for start, end in _TIMES) and (low < high or low > 1e9):
        raise InputError(
            f"{table.place(0)}: {table.head(1)[0][column]} in the unnamed column {column + 1} "
            f"could be a time or a weight; pass --ignore-weights or --weight {column + 1}"
        )


def _modes(names: list[str], ends: tuple[int, int], codes: Array, options: Options) -> list[str]:
    is_source = np.zeros(codes.max() + 1, bool)
    is_source[codes[0]] = True
    if not is_source[codes[1]].any():
        is_matching = len(is_source) == codes.size
        quiet = is_matching and not any(names)
        return [] if quiet else ["a two-mode graph, as the two columns share no name"]
    items = [bool(_ITEMS.intersection(headings.words(names[end]))) for end in ends]
    source, target = (names[end] for end in ends)
    require(
        options.source or items[0] == items[1],
        f"the columns {source!r} and {target!r} look bipartite but share names; make the names "
        "differ, or pass --source and --target if a shared name is one node",
    )
    return []
