"""A Parquet file as a Table."""

from pathlib import Path

import pyarrow.parquet

from silencer.io import limits
from silencer.io.files import parsing
from silencer.io.options import Options
from silencer.io.tables.frames import from_columns
from silencer.io.tables.table import Table


def read_table(path: Path, options: Options) -> Table:
    with parsing("Parquet"), pyarrow.parquet.ParquetFile(path) as file:
        about = file.metadata
        limits.check(about.num_rows, limits.EDGES, "rows")
        limits.check_columns([about.num_columns] * min(about.num_rows, 2 * limits.COLUMNS))
        sizes = (about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        # A run of equal values takes no room in the file, and at least 4 bytes a cell in memory.
        unpacked = max(sum(sizes), 4 * about.num_rows * about.num_columns)
        limits.check_expansion(path.stat().st_size, unpacked)
        table = file.read()
        # pandas stores its index last, and a matrix has the names of its rows there.
        stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(table.num_columns), key=lambda i: table.column_names[i] not in stored)
        names = [table.column_names[i] for i in order]
        names = ["" if name.startswith("__index_level_") else name for name in names]
        return from_columns(names, [table.column(i) for i in order], [i + 1 for i in order])
