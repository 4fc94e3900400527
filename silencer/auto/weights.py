"""How much an edge's weight says about communities."""

import numpy as np

from silencer.core.adjacency import Array

# What is left of the weights that are not above the background, as a share of those that are.
_FLOOR = 1e-3


def tempered(n: int, sources: Array, targets: Array, weights: Array) -> Array:
    """The weights above their background, with none so heavy that it decides alone."""
    if not np.ptp(weights):
        return weights
    return _capped(_above_background(n, sources, targets, _capped(weights))).astype(np.float32)


def _capped(weights: Array) -> Array:
    """None above √m / 4 times their mean after capping, where m is their number."""
    m = len(weights)
    most = max(m**0.5 / 4, 2)
    if weights.max() <= most * weights.mean():
        return weights
    # With the j heaviest capped, the cap c solves c = most · (j · c + the sum of the others) / m.
    ordered = np.sort(weights).astype(np.float64)
    j = np.arange(np.ceil(m / most)).astype(int)
    caps = ordered.cumsum()[m - 1 - j] / (m / most - j)
    return np.minimum(weights, caps.min())


def _above_background(n: int, sources: Array, targets: Array, weights: Array) -> Array:
    """Less the mean weight of the lighter end's pairs, in which an absent edge counts as 0.

    That is next to nothing in a sparse graph. In a similarity matrix it is most of the weight, so
    hiding an edge would otherwise change more than the communities do.
    """
    ends = np.concatenate([sources, targets])
    typical = np.bincount(ends, np.tile(weights, 2), n) / np.bincount(ends, minlength=n)
    density, mean = len(weights) / (n * (n - 1) / 2), weights.mean(dtype=np.float64)
    excess = np.maximum(weights - density * np.minimum(typical[sources], typical[targets]), 0)
    return np.maximum(excess, weights * (_FLOOR * excess.mean() / mean or 1))
