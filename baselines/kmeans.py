"""k-means on the nodes' attributes, which ignores the edges."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from silencer.compute.quiet import ignoring
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.measurer.likeness import embed, is_known, unit_rows
from silencer.method import need_k
from silencer.results.result import Result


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

    def __post_init__(self) -> None:
        require(self.dimensions >= 1, f"dimensions must be 1 or more, not {self.dimensions}")
        require(self.restarts >= 1, f"restarts must be 1 or more, not {self.restarts}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        from sklearn import cluster
        from sklearn.exceptions import ConvergenceWarning

        k, rng = need_k(k, "k-means"), stream(seed, "kmeans")
        rows = unit_rows(self.rows(graph, rng))
        known = is_known(rows)
        require(known.any(), "k-means needs attributes, and no node has any")
        means = cluster.KMeans(
            min(k, known.sum()), n_init=self.restarts, random_state=rng.integers(2**31)
        )
        labels = np.full(graph.n_nodes, -1)
        # On busy cores OpenMP's threads wait for each other far longer than they work.
        openmp = ThreadpoolController().select(user_api="openmp")
        # Fewer than k distinct rows just give fewer communities.
        with openmp.limit(limits=1), serial_blas(), ignoring(ConvergenceWarning):
            labels[known] = np.unique(means.fit_predict(rows[known]), return_inverse=True)[1]
        return Result(graph.nodes, labels)

    def rows(self, graph: Graph, rng: np.random.Generator) -> Array:
        """The points to cluster, with zeros for a node of which nothing is known."""
        if graph.attributes is None:
            raise InputError("k-means needs node attributes")
        with serial_blas():
            rows = embed(graph.attributes, rng)
        # The last coordinate is no component: it keeps angles in step with distances.
        return unit_rows(np.delete(rows, np.s_[self.dimensions : -1], axis=1))
