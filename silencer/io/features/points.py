"""Rows of numbers as points, between which Euclidean distance means likeness."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.standard_form import real_numbers
from silencer.core.wording import counted

# More columns than this, of which a row fills less than this share, are counts such as of words.
_DIMENSIONS, _FILLED = 100, 1 / 3
# Columns are in different units if the widest spreads this many times as far as the median one.
_UNITS_RATIO = 10
# A missing value is taken from the nearest among at most this many rows.
_DONORS = 1000


def as_points(matrix: Any, rng: np.random.Generator) -> tuple[Array, Array, list[str]]:
    """The points, the rows that they stand for, and notes. A row without values has no point."""
    X = matrix if issparse(matrix) else real_numbers(matrix, "a table of features")
    require(
        X.ndim == 2 and X.shape[0] > 1 and X.shape[1],
        f"a table of features needs two rows or more and a column, and has the shape {X.shape}",
    )
    if issparse(X):
        X = csr_array(X, copy=True)
        X.data = real_numbers(X.data, "a table of features")
    values = X.data if issparse(X) else X
    require(not np.isinf(values).any(), "a feature is infinite; write NaN for a missing value")
    rows, columns = X.shape
    if columns > _DIMENSIONS and np.count_nonzero(values) < _FILLED * rows * columns:
        return _directions(csr_array(X), rng)

    X = X if isinstance(X, np.ndarray) else X.toarray()
    missing = np.isnan(X)
    known = np.flatnonzero(~missing.all(axis=1))
    require(len(known) > 1, "fewer than two rows have a value")
    X, notes = _on_one_scale(X[np.ix_(known, ~missing.all(axis=0))])
    if gaps := int(np.isnan(X).sum()):
        from sklearn.impute import KNNImputer

        donors = X[rng.permutation(len(X))[:_DONORS]]
        X = KNNImputer().fit(donors).transform(X)
        notes.append(f"filled in {counted(gaps, 'missing value')} from like rows")
    return X, known, notes


def _on_one_scale(X: Array) -> tuple[Array, list[str]]:
    """Centred, and standardised only if the columns seem to be in different units.

    Where they share a unit, as pixels do, a column that varies little should count little. So
    should the last principal components, which are known by being centred already.
    """
    X = X / (np.nanmax(abs(X)) or 1)  # so that no square overflows
    varies = np.nanmax(X, axis=0) > np.nanmin(X, axis=0)
    if not varies.any():
        return np.zeros((len(X), 1)), []
    X = X[:, varies]
    mean, spread = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    centred = np.all(abs(mean) < 1e-4 * spread)
    if centred or spread.max() <= _UNITS_RATIO * np.quantile(spread, 0.5, method="lower"):
        return (X - mean) / spread.max(), []
    return (X - mean) / spread, ["standardised the columns, as their scales differ widely"]


def _directions(X: csr_array, rng: np.random.Generator) -> tuple[Array, Array, list[str]]:
    """Latent semantic analysis, so that a long and a short text on one topic are near."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    X.data[np.isnan(X.data)] = 0
    X.eliminate_zeros()
    known = np.flatnonzero(np.diff(X.indptr))
    require(len(known) > 1, "fewer than two rows have a value")
    X = TfidfTransformer().fit_transform(X[known])
    axes = randomized_svd(X, _DIMENSIONS, random_state=int(rng.integers(2**31)))[2]
    return normalize(X @ axes.T), known, ["compared the rows by cosine, as most entries are 0"]
