"""A function of a sparse symmetric matrix, a block of rows at a time.

ND and NE are defined by a full eigendecomposition: n³ time and n² memory. A Chebyshev series of
the same function needs only sparse products, and nothing larger than one block is held.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.polynomial import Chebyshev
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from silencer.compute.kernels import allocating_kernel
from silencer.compute.limits import require_time
from silencer.compute.products import arrays, entries
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array

Kept = TypeVar("Kept")

_WIDTH = 32
_TOLERANCE = 1e-6
_MOST_TERMS = 1000
_SECONDS_PER_PRODUCT = 3e-10


def scan(
    function: Callable[[Any], Any],
    factors: Sequence[csr_array],
    spectrum: tuple[float, float],
    keep: Callable[[int, Array], Kept],
    user: str,
) -> list[Kept]:
    """``keep(first_row, rows)`` for each block of rows of ``function(M)``.

    M is the product of `factors`, and `spectrum` holds the bounds of its eigenvalues.
    """
    n, middle, radius = factors[0].shape[0], sum(spectrum) / 2, (spectrum[1] - spectrum[0]) / 2
    series: Array = Chebyshev.interpolate(function, _MOST_TERMS, spectrum).coef
    series = series[: np.flatnonzero(abs(series) > _TOLERANCE * abs(series).max())[-1] + 1]
    work = float(n) * len(series) * sum(factor.nnz + n for factor in factors)
    require_time(work * _SECONDS_PER_PRODUCT, user)
    # Neighbours that lie close in memory make the products much faster.
    order = reverse_cuthill_mckee(factors[0], symmetric_mode=True)
    place = np.argsort(order)
    outer, *inner = (arrays(factor[order][:, order].astype(np.float32)) for factor in factors)

    def block(first: int) -> Kept:
        rows = np.arange(first, min(first + _WIDTH, n))
        latest, earlier, spare = np.zeros((3, n, _WIDTH), np.float32)
        latest[place[rows], rows - first] = series[-1]
        # Clenshaw's recurrence, b = c + 2xb′ - b″, whose last step takes x for 2x.
        for term in reversed(range(len(series) - 1)):
            scale, operand = (2 if term else 1) / radius, latest
            for factor in inner:
                _step(*factor, 1.0, operand, 0.0, latest, 0.0, spare)
                operand = spare
            _step(*outer, scale, operand, -scale * middle, latest, -1.0, earlier)
            latest, earlier = earlier, latest
            latest[place[rows], rows - first] += series[term]
        return keep(first, latest[place].T[: len(rows)])

    return in_threads(block, range(0, n, _WIDTH))


@allocating_kernel
def _step(
    indptr: Array,
    indices: Array,
    data: Array,
    a: float,
    X: Array,
    b: float,
    Y: Array,
    c: float,
    out: Array,
) -> None:
    """out ← a·SX + b·Y + c·out."""
    a32, b32, c32 = np.float32(a), np.float32(b), np.float32(c)
    width = X.shape[1]
    row = np.empty(width, np.float32)
    for i in range(len(out)):
        for w in range(width):
            row[w] = b32 * Y[i, w] + c32 * out[i, w]
        for e in entries(indptr, i):
            j, value = indices[e], a32 * data[e]
            for w in range(width):
                row[w] += value * X[j, w]
        for w in range(width):
            # Far nodes decay into denormals, which are many times slower to multiply.
            out[i, w] = row[w] if abs(row[w]) > np.float32(1e-20) else np.float32(0)
