"""The protocol of a link predictor, ours or a rival's."""

from typing import Protocol

from silencer.core.adjacency import Array


class LinkPredictor(Protocol):
    """Scores the pairs of one graph's nodes that are no edges. Nodes go by their positions."""

    def score(self, ends: Array, other_ends: Array) -> Array:
        """A number for each pair, which is higher where an edge is more likely missing."""

    def likeliest(self, count: int) -> tuple[Array, Array]:
        """The ends of up to `count` distinct pairs with the highest scores, the highest first."""
