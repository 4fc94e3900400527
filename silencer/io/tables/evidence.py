"""What the cells of a list say about its columns.

Each function gives every answer that the evidence leaves open, the likeliest first.
"""

import re
from collections import Counter
from itertools import combinations
from string import ascii_letters

import numpy as np
import pyarrow.compute as pc

from silencer.io.tables import headings
from silencer.io.tables.numbers import DATE, FAILED, MISSING, TRUTHS, is_number, is_value
from silencer.io.tables.table import Table, mask
from silencer.io.tables.trimming import ascends

Pair = tuple[int, int]

# A spreadsheet's error, or digits with a sign such as $ or % before or after them.
_NUMERIC = re.compile(FAILED + r"|[^\w\s]?\s?\d[\d.,]*\s?[^\w\s]?")


def ends(table: Table, weight: int | None) -> list[Pair]:
    """The pair of columns that holds the ends of the edges.

    The first guess is a pair whose headings say so, or else the first two columns that hold no
    times. Another pair stays open beside it only if its cells look much more like ends.
    """
    names = table.names
    named = headings.named_ends(names)
    headed = [*named, *headings.paired_ends(names)]
    if len(names) == 2 or named[:1] == [(0, 1)]:
        return (headed or [(0, 1)])[:1]
    timed = {i for i, name in enumerate(names) if _is_time(table, i, name)}
    columns = [i for i in range(len(names)) if i != weight][:12]
    free = [i for i in columns if i not in timed and (names[i] or not any(names[:2]))]
    free = free if len(free) > 1 else columns
    headed, usual = [pair for pair in headed if not timed & {*pair}], (free[0], free[1])
    first, *others = dict.fromkeys([*headed, usual, *([] if headed else combinations(columns, 2))])
    # A column whose numbers only go up, such as 1, 2, 3 or e7, e9, may be the id of the row.
    serials = [row[first[0]].lstrip(ascii_letters + "_-") for row in table.head]
    counter = not headed and len(free) > 2 and ascends(serials) and (any(names) or len(table) > 3)
    if all(headings.has(names[i], headings.KINDS) for i in first) and not (headed or counter):
        return [first]
    fit = {p: 0 if counter and first[0] in p else _fit(table, p) for p in (first, *others)}
    # Numbers coincide by chance, so a rival must fit clearly better.
    rivals = [pair for pair in others if fit[pair] > 2 * fit[first]]
    if headed and fit[first]:
        # Columns such as start and end, or age1 and age2, may be details of the usual two ends.
        rivals += [usual] if fit[usual] and not _loops(table, usual)[0] else []
        rivals = [p for p in others if p in rivals and not {*p} & {*first} and first not in named]
    rivals.sort(key=fit.__getitem__, reverse=True)
    if len(free) > 2 and not headed and not fit[first]:
        # The first column may be an id of the edge. The next two are certainly the ends if they
        # form no loop, where unrelated columns would form several by chance.
        later = free[1], free[2]
        loops, chance = _loops(table, later)
        if rivals[:1] == [later] and not loops and chance > 6:
            return [later]
        fractions = any(is_number(c) and not c.isdecimal() for c in table.values(later[1])[:200])
        if (counter and not fractions) or (any(names[:2]) and len(free) > 3):
            rivals = rivals or [later]
    return [*rivals[:2], first]


def _fit(table: Table, pair: Pair) -> float:
    """How much two columns are like ends: they share many names, but seldom within one row."""
    left, right = (table.distinct(i).keys() for i in pair)
    shared, (loops, chance) = len(left & right), _loops(table, pair)
    overlap = shared / max(len(left | right), 1)
    # A sample shows only a part of the names that two columns share.
    if overlap < 0.1 * len(table.sample) / len(table) or 2 * loops > len(table.sample):
        return 0
    return shared * overlap * max(1, (chance + 1) / (loops + 0.5))


def _is_time(table: Table, column: int, name: str) -> bool:
    cell = table.head[0][column]
    if name.casefold() in ("from", "to") and len(cell) == 4:  # they may give a span of years
        return _like_times(_floats(table.values(column)))
    return bool(headings.has(name, headings.TIMES) or DATE.fullmatch(cell))


def _loops(table: Table, pair: Pair) -> tuple[int, float]:
    """How many rows hold one name in both columns, and how many would by chance."""
    sample, (left, right) = table.sample, map(table.distinct, pair)
    loops = mask(pc.equal(*(sample.columns[i] for i in pair))) & sample.filled(pair[0])
    return int(loops.sum()), sum(left[name] * right[name] for name in left & right) / len(sample)


def lists_neighbours(table: Table) -> bool:
    """Whether each row could start with a new node, and go on with its neighbours."""
    names, columns = table.names, headings.series(table.names)[:12]
    listed = headings.named_ends(names) or headings.named_weight(names) is not None
    if len(names) < 3 or listed or (names[1] and not names[0]):
        return False
    rows = [[cell for cell in row if cell and cell not in MISSING] for row in table.head]
    repeats = max(map(len, rows)) < 4 and any(len(set(row)) < len(row) for row in rows)
    firsts = ([row[0] for row in table.head], table.values(0))
    if repeats or any(len(set(cells)) < len(cells) for cells in firsts):
        return False
    owners, *later = (table.distinct(i).keys() - MISSING for i in (0, *columns))
    # Each check is two sets of names, of which the first should lie mostly within the second.
    checks = [(owners, set().union(*later)), (later[0], owners), (later[1], owners)]
    if len(set(map(len, rows))) > 1:
        checks = [(later[1], owners | later[0])]
    half = len(table.sample) / len(table) / 2
    return all(len(part & whole) >= half * len(part) > 0 for part, whole in checks)


def two_mode(table: Table, pair: Pair, chosen: bool) -> list[bool]:
    """Whether a name that both ends hold means two nodes. `chosen` ends are the user's."""
    titles = [table.names[i] for i in pair]
    # Columns of types, or headings such as "user" and "item", name different kinds of node.
    typed = headings.type_columns(table.names, pair)
    kinds = [headings.has(title, headings.KINDS) for title in titles]
    different = typed or (all(kinds) and not kinds[0] & kinds[1])
    if not different and (chosen or headings.named_ends(titles) or headings.paired_ends(titles)):
        return [False]
    left, right = (table.distinct(i).keys() for i in pair)
    shared, names = left & right, left | right
    if typed:  # only a name that has two types could be two nodes
        rows = table.sample.rows()
        nodes = {(row[i], row[j]) for i, j in zip(pair, typed, strict=True) for row in rows}
        shared = {*map(str, Counter(name for name, _ in nodes) - Counter(names))}
    if not shared or not all(name.isdecimal() and len(name) < 20 for name in names):
        # Names that are words are the same node at both ends, unless they seldom stand at both.
        return [True, False] if different and 0 < len(shared) < 0.3 * len(names) else [False]
    # Two kinds that are numbered separately each fill a range of ids, and form loops by chance.
    tops = [max(map(int, ids)) for ids in (left, right)]
    dense = tops[0] <= 1.2 * len(left) and tops[1] <= 1.2 * len(right)
    loops, chance = _loops(table, pair)
    unequal = dense and loops and min(tops) >= 5 and max(tops) >= 1.3 * min(tops)
    # With one kind, loops are rare, and the smaller id often stands in the same column throughout.
    orders = {row[pair[0]].zfill(20) < row[pair[1]].zfill(20) for row in table.head}
    ids = all("id" in headings.words(title) for title in titles) or (dense and tops[0] != tops[1])
    suspect = loops or (ids and chance < 4 and (len(orders) > 1 or len(table) < 6))
    doubt = different or unequal or (suspect and headings.are_unrelated(*titles))
    return [True, False] if doubt else [False]


def weights(table: Table, pair: Pair) -> list[int | None]:
    """The column of weights, or None for an unweighted list.

    A heading such as "weight" settles it, unless another column holds signs. Without one, a column
    of numbers with no heading of its own is the weight, if it is the only one and holds no times.
    """
    names = ["" if i in pair else name for i, name in enumerate(table.names)]
    further = {*range(min(len(names), 100)), headings.named_weight(names) or 0} - {*pair}
    cells = {i: table.values(i) for i in sorted(further)}
    numeric = [i for i in cells if _is_numeric(cells[i][:200], names[i])]
    named = headings.named_weight([name if i in numeric else "" for i, name in enumerate(names)])
    if named is not None:
        signs = [i for i in numeric if i != named and "-1" in cells[i] and len({*cells[i]}) < 4]
        return [named, *signs]
    values = {i: _floats(cells[i]) for i in numeric if names[i] or not any(table.names)}
    plain = [i for i in values if headings.is_default(names[i])]
    # A column with another heading could be the weight only if it has zeros or negatives.
    own = [i for i in values if i not in plain and not headings.has(names[i], headings.DETAILS)]
    deciding = [i for i in own if 2 * len(values[i]) > len(cells[i]) and _has_non_ties(values[i])]
    # Before the ends, a column that rises with the rows is their time or their number.
    plain = [i for i in plain if i > max(pair) or not (_rises(values[i]) or ascends(cells[i]))]
    times = [i for i in plain if i < max(pair) or _rises(values[i]) or _like_times(values[i])]
    likely = [*deciding, *(i for i in plain if i not in times)]
    certain = len(likely) == 1 and not times + deciding
    return [*likely] if certain else [*likely[:3], None, *times[:2]]


def _is_numeric(cells: list[str], heading: str) -> bool:
    """Whether these cells are meant as numbers, even if some of them are none."""
    words = {cell.casefold() for cell in cells if cell not in MISSING}
    meant = words and (words <= TRUTHS.keys() or headings.words(heading) == ["weight"])
    return bool(meant or any(is_value(cell) or _NUMERIC.fullmatch(cell) for cell in cells))


def _floats(cells: list[str]) -> np.ndarray:
    plain = (TRUTHS.get(cell.casefold(), cell).replace(",", ".") for cell in cells)
    return np.array([float(c) for c in plain if re.fullmatch(r"[+-]?\d*\.?\d+([eE][+-]?\d+)?", c)])


def _has_non_ties(values: np.ndarray) -> bool:
    """Whether zeros or negatives among these values could mean "no tie"."""
    return values.min() <= 0 < values.max() and not _rises(values)


def _rises(values: np.ndarray) -> bool:
    """Whether the values go up from row to row, at least nine times as often as down."""
    steps = np.diff(values[:: len(values) // 2000 + 1])
    return (steps > 0).sum() >= max(4, 9 * (steps < 0).sum())


def _like_times(values: np.ndarray) -> bool:
    """Whether these are years, or as large as Unix times, dates such as 20240131 and ids are."""
    low, high = values.min(initial=np.inf), values.max(initial=0)
    return 1900 <= low < high <= 2100 or 1e6 <= low < high < 1e19 or 1e9 < low == high < 1e19
