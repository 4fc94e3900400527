"""Attributes that come as a matrix, with a row for each node in the graph's order."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.standard_form import real_numbers
from silencer.io import limits
from silencer.io.files import parsing

SUFFIXES = (".npy", ".npz", ".mtx")


def load_matrix(path: Path) -> Any:
    from scipy.io import mmread

    from silencer.io.formats.matrices import load_npz

    suffix = path.suffix.lower()
    with parsing(suffix):
        if suffix == ".npz":
            return load_npz(path, "attr")
        return np.load(path) if suffix == ".npy" else mmread(path)


def checked_matrix(data: Any, n: int) -> Array | csr_array:
    """A copy as floats, in which a dense matrix has NaN for a missing value."""
    values = data if issparse(data) else real_numbers(data, "a matrix of attributes")
    values = values.reshape(-1, 1) if values.ndim == 1 else values
    require(
        values.ndim == 2 and values.shape[0] == n and values.shape[1],
        f"a matrix of attributes needs a row for each of the {n:,} nodes, in their order, "
        f"and this one has the shape {values.shape}; a table is joined by name",
    )
    limits.check(values.shape[1], limits.NODES, "attributes")
    require(values.dtype.kind != "c", "a matrix of attributes must hold real numbers")
    if not issparse(values):
        return np.where(np.isfinite(values), values, np.nan).astype(np.float64, copy=False)
    X = csr_array(values, dtype=np.float64, copy=True)
    X.sum_duplicates()
    X.data[~np.isfinite(X.data)] = 0
    X.eliminate_zeros()
    return X
