"""The share of false nodes in each band of degrees, and the probabilities that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from silencer.core.adjacency import Array
from silencer.measurer.bands import Band
from silencer.measurer.shares import calibration, saturated

# Decoys with many partners score nearly alike. A false node differs from them a little more than
# that, as it is part of the graph, so at these degrees their spread is at least this.
_LEAST_SPREAD = (16, 48), (0.8, 1.3)
# In spreads below the decoys' median: a node above the first bound looks like a decoy, and one
# below the second is clearly real.
_LIKE_DECOYS, _CLEARLY_REAL = 1.5, 3.0
# Each of these pairs is where a share begins to be believed, and where it is believed in full.
# The share of the real nodes that is clearly real:
_POWER = 0.5, 0.8
# the degree, for a band's own share;
_DEGREE = 4, 12
# and the number of nodes like decoys drawn by degree, as a few of the largest real hubs always are.
_MANY = 5, 12
# False nodes are a minority. The members of a community that fills most of the graph have random
# partners too, so belief ends as the nodes like decoys come to hold this share of the edges' ends.
_MINORITY = 0.3, 0.45
# There chance alone makes some look like decoys and others not quite. So it also ends as this share
# of the ends comes to belong to well-connected nodes that are not clearly real.
_UNCLEAR = 0.6, 0.8
# This share of false nodes is assumed on top of the measured one.
_PRIOR = 0.003


@dataclass(frozen=True, eq=False)
class BandShares:
    """The shares of false nodes. Each array has a row for each of the two kinds of decoy."""

    bands: Sequence[Band]
    #: The log ratios of the nodes, and the same in spreads above the median of their band's decoys.
    scores: Array
    standard: Array
    #: A column per band, as far as it shows a share of its own; and the share that all have.
    own: Array
    common: Array

    @classmethod
    def of(
        cls, bands: Sequence[Band], scores: Array, belief: float, tail: float, swamped: Array
    ) -> "BandShares":
        """A band that is `swamped` by random edges is taken to have no false nodes."""
        standard, (shares, power) = np.zeros_like(scores), np.empty((2, 2, len(bands)))
        for b, band in enumerate(bands):
            decoys = np.take_along_axis(scores, band.decoys, axis=1)
            centre = np.median(decoys, axis=1, keepdims=True)
            spread = decoys.std(axis=1, keepdims=True).clip(np.interp(band.degree, *_LEAST_SPREAD))
            standard[:, band.nodes] = z = (scores[:, band.nodes] - centre) / spread
            room = _excess((decoys - centre) / spread, tail).clip(0.3)
            shares[:, b] = (_excess(z, tail) / room).clip(0, 1)
            real = len(band.nodes) * (1 - shares[:, b]).clip(0.5) + 3
            power[:, b] = (z < -_CLEARLY_REAL).sum(axis=1) / real

        degree, count = np.array([(band.degree, len(band.nodes)) for band in bands]).T
        shares[:, swamped] = 0
        # A band may hold only false nodes. Real ones would show at least as clearly there as with
        # fewer partners, and nearly as clearly as in the next band.
        best = power.max(axis=0) * (degree > 2)
        best = np.maximum(best, np.append(best[1:], 0) * (degree > _DEGREE[0]))
        trust = np.interp(np.maximum.accumulate(best), _POWER, [0, 1])
        weights = trust * count * (degree.clip(0, 16) / 8) ** 2 + 1e-9
        # The median keeps one band of false hubs from raising the share of all the others.
        order = np.argsort(shares, axis=1)
        middle = (weights[order].cumsum(axis=1) < weights.sum() / 2).sum(axis=1)
        median = shares[[0, 1], order[[0, 1], middle]]
        common = np.minimum(shares @ weights / (weights.sum() + 10), 2 * median) + _PRIOR
        own = shares * trust * np.interp(degree, _DEGREE, [0, 1])
        own[1] *= np.interp(shares[1] * count, _MANY, [0, 1])
        ends = count * degree
        belief *= np.interp(shares.max(axis=0) @ ends / ends.sum(), _MINORITY, [1, 1e-3])
        unclear = [(standard[:, band.nodes].max(axis=0) > -_CLEARLY_REAL).mean() for band in bands]
        belief *= np.interp(
            unclear @ (ends * (degree >= _DEGREE[1])) / ends.sum(), _UNCLEAR, [1, 1e-3]
        )
        return cls(bands, scores, standard, belief * own, belief * common)

    def probability(self, added: Array, resembles: Array) -> Array:
        """With evidence `added` to the log ratios, and as far as a node `resembles` the decoys."""
        p = np.zeros(len(added))
        for band, own in zip(self.bands, self.own.T, strict=True):
            mix, nodes = np.maximum(own, self.common), band.nodes
            by_kind = np.log(mix / mix.sum())[:, None] + self.scores[:, nodes] + added[nodes]
            scores = np.logaddexp(*by_kind)
            p[nodes] = saturated(scores + np.log(self.common.max()))
            if own.any():
                # A share that is too high must not be made up with nodes that are clearly real.
                fits = ndtr(self.standard[:, nodes].max(axis=0) + _CLEARLY_REAL)
                p[nodes] = np.maximum(p[nodes], calibration(scores, own.max())(scores) * fits)
            p[nodes] *= (np.exp(by_kind - scores) * resembles[:, nodes]).sum(axis=0).clip(0, 1)
        return p


def _excess(z: Array, tail: float) -> Array:
    """The share of each row that looks like decoys, less what is only the real nodes' tail."""
    like = z > -_LIKE_DECOYS
    return like.mean(axis=1) - tail * ((z > -_CLEARLY_REAL) & ~like).mean(axis=1)
