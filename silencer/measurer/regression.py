"""Logistic regression by Newton's method.

It is written out because importing scikit-learn takes longer than `auto` needs for a small graph.
"""

from dataclasses import dataclass

import numpy as np

from silencer.core.adjacency import Array

RIDGE = 30.0
_MOST_STEPS = 20
# With so many cases, the fit starts from that of one case in every few.
_MANY_CASES, _THINNING = 8000, 7
# A step that gains less than half of this is the last: the next would gain next to nothing.
_CLOSE = 0.5


def fit(X: Array, y: Array, weight: Array, strength: float = RIDGE) -> Array:
    """The β that minimises Σ weight · cross-entropy(y, expit(βX)) + strength · ‖β‖² / 2.

    X has a row per feature and a column per case, and y lies in [0, 1]. β starts with the
    intercept, which the ridge leaves alone. The fit has the precision of X. Single precision does
    unless the weights are so large that rounding the Hessian outweighs the ridge.
    """
    X = np.vstack([np.ones(len(y)), X], dtype=np.result_type(X, np.float32))
    ridge = np.append(1e-6, np.full(len(X) - 1, strength))
    return _newton(X, y.astype(X.dtype), weight.astype(X.dtype), ridge)


def _newton(X: Array, y: Array, weight: Array, ridge: Array) -> Array:
    def at(beta: Array) -> tuple[float, Array]:
        """The loss and the probabilities."""
        logits = beta.astype(X.dtype) @ X
        small = np.exp(-np.minimum(np.abs(logits), 40))
        losses = weight * (np.maximum(logits, 0) + np.log1p(small) - y * logits)
        p = np.maximum(small, logits > 0) / (1 + small)
        return losses.sum(dtype=np.float64) + ridge @ beta**2 / 2, p

    beta = np.zeros(len(X))
    beta[0] = np.log((weight @ y + 1e-3) / (weight @ (1 - y) + 1e-3))
    if len(y) > _MANY_CASES:
        few = slice(None, None, _THINNING)
        beta = _newton(X[:, few].copy(), y[few].copy(), weight[few] * _THINNING, ridge)
    (before, p), scaled = at(beta), np.empty_like(X)
    for _ in range(_MOST_STEPS):
        gradient = X @ (weight * (p - y)) + ridge * beta
        np.multiply(X, np.sqrt(weight * p * (1 - p)), out=scaled)
        step = np.linalg.solve(scaled @ scaled.T + np.diag(ridge), gradient)
        if step @ gradient < _CLOSE:
            return beta - step
        while (after := at(beta - step))[0] > before:
            step /= 2
        beta, (before, p) = beta - step, after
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
        sample = np.hstack([edges, decoys])
        is_decoy = np.arange(sample.shape[1]) >= edges.shape[1]
        weight = np.where(is_decoy, edges.shape[1] / decoys.shape[1], 1)
        return cls.of_cases(sample, is_decoy, weight)

    @classmethod
    def of_cases(cls, sample: Array, y: Array, weight: Array, ridge: float = RIDGE) -> "LogRatio":
        """The log odds of any `y`, from a `sample` whose cases count with their `weight`."""
        # A feature that hardly varies holds only rounding, which scaling must not blow up.
        centre, spread = sample.mean(axis=1), sample.std(axis=1) + 0.01
        x = (sample - centre[:, None]) / spread[:, None]
        factors = np.vstack([np.ones_like(x[0]), x[:2] / 2])
        beta = fit((factors[:, None] * x).reshape(-1, len(y)), y, weight, ridge)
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
