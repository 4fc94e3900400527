"""The multiplicative update that every model shares.

The two kernels are written by hand for speed: each makes one pass and no temporary array.
"""

import numpy as np

from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array

FLOOR = 1e-10
# Entries this small never matter again, and their products would be slow denormal numbers.
_NEGLIGIBLE = 1e-15


def rescale(X: Array, numerator: Array, denominator: Array) -> None:
    """X ← X ⊙ numerator ⊘ denominator, in place."""
    _rescale(X.reshape(-1, copy=False), numerator.ravel(), denominator.ravel())


def inner(X: Array, Y: Array) -> float:
    """The sum of X ⊙ Y in float64, because losses are small differences of such sums."""
    return _inner(X.ravel(), Y.ravel())


def squared_error(norm: float, U: Array, H: Array, cross: float) -> float:
    """‖A - U Hᵀ‖², from ‖A‖² and the inner product of A with U Hᵀ."""
    U, H = U.astype(np.float64), H.astype(np.float64)
    return max(norm - 2 * cross + float(np.sum((U.T @ U) * (H.T @ H))), 0.0)


@kernel
def _rescale(x: Array, numerator: Array, denominator: Array) -> None:
    for i in range(len(x)):
        value = x[i] * numerator[i] / max(denominator[i], np.float32(FLOOR))
        x[i] = 0 if value < np.float32(_NEGLIGIBLE) else value


@kernel
def _inner(x: Array, y: Array) -> float:
    total = 0.0
    for i in range(len(x)):
        total += np.float64(x[i]) * y[i]
    return total
