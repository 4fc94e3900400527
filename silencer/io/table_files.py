"""A table from a text file, a workbook or a Parquet file."""

from pathlib import Path
from typing import TYPE_CHECKING

from silencer.io.options import Options

if TYPE_CHECKING:
    from silencer.io.tables.table import Table

TABLE_FORMATS = ("edgelist", "xlsx", "parquet")


def read_table(path: Path, format: str, options: Options) -> "Table":
    # Each reader is imported only when needed, with the libraries behind it.
    if format == "xlsx":
        from silencer.io.formats.workbook import read_table as read
    elif format == "parquet":
        from silencer.io.formats.parquet import read_table as read
    else:
        from silencer.io.formats.delimited import read_table as read
    return read(path, options)
