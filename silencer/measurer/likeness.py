"""How alike the attributes of two nodes are."""

import numpy as np
from scipy.sparse import csr_array, issparse

from silencer.compute.kernels import kernel
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

_DIMENSIONS = 128
_POWER_STEPS = 4


def embed(attributes: Array | csr_array, rng: np.random.Generator) -> Array:
    """A row of length 1 for each node, so that the product of two rows is their likeness.

    They are the leading principal components, after TF-IDF if `attributes` is a sparse matrix of
    counts. A node whose attributes are all 0 is unknown, and gets a row of zeros.
    """
    X = csr_array(attributes, dtype=np.float64) if issparse(attributes) else np.asarray(attributes)
    known = abs(X) @ np.ones(X.shape[1]) > 0
    rows = np.zeros((X.shape[0], min(X.shape[1], _DIMENSIONS) + 1), np.float32)
    if known.any():
        X = X[known] / abs(X).max() if not _is_counts(X) else _tf_idf(X[known])
        Y = _principal_components(X.astype(np.float32), rng)
        # With few columns a direction alone says too little: all high values would be alike. One
        # more coordinate, as large as an average one, makes the angle follow the distance.
        rows[known, : Y.shape[1]], rows[known, -1] = Y, np.sqrt(np.mean(Y**2))
    return unit_rows(rows)


def is_known(rows: Array) -> Array:
    return np.asarray(rows.any(axis=1))


def unit_rows(X: Array) -> Array:
    return X / (np.sqrt(np.einsum("ij,ij->i", X, X))[:, None] + 1e-20)


def likeness(rows: Array, i: Array, j: Array) -> Array:
    """The product of `rows[i]` and `rows[j]`, for each pair."""
    out = np.empty(len(i), np.float32)
    over_rows(_products, len(i), rows.shape[1] * len(i), rows, i, j, out)
    return out


def _is_counts(X: Array | csr_array) -> bool:
    return issparse(X) and X.min() >= 0 and not np.any(np.asarray(X.data) % 1)


def _tf_idf(X: csr_array) -> csr_array:
    X = csr_array(X * (1 + np.log((1 + X.shape[0]) / (1 + X.sign().sum(axis=0)))))
    return csr_array(X / np.sqrt((X * X).sum(axis=1))[:, None])


def _principal_components(X: Array | csr_array, rng: np.random.Generator) -> Array:
    """By subspace iteration (Halko et al. 2011), which leaves a sparse X sparse.

    scikit-learn's PCA does the same, but importing it takes as long as the whole of a small job.
    """
    mean = X.mean(axis=0)
    V = rng.standard_normal((X.shape[1], min(X.shape[1], _DIMENSIONS + 16)), np.float32)
    for _ in range(_POWER_STEPS):
        V = np.linalg.qr(X.T @ (X @ V - mean @ V))[0]
    Y = X @ V - mean @ V
    return Y @ np.linalg.eigh(Y.T @ Y)[1][:, ::-1][:, :_DIMENSIONS]


@kernel
def _products(start: int, stop: int, rows: Array, i: Array, j: Array, out: Array) -> None:
    for pair in range(start, stop):
        total = np.float32(0)
        for column in range(rows.shape[1]):
            total += rows[i[pair], column] * rows[j[pair], column]
        out[pair] = total
