"""How many of the edges are noise, and of which kind.

Noise that makes up a share π of the edges puts π times the decoys' density into any region. So π is
at most the share of the edges in a region over that of the decoys, and is about that where true
edges are rare (Garg et al. 2021, "Mixture proportion estimation and PU learning").
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import brentq

from silencer.core.adjacency import Array
from silencer.core.metrics import auc

# Each candidate region holds this share of the decoys: the ones that look least like edges.
_REGIONS = np.array([0.5, 0.25, 0.12, 0.06])
# This share of noise at hubs is assumed on top of the measured share. So where little noise is
# measured, it is taken to gather at hubs, as real noise does.
_HUB_PRIOR = 0.08
# The AUC, less one half, from which edges count as well told from decoys.
_FULL_LEAD = 0.12


def largest_share(edges: Array, decoys: Array, weights: Array) -> float:
    """The largest π that leaves room for the `decoys`, with their `weights`, among the `edges`.

    Both are given by their scores, which are higher for pairs that look more like decoys.
    """
    order = np.argsort(-decoys)
    bounds = decoys[order][np.searchsorted(np.cumsum(weights[order]), _REGIONS * weights.sum())]
    counts = (edges >= bounds[:, None]).sum(axis=1)
    room = (decoys >= bounds[:, None]) @ weights / weights.sum()
    # The region is chosen by an upper bound, so that a small one cannot win by chance.
    best = np.argmin((counts + 2 * np.sqrt(counts + 1)) / room)
    return float(min((counts[best] + 0.5) / len(edges) / room[best], 1))


def noise_shares(
    edges: Array, uniform: Array, by_degree: Array, two_mode: bool
) -> tuple[float, float, float]:
    """The share of the edges that is noise, how far it gathers at hubs, and `Mixture.lead`.

    Each array has two rows: its pairs' log ratios for uniform decoys and for those by degree.
    """
    sizes = [uniform.shape[1], by_degree.shape[1]]
    real, drawn = (np.exp(x, dtype=np.float64) for x in (edges, np.hstack([uniform, by_degree])))
    mixes = np.linspace([1, 0], [0, 1], 5)
    shares = [largest_share(mix @ real, mix @ drawn, (mix / sizes).repeat(sizes)) for mix in mixes]
    # The part of the noise that uniform decoys leave unexplained is at hubs. True edges between
    # communities follow the degrees too, so it is cubed: a small part counts for next to nothing.
    at_hubs = (1 - shares[0] / (max(shares) + _HUB_PRIOR)) ** 3
    # In a two-mode graph the true edges of popular items pass for decoys drawn by degree, so the
    # largest share is too high. There it counts only as far as the noise gathers at hubs.
    share = (1 - at_hubs) * shares[0] + at_hubs * max(shares) if two_mode else max(shares)

    # Where edges are hard to tell from decoys of the same degrees, the bound is near 1 whatever
    # the truth. It is believed only as far as they can be told apart.
    scores = np.concatenate([edges[1], by_degree[1]])
    lead = auc(scores, np.arange(len(scores)) >= edges.shape[1]) - 0.5
    return share * float(np.clip(lead / _FULL_LEAD, 1e-3, 1)), float(at_hubs), lead


def saturated(scores: Array) -> Array:
    """exp(score), levelling off smoothly below 1, so that the most suspect keep their order."""
    return 1 / np.sqrt(1 + np.exp(np.minimum(-2 * scores, 700)))


def calibration(scores: Array, share: float) -> Callable[[Array], Array]:
    """From a score to a probability that follows exp(score). On `scores` it averages `share`."""

    def probability(shift: float, scores: Array) -> Array:
        return saturated(scores.astype(np.float64) + shift)

    def excess(shift: float) -> float:
        return probability(shift, scores).mean() - min(share, 0.99)

    return partial(probability, brentq(excess, -scores.max() - 50, 50 - scores.min(), xtol=1e-4))
