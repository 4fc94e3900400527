"""Cutting a graph along its leading eigenvectors.

Louvain grows communities from neighbours. In a few large, sparse communities the neighbours say
too little, and it ends in a patchwork. The eigenvectors see such communities whole.
"""

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.louvain import Network
from silencer.compute.products import multiply
from silencer.core.adjacency import Array

_VECTORS = 8
# Rough vectors do, because local moves follow. Exact ones take ARPACK a hundred times as long.
_ROUNDS, _DEGREE = 3, 8


def leading_vectors(network: Network, rng: np.random.Generator) -> Array:
    """Roughly, the top eigenvectors of (D + τ)⁻¹ A, with τ the mean degree (Qin and Rohe 2013).

    Subspace iteration with a Chebyshev filter (Zhou et al. 2006): each round damps the eigenvalues
    from -1 up to the lowest that the last round found.
    """
    n = len(network.mass)
    scale = ((network.mass + 1 / n) ** -0.5).astype(np.float32)
    weights = network.weights * scale[network.indices] * scale.repeat(np.diff(network.indptr))
    M = csr_array((weights, network.indices.view(np.int32), network.indptr.view(np.int32)), (n, n))
    X, lowest = rng.standard_normal((n, min(_VECTORS, n)), np.float32), 0.0
    for _ in range(_ROUNDS):
        centre, radius = (lowest - 1) / 2, (lowest + 1) / 2
        before, X = X, (multiply(M, X) - centre * X) / radius
        for _ in range(_DEGREE - 1):
            before, X = X, (multiply(M, X) - centre * X) * (2 / radius) - before
        X = np.linalg.qr(X)[0]
        values, rotation = np.linalg.eigh(X.T @ multiply(M, X))
        X, lowest = X @ rotation, max(float(values[0]), 0.0)
    return X


def cells(network: Network, rng: np.random.Generator) -> Array:
    """Labels that put together the nodes whose leading eigenvectors have the same signs."""
    return np.packbits(leading_vectors(network, rng) > 0, axis=1).ravel()
