"""A first partition for the factors to start from, by regularised spectral clustering.

The rows of the top eigenvectors of M = (D + τ)^-½ A (D + τ)^-½, with τ the mean degree, are
normalised and clustered by k-means (Qin and Rohe 2013).
"""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.linalg import qr
from scipy.special import entr

from silencer.compute.products import multiply
from silencer.compute.quiet import ignoring
from silencer.core.adjacency import Adjacency, Array, degrees

# Eigenvectors tried per community. In a sparse graph some of the top k lie on a few nodes only.
_WIDTHS = 1, 1.5, 2
# Vectors beyond the wanted ones make those converge sooner.
_SPARE_VECTORS = 8
_FILTERS, _FILTER_DEGREE = 8, 10
# A row this much shorter than the mean is in a component that the eigenvectors miss.
_SHORTEST_ROW = 1e-3
_RANDOM_STARTS, _KMEANS_STEPS = 3, 20


def spectral_partition(A: Adjacency, k: int, rng: np.random.Generator) -> Array:
    """The n x k indicator of the likeliest of several clusterings. Some rows may be zero."""
    vectors = top_eigenvectors(A, min(int(k * _WIDTHS[-1]), A.shape[0]), rng)
    candidates = (
        Z for width in _WIDTHS for Z in _clusterings(vectors[:, : round(k * width)], k, rng)
    )
    return max(candidates, key=lambda Z: _quality(A, Z))


def top_eigenvectors(A: Adjacency, count: int, rng: np.random.Generator) -> Array:
    """M's eigenvectors from the largest eigenvalue down, by Chebyshev-filtered subspace iteration.

    Unlike SciPy's `eigsh`, this takes a fixed time however close the eigenvalues lie, as they do
    in trees and lattices, and it finds repeated eigenvalues. A start needs no more accuracy.
    """
    degree, n = degrees(A), A.shape[0]
    scale = ((degree + degree.mean()) ** -0.5).astype(np.float32)[:, None]

    def M(X: Array) -> Array:
        return scale * multiply(A, scale * X)

    def ritz(X: Array) -> tuple[Array, Array]:
        basis = qr(X, mode="economic", check_finite=False)[0]
        values, rotation = np.linalg.eigh(basis.T @ M(basis))
        return values, basis @ rotation

    values, X = ritz(rng.standard_normal((n, min(count + _SPARE_VECTORS, n)), np.float32))
    for _ in range(_FILTERS if X.shape[1] < n else 0):
        # The polynomial stays within ±1 from -1 to the least value kept, and soars above it.
        centre, radius = (values[0] - 1) / 2, (values[0] + 1) / 2
        previous, X = X, (M(X) - centre * X) / radius
        for _ in range(_FILTER_DEGREE - 1):
            previous, X = X, (M(X) - centre * X) * (2 / radius) - previous
        values, X = ritz(X)
    return X[:, ::-1][:, :count]


def _clusterings(vectors: Array, k: int, rng: np.random.Generator) -> Iterator[Array]:
    lengths = np.linalg.norm(vectors, axis=1)
    placed = np.flatnonzero(lengths > _SHORTEST_ROW * lengths.mean())
    rows = vectors[placed] / lengths[placed, None]
    # Pivoting picks rows that are far apart, where a random draw would miss some of many groups.
    pivots = qr(vectors[placed].T, mode="r", pivoting=True)[1][:k]
    for first in pivots, *(rng.permutation(len(rows))[:k] for _ in range(_RANDOM_STARTS)):
        Z = np.zeros((len(vectors), k), np.float32)
        Z[placed, _kmeans(rows, rows[first])] = 1
        yield Z


def _kmeans(rows: Array, centres: Array) -> Array:
    """SciPy's k-means, one step at a time because it does not notice when it has converged."""
    for _ in range(_KMEANS_STEPS):
        with ignoring(UserWarning):  # about empty clusters, which `_quality` counts
            moved, labels = kmeans2(rows, centres, 1, minit="matrix", check_finite=False)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return labels


def _quality(A: Adjacency, Z: Array) -> tuple[int, float]:
    """How many communities have members, and then the log-likelihood of a block model.

    The model is the degree-corrected one (Karrer and Newman 2011). Modularity would rather halve
    a large community than keep a small one apart.
    """
    between = (Z.T @ multiply(A, Z)).astype(np.float64) / degrees(A).sum()
    likelihood = 2 * entr(between.sum(axis=0)).sum() - entr(between).sum()
    return int(Z.any(axis=0).sum()), float(likelihood)
