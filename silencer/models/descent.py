"""Plain NMF by coordinate descent, with both factors kept sparse.

The iterates are those of scikit-learn's ``NMF(solver="cd")``. On graphs the factors are a few
per cent non-zero, and a row here costs in proportion to its non-zeros.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from silencer.adjacency import Adjacency, Array, SparseLowRank, squared_norm
from silencer.compiled import kernel, over_rows
from silencer.linalg import arrays, entries

# Above this share of non-zeros, BLAS forms a Gram matrix faster than the sparse kernel.
_DENSE = 0.15
# Loops run over zero-padded multiples of this, so that they are vector code from end to end.
_LANES = 32


def descend(
    X: Adjacency, U: csr_array, H: csr_array
) -> Iterator[tuple[csr_array, csr_array, float]]:
    """Minimise ``‖X - U Hᵀ‖²``, yielding U, H and that loss after every iteration."""
    Xt = X if isinstance(X, SparseLowRank) else X.T.tocsr()
    norm, HtH = squared_norm(X), _gram(H)
    while True:
        U, _ = _update(X, U, H, HtH)
        UtU = _gram(U)
        H, cross = _update(Xt, H, U, UtU)
        HtH = _gram(H)
        yield U, H, norm - 2 * cross + float(np.sum(UtU * HtH, dtype=np.float64))


def _update(X: Adjacency, U: csr_array, H: csr_array, HtH: Array) -> tuple[csr_array, float]:
    """U after one pass over its coordinates, and its inner product with X H."""
    if isinstance(X, SparseLowRank):
        # (S + L Rᵀ) H = [S L] [H; Rᵀ H], which is one sparse product again.
        X, H = hstack([X.sparse, X.left], "csr"), vstack([H, X.right.T.tocsr() @ H], "csr")
    rows, rank = U.shape
    work = (rows + U.nnz // 4) * rank + 4 * X.nnz * H.nnz // H.shape[0]
    before, after = np.zeros((2, rank, -(-rank // _LANES) * _LANES), dtype=np.float32)
    before[:, :rank], after[:, :rank] = np.tril(HtH, -1), np.triu(HtH, 1)
    operands = (arrays(X), arrays(U), arrays(H), before, after, HtH.diagonal().copy())
    blocks = over_rows(_descend_rows, rows, work, *operands)
    counts, indices, data, cross = zip(*blocks, strict=True)
    indptr = np.concatenate([[0], *counts]).cumsum(dtype=np.int32)
    return csr_array((np.concatenate(data), np.concatenate(indices), indptr), U.shape), sum(cross)


def _gram(U: csr_array) -> Array:
    rows, rank = U.shape
    if U.nnz > _DENSE * rows * rank:
        dense = U.toarray()
        return dense.T @ dense
    lower = sum(over_rows(_lower_gram, rows, U.nnz**2 / rows, *arrays(U), rank))
    return lower + lower.T - np.diag(lower.diagonal())


@kernel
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


@kernel
def _descend_rows(
    start: int, stop: int, X: tuple, U: tuple, H: tuple, before: Array, after: Array, pivots: Array
) -> tuple[Array, Array, Array, float]:
    """Set each u[t] in turn to max(0, (x H)[t] - sum of G[t, s] u[s] over s != t) / G[t, t].

    `before`, `pivots` and `after` are the parts of G = HᵀH below, on and above its diagonal.
    """
    (x_indptr, x_indices, x_data), (u_indptr, u_indices, u_data) = X, U
    h_indptr, h_indices, h_data = H
    rank, width = before.shape
    counts = np.zeros(stop - start, dtype=np.int32)
    # Room for a dense block; the pages that stay untouched cost nothing.
    indices = np.empty((stop - start) * rank, dtype=np.int32)
    data = np.empty((stop - start) * rank, dtype=np.float32)
    target, residual = np.zeros(width, dtype=np.float32), np.empty(width, dtype=np.float32)
    stored, cross = 0, 0.0
    for i in range(start, stop):
        for s in range(width):
            target[s] = 0
        for e in entries(x_indptr, i):
            value = x_data[e]
            for f in entries(h_indptr, x_indices[e]):
                target[h_indices[f]] += value * h_data[f]
        for s in range(width):
            residual[s] = target[s]
        # A coordinate sees the old values after it and the new values before it.
        for e in entries(u_indptr, i):
            old, value = u_indices[e], u_data[e]
            for s in range((old + _LANES - 1) // _LANES * _LANES):
                residual[s] -= value * before[old, s]
            if pivots[old] == 0:  # no gradient: the coordinate stays, so its component can revive
                residual[old] = value
        for t in range(rank):
            if residual[t] > 0:
                value = residual[t] / pivots[t] if pivots[t] > 0 else residual[t]
                for later in range(np.uint64(t // _LANES * _LANES), np.uint64(width)):
                    residual[later] -= value * after[t, later]
                indices[stored], data[stored] = t, value
                stored += 1
                counts[i - start] += 1
                cross += value * target[t]
    return counts, indices[:stored], data[:stored], cross
