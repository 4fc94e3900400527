"""Cutting a graph along its leading eigenvectors.

Louvain grows communities from neighbours. In a few large, sparse communities the neighbours say
too little, and it ends in a patchwork. The eigenvectors see such communities whole.
"""

import numpy as np

from silencer.auto.louvain import MassGraph
from silencer.compute.products import multiply
from silencer.core.adjacency import Array

VECTORS = 8
# Rough vectors do, because local moves follow. Exact ones take ARPACK a hundred times as long.
_FEWEST_ROUNDS, _DEGREE = 3, 8


def leading_vectors(network: MassGraph, rng: np.random.Generator, sizes: Array | int = 1) -> Array:
    """Roughly, the top eigenvectors of (D + τ)^-½ A (D + τ)^-½, with τ the mean degree.

    Subspace iteration with a Chebyshev filter (Zhou et al. 2006): each round damps the eigenvalues
    from -1 up to the lowest that the last round found. If the nodes are merged communities of
    these `sizes`, they are the best vectors that are constant on each.
    """
    n, A = len(network.mass), network.matrix()
    X, lowest = rng.standard_normal((n, min(VECTORS, n)), np.float32), 0.0
    degree = network.mass + sizes / np.broadcast_to(sizes, n).sum()
    loops = network.mass - multiply(A, np.ones_like(X))[:, 0]
    # Whole rows are several times faster to multiply by than a column is.
    inverse, stays = ((x[:, None] + 0 * X).astype(np.float32) for x in (1 / degree, loops / degree))
    root = np.sqrt(inverse)

    def filtered(X: Array, lowest: float) -> Array:
        centre, radius = (lowest - 1) / 2, (lowest + 1) / 2
        theirs, own = inverse * (2 / radius), (stays - centre) * (2 / radius)
        before, X = X, (multiply(A, X) * theirs + own * X) / 2
        for _ in range(_DEGREE - 1):
            before, X = X, multiply(A, X) * theirs + own * X - before
        return X

    # The larger the graph, the less of each eigenvector there is in a random start.
    for _ in range(max(round(np.log10(n)), _FEWEST_ROUNDS)):
        X = _orthonormal(filtered(root * X, lowest) / root)
        values, rotation = np.linalg.eigh(X.T @ (root * multiply(A, root * X) + stays * X))
        X, lowest = X @ rotation, max(float(values[0]), 0.0)
    return X


def _orthonormal(X: Array) -> Array:
    """A basis of the columns' span. For so few columns this is far faster than a QR step."""
    exact = X.astype(np.float64)
    values, rotation = np.linalg.eigh(exact.T @ exact)
    return (exact @ (rotation / np.sqrt(values.clip(1e-14 * values[-1] + 1e-300)))).astype(X.dtype)


def cells(network: MassGraph, rng: np.random.Generator, sizes: Array | int = 1) -> Array:
    """Labels that put together the nodes whose leading eigenvectors have the same signs."""
    return np.packbits(leading_vectors(network, rng, sizes) > 0, axis=1).ravel()
