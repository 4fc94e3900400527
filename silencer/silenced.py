"""Silencing for any method: score the edges, weaken the suspects, and run the method unchanged."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import coo_array

from silencer.core.adjacency import Array
from silencer.core.errors import FitError
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.progress import Callback, Progress
from silencer.measurer.decoys import Decoys
from silencer.measurer.evidence import at_ends
from silencer.measurer.nodes import NodeScores
from silencer.measurer.silencing import Measurer, kept_weight, silencing_figures
from silencer.method import Abilities, Method, abilities_of, name_of, run_method
from silencer.results.result import Result

# The share of its weight that an edge at a suspect node keeps, which is enough to place that node.
_AT_SUSPECT_NODES = 0.02


@dataclass(frozen=True)
class Silenced:
    """`method`, run on the graph that `measurer` has silenced."""

    method: Method
    measurer: Measurer = field(default_factory=Decoys)

    @property
    def label(self) -> str:
        return f"{name_of(self.method)}+{name_of(self.measurer)}"

    @property
    def abilities(self) -> Abilities:
        inner = abilities_of(self.method)
        return replace(inner, takes_attributes=True, scores_edges=True, takes_mixed_noise=False)

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        n = graph.n_nodes
        sources, targets, weights = edge_list(graph.sparse("a measurer"))
        noise, nodes = self._measure(graph, seed)
        if noise.shape != weights.shape or not ((noise >= 0) & (noise <= 1)).all():
            raise FitError(f"{type(self.measurer).__name__} did not give one probability per edge")
        W = kept_weight(noise)
        if nodes:
            W = np.where(at_ends(nodes.probability, sources, targets), _AT_SUSPECT_NODES, W)
        figures = silencing_figures(noise, W)
        callback(
            Progress("measuring", 1, 1, figures, lambda: from_edges(n, sources, targets, 1 - W))
        )

        def listen(progress: Progress) -> None:
            # The run's snapshots are the measurer's W. A method's own has another shape.
            callback(replace(progress, silenced=None))

        silenced = replace(graph, adjacency=from_edges(n, sources, targets, weights * W))
        return replace(
            run_method(self.method, silenced, k, seed, listen, graph.attributes is not None),
            edge_noise=coo_array((noise, (sources, targets)), (n, n)),
            noise_share=float(noise.mean()),
            edge_drivers={},
            edge_likeness=None,
            node_noise=nodes.probability if nodes else None,
            node_drivers=nodes.drivers if nodes else {},
        )

    def _measure(self, graph: Graph, seed: int) -> tuple[Array, NodeScores | None]:
        """Only the project's own measurer scores the nodes too."""
        if type(self.measurer) is Decoys:
            return self.measurer.measure_all(graph, seed)
        return np.asarray(self.measurer.measure(graph, seed), dtype=np.float64), None
