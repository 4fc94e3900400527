"""From probabilities of being false to the weights that edges keep."""

from typing import Protocol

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


def silencing_figures(noise: Array, W: Array) -> dict[str, float]:
    return {"noise_estimate": float(noise.mean()), "mean_weight": float(W.mean())}
