"""A graph that lacks some edges and has false ones too."""

from dataclasses import dataclass
from math import inf

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.noise.random import Add, Remove


@dataclass(frozen=True)
class RemoveAndAdd(Remove):
    """Remove the edges that `Remove` would, and add edges between uniformly drawn nodes.

    Parameters
    ----------
    share : float, default=0.25
        The share of the edges that go.
    added : float, default=0.25
        How many are added, as a share of the edges before any went.
    """

    added: float = 0.25

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.added < inf, f"noise.added must be 0 or more, not {self.added}")

    def changes(self, graph: Graph, edges: Array, count: int, rng: np.random.Generator) -> Array:
        removed, add = super().changes(graph, edges, count, rng), Add(self.added)
        return np.append(removed, add.changes(graph, edges, add.count(graph), rng))
