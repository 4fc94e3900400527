"""Logistic regression by Newton's method.

It is written out because importing scikit-learn takes longer than `auto` needs for a small graph.
"""

import numpy as np
from scipy.special import expit

from silencer.core.adjacency import Array

RIDGE = 30.0
_MOST_STEPS = 20


def fit(X: Array, y: Array, weight: Array) -> Array:
    """The β that minimises Σ weight · cross-entropy(y, expit(βX)) + RIDGE · ‖β‖² / 2.

    X has a row per feature and a column per case, and y lies in [0, 1]. β starts with the
    intercept, which the ridge leaves alone.
    """
    X = np.vstack([np.ones(len(y)), X])
    ridge = np.append(1e-6, np.full(len(X) - 1, RIDGE))

    def loss(beta: Array) -> float:
        logits = beta @ X
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        return weight @ (softplus - y * logits) + ridge @ beta**2 / 2

    beta = np.zeros(len(X))
    before = loss(beta)
    for _ in range(_MOST_STEPS):
        p = expit(beta @ X)
        gradient = X @ (weight * (p - y)) + ridge * beta
        scaled = X * np.sqrt(weight * p * (1 - p))
        step = np.linalg.solve(scaled @ scaled.T + np.diag(ridge), gradient)
        if step @ gradient < 0.01:
            break
        while (after := loss(beta - step)) > before:
            step /= 2
        beta, before = beta - step, after
    return beta


def log_ratio(edges: Array, decoys: Array, features: Array) -> Array:
    """log p(x | decoy) / p(x | edge) for each column x of `features`, learnt from two samples.

    What a path is worth depends on the degrees, which are the first two features. So the model
    has each feature three times: alone, and multiplied by each degree.
    """
    sample = np.hstack([edges, decoys], dtype=np.float64)
    # A feature that hardly varies holds only rounding, which scaling must not blow up.
    centre, spread = sample.mean(axis=1)[:, None], sample.std(axis=1)[:, None] + 0.01
    x = (sample - centre) / spread
    X = np.vstack([x, x * x[0] / 2, x * x[1] / 2])
    is_decoy = np.arange(X.shape[1]) >= edges.shape[1]
    beta = fit(X, is_decoy, np.where(is_decoy, edges.shape[1] / decoys.shape[1], 1))

    # The same sum for all columns, arranged so that their products are never stored.
    slopes = np.vstack([beta[1:].reshape(3, -1), np.eye(2, len(x)) / 2]) / spread.T
    alone, first, second, low, high = slopes.astype(np.float32) @ features - (
        slopes @ centre
    ).astype(np.float32)
    return np.float32(beta[0]) + alone + first * low + second * high
