"""Cutting a graph along its leading eigenvectors.

Louvain grows communities from neighbours. In a few large, sparse communities the neighbours say
too little, and it ends in a patchwork. The eigenvectors see such communities whole.
"""

import numpy as np

from silencer.auto.massgraph import MassGraph
from silencer.compute.grouping import compact
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import aligned, prefetch_neighbours
from silencer.compute.products import entries
from silencer.compute.simd import load, plus, span_for, store, zeros
from silencer.core.adjacency import Array

VECTORS = 8
_SPAN = span_for(VECTORS)
# Rough vectors do, because local moves follow. Exact ones take ARPACK a hundred times as long.
_FEWEST_ROUNDS, _DEGREE = 3, 8


def leading_vectors(network: MassGraph, rng: np.random.Generator, sizes: Array | int = 1) -> Array:
    """Roughly, the top eigenvectors of (D + τ)^-½ A (D + τ)^-½, with τ the mean degree.

    Subspace iteration with a Chebyshev filter (Zhou et al. 2006): each round damps the eigenvalues
    from -1 up to the lowest that the last round found. If the nodes are merged communities of
    these `sizes`, they are the best vectors that are constant on each.
    """
    n, A = len(network.mass), network.matrix()
    X, lowest = rng.random((n, min(VECTORS, n)), np.float32) - np.float32(0.5), 0.0
    degree = network.mass + sizes / np.broadcast_to(sizes, n).sum()
    loops = network.mass - A @ np.ones(n, np.float32)
    inverse, stays = (1 / degree).astype(np.float32), (loops / degree).astype(np.float32)
    # Whole rows are several times faster to multiply by than a column is.
    root = np.sqrt(inverse).repeat(X.shape[1]).reshape(X.shape)
    room = aligned(2, *X.shape)

    def chebyshev(X: Array, degree: int, centre: float, radius: float) -> Array:
        """That polynomial of (the matrix − centre) / radius, times `X`."""
        before, now = room
        before[:], factor = 0, 1 / radius
        np.multiply(root, X, out=now)
        for _ in range(degree):
            _step(network[:3], inverse, stays, np.float32(centre), np.float32(factor), now, before)
            before, now, factor = now, before, 2 / radius
        return now / root

    # The larger the graph, the less of each eigenvector there is in a random start.
    for _ in range(max(round(np.log10(n)), _FEWEST_ROUNDS)):
        X = _orthonormal(chebyshev(X, _DEGREE, (lowest - 1) / 2, (lowest + 1) / 2))
        values, rotation = np.linalg.eigh(X.T @ chebyshev(X, 1, 0, 1))
        X, lowest = X @ rotation, max(float(values[0]), 0.0)
    return X


def _orthonormal(X: Array) -> Array:
    """A basis of the columns' span. For so few columns this is far faster than a QR step."""
    exact = X.astype(np.float64)
    values, rotation = np.linalg.eigh(exact.T @ exact)
    return (exact @ (rotation / np.sqrt(values.clip(1e-14 * values[-1] + 1e-300)))).astype(X.dtype)


def cells(network: MassGraph, rng: np.random.Generator, sizes: Array | int = 1) -> Array:
    """Labels that put together the nodes whose leading eigenvectors have the same signs."""
    return compact(np.packbits(leading_vectors(network, rng, sizes) > 0, axis=1).ravel())


@kernel
def _step(
    graph: tuple,
    inverse: Array,
    stays: Array,
    centre: np.float32,
    factor: np.float32,
    X: Array,
    before: Array,
) -> None:
    """Replace `before` by factor · ((D + τ)⁻¹ A − centre) X − before."""
    (indptr, indices, weights), width, span = graph, X.shape[1], _SPAN
    for i in range(len(X)):
        prefetch_neighbours(indptr, indices, min(i + 2, len(X) - 1), X)
        total = zeros(X, span)
        for e in entries(indptr, i):
            total = plus(total, weights[e], load(X, indices[e] * width, span))
        total = plus(zeros(X, span), factor * inverse[i], total)
        total = plus(total, factor * (stays[i] - centre), load(X, i * width, span))
        store(before, i * width, width, plus(total, np.float32(-1), load(before, i * width, span)))
