"""Logistic regression by Newton's method.

It is written out because importing scikit-learn takes longer than `auto` needs for a small graph.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from silencer.core.adjacency import Array

RIDGE = 30.0
_MOST_STEPS = 20


def fit(X: Array, y: Array, weight: Array, strength: float = RIDGE) -> Array:
    """The β that minimises Σ weight · cross-entropy(y, expit(βX)) + strength · ‖β‖² / 2.

    X has a row per feature and a column per case, and y lies in [0, 1]. β starts with the
    intercept, which the ridge leaves alone.
    """
    X = np.vstack([np.ones(len(y)), X])
    ridge = np.append(1e-6, np.full(len(X) - 1, strength))

    def loss(beta: Array) -> float:
        logits = beta @ X
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        return weight @ (softplus - y * logits) + ridge @ beta**2 / 2

    beta, scaled = np.zeros(len(X)), np.empty_like(X)
    beta[0] = np.log((weight @ y + 1e-3) / (weight @ (1 - y) + 1e-3))
    before = loss(beta)
    for _ in range(_MOST_STEPS):
        p = expit(beta @ X)
        gradient = X @ (weight * (p - y)) + ridge * beta
        np.multiply(X, np.sqrt(weight * p * (1 - p)), out=scaled)
        step = np.linalg.solve(scaled @ scaled.T + np.diag(ridge), gradient)
        if step @ gradient < 0.01:
            break
        while (after := loss(beta - step)) > before:
            step /= 2
        beta, before = beta - step, after
    return beta


@dataclass(frozen=True, eq=False)
class LogRatio:
    """log p(x | decoy) / p(x | edge) as a function of the features x.

    What a path is worth depends on the degrees, which are the first two features. So the model
    has each feature three times: alone, and multiplied by each degree.
    """

    centre: Array
    spread: Array
    intercept: float
    #: A row for each of the three, and a column per feature.
    slopes: Array

    @classmethod
    def learn(cls, edges: Array, decoys: Array) -> "LogRatio":
        """From two samples, with a row per feature."""
        sample = np.hstack([edges, decoys], dtype=np.float64)
        is_decoy = np.arange(sample.shape[1]) >= edges.shape[1]
        weight = np.where(is_decoy, edges.shape[1] / decoys.shape[1], 1)
        return cls.of_cases(sample, is_decoy, weight)

    @classmethod
    def of_cases(cls, sample: Array, y: Array, weight: Array, ridge: float = RIDGE) -> "LogRatio":
        """The log odds of any `y`, from a `sample` whose cases count with their `weight`."""
        # A feature that hardly varies holds only rounding, which scaling must not blow up.
        centre, spread = sample.mean(axis=1), sample.std(axis=1) + 0.01
        x = (sample - centre[:, None]) / spread[:, None]
        beta = fit(np.vstack([x, x * x[0] / 2, x * x[1] / 2]), y, weight, ridge)
        return cls(centre, spread, float(beta[0]), beta[1:].reshape(3, -1))

    def __call__(self, features: Array) -> Array:
        return self.intercept + self.parts(features, np.ones((1, len(features))))[0]

    def parts(self, features: Array, groups: Array) -> Array:
        """What each group of features adds. `groups` has a 0/1 row for each, with a column per
        feature. The products with the degrees are never stored."""
        slopes = np.vstack([*(self.slopes[:, None] * groups), np.eye(2, len(features)) / 2])
        slopes /= self.spread
        sums = slopes.astype(np.float32) @ features
        sums -= (slopes @ self.centre).astype(np.float32)[:, None]
        alone, first, second = np.split(sums[:-2], 3)
        return alone + first * sums[-2] + second * sums[-1]
