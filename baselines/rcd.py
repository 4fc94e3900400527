"""What the two RobustECD methods share: many quick detections on rewired copies of a graph."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.igraph_bridge import louvain
from silencer.core.adjacency import Array
from silencer.core.errors import FitError, require, require_choice
from silencer.core.graph import Graph, from_edges
from silencer.core.progress import Callback
from silencer.method import run_method
from silencer.paper.loop import train
from silencer.paper.models.readout import read_labels

from .danmf import DANMF
from .labels import tidy
from .wrapping import Wrapper

Partition = Callable[[csr_array], Array]


def rewired(A: csr_array, added: Array, removed: Array) -> csr_array:
    """`A` with the pairs of these codes added, at the mean weight, and removed."""
    n = A.shape[0]
    old = A[np.divmod(removed, n)] if len(removed) else []
    weights = np.concatenate([np.full(len(added), A.data.mean()), np.negative(old)])
    return A + from_edges(n, *np.divmod(np.concatenate([added, removed]), n), weights)


@dataclass(frozen=True)
class RobustECD(Wrapper):
    #: The budget of new edges, as a share of the edges.
    beta_a: float = 0.16
    #: What runs on each rewired graph: warm_danmf, louvain, or the whole detector.
    search: str = "warm_danmf"
    #: How many sweeps warm_danmf takes from the input graph's fit.
    warm_sweeps: int = 5

    def __post_init__(self) -> None:
        require(0 <= self.beta_a < inf, f"beta_a must be 0 or more, not {self.beta_a}")
        require_choice("search", self.search, ("warm_danmf", "louvain", "detector"))
        require(self.warm_sweeps >= 1, f"warm_sweeps must be 1 or more, not {self.warm_sweeps}")
        require(
            self.search != "warm_danmf" or isinstance(self.detector, DANMF),
            "search=warm_danmf needs danmf as the detector; use search=detector or louvain",
        )

    @property
    def notes(self) -> dict[str, str]:
        if self.search != "warm_danmf":
            return {"search": self.search}
        return {
            "search": self.search,
            "approximation": f"DANMF takes {self.warm_sweeps} sweeps on each rewired graph, "
            "from its fit of the input graph",
        }

    def searcher(
        self, graph: Graph, k: Any, seed: int, callback: Callback
    ) -> tuple[Array, Partition]:
        """The partition of the input graph, and the function that partitions a rewired one."""
        A = graph.sparse("rcd")
        if self.search == "warm_danmf" and isinstance(self.detector, DANMF):
            model = self.detector.model
            fitted = model.start(A, k, seed, callback)
            plain = train(graph, fitted, None, model, callback).labels

            def partition(B: csr_array) -> Array:
                factors = fitted.on(model.prepared(B / A.data.mean()))
                for _ in range(self.warm_sweeps):
                    factors.step()
                return read_labels(B, factors.memberships())[0]

        else:

            def partition(B: csr_array) -> Array:
                if self.search == "louvain":
                    return tidy(B, louvain(B, seed))
                return run_method(self.detector, Graph(graph.nodes, B), k, seed).labels

            plain = partition(A)

        def safely(B: csr_array) -> Array:
            """A rewiring that leaves no edges or breaks the fit finds one community."""
            with suppress(FitError):
                if B.nnz:
                    return partition(B)
            return np.zeros_like(plain)

        return plain, safely
