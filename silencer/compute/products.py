"""Threaded float32 products of a sparse matrix with tall, narrow dense ones.

They are written by hand for speed: SciPy's run on one thread, and it has no sampled product.
"""

from functools import reduce
from operator import iadd

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Adjacency, Array, SparseLowRank

# What visiting one stored entry costs, in multiply-adds, however narrow the dense matrix is.
_ENTRY_WORK = 16
# How much faster BLAS gets through a dense matrix than the kernels here.
_BLAS_GAIN = 6
# The rows of a matrix larger than this are fetched ahead of their use. With a million nodes
# and 28 columns, that saves over a third of a product's time.
_CACHE_BYTES = 4_000_000


def arrays(S: csr_array) -> tuple[Array, Array, Array]:
    """The three arrays of `S` for a kernel. Unsigned indices spare it the test for negatives."""
    return S.indptr, S.indices.view(f"u{S.indices.itemsize}"), S.data


def multiply(A: Adjacency, X: Array) -> Array:
    """``A @ X``."""
    if isinstance(A, SparseLowRank):
        product = multiply(A.sparse, X) + multiply(A.left, multiply_transposed(A.right, X))
        return np.maximum(product, 0, out=product) if X.min() >= 0 else product
    out = np.zeros((A.shape[0], X.shape[1]), dtype=X.dtype)
    if _is_full(A):
        over_rows(_dense, len(out), _work(A, X) // _BLAS_GAIN, A.data.reshape(A.shape), X, out)
    else:
        over_rows(_multiply, len(out), _work(A, X), *arrays(A), np.ascontiguousarray(X), out)
    return out


def multiply_transposed(S: csr_array, X: Array) -> Array:
    """``S.T @ X``."""
    if _is_full(S):
        return S.data.reshape(S.shape).T @ X
    # Each block fills a whole result of its own, which pays only if the columns are long.
    work = min(_work(S, X), len(S.data) / S.shape[1] * 200_000)
    X = np.ascontiguousarray(X)
    return reduce(iadd, over_rows(_scatter, len(X), work, *arrays(S), X, S.shape[1]))


def sample_product(S: csr_array, X: Array, Y: Array) -> Array:
    """The entries of ``X @ Y.T`` where `S` stores one, in the order of ``S.data``."""
    out = np.empty(len(S.data), dtype=X.dtype)
    if _is_full(S):
        over_rows(_dense, len(X), _work(S, X) // _BLAS_GAIN, X, Y.T, out.reshape(S.shape))
    else:
        over_rows(_sample, len(X), _work(S, X), *arrays(S)[:2], X, Y, out)
    return out


def _dense(start: int, stop: int, X: Array, Y: Array, out: Array) -> None:
    np.matmul(X[start:stop], Y, out=out[start:stop])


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
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    address, size, far = X.ctypes.data, np.uint64(X.strides[0]), X.nbytes > _CACHE_BYTES
    for i in range(np.uint64(start), np.uint64(stop)):
        if far and i + one < stop:
            for ahead in range(np.uint64(indptr[i + one]), np.uint64(indptr[i + two])):
                prefetch(address + indices[ahead] * size, size)
        e, end = np.uint64(indptr[i]), np.uint64(indptr[i + one])
        # Four entries at a time write each row of the result a quarter as often.
        while e + four <= end:
            a, b, c, d = indices[e], indices[e + one], indices[e + two], indices[e + three]
            p, q, r, s = data[e], data[e + one], data[e + two], data[e + three]
            for t in range(X.shape[1]):
                out[i, t] += p * X[a, t] + q * X[b, t] + r * X[c, t] + s * X[d, t]
            e += four
        for rest in range(e, end):
            a, p = indices[rest], data[rest]
            for t in range(X.shape[1]):
                out[i, t] += p * X[a, t]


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
