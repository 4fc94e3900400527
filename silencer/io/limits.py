"""The largest inputs that are read, each well above real use."""

from silencer.core.errors import require

NODES = 20_000_000
EDGES = 200_000_000
FILE_BYTES = 2_000_000_000
LINE_BYTES = 1_000_000
COLUMNS = 1000
NESTING = 100
#: Compressed data may grow this many times, once it is past `FREE_BYTES`.
EXPANSION = 200
FREE_BYTES = 50_000_000


def check(count: int, limit: int, what: str) -> None:
    require(count <= limit, f"{count:,} {what} are more than the limit of {limit:,}")


def check_matrix(rows: int, columns: int, entries: int = 0) -> None:
    check(max(rows, columns), NODES, "nodes")
    require(
        rows == columns,
        f"a {rows:,} x {columns:,} matrix is not square, so it is bipartite and no adjacency "
        "matrix; give its edges as a list, with different names for the two kinds of node",
    )
    check(entries, EDGES, "edges")


def check_expansion(packed: int, unpacked: int) -> None:
    check(unpacked, FILE_BYTES, "unpacked bytes")
    require(
        unpacked <= max(FREE_BYTES, EXPANSION * packed),
        f"it unpacks to more than the limit of {EXPANSION} times its size",
    )
