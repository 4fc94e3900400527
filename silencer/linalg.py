"""Threaded float32 products of a sparse matrix with tall, narrow dense ones."""

import numpy as np
from scipy.sparse import csr_array

from silencer.adjacency import Adjacency, Array, SparseLowRank
from silencer.compiled import kernel, over_rows

# What visiting one stored entry costs, in multiply-adds, however narrow the dense matrix is.
_ENTRY_WORK = 16


def arrays(S: csr_array) -> tuple[Array, Array, Array]:
    """The three arrays of `S` for a kernel. Unsigned indices spare it the test for negatives."""
    return S.indptr, S.indices.view(f"u{S.indices.itemsize}"), S.data


def multiply(A: Adjacency, X: Array) -> Array:
    """``A @ X``."""
    if isinstance(A, SparseLowRank):
        product = multiply(A.sparse, X) + multiply(A.left, multiply_transposed(A.right, X))
        return np.maximum(product, 0, out=product) if X.min() >= 0 else product
    if _is_full(A):
        return A.data.reshape(A.shape) @ X
    out = np.zeros((A.shape[0], X.shape[1]), dtype=X.dtype)
    over_rows(_multiply, len(out), _work(A, X), *arrays(A), np.ascontiguousarray(X), out)
    return out


def multiply_transposed(S: csr_array, X: Array) -> Array:
    """``S.T @ X``, for an `S` with few columns."""
    if _is_full(S):
        return S.data.reshape(S.shape).T @ X
    X = np.ascontiguousarray(X)
    return sum(over_rows(_scatter, len(X), _work(S, X), *arrays(S), X, S.shape[1]))


def sample_product(S: csr_array, X: Array, Y: Array) -> Array:
    """The entries of ``X @ Y.T`` where `S` stores one, in the order of ``S.data``."""
    if _is_full(S):
        return (X @ Y.T).ravel()
    out = np.empty(len(S.data), dtype=X.dtype)
    over_rows(_sample, len(X), _work(S, X), *arrays(S)[:2], X, Y, out)
    return out


def full_csr(dense: Array) -> csr_array:
    """`dense` with its zeros stored too, which hands the products here to BLAS."""
    rows, columns = dense.shape
    indices = np.tile(np.arange(columns, dtype=np.int32), rows)
    return csr_array((dense.ravel(), indices, np.arange(rows + 1, dtype=np.int32) * columns))


def _is_full(S: csr_array) -> bool:
    return len(S.data) == S.shape[0] * S.shape[1] and S.has_sorted_indices


def _work(S: csr_array, X: Array) -> int:
    return len(S.data) * (X.shape[1] + _ENTRY_WORK)


@kernel
def entries(indptr: Array, row: int) -> range:
    """Where a CSR matrix stores `row`."""
    return range(np.uint64(indptr[row]), np.uint64(indptr[row + 1]))


@kernel
def _multiply(
    start: int, stop: int, indptr: Array, indices: Array, data: Array, X: Array, out: Array
) -> None:
    for i in range(start, stop):
        for e in entries(indptr, i):
            j, value = indices[e], data[e]
            for c in range(X.shape[1]):
                out[i, c] += value * X[j, c]


@kernel
def _scatter(
    start: int, stop: int, indptr: Array, indices: Array, data: Array, X: Array, columns: int
) -> Array:
    out = np.zeros((columns, X.shape[1]), dtype=X.dtype)
    for i in range(start, stop):
        for e in entries(indptr, i):
            j, value = indices[e], data[e]
            for c in range(X.shape[1]):
                out[j, c] += value * X[i, c]
    return out


@kernel
def _sample(
    start: int, stop: int, indptr: Array, indices: Array, X: Array, Y: Array, out: Array
) -> None:
    for i in range(start, stop):
        for e in entries(indptr, i):
            j, total = indices[e], np.float32(0)
            for c in range(X.shape[1]):
                total += X[i, c] * Y[j, c]
            out[e] = total
