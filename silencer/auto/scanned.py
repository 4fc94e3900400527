"""A silenced graph with the runs that scanned it, and the levels that they give."""

from dataclasses import dataclass

import numpy as np

from silencer.auto.choice import best_scale, level_scales, scale_for
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import FOLDS, Hidden
from silencer.auto.levels import Weighted, nested
from silencer.auto.louvain import MassGraph
from silencer.auto.scan import Scale, scan
from silencer.auto.trust import judge
from silencer.compute.threads import in_threads, side_by_side
from silencer.core.adjacency import Array
from silencer.results.level import Level


@dataclass(frozen=True, eq=False)
class Scanned:
    edges: LinkedGraph
    #: The silenced graph, and where attributes count, the nodes' rows of them.
    network: MassGraph
    rows: Array | None
    k: int | None
    #: Each edge's fold, and what each run hid.
    folds: Array
    hidden: list[Hidden]
    scales: list[Scale]
    #: The place among them of the scale that the graph has without k, and of the default level's.
    best: int
    default: int

    @classmethod
    def of(
        cls,
        edges: LinkedGraph,
        W: Array,
        k: int | None,
        rng: np.random.Generator,
        rows: Array | None = None,
    ) -> "Scanned":
        """Scan the graph in which each edge keeps the share `W` of its weight."""
        k = k and min(k, len(edges.linked))
        network, folds = side_by_side(
            lambda: MassGraph.of(edges.matrix(edges.weights * W)),
            lambda: rng.permutation(np.resize(np.arange(FOLDS, dtype=np.uint8), len(W))),
        )
        scales, hidden = scan(network, edges.by_entry(folds), k, rng)
        best = best_scale(scales, len(W))
        default = scale_for(scales, k) if k else best
        return cls(edges, network, rows, k, folds, hidden, scales, best, default)

    def levels(self, rng: np.random.Generator) -> tuple[list[Level], int]:
        """The levels on the nodes that have edges, coarsest first, and the default's place."""
        scales, default, mass = self.scales, self.default, self.network.mass
        graph = Weighted(self.edges.matrix(self.edges.weights), self.network.matrix(), self.rows)
        found = nested(graph, scales, level_scales(scales, default), default, self.k, rng)

        def judged(step: int) -> Level:
            # The k communities were joined from more, so the next scale may be more like them.
            witnesses = scales[step : step + (2 if self.k and step == default else 1)]
            verdicts = (judge(*found[step], scale, self.hidden, mass) for scale in witnesses)
            return max(verdicts, key=lambda level: level.stability)

        return in_threads(judged, found), list(found).index(default)
