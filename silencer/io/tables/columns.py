"""Whether an edge list has a header, and which of its columns hold the ends and the weight."""

import re

from silencer.core.errors import InputError, require
from silencer.io.options import Options
from silencer.io.tables import headings
from silencer.io.tables.layout import counts_up, recurs
from silencer.io.tables.numbers import is_number, is_value
from silencer.io.tables.table import Table


def has_header(table: Table, options: Options) -> bool:
    first, *rest = table.head()
    asked = {options.source, options.target, options.weight}
    if any(cell in asked and not cell.isdecimal() for cell in first):
        return True
    if first[:2] == ["0", "1"]:
        # pandas heads unnamed columns so, which shows only above names that are no numbers.
        return bool(rest) and not any(is_number(cell) for row in rest for cell in row[:2])
    if any(map(is_value, first)) or first[0] == first[1]:
        return False
    if [cell.casefold() for cell in first[:2]] == ["source", "target"]:
        return True
    if recurs(table, first[:2]):
        return False
    if headings.named_ends(first) or all(map(headings.is_common, filter(None, first))):
        return True
    # What is left is a pair of nodes joined to nothing else, or an unusual header.
    shapes = {_shape(cell) for row in rest for cell in row}
    if all(_shape(cell) in shapes for cell in first) or re.search("[,@<=]", "".join(first)):
        return False
    if headings.paired_ends(first):
        return True
    cells = [cell for row in rest for cell in row[:2]]
    if len(rest) == len(table) - 1 and len(set(cells)) == len(cells):
        return False
    raise InputError(
        f"{table.place(0)}: {headings.listed(first)} could be a header or an edge; "
        "pass --header or --no-header"
    )


def _shape(cell: str) -> str:
    """What names of one series share, such as n1 and n2, or A and B."""
    return (
        "a"
        if len(cell) == 1 and cell not in "uvij" and cell.isalpha()
        else re.sub(r"\d+", "0", cell)
    )


def end_columns(names: list[str], table: Table, options: Options) -> tuple[int, int]:
    if options.source is not None and options.target is not None:
        source, target = (_find(end, names, table) for end in (options.source, options.target))
        require(source != target, "--source and --target name the same column")
        return source, target
    if ends := headings.named_ends(names):
        return ends
    rows = table.head()
    require(
        not _is_matrix(rows, len(table)),
        "it looks like an adjacency matrix; list one edge a row, save it as .mtx or .npz, "
        "or pass --source and --target",
    )
    if ends := headings.paired_ends(names):
        return ends
    weight = _find(options.weight, names, table) if options.weight else headings.named_weight(names)
    free = [i for i, name in enumerate(names) if i != weight and (name or not any(names))]
    if len(free) >= 2:
        first, second, *others = ({row[i] for row in rows} for i in free)
        # In "a likes b" the third column shares names with the first, and the second does not.
        rival = not first & second and any(
            cells & (first | second) and not all(map(is_number, cells)) for cells in others
        )
        serial = counts_up(rows, free[0])
        if not others or not (rival or (any(names) and (serial or len(others) > 1))):
            return free[0], free[1]
    raise InputError(
        f"it is unclear which of the columns {', '.join(table.titles(names)[:12])} hold the ends "
        "of an edge; pass --source and --target"
    )


def _is_matrix(rows: list[list[str]], height: int) -> bool:
    width = len(rows[0])
    if width == height == 3:
        return all(row[i] == "0" for i, row in enumerate(rows))
    numbers = all(is_number(cell) for row in rows[1:] for cell in row[1:])
    return numbers and width > 3 and height in (width, width - 1)


def weight_column(
    names: list[str], table: Table, ends: tuple[int, int], options: Options
) -> int | None:
    if options.ignore_weights:
        return None
    if options.weight is not None:
        weight = _find(options.weight, names, table)
        require(weight not in ends, "--weight names a column that holds an end of the edge")
        return weight
    if any(names):
        column = headings.named_weight(["" if i in ends else name for i, name in enumerate(names)])
        if column is None or not table.filled(column).any():
            return None
        return _find(names[column], names, table)
    rows = table.head()
    numeric = [i for i in range(len(names)) if i not in ends and any(is_value(r[i]) for r in rows)]
    require(
        len(numeric) < 2,
        f"{table.place(0)}: several unnamed columns could hold weights; "
        "pass --weight with the position of one, or --ignore-weights",
    )
    return numeric[0] if numeric else None


def _find(wanted: str, names: list[str], table: Table) -> int:
    """The column that a user means by a heading, or by its position in the file."""
    for normal in (str, headings.words):
        matches = [i for i, name in enumerate(names) if name and normal(name) == normal(wanted)]
        require(
            len(matches) < 2, f"several columns are headed {wanted!r}; give the position of one"
        )
        if matches:
            return matches[0]
    require(
        wanted.isdecimal() and int(wanted) in table.positions,
        f"no column is called {wanted!r}; the columns are {', '.join(table.titles(names)[:12])}",
    )
    return table.positions.index(int(wanted))
