"""Leiden (Traag, Waltman and van Eck 2019) on modularity, with its resolution matched to k."""

from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from silencer.compute.igraph_bridge import run_seeded, to_igraph
from silencer.core.adjacency import Array, degrees
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.method import Abilities
from silencer.results.result import Result

from .labels import tidy

_RESOLUTIONS = np.geomspace(0.1, 6, 13).tolist()


def effective_number(labels: Array, degree: Array) -> float:
    """e to the entropy of the communities' shares of the degree: tiny ones hardly count."""
    return float(np.exp(entr(np.bincount(labels, degree) / degree.sum()).sum()))


def _partitions(
    A: csr_array, resolutions: list[float], passes: int, callback: Callback
) -> dict[float, Array]:
    network, weights = to_igraph(A)
    found = {}
    for resolution in resolutions:
        clusters = network.community_leiden("modularity", weights, resolution, n_iterations=passes)
        found[resolution] = np.array(clusters.membership)
        callback(Progress("leiden", len(found), len(resolutions)))
    return found


@dataclass(frozen=True)
class Leiden:
    """Maximise modularity by the Leiden algorithm.

    Parameters
    ----------
    resolution : float, optional
        Larger values give more communities. Left out, it is matched to k, or is 1 without k.
    passes : int, default=2
        How often the algorithm runs, each time from the last partition.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(Leiden(), load_dataset("karate"), k=None, seed=0).n_communities
    4
    """

    resolution: float | None = None
    passes: int = 2
    abilities = Abilities()

    def __post_init__(self) -> None:
        require(
            self.resolution is None or 0 < self.resolution < inf,
            f"resolution must be above 0, not {self.resolution}",
        )
        require(self.passes >= 1, f"passes must be 1 or more, not {self.passes}")

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A = graph.sparse("leiden")
        resolutions = _RESOLUTIONS if k and not self.resolution else [self.resolution or 1.0]
        found = run_seeded(seed, _partitions, A, resolutions, self.passes, callback=callback)
        degree = degrees(A)
        best = min(found, key=lambda r: abs(effective_number(found[r], degree) - (k or 0)))
        return Result(graph.nodes, tidy(A, found[best]), measures={"resolution": best})
