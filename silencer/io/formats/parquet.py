"""A Parquet file, or a folder of them as Spark and Dask write it, as a Table."""

from pathlib import Path

import pyarrow.parquet

from silencer.core.errors import require
from silencer.io import limits
from silencer.io.files import parsing
from silencer.io.options import Options
from silencer.io.tables.frames import from_columns
from silencer.io.tables.table import Table


def read_table(path: Path, options: Options) -> Table:
    with parsing("Parquet"):
        dataset = pyarrow.parquet.ParquetDataset(path)
        require(dataset.files, "the folder holds no Parquet file")
        parts = [part.metadata for part in dataset.fragments]
        rows, width = sum(part.num_rows for part in parts), len(dataset.schema)
        limits.check(rows, limits.EDGES, "rows")
        limits.check_columns([width] * min(rows, 2 * limits.COLUMNS))
        sizes = (p.row_group(i).total_byte_size for p in parts for i in range(p.num_row_groups))
        # A run of equal values takes no room in the file, and at least 4 bytes a cell in memory.
        unpacked = max(sum(sizes), 4 * rows * width)
        limits.check_expansion(sum(Path(file).stat().st_size for file in dataset.files), unpacked)
        table = dataset.read()
        # pandas stores its index last, and a matrix has the names of its rows there.
        stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(table.num_columns), key=lambda i: table.column_names[i] not in stored)
        names = [table.column_names[i] for i in order]
        names = ["" if name.startswith("__index_level_") else name for name in names]
        return from_columns(names, [table.column(i) for i in order], [i + 1 for i in order])
