"""k-means on the nodes' attributes, which ignores the edges."""

from dataclasses import dataclass

import numpy as np

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.measurer.likeness import embed, is_known, unit_rows
from silencer.method import Abilities
from silencer.results.result import Result

from .labels import k_means


@dataclass(frozen=True)
class KMeans:
    """Cluster the nodes by their attributes alone, in the embedding that `auto` uses.

    Parameters
    ----------
    dimensions : int, default=64
        How many of the leading principal components are kept.
    restarts : int, default=10
        The starts of k-means, of which the best is kept.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> cora = load_dataset("cora")
    >>> run_method(KMeans(restarts=1), cora, k=7, seed=0, attributes=True).n_communities
    7
    """

    dimensions: int = 64
    restarts: int = 10
    abilities = Abilities(needs_k=True, needs_attributes=True, takes_mixed_noise=True)

    def __post_init__(self) -> None:
        require(self.dimensions >= 1, f"dimensions must be 1 or more, not {self.dimensions}")
        require(self.restarts >= 1, f"restarts must be 1 or more, not {self.restarts}")

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        rng = stream(seed, "kmeans")
        rows = unit_rows(self.rows(graph, rng))
        known = is_known(rows)
        require(known.any(), "k-means needs attributes, and no node has any")
        return Result(graph.nodes, k_means(rows, known, k, self.restarts, rng))

    def rows(self, graph: Graph, rng: np.random.Generator) -> Array:
        """The points to cluster, with zeros for a node of which nothing is known."""
        with serial_blas():
            rows = embed(graph.attributes, rng)
        # The last coordinate is no component: it keeps angles in step with distances.
        return unit_rows(np.delete(rows, np.s_[self.dimensions : -1], axis=1))
