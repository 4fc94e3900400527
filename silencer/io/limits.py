"""The largest inputs that are read, each well above real use."""

from collections.abc import Sequence

from silencer.core.errors import require

NODES = 20_000_000
EDGES = 200_000_000
FILE_BYTES = 2_000_000_000
LINE_BYTES = 1_000_000
COLUMNS = 1000
#: A table may be this wide if most of its rows are, as those of a matrix are.
MATRIX_COLUMNS = 5001
#: The rectangle that holds a sheet's cells is allocated whole.
SHEET_CELLS = 50_000_000
NESTING = 100
#: Compressed data may grow this many times, once it is past `FREE_BYTES`.
EXPANSION = 200
FREE_BYTES = 50_000_000


def check(count: int, limit: int, what: str) -> None:
    require(count <= limit, f"{count:,} {what} are more than the limit of {limit:,}")


def check_columns(widths: Sequence[int]) -> None:
    widest = max(widths)
    full = len(widths) > 1 and 2 * sum(widths) > widest * (len(widths) + 1)
    limit = MATRIX_COLUMNS if full else COLUMNS
    remedy = "save a matrix as .mtx or .npz" if full else "read neighbours with --format adjlist"
    require(widest <= limit, f"{widest:,} columns are more than the limit of {limit:,}; {remedy}")


def check_matrix(rows: int, columns: int, entries: int = 0) -> None:
    check(rows if rows == columns else rows + columns, NODES, "nodes")
    check(entries, EDGES, "edges")


def check_expansion(packed: int, unpacked: int) -> None:
    check(unpacked, FILE_BYTES, "unpacked bytes")
    require(
        unpacked <= max(FREE_BYTES, EXPANSION * packed),
        f"it unpacks to more than the limit of {EXPANSION} times its size",
    )
