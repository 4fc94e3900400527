"""Silencing for any method: score the edges, weaken the suspects, and run the method unchanged."""

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array
from silencer.core.errors import FitError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.protocol import Callback, Method, Progress
from silencer.core.result import Result
from silencer.measurer.decoys import Decoys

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


@dataclass(frozen=True)
class Silenced:
    """`method`, run on the graph that `measurer` has silenced."""

    method: Method
    measurer: Measurer = field(default_factory=Decoys)

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        n = graph.n_nodes
        sources, targets, weights = edge_list(graph.sparse("a measurer"))
        noise = np.asarray(self.measurer.measure(graph, seed), dtype=np.float64)
        if noise.shape != weights.shape or not ((noise >= 0) & (noise <= 1)).all():
            raise FitError(f"{type(self.measurer).__name__} did not give one probability per edge")
        W = kept_weight(noise)
        figures = silencing_figures(noise, W)
        callback(
            Progress("measuring", 1, 1, figures, lambda: from_edges(n, sources, targets, 1 - W))
        )

        def listen(progress: Progress) -> None:
            # The run's snapshots are the measurer's W. A method's own has another shape.
            callback(replace(progress, silenced=None))

        silenced = replace(graph, adjacency=from_edges(n, sources, targets, weights * W))
        return replace(
            self.method.detect(silenced, k, seed, listen),
            edge_noise=coo_array((noise, (sources, targets)), (n, n)),
            noise_share=float(noise.mean()),
        )
