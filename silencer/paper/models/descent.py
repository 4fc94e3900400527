"""Plain NMF by coordinate descent, with both factors kept sparse.

The iterates are those of scikit-learn's ``NMF(solver="cd")``. This is written by hand for speed:
on graphs the factors are a few per cent non-zero, and a row here costs only its non-zeros.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.products import arrays, entries, full_csr, multiply
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Adjacency, Array, SparseLowRank, squared_norm
from silencer.paper.models.updates import inner

# Above this share of non-zeros, a factor multiplies faster as a dense matrix.
_DENSE = 0.12
# Loops run over zero-padded multiples of this, so that they are vector code from end to end.
_LANES = 32


class _Factor:
    """A factor, in the forms that the update of the other one needs."""

    def __init__(self, sparse: csr_array) -> None:
        self.sparse = sparse
        self.dense = sparse.toarray() if _is_dense(sparse) else None
        rows, rank = sparse.shape
        if self.dense is None:
            blocks = over_rows(_lower_gram, rows, sparse.nnz**2 / rows, *arrays(sparse), rank)
            lower: Any = sum(blocks)
            self.gram = lower + lower.T - np.diag(lower.diagonal())
        else:
            self.gram = sum(over_rows(_dense_gram, rows, rows * rank**2 / 8, self.dense))


def _is_dense(S: Adjacency) -> bool:
    return isinstance(S, csr_array) and S.nnz > _DENSE * S.shape[0] * S.shape[1]


def descend(
    X: Adjacency, U: csr_array, H: csr_array
) -> Iterator[tuple[csr_array, csr_array, float]]:
    """Minimise ``‖X - U Hᵀ‖²``, yielding U, H and that loss after every iteration."""
    norm, right = squared_norm(X), _Factor(H)
    forms = [X, X if isinstance(X, SparseLowRank) else X.T.tocsr()]
    pairs = [(S, full_csr(S.toarray()) if _is_dense(S) else S) for S in forms]
    while True:
        U, _ = _update(*pairs[0], U, right)
        left = _Factor(U)
        H, cross = _update(*pairs[1], H, left)
        right = _Factor(H)
        yield U, H, norm - 2 * cross + inner(left.gram, right.gram)


def _update(X: Adjacency, full: Adjacency, U: csr_array, H: _Factor) -> tuple[csr_array, float]:
    """U after one pass over its coordinates, and its inner product with X H.

    X H is handed to the kernel as a dense part and a sparse product, either of which may be empty.
    """
    rows, rank = U.shape
    if H.dense is not None:
        known, S = multiply(full, H.dense), csr_array(X.shape, dtype=np.float32)
    elif isinstance(X, SparseLowRank):
        known, S = multiply(X.left, (X.right.T @ H.sparse).toarray(order="C")), X.sparse
    else:
        known, S = np.empty((0, rank), dtype=np.float32), X
    work = (rows + U.nnz // 4) * rank + 4 * S.nnz * H.sparse.nnz // X.shape[1]
    below = _below_diagonal(rank)
    whole = np.zeros_like(below)
    whole[:, :rank] = H.gram
    gram = (whole * below, whole)
    blocks = over_rows(_descend_rows, rows, work, known, *map(arrays, (S, H.sparse, U)), gram)
    counts, indices, data, cross = zip(*blocks, strict=True)
    indptr = np.concatenate([[0], *counts]).cumsum(dtype=np.int32)
    return csr_array((np.concatenate(data), np.concatenate(indices), indptr), U.shape), sum(cross)


@lru_cache(maxsize=1)
def _below_diagonal(rank: int) -> Array:
    return np.tri(rank, -(-rank // _LANES) * _LANES, -1, dtype=np.float32)


def _dense_gram(start: int, stop: int, U: Array) -> Array:
    return U[start:stop].T @ U[start:stop]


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
    start: int, stop: int, known: Array, X: tuple, H: tuple, U: tuple, gram: tuple
) -> tuple[Array, Array, Array, float]:
    """Set each u[t] in turn to max(0, target[t] - sum of G[t, s] u[s] over s != t) / G[t, t].

    The targets are ``known + X H``. `gram` is the part of G = HᵀH below its diagonal, and G.
    """
    before, G = gram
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
        if len(known):
            for s in range(rank):
                target[s] = known[i, s]
        else:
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
            if G[old, old] == 0:  # no gradient: the coordinate stays, so its component can revive
                residual[old] = value
        for t in range(rank):
            if residual[t] > 0:
                value = residual[t] / G[t, t] if G[t, t] > 0 else residual[t]
                for later in range(np.uint64(t // _LANES * _LANES), np.uint64(width)):
                    residual[later] -= value * G[t, later]
                indices[stored], data[stored] = t, value
                stored += 1
                counts[i - start] += 1
                cross += value * target[t]
    return counts, indices[:stored], data[:stored], cross
