"""Plain NMF by coordinate descent, with both factors kept sparse.

The iterates are those of scikit-learn's ``NMF(solver="cd")``. This is written by hand for speed:
on graphs the factors are a few per cent non-zero, and a row here costs only its non-zeros.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from silencer.compute import simd
from silencer.compute.kernels import allocating_kernel
from silencer.compute.prefetch import prefetch_row
from silencer.compute.products import arrays, entries, full_csr, is_full, multiply
from silencer.compute.simd import Span
from silencer.compute.threads import over_rows, summed_over_rows
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, squared_norm
from silencer.paper.models.updates import inner

# Above these densities it is faster to hold a matrix dense: in a product with a sparse matrix,
# and in a product that BLAS then takes.
_DENSE_BESIDE_SPARSE, _DENSE_IN_BLAS = 0.06, 0.15


def descend(
    X: Adjacency, U: csr_array, H: csr_array
) -> Iterator[tuple[csr_array, csr_array, float]]:
    """Minimise ``‖X - U Hᵀ‖²``, yielding U, H and that loss after every iteration."""
    norm, HtH = squared_norm(X), _gram(H)
    Xt = X if isinstance(X, SparseLowRank) else X.T.tocsr()
    if isinstance(X, csr_array) and _density(X) > _DENSE_IN_BLAS:
        X, Xt = full_csr(X.toarray()), full_csr(Xt.toarray())
    # Room for a dense factor. The pages that stay untouched cost nothing.
    size = max(X.shape) * U.shape[1]
    room = np.empty(size, np.uint32), np.empty(size, np.float32)
    while True:
        U, _ = _update(X, U, H, HtH, room)
        UtU = _gram(U)
        H, cross = _update(Xt, H, U, UtU, room)
        HtH = _gram(H)
        yield U, H, norm - 2 * cross + inner(UtU, HtH)


def _update(
    X: Adjacency, U: csr_array, H: csr_array, HtH: Array, room: tuple[Array, Array]
) -> tuple[csr_array, float]:
    """U after one pass over its coordinates, and its inner product with X H.

    X H is handed to the kernel as a dense part and a sparse product, either of which may be empty.
    """
    rows, rank = U.shape
    if _density(H) > _DENSE_BESIDE_SPARSE or (isinstance(X, csr_array) and is_full(X)):
        known, S = multiply(X, _dense(H)), csr_array(X.shape, dtype=np.float32)
    elif isinstance(X, SparseLowRank):
        known, S = multiply(X.left, (X.right.T @ H).toarray(order="C")), X.sparse
    else:
        known, S = np.empty((0, rank), dtype=np.float32), X
    work = (4 * rows + U.nnz) * rank + 4 * S.nnz * H.nnz // X.shape[1]
    given = known, *map(arrays, (S, H, U)), HtH, simd.span_for(rank), *room
    counts, indices, data, cross = zip(*over_rows(_descend_rows, rows, work, *given), strict=True)
    indptr = np.concatenate([[0], *counts]).cumsum(dtype=np.int32)
    return csr_array((np.concatenate(data), np.concatenate(indices), indptr), U.shape), sum(cross)


def _density(S: csr_array) -> float:
    return S.nnz / (S.shape[0] * S.shape[1])


def _dense(S: csr_array) -> Array:
    return S.data.reshape(S.shape) if is_full(S) else S.toarray()


def _gram(U: csr_array) -> Array:
    """UᵀU."""
    rows, rank = U.shape
    if _density(U) > _DENSE_IN_BLAS:
        return summed_over_rows(_dense_gram, rows, rows * rank**2 / 8, _dense(U))
    lower = summed_over_rows(_lower_gram, rows, U.nnz**2 / rows, *arrays(U), rank)
    return np.maximum(lower, lower.T)


def _dense_gram(start: int, stop: int, U: Array) -> Array:
    return U[start:stop].T @ U[start:stop]


@allocating_kernel
def _lower_gram(
    start: int, stop: int, indptr: Array, indices: Array, data: Array, rank: int
) -> Array:
    out = np.zeros((rank, rank), dtype=np.float32)
    for i in range(start, stop):
        for e in entries(indptr, i):
            row, value = out[indices[e]], data[e]
            for f in range(np.uint64(indptr[i]), e + np.uint64(1)):
                row[indices[f]] += value * data[f]
    return out


@allocating_kernel
def _descend_rows(
    start: int,
    stop: int,
    known: Array,
    X: tuple,
    H: tuple,
    U: tuple,
    G: Array,
    span: Span,
    indices: Array,
    data: Array,
) -> tuple[Array, Array, Array, float]:
    """Set each u[t] in turn to max(0, target[t] - sum of G[t, s] u[s] over s != t) / G[t, t].

    The targets are ``known + X H``, and G is HᵀH.
    """
    (x_indptr, x_indices, x_data), (u_indptr, u_indices, u_data) = X, U
    h_indptr, h_indices, h_data = H
    rank, step = len(G), 8 * len(span)
    counts = np.zeros(stop - start, dtype=np.int32)
    indices, data = indices[start * rank :], data[start * rank :]
    target, diagonal = np.zeros(rank + step, dtype=np.float32), np.empty(rank, dtype=np.float32)
    inverse, stored, cross = np.ones_like(diagonal), 0, 0.0
    for s in range(rank):
        diagonal[s] = G[s, s]
        if diagonal[s] > 0:
            inverse[s] /= diagonal[s]
    for i in range(start, stop):
        if i + 1 < stop:
            for e in entries(x_indptr, i + 1):
                prefetch_row(H, x_indices[e])
        for column in range(0, rank, step):
            given = simd.load(known, i * rank + column, span) if len(known) else simd.zeros(G, span)
            simd.store(target, column, step, given)
        for e in entries(x_indptr, i):
            value = x_data[e]
            for f in entries(h_indptr, x_indices[e]):
                target[h_indices[f]] += value * h_data[f]
        for e in entries(u_indptr, i):
            if diagonal[u_indices[e]] == 0:  # no gradient: it stays, so its component can revive
                target[u_indices[e]] = u_data[e]

        row, later = stored, np.int64(u_indptr[i])
        for column in range(0, rank, step):
            # A coordinate sees the new values before it and the old values after it.
            residual = simd.load(target, column, span)
            for e in range(np.uint64(row), np.uint64(stored)):
                residual = simd.plus(
                    residual, -data[e], simd.load(G, indices[e] * rank + column, span)
                )
            for e in range(np.uint64(later), np.uint64(u_indptr[i + 1])):
                before = simd.first(
                    simd.load(G, u_indices[e] * rank + column, span), u_indices[e] - column
                )
                residual = simd.plus(residual, -u_data[e], before)
                later += u_indices[e] < column + step
            # Residuals only fall from here, so no other coordinate can end above 0.
            candidates = simd.positives(simd.first(residual, rank - column))
            while candidates:
                place = simd.lowest_bit(candidates)
                candidates &= candidates - np.uint64(1)
                t = np.uint32(column + place)
                value = max(simd.lane(residual, place), np.float32(0)) * inverse[t]
                residual = simd.plus(residual, -value, simd.load(G, t * rank + column, span))
                cross += value * target[t] * (diagonal[t] > 0)
                indices[np.uint64(stored)], data[np.uint64(stored)] = t, value
                stored += value > 0
        counts[i - start] = stored - row
    return counts, indices[:stored].view(np.int32), data[:stored], cross
