"""k-means after smoothing the attributes over the graph, as simple graph convolutions do.

Each step is X ← (D + I)^-½ (A + I) (D + I)^-½ X, with the weights in A scaled to a mean of 1.
"""

from dataclasses import dataclass

import numpy as np

from silencer.core.adjacency import Array, degrees
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.method import Abilities

from .kmeans import KMeans


@dataclass(frozen=True)
class SmoothedKMeans(KMeans):
    """Average each node's attributes with its neighbours' a few times, and cluster the result.

    Parameters
    ----------
    dimensions, restarts : int
        As for `KMeans`.
    steps : int, default=4
        How often the attributes are averaged. The best number depends on the graph.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> cora = load_dataset("cora")
    >>> run_method(SmoothedKMeans(restarts=1), cora, k=7, seed=0, attributes=True).n_communities
    7
    """

    steps: int = 4
    label = "smoothed_kmeans"
    abilities = Abilities(needs_k=True, needs_attributes=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.steps >= 0, f"steps must be 0 or more, not {self.steps}")

    def rows(self, graph: Graph, rng: np.random.Generator) -> Array:
        A = graph.sparse("smoothed_kmeans")
        A = A / A.data.mean()
        X, scale = super().rows(graph, rng), (degrees(A)[:, None] + 1) ** -0.5
        for _ in range(self.steps):
            X = scale * X
            X = scale * (A @ X + X)
        return X
