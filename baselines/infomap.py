"""Infomap (Rosvall and Bergstrom 2008): the partition that best compresses a random walk."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.igraph_bridge import run_seeded, to_igraph
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.method import Abilities
from silencer.results.result import Result

from .labels import tidy


def _partition(A: csr_array, directed: bool, trials: int, weight_power: float) -> Array:
    network, weights = to_igraph(A, directed)
    weights = weights and ((np.array(weights) / max(weights)) ** weight_power).tolist()
    return np.array(network.community_infomap(weights, trials=trials).membership)


@dataclass(frozen=True)
class Infomap:
    """igraph's Infomap, with its defaults. It chooses the number of communities, and ignores k."""

    #: The best of this many attempts is kept.
    trials: int = 10
    #: Weights are raised to this power: 0 ignores them, and more than 1 stresses the heavy ones.
    weight_power: float = 1.0
    abilities = Abilities()
    follows_arcs = False

    def __post_init__(self) -> None:
        require(self.trials >= 1, f"trials must be 1 or more, not {self.trials}")
        require(
            0 <= self.weight_power <= 8,
            f"weight_power must be from 0 to 8, not {self.weight_power}",
        )

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A = graph.sparse("infomap")
        links = (graph.arcs, True) if self.follows_arcs and graph.arcs is not None else (A, False)
        labels = run_seeded(seed, _partition, *links, self.trials, self.weight_power)
        return Result(graph.nodes, tidy(A, labels))


@dataclass(frozen=True)
class DirectedInfomap(Infomap):
    """Infomap whose walk follows the arcs. On a graph without arcs it is `Infomap`."""

    label = "infomap_directed"
    follows_arcs = True
