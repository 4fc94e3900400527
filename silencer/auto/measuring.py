"""The measurer's two passes: one to silence the graph, and one that also sees the communities."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array

from silencer.auto.edges import LinkedGraph
from silencer.compute.threads import in_slices, side_by_side
from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.seeds import stream
from silencer.measurer.decoys import NoiseModel
from silencer.measurer.evidence import SUSPECT, Evidence
from silencer.measurer.nodes import NodeScores, score_nodes
from silencer.measurer.paths import Pairs
from silencer.measurer.silencing import favouring_answered, kept_weight, silencing_figures


class Silencing(NamedTuple):
    """The share of its weight that each edge keeps, and the figures that a run logs of it."""

    W: Array
    figures: dict[str, float]


@dataclass(frozen=True, eq=False)
class Measured:
    """A graph whose nodes have been judged, and whose edges have had the first pass."""

    edges: LinkedGraph
    evidence: Evidence
    nodes: NodeScores
    #: The embedded attributes of the linked nodes.
    rows: Array | None
    first_pass: Silencing

    @classmethod
    def of(
        cls,
        graph: Graph,
        edges: LinkedGraph,
        rows: Array | None,
        silence: bool,
        rng: np.random.Generator,
        judge_nodes: bool = True,
    ) -> "Measured":
        """`rows` are the nodes' embedded attributes, if those go with the edges."""
        sides = None if graph.sides is None else graph.sides[edges.linked]
        arcs = None if graph.arcs is None else graph.arcs[edges.linked][:, edges.linked]
        evidence = Evidence.of(edges.A, edges.listed, rng, sides, arcs)
        rows = None if rows is None else rows[edges.linked]
        # With draws of its own, a graph without suspect nodes gets the same runs.
        node_rng = stream(int(deepcopy(rng).integers(2**63)), "decoy nodes")
        unjudged = NodeScores(np.zeros(len(edges.linked)), {})
        nodes, (noise, at_hubs) = side_by_side(
            lambda: score_nodes(evidence, rows, node_rng) if judge_nodes else unjudged,
            lambda: _first_scores(evidence, rows),
        )
        if (nodes.probability > SUSPECT).any():
            evidence = evidence.with_node_noise(nodes.probability)
            noise = np.maximum(noise, evidence.noise_at_ends(*edges.listed[:2]))
        # Noise at hubs is hard to tell from true ties between communities, so it is silenced less.
        W = kept_weight(noise.astype(np.float32)) ** ((1 - at_hubs / 2) * silence)
        if evidence.marks.directions is not None:
            W = favouring_answered(W, evidence.marks.directions[0] > 0)
        return cls(edges, evidence, nodes, rows, Silencing(W, silencing_figures(noise, W)))

    def second_pass(self, runs: Array, folds: Array, attribute_strength: float) -> dict[str, Any]:
        """The fields of a `Result` that describe the noise.

        `runs` has a row of labels for each run, and run r did not see the edges whose fold is r.
        """
        evidence, least = self._with_communities(runs, folds), 0.0
        if attribute_strength and self.rows is not None:
            # The attributes shaped the runs, and must not clear edges by that route either.
            evidence, least = evidence.with_attributes(self.rows), NoiseModel(self.evidence).share
        noise = NoiseModel(evidence, overlap=True, least_share=least).score_edges(explain=True)
        return {
            "edge_noise": coo_array(
                (noise.probability, self.edges.ends), (self.edges.n_nodes,) * 2
            ),
            "edge_drivers": noise.drivers,
            "noise_share": float(noise.probability.mean()),
        }

    def _with_communities(self, runs: Array, folds: Array) -> Evidence:
        """With one more feature: whether a pair shares a community in the run that hid it.

        Some folds may have no run. Their edges are asked of another run, and are not fitted on.
        """
        leaf = np.diff(self.edges.A.indptr) == 1

        def together(pairs: Pairs, folds: Array | None = None) -> Array:
            i, j, i_ignores, j_ignores = pairs
            # No run saw a pair that is no edge, so such pairs take the runs in turn.
            run = (np.arange(len(i)) if folds is None else folds) % len(runs)

            def ask(part: slice) -> Array:
                a, b, row = i[part], j[part], run[part].astype(np.intp) * len(leaf)
                # A leaf is placed by its one edge even when that is hidden, which is no evidence.
                by_leaf = leaf[a] & (i_ignores[part] >= 0) | leaf[b] & (j_ignores[part] >= 0)
                return (runs.take(row + a) == runs.take(row + b)) & ~by_leaf

            return np.concatenate(in_slices(ask, len(i)))

        of_edges = together(self.evidence.edges.pairs, folds)
        evidence = self.evidence.including("communities", together, of_edges)
        return evidence.fitted_on(folds < len(runs))


def _first_scores(evidence: Evidence, rows: Array | None) -> tuple[Array, float]:
    """Each edge's probability of being false, and how far the noise gathers at hubs."""
    # `with_attributes` suspects more edges, and silencing all those makes communities worse.
    model = NoiseModel(evidence if rows is None else evidence.with_likeness(rows))
    return model.score_edges().probability, model.at_hubs
