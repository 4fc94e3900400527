"""A silenced graph with the runs that scanned it, and the levels that they give."""

from dataclasses import dataclass

import numpy as np

from silencer.auto.choice import best_scale, level_scales, scale_for
from silencer.auto.edges import Edges
from silencer.auto.holdout import FOLDS, Hidden
from silencer.auto.levels import Weighted, nested
from silencer.auto.louvain import Network
from silencer.auto.scan import Scale, scan
from silencer.auto.trust import judge
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.core.level import Level
from silencer.measurer.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Survey:
    edges: Edges
    graph: Weighted
    k: int | None
    #: Each edge's fold, each node's share of the silenced degree, and what each run hid.
    folds: Array
    mass: Array
    hidden: list[Hidden]
    scales: list[Scale]
    #: The place among them of the scale that the graph has without k, and of the default level's.
    best: int
    default: int

    @classmethod
    def of(
        cls,
        edges: Edges,
        W: Array,
        k: int | None,
        rng: np.random.Generator,
        rows: Array | None = None,
    ) -> "Survey":
        """Scan the graph in which each edge keeps the share `W` of its weight."""
        k = k and min(k, len(edges.linked))
        graph = Weighted(edges.matrix(edges.weights), edges.matrix(edges.weights * W), rows)
        network = Network.of(graph.silenced)
        folds = (rng.permutation(len(W)) % FOLDS).astype(np.uint8)
        scales, hidden = scan(network, edges.by_entry(folds), k, rng)
        best = best_scale(scales, len(W))
        default = scale_for(scales, k) if k else best
        return cls(edges, graph, k, folds, network.mass, hidden, scales, best, default)

    def levels(self, rng: np.random.Generator) -> tuple[list[Level], int]:
        """The levels on the nodes that have edges, coarsest first, and the default's place."""
        scales, default = self.scales, self.default
        found = nested(self.graph, scales, level_scales(scales, default), default, self.k, rng)

        def judged(step: int) -> Level:
            # The k communities were joined from more, so the next scale may be more like them.
            witnesses = scales[step : step + (2 if self.k and step == default else 1)]
            verdicts = (judge(*found[step], scale, self.hidden, self.mass) for scale in witnesses)
            return max(verdicts, key=lambda level: level.stability)

        return in_threads(judged, found), list(found).index(default)

    def informing(self, evidence: Evidence) -> Evidence:
        """With one more feature: whether a pair shares a community in the run that hid it.

        On a large graph some folds have no run. Their edges are asked of another run, and are not
        fitted on.
        """
        (i, j), runs = evidence.pairs[:2], np.array(self.scales[self.default].runs)
        run = np.append(self.folds, np.arange(len(i) - len(self.folds))) % len(runs)
        # A node with no other edge follows its hidden one, which shows nothing.
        together = (runs[run, i] == runs[run, j]) & (evidence.features[0] > 0)
        return evidence.including("communities", together, self.folds < len(runs))
