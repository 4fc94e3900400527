"""Each edge's probability of being false, from how much it looks like a random pair of nodes.

If a share π of the edges is false, an edge with the features x is false with probability
π · p(x | decoy) / p(x | edge). ``docs/auto.md`` explains the rest.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from silencer.compute.threads import in_threads, serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.seeds import stream
from silencer.measurer.evidence import Evidence
from silencer.measurer.likeness import embed
from silencer.measurer.regression import LogRatio
from silencer.measurer.shares import calibrated, noise_shares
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
        rng = stream(seed, "decoys")
        with serial_blas():
            evidence = Evidence.of(graph.sparse("decoys"), rng)
            if graph.attributes is not None:
                evidence = evidence.with_attributes(embed(graph.attributes, rng))
            return measure_noise(evidence, overlap=0).probability


class Noise(NamedTuple):
    """What was measured. Each array has a value for each edge, in the order of `edge_list`."""

    probability: Array
    #: How much each kind of evidence raises the log ratio above that of the average edge.
    drivers: dict[str, Array]
    #: How far the noise gathers at hubs, from 0 to 1.
    at_hubs: float


def measure_noise(evidence: Evidence, overlap: float) -> Noise:
    """`overlap`, from 0 to 1, is how far the ends' overlap counts.

    It ranks edges better, unless attributes do that. For silencing it is left out, because
    weakening the edges of hubs makes the communities worse.
    """
    features, sample = evidence.features, evidence.sample
    samples = [features[:, part] for part in (sample, evidence.uniform, evidence.by_degree)]
    if min(decoys.shape[1] for decoys in samples[1:]) < _FEWEST_DECOYS:
        return Noise(np.zeros(evidence.edges.stop), {}, 0)
    models = in_threads(partial(LogRatio.learn, samples[0]), samples[1:])
    share, at_hubs = noise_shares(*(np.array([model(x) for model in models]) for x in samples))

    kinds = list(dict.fromkeys(evidence.kinds))
    groups = np.equal.outer(kinds, evidence.kinds)
    uniform, by_degree = in_threads(lambda m: m.parts(features[:, evidence.edges], groups), models)
    drivers = dict(zip(kinds, (1 - at_hubs) * uniform + at_hubs * by_degree, strict=True))
    if overlap:
        drivers["paths"] -= overlap * at_hubs * _OVERLAP * evidence.overlap()
    score: Any = sum(drivers.values())
    if (weight := weight_evidence(evidence.weights, score, sample, share)) is not None:
        drivers["weight"] = weight
        score += weight
    centred = {kind: values - values[sample].mean() for kind, values in drivers.items()}
    return Noise(calibrated(score, sample, share), centred, at_hubs)
