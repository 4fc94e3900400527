"""The saved results, and how a table of them is printed."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent / "results"
PICTURES = Path(__file__).parent.parent / "docs" / "img"
#: The columns that name a cell of an experiment.
KEY = ["dataset", "noise", "k_given", "method"]
#: A table's headings, and then its rows.
Rows = Iterator[list[object]]


def load(name: str, dtype: type | None = None) -> pd.DataFrame:
    return pd.read_csv(RESULTS / f"{name}.csv", dtype=dtype)


def markdown(table: pd.DataFrame) -> str:
    """A table of text, without its empty columns."""
    table = table.fillna("").loc[:, lambda filled: (filled != "").any()]
    rows = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
