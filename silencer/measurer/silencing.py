"""From probabilities of being false to the weights that edges keep."""

from typing import Protocol

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.graph import Graph

# An edge that is surely noise keeps a little weight: it may be all that its node has.
_MOST_SILENCE = 0.8


class Measurer(Protocol):
    """A judge of edges. Its constructor's arguments are its settings."""

    def measure(self, graph: Graph, seed: int) -> Array:
        """Each edge's probability of being false, in the order of `edge_list`."""


def kept_weight(noise: Array) -> Array:
    """W: the share of its weight that an edge keeps, from its probability of being false."""
    return (1 - _MOST_SILENCE * noise) ** 2


def favouring_answered(W: Array, answered: Array) -> Array:
    """W, with the one-way edges weakened again by as much as they are on average.

    Where one-way edges look false more often than answered ones, even the true ones among them are
    weaker evidence of a community. Where they do not, this changes nothing.
    """
    return np.where(answered, W, W * min(W[~answered].mean() / W[answered].mean(), 1))


def silencing_figures(noise: Array, W: Array) -> dict[str, float]:
    return {"noise_estimate": float(noise.mean()), "mean_weight": float(W.mean())}
