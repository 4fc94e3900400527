"""Threaded float32 products of a sparse matrix with tall, narrow dense ones.

They are written by hand for speed: SciPy's run on one thread, and it has no sampled product.
"""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel, kernel
from silencer.compute.prefetch import CACHE_BYTES, prefetch
from silencer.compute.simd import Span, dot, first, load, plus, span_for, store, zeros
from silencer.compute.threads import over_rows, summed_over_rows
from silencer.core.adjacency import Adjacency, Array, SparseLowRank

# What a stored entry and a row cost, in multiply-adds, however narrow the dense matrix is.
_ENTRY_WORK, _ROW_WORK = 20, 150
# How much faster BLAS gets through a dense matrix than the kernels here.
_BLAS_GAIN = 3


def arrays(S: csr_array) -> tuple[Array, Array, Array]:
    """The three arrays of `S` for a kernel. Unsigned indices spare it the test for negatives."""
    return S.indptr, S.indices.view(f"u{S.indices.itemsize}"), S.data


def multiply(A: Adjacency, X: Array) -> Array:
    """``A @ X``."""
    if isinstance(A, SparseLowRank):
        product = multiply(A.sparse, X) + multiply(A.left, multiply_transposed(A.right, X))
        return np.maximum(product, 0, out=product) if X.min() >= 0 else product
    X, out = np.ascontiguousarray(X), np.empty((A.shape[0], X.shape[1]), dtype=X.dtype)
    if is_full(A):
        over_rows(_dense, len(out), _work(A, X) // _BLAS_GAIN, A.data.reshape(A.shape), X, out)
    else:
        over_rows(_multiply, len(out), _work(A, X), arrays(A), X, span_for(X.shape[1]), out)
    return out


def multiply_transposed(S: csr_array, X: Array) -> Array:
    """``S.T @ X``."""
    if is_full(S):
        return S.data.reshape(S.shape).T @ X
    # Each thread needs its own copy of the result, so threads pay only if S's columns are long.
    work = min(_work(S, X), len(S.data) / S.shape[1] * 200_000)
    X, width = np.ascontiguousarray(X), X.shape[1]
    padded = summed_over_rows(_scatter, len(X), work, arrays(S), X, span_for(width), S.shape[1])
    return np.ascontiguousarray(padded[:, :width])


def sample_product(S: csr_array, X: Array, Y: Array) -> Array:
    """The entries of ``X @ Y.T`` where `S` stores one, in the order of ``S.data``."""
    X, Y = np.ascontiguousarray(X), np.ascontiguousarray(Y, X.dtype)
    out = np.zeros(len(S.data), dtype=X.dtype)
    if is_full(S):
        over_rows(_dense, len(X), _work(S, X) // _BLAS_GAIN, X, Y.T, out.reshape(S.shape))
    else:
        over_rows(_sample, len(X), _work(S, X), arrays(S), X, Y, span_for(X.shape[1]), out)
    return out


def _dense(start: int, stop: int, X: Array, Y: Array, out: Array) -> None:
    np.matmul(X[start:stop], Y, out=out[start:stop])


def full_csr(dense: Array) -> csr_array:
    """`dense` with its zeros stored too, which hands the products here to BLAS."""
    rows, columns = dense.shape
    indices = np.tile(np.arange(columns, dtype=np.int32), rows)
    return csr_array((dense.ravel(), indices, np.arange(rows + 1, dtype=np.int32) * columns))


def drop_zeros(S: csr_array) -> None:
    """Stop storing the zeros of `S`, unless its products are still faster in BLAS."""
    if not is_full(S) or np.count_nonzero(S.data) * _BLAS_GAIN < len(S.data):
        S.eliminate_zeros()


def is_full(S: csr_array) -> bool:
    return len(S.data) == S.shape[0] * S.shape[1] and S.has_sorted_indices


def _work(S: csr_array, X: Array) -> int:
    return len(S.data) * (X.shape[1] // 2 + _ENTRY_WORK) + S.shape[0] * _ROW_WORK


@kernel
def entries(indptr: Array, row: int) -> range:
    """Where a CSR matrix stores `row`."""
    return range(np.uint64(indptr[row]), np.uint64(indptr[row + 1]))


@kernel
def _multiply(start: int, stop: int, S: tuple, X: Array, span: Span, out: Array) -> None:
    (indptr, indices, data), width = S, X.shape[1]
    address, size, far = X.ctypes.data, np.uint64(X.strides[0]), X.nbytes > CACHE_BYTES
    for i in range(start, stop):
        if far and i + 1 < stop:
            for ahead in entries(indptr, i + 1):
                prefetch(address + indices[ahead] * size, size)
        for column in range(0, width, 8 * len(span)):
            total = zeros(X, span)
            for e in entries(indptr, i):
                total = plus(total, data[e], load(X, indices[e] * width + column, span))
            store(out, i * width + column, width - column, total)


@allocating_kernel
def _scatter(start: int, stop: int, S: tuple, X: Array, span: Span, columns: int) -> Array:
    (indptr, indices, data), width, step = S, X.shape[1], 8 * len(span)
    # Rows of whole lanes do not overlap, so an addition to one need not wait for its neighbour's.
    padded = -(-width // step) * step
    out = np.zeros((columns, padded), dtype=X.dtype)
    for i in range(start, stop):
        for column in range(0, width, step):
            row = load(X, i * width + column, span)
            for e in entries(indptr, i):
                place = indices[e] * padded + column
                store(out, place, step, plus(load(out, place, span), data[e], row))
    return out


@kernel
def _sample(start: int, stop: int, S: tuple, X: Array, Y: Array, span: Span, out: Array) -> None:
    (indptr, indices, _), width = S, X.shape[1]
    for i in range(start, stop):
        for column in range(0, width, 8 * len(span)):
            row = first(load(X, i * width + column, span), width - column)
            for e in entries(indptr, i):
                out[e] += dot(row, load(Y, indices[e] * width + column, span))
