"""The measurer's two passes: one to silence the graph, and one that also sees the communities."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from silencer.auto.edges import LinkedGraph
from silencer.compute.threads import in_slices
from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.measurer.decoys import measure_noise
from silencer.measurer.evidence import Evidence
from silencer.measurer.silencing import kept_weight, silencing_figures


@dataclass(frozen=True, eq=False)
class Measured:
    """A graph after the first pass."""

    edges: LinkedGraph
    evidence: Evidence
    #: The share of its weight that each edge keeps, and the figures that a run logs of it.
    W: Array
    figures: dict[str, float]

    @classmethod
    def of(
        cls,
        graph: Graph,
        edges: LinkedGraph,
        rows: Array | None,
        silence: bool,
        rng: np.random.Generator,
    ) -> "Measured":
        """`rows` are the nodes' embedded attributes, if those go with the edges."""
        evidence = Evidence.of(edges.A, edges.listed, rng)
        if rows is not None:
            evidence = evidence.with_attributes(rows[edges.linked])
        noise = measure_noise(evidence)
        # Noise at hubs is hard to tell from true ties between communities, so it is silenced less.
        power = (1 - noise.at_hubs / 2) * silence
        W = kept_weight(noise.probability.astype(np.float32)) ** power
        return cls(edges, evidence, W, silencing_figures(noise.probability, W))

    def second_pass(self, runs: Array, folds: Array, attribute_strength: float) -> dict[str, Any]:
        """The fields of a `Result` that describe the noise.

        `runs` has a row of labels for each run, and run r did not see the edges whose fold is r.
        """
        evidence = self._with_communities(runs, folds)
        noise = measure_noise(evidence, 1 - attribute_strength, explain=True)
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
        # A node with no other edge follows its hidden one, which shows nothing.
        evidence, leaf = self.evidence, np.diff(self.edges.A.indptr) == 1

        def together(group: int) -> Array:
            i, j, i_ignores, j_ignores = evidence.groups[group].pairs
            run = (np.arange(len(i)) if group else folds) % len(runs)

            def ask(part: slice) -> Array:
                a, b, asked = i[part], j[part], run[part].astype(np.intp) * len(leaf)
                follows = leaf[a] & (i_ignores[part] >= 0) | leaf[b] & (j_ignores[part] >= 0)
                return (runs.take(asked + a) == runs.take(asked + b)) & ~follows

            return np.concatenate(in_slices(ask, len(i)))

        return evidence.including("communities", together, folds < len(runs))
