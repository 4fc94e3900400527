"""Each edge's probability of being false, from how much it looks like a random pair of nodes.

If a share π of the edges is false, an edge with the features x is false with probability
π · p(x | decoy) / p(x | edge), and at least as likely as a suspect node at its end.
``docs/measurer.md`` explains the rest.
"""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from silencer.compute.threads import in_slices, serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.pairs import contains, pair_codes
from silencer.core.seeds import stream
from silencer.measurer.evidence import SUSPECT, Evidence
from silencer.measurer.features import overlap_of
from silencer.measurer.likeness import embed
from silencer.measurer.marks import mark_evidence
from silencer.measurer.mixture import AttributedMixture, Mixture
from silencer.measurer.nodes import NodeScores, score_nodes
from silencer.measurer.rings import ring_noise
from silencer.measurer.shares import calibration

# Few shared neighbours are telling at a hub, and to be expected between nodes with few edges.
# Decoys cannot show that, so for noise at hubs the ends' overlap counts with this weight.
_OVERLAP = 12
# The driver of an edge that is suspect because it lies in a ring.
_RING = 10


@dataclass(frozen=True)
class Decoys:
    """The measurer that compares edges with random pairs of nodes."""

    def fit(self, graph: Graph, seed: int) -> "NoiseModel":
        """The model of this graph's false edges, which can score any pairs of its nodes."""
        with serial_blas():
            return NoiseModel(_evidence(graph, seed)[0])

    def measure(self, graph: Graph, seed: int) -> Array:
        return self.measure_all(graph, seed)[0]

    def measure_all(self, graph: Graph, seed: int) -> tuple[Array, NodeScores]:
        """What `measure` gives for the edges, and the nodes' scores."""
        with serial_blas():
            evidence, nodes = _evidence(graph, seed)
            return NoiseModel(evidence).score_edges().probability, nodes


def _evidence(graph: Graph, seed: int) -> tuple[Evidence, NodeScores]:
    A, rng = graph.sparse("decoys"), stream(seed, "decoys")
    evidence = Evidence.of(A, edge_list(A), rng, graph.sides, graph.arcs)
    rows = None if graph.attributes is None else embed(graph.attributes, rng)
    nodes = score_nodes(evidence, rows, stream(seed, "decoy nodes"))
    evidence = evidence.with_node_noise(nodes.probability)
    return evidence if rows is None else evidence.with_attributes(rows), nodes


class EdgeScores(NamedTuple):
    """Each array has a value for each edge, in the order of `edge_list`."""

    probability: Array
    #: How much each kind of evidence raises the log ratio above that of the average edge.
    drivers: dict[str, Array]


class NoiseModel:
    """The probability that an edge is false, fitted on the sample of some `evidence`.

    With `overlap`, the overlap of the ends' neighbourhoods counts too. It ranks edges better. For
    silencing it is left out, because weakening the edges of hubs makes the communities worse.
    The share of noise is taken to be at least `least_share`.
    """

    def __init__(self, evidence: Evidence, overlap: bool = False, least_share: float = 0) -> None:
        self._evidence = evidence
        #: The share of the edges that is noise, and how far it gathers at hubs, from 0 to 1.
        self.share = self.at_hubs = 0.0
        self._rings: Array | None = None
        if not self._evidence.has_decoys:
            return
        kinds, two_mode = evidence.describer.kinds, evidence.describer.sides is not None
        samples = evidence.samples()
        # The ends of a two-mode graph's edges have no neighbours in common.
        self._overlap = float(overlap and not two_mode)
        self._mixture: Mixture | AttributedMixture
        if "attributes" in kinds:
            self._mixture = AttributedMixture(kinds, samples, two_mode)
            self._rings = ring_noise(evidence)
            # Attributes that tell as much as the structure does rank the edges better without it.
            self._overlap *= max(1 - 2 * self._mixture.lean, 0)
        else:
            self._mixture = Mixture.fit(kinds, samples, two_mode)
        self.share, self.at_hubs = max(self._mixture.share, least_share), self._mixture.at_hubs

        parts, self._marks = self._log_ratios(samples[0]), {}
        for kind, features in evidence.marks.features(evidence.sample).items():
            score = _total(parts)
            if log_ratio := mark_evidence(features, evidence.sample, score, self.share, two_mode):
                self._marks[kind], parts[kind] = log_ratio, log_ratio(evidence.sample)
        self._averages = {kind: part.mean() for kind, part in parts.items()}
        self._to_probability = calibration(_total(parts), self.share)

    def score_edges(self, explain: bool = False) -> EdgeScores:
        """Score every edge. `explain` asks for the drivers."""
        evidence = self._evidence
        (i, j, _, _), probability = evidence.edges.pairs, np.zeros(len(evidence.edges.pairs.i))
        if not self._evidence.has_decoys:
            return EdgeScores(probability, {})
        drivers = {kind: np.empty(len(probability), "f4") for kind in self._averages if explain}

        def score(edges: slice) -> None:
            parts = self._log_ratios(evidence.edges.features(edges))
            for kind, log_ratio in self._marks.items():
                parts[kind] = log_ratio(edges)
            own = self._to_probability(_total(parts))
            at_ends = evidence.noise_at_ends(i[edges], j[edges])
            probability[edges] = np.maximum(own, at_ends)
            for kind, driver in drivers.items():
                driver[edges] = parts[kind] - self._averages[kind]

        in_slices(score, len(probability))
        if self._rings is not None:
            if explain:
                drivers["ring"] = np.float32(_RING) * (self._rings > probability.clip(SUSPECT))
            np.maximum(probability, self._rings, out=probability)
        return EdgeScores(probability, drivers)

    def score_pairs(self, ends: Array, other_ends: Array) -> Array:
        """For pairs of node positions in any order, the probability that an edge there is false.

        A pair that is no edge has no marks, and is scored like an edge whose marks say nothing.
        """
        if not self._evidence.has_decoys:
            return np.zeros(len(ends))
        evidence, n = self._evidence, self._evidence.describer.A.shape[0]
        total = _total(self._log_ratios(evidence.describer.features(ends, other_ends)))
        edges, asked = pair_codes(n, *evidence.edges.pairs[:2]), pair_codes(n, ends, other_ends)
        linked = contains(edges, asked)
        positions = np.searchsorted(edges, asked[linked])
        for log_ratio in self._marks.values():
            total[linked] += log_ratio(positions)
        p = np.maximum(self._to_probability(total), evidence.noise_at_ends(ends, other_ends))
        if self._rings is not None:
            p[linked] = np.maximum(p[linked], self._rings[positions])
        return p

    def _log_ratios(self, features: Array) -> dict[str, Array]:
        parts = self._mixture.log_ratios(features)
        if self._overlap:
            parts["paths"] -= self._overlap * self.at_hubs * _OVERLAP * overlap_of(features)
        return parts


def _total(parts: dict[str, Array]) -> Array:
    return reduce(np.add, parts.values())
