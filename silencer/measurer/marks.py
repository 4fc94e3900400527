"""The evidence of a mark: a positive number that only an edge has, such as its weight.

A decoy has no mark to compare with. But if the edges that look false have lower marks than the
others, or higher ones, then a mark says something about its edge.
"""

from collections.abc import Callable

import numpy as np

from silencer.core.adjacency import Array
from silencer.measurer.regression import fit
from silencer.measurer.shares import calibration

# The standard errors by which the marks must go with the probabilities before they count.
_SIGNIFICANT = 4
_ROUNDS = 2


def mark_evidence(known: Array, score: Array, share: float) -> Callable[[Array], Array] | None:
    """What a mark adds to its edge's log ratio, if anything, from some edges' marks and scores.

    A regression from mark to probability is fitted. True edges that merely look false blur it,
    so it is repeated on the probabilities that it has improved, as in EM.
    """
    if not np.ptp(known):
        return None
    p = calibration(score, share)(score)
    if not np.ptp(p):
        return None
    ordered = np.sort(known)

    def describe(marks: Array) -> Array:
        """The rank sees the order of the marks, and the logarithm sees gaps between them."""
        rank = np.searchsorted(ordered, marks) + np.searchsorted(ordered, marks, "right")
        return np.array([rank, np.log(marks.clip(ordered[0], ordered[-1]))])

    X = describe(known)
    centre, spread = X.mean(axis=1)[:, None], X.std(axis=1)[:, None] + 1e-9
    X = (X - centre) / spread
    if np.abs(X @ (p - p.mean())).max() < _SIGNIFICANT * p.std() * np.sqrt(len(p)):
        return None
    for _ in range(_ROUNDS):
        slopes = fit(X, p, np.ones(len(p)))[1:]
        improved = score + slopes @ X
        p = calibration(improved, share)(improved)
    return lambda marks: slopes @ ((describe(marks) - centre) / spread)
