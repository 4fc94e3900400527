"""Each edge's probability of being false, from how much it looks like a random pair of nodes.

If a share π of the edges is false, an edge with the features x is false with probability
π · p(x | decoy) / p(x | edge). ``docs/auto.md`` explains the rest.
"""

from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from silencer.compute.threads import in_slices, in_threads, serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.seeds import stream
from silencer.measurer.evidence import Evidence, overlap_of
from silencer.measurer.likeness import embed
from silencer.measurer.regression import LogRatio
from silencer.measurer.shares import calibration, noise_shares
from silencer.measurer.weights import weight_evidence

# With fewer decoys than this, next to every pair is an edge and nothing shows what noise is like.
_FEWEST_DECOYS = 40
# Few shared neighbours are telling at a hub, and to be expected between nodes with few edges.
# Decoys cannot show that, so for noise at hubs the ends' overlap counts with this weight.
_OVERLAP = 12


@dataclass(frozen=True)
class Decoys:
    """The measurer that compares edges with random pairs of nodes."""

    def measure(self, graph: Graph, seed: int) -> Array:
        A, rng = graph.sparse("decoys"), stream(seed, "decoys")
        with serial_blas():
            evidence = Evidence.of(A, edge_list(A), rng)
            if graph.attributes is not None:
                evidence = evidence.with_attributes(embed(graph.attributes, rng))
            return measure_noise(evidence).probability


class EdgeScores(NamedTuple):
    """What was measured. Each array has a value for each edge, in the order of `edge_list`."""

    probability: Array
    #: How much each kind of evidence raises the log ratio above that of the average edge.
    drivers: dict[str, Array]
    #: How far the noise gathers at hubs, from 0 to 1.
    at_hubs: float


def measure_noise(evidence: Evidence, overlap: float = 0, explain: bool = False) -> EdgeScores:
    """Fit on a sample of the edges, and then score them all. `explain` asks for the drivers.

    `overlap`, from 0 to 1, is how far the ends' overlap counts. It ranks edges better, unless
    attributes do that. For silencing it is left out, because weakening the edges of hubs makes
    the communities worse.
    """
    weights, sample = evidence.weights, evidence.sample
    samples = [evidence.features(0, sample), evidence.features(1), evidence.features(2)]
    if min(decoys.shape[1] for decoys in samples[1:]) < _FEWEST_DECOYS:
        return EdgeScores(np.zeros(len(weights)), {}, 0)
    models = in_threads(partial(LogRatio.learn, samples[0]), samples[1:])
    share, at_hubs = noise_shares(*(np.array([model(x) for model in models]) for x in samples))
    kinds = list(dict.fromkeys(evidence.kinds))
    members = np.equal.outer(kinds, evidence.kinds)

    def log_ratios(features: Array) -> dict[str, Array]:
        uniform, by_degree = (model.parts(features, members) for model in models)
        parts = dict(zip(kinds, (1 - at_hubs) * uniform + at_hubs * by_degree, strict=True))
        if overlap:
            parts["paths"] -= overlap * at_hubs * _OVERLAP * overlap_of(features)
        return parts

    typical = log_ratios(samples[0])
    of_weights = weight_evidence(weights[sample], _total(typical), share)
    if of_weights:
        typical["weight"] = of_weights(weights[sample])
    to_probability = calibration(_total(typical), share)

    probability = np.empty(len(weights))
    drivers = {kind: np.empty(len(weights), np.float32) for kind in typical if explain}

    def score(edges: slice) -> None:
        parts = log_ratios(evidence.features(0, edges))
        if of_weights:
            parts["weight"] = of_weights(weights[edges])
        probability[edges] = to_probability(_total(parts))
        for kind, driver in drivers.items():
            driver[edges] = parts[kind] - typical[kind].mean()

    in_slices(score, len(weights))
    return EdgeScores(probability, drivers, at_hubs)


def _total(parts: dict[str, Array]) -> Array:
    return reduce(np.add, parts.values())
