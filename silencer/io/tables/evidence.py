"""What the cells of a list say about its columns.

Each function gives every answer that the evidence leaves open, the likeliest first.
"""

import re
from collections import Counter
from functools import cache
from itertools import combinations, repeat

import numpy as np
import pyarrow.compute as pc

from silencer.io.tables import headings
from silencer.io.tables.margins import counts_up, width
from silencer.io.tables.numbers import FAILED, MISSING, TRUTHS, is_number, is_value
from silencer.io.tables.table import Table, mask

Pair = tuple[int, int]

_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?.*|\d\d?[-/.]\d\d?[-/.]\d{4}.*|\d\d?:\d\d.*")
# Years, dates such as 20240131, and Unix times from 1973 on.
_TIMES = [(1900, 2100), (19000101, 21001231), (1e8, 1e19)]
_NUMERIC = re.compile(FAILED + r"|[^\w\s]?\s?\d[\d.,]*\s?[^\w\s]?")


def ends(table: Table, weight: int | None) -> list[Pair]:
    """The columns of the two ends, which are headed alike, or come first, and share their names."""
    names = table.names
    named = headings.named_ends(names)
    if len(names) == 2 or named[:1] == [(0, 1)]:
        return (named or headings.paired_ends(names) or [(0, 1)])[:1]
    timed = {i for i, name in enumerate(names) if _is_time(table, i, name)}
    columns = [i for i in range(len(names)) if i != weight][:12]
    free = [i for i in columns if i not in timed and (names[i] or not any(names[:2]))]
    free = free if len(free) > 1 else columns
    paired = [pair for pair in (*named, *headings.paired_ends(names)) if not timed & set(pair)]
    usual = free[0], free[1]
    first = paired[0] if paired else usual
    sets = {i: set(table.values(i)) for i in {*columns, *first}}
    shared = {(i, j): _overlap(sets[i], sets[j]) for i, j in (*combinations(columns, 2), first)}
    # A sample shows only a part of the names that two columns share.
    ours, some = shared[first], 0.1 * len(table.sample) / len(table)
    others = sorted((p for p in shared if shared[p] >= some), key=lambda pair: -shared[pair])
    others = [pair for pair in others if set(pair) != set(first)]
    if paired:
        # Columns such as age1 and age2 describe the ends, and so hold fewer names than they do.
        size = {(i, j): len(sets[i] | sets[j]) for i, j in (first, *others)}
        rivals = [pair for pair in others if pair in (*paired, usual)]
        larger = [p for p in rivals if size[p] > size[first] and not {*p} & {*first} and not named]
        return [first, *(larger if ours else rivals)]
    if all(headings.has(names[i], headings.KINDS) for i in first):
        return [first]

    # Numbers coincide by chance, so a rival pair must share clearly more, and not join a node to
    # itself as often.
    loops = cache(lambda pair: _loops(table, pair)[0])
    rivals = [p for p in others if shared[p] > 1.5 * ours and (ours < some or {*p} & {*first})]
    slack = (ours < 0.2) * len(table.sample) // 10
    rivals = [pair for pair in rivals if loops(pair) <= loops(first) + slack]
    if len(free) > 2:
        later, headed = (free[1], free[2]), any(names[:2])
        met, chance = _loops(table, later)
        if not met and chance > 6 and ours < shared[later] / 20:
            return [later]
        counter = counts_up([row[free[0]] for row in table.head]) and (headed or len(table) > 3)
        alike = shared[later] > 0.6 * ours and (loops(first) or chance > 4)
        unproven = headed and not ours and not rivals and (counter or len(free) > 3)
        if unproven or (shared[later] and not met and (counter or alike)):
            rivals.insert(0, later)
    return [*list(dict.fromkeys(rivals))[:2], first]


def _is_time(table: Table, column: int, name: str) -> bool:
    cell = table.head[0][column]
    span = name.casefold() in ("from", "to") and len(cell) == 4 and _like_times(table, column)
    return bool(span or headings.has(name, headings.TIMES) or _DATE.fullmatch(cell))


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def _loops(table: Table, pair: Pair) -> tuple[int, float]:
    """How many rows hold one name in both columns, and how many would by chance."""
    left, right = map(table.values, pair)
    met = mask(pc.equal(*(table.sample.columns[i] for i in pair))) & table.sample.filled(pair[0])
    return int(met.sum()), sum(map(Counter(right).get, left, repeat(0))) / len(table.sample)


def lists_neighbours(table: Table) -> bool:
    """Whether each row could be another node, followed by nodes that other columns name too."""
    rows = [[cell for cell in row if cell and cell not in MISSING] for row in table.head]
    names, widest = table.names, max(map(len, rows))
    listed = headings.named_ends(names) or headings.named_weight(names) is not None
    if widest < 3 or listed or (names[1] and not names[0]):
        return False
    if any(
        len(set(owners)) < len(owners) for owners in ([r[0] for r in table.head], table.values(0))
    ):
        return False
    if widest == 3 and any(len(set(row)) < len(row) for row in rows):
        return False
    sets = [set(table.values(i)) - set(MISSING) for i in range(min(len(names), 12))]
    half = len(table.sample) / len(table) / 2
    if len(set(map(width, table.head))) > 1:
        return len(sets[2] & (sets[0] | sets[1])) >= half * len(sets[2])
    owned = len(sets[0] & set().union(*sets[1:])) >= half * len(sets[0])
    return owned and all(len(sets[i] & sets[0]) >= half * len(sets[i]) for i in (1, 2))


def two_mode(table: Table, pair: Pair, chosen: bool) -> list[bool]:
    """Whether a name that both ends hold means two nodes. `chosen` ends are the user's."""
    titles = [table.names[i] for i in pair]
    kinds = [headings.has(title, headings.KINDS) for title in titles]
    different = all(kinds) and not kinds[0] & kinds[1]
    if not different and (chosen or headings.named_ends(titles) or headings.paired_ends(titles)):
        return [False]
    left, right = (set(table.values(i)) for i in pair)
    if not left & right or not all(name.isdecimal() and len(name) < 20 for name in left | right):
        return [True, False] if different and 0 < _overlap(left, right) < 0.3 else [False]
    # Two kinds that are numbered apart each run through their own ids, and meet by chance.
    tops = [max(map(int, ids)) for ids in (left, right)]
    runs = tops[0] <= 1.2 * len(left) and tops[1] <= 1.2 * len(right) and tops[0] != tops[1]
    met, chance = _loops(table, pair)
    order = {
        int(row[pair[0]]) < int(row[pair[1]])
        for row in table.head
        if row[pair[1]] in right and row[pair[0]] in left
    }
    words = [set(headings.words(title)) for title in titles]
    suspect = runs or "id" in words[0] & words[1]
    one_kind = not met and (not suspect or chance >= 4 or (len(order) == 1 and len(table) > 5))
    stems = [{word[:4] for word in side - headings.FILLERS if word[1:]} for side in words]
    related = stems[0] & stems[1] or headings.has(" ".join(titles), headings.RELATIONS)
    apart = runs and met and min(tops) >= 5 and max(tops) >= 1.3 * min(tops)
    doubt = different or apart or (all(stems) and not related and not one_kind)
    return [True, False] if doubt else [False]


def weights(table: Table, pair: Pair) -> list[int | None]:
    """The column of weights, or None for an unweighted list."""
    names, columns = table.names, [i for i in range(len(table.names)) if i not in pair]
    named = headings.named_weight([name if i in columns else "" for i, name in enumerate(names)])
    cells = {i: table.values(i) for i in columns if i < 100 or i == named}
    numeric = [i for i in cells if _is_numeric(cells[i][:200], names[i])]
    named = headings.named_weight([name if i in numeric else "" for i, name in enumerate(names)])
    if named is not None:
        signs = [i for i in numeric if i != named and "-1" in cells[i] and len({*cells[i]}) < 4]
        return [named, *signs]
    ancillary = headings.TIMES | headings.DETAILS
    deciding = [i for i in numeric if names[i] and not headings.has(names[i], ancillary)]
    deciding = [i for i in deciding if _denies(cells[i]) and not _rises(cells[i])]
    if not all(map(headings.is_default, (names[i] for i in pair))):
        return [*deciding[:3], None]
    plain = [
        i for i in numeric if headings.is_default(names[i]) and (names[i] or not names[pair[0]])
    ]
    deciding = [i for i in deciding if i not in plain]
    # Before the ends, a column that rises with the rows is their time or their number.
    unnamed = [i for i in plain if i > max(pair) or not _rises(cells[i])]
    times = [i for i in unnamed if i < max(pair) or _rises(cells[i]) or _like_times(table, i)]
    likely = [*deciding, *(i for i in unnamed if i not in times)]
    return (
        [*likely] if len(likely) == 1 and not times + deciding else [*likely[:3], None, *times[:2]]
    )


def _is_numeric(cells: list[str], heading: str) -> bool:
    """Whether these cells are meant as numbers, even if some of them are none."""
    words = {cell.casefold() for cell in cells if cell not in MISSING}
    meant = words and (words <= TRUTHS.keys() or headings.words(heading) == ["weight"])
    return bool(meant or any(is_value(cell) or _NUMERIC.fullmatch(cell) for cell in cells))


def _floats(cells: list[str]) -> np.ndarray:
    plain = (TRUTHS.get(cell.casefold(), cell).replace(",", ".") for cell in cells)
    return np.array([float(c) for c in plain if re.fullmatch(r"[+-]?\d*\.?\d+([eE][+-]?\d+)?", c)])


def _denies(cells: list[str]) -> bool:
    """Whether a column of numbers says of some rows, and not of all, that they are no ties."""
    values = _floats(cells)
    return 2 * len(values) > len(cells) and values.min() <= 0 < values.max()


def _rises(cells: list[str]) -> bool:
    steps = np.diff(_floats(cells[:: len(cells) // 2000 + 1]))
    return (steps > 0).sum() >= max(4, 9 * (steps < 0).sum())


def _like_times(table: Table, column: int) -> bool:
    cells = table.values(column)
    values = _floats(cells[:: len(cells) // 2000 + 1] if all(map(is_number, cells[:200])) else [])
    low, high = values.min(initial=np.inf), values.max(initial=0)
    return any(a <= low <= high <= b for a, b in _TIMES) and (low < high or low > 1e9)
