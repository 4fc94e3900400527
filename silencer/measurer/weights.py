"""Weights as a second witness, where the graph shows that they are one.

A decoy has no weight. But if the edges that look false are lighter than the others, or heavier,
then a weight says something about its edge.
"""

from collections.abc import Callable

import numpy as np

from silencer.core.adjacency import Array
from silencer.measurer.regression import fit
from silencer.measurer.shares import calibration

# The standard errors by which the weights must go with the probabilities before they count.
_SIGNIFICANT = 4
_ROUNDS = 2


def weight_evidence(known: Array, score: Array, share: float) -> Callable[[Array], Array] | None:
    """What a weight adds to its edge's log ratio, if anything, from some edges' weights and scores.

    A regression from weight to probability is fitted. True edges that merely look false blur it,
    so it is repeated on the probabilities that it has improved, as in EM.
    """
    if not np.ptp(known):
        return None
    p = calibration(score, share)(score)
    if not np.ptp(p):
        return None
    ordered = np.sort(known)

    def describe(weights: Array) -> Array:
        """The rank sees the order of the weights, and the logarithm sees gaps between them."""
        rank = np.searchsorted(ordered, weights) + np.searchsorted(ordered, weights, "right")
        return np.array([rank, np.log(weights.clip(ordered[0], ordered[-1]))])

    X = describe(known)
    centre, spread = X.mean(axis=1)[:, None], X.std(axis=1)[:, None] + 1e-9
    X = (X - centre) / spread
    if np.abs(X @ (p - p.mean())).max() < _SIGNIFICANT * p.std() * np.sqrt(len(p)):
        return None
    for _ in range(_ROUNDS):
        slopes = fit(X, p, np.ones(len(p)))[1:]
        improved = score + slopes @ X
        p = calibration(improved, share)(improved)
    return lambda weights: slopes @ ((describe(weights) - centre) / spread)
