"""Each edge's probability of being false, from how much it looks like a random pair of nodes.

If a share π of the edges is false, an edge with the features x is false with probability
π · p(x | decoy) / p(x | edge). ``docs/auto.md`` explains the rest.
"""

from dataclasses import dataclass

import numpy as np

from silencer.compute.threads import in_threads, serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph
from silencer.core.seeds import stream
from silencer.measurer.evidence import Evidence
from silencer.measurer.regression import log_ratio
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
        with serial_blas():
            evidence = Evidence.of(graph.sparse("decoys"), stream(seed, "decoys"))
            return noise_probability(evidence, for_silencing=True)


def noise_probability(evidence: Evidence, for_silencing: bool = False) -> Array:
    """The probability for each edge, in the order of `edge_list`.

    `for_silencing` leaves the overlap out. It ranks edges better, but weakening the edges of hubs
    makes the communities worse.
    """
    features, sample = evidence.features, evidence.sample
    kinds = evidence.uniform, evidence.by_degree
    if min(kind.stop - kind.start for kind in kinds) < _FEWEST_DECOYS:
        return np.zeros(evidence.edges.stop)

    def against(decoys: slice) -> Array:
        return log_ratio(features[:, sample], features[:, decoys], features)

    ratios = np.array(in_threads(against, kinds))
    share, at_hubs = noise_shares(*(ratios[:, part] for part in (sample, *kinds)))
    uniform, by_degree = ratios[:, evidence.edges]
    if not for_silencing:
        by_degree = by_degree - _OVERLAP * evidence.overlap()
    score = (1 - at_hubs) * uniform + at_hubs * by_degree
    score = score + weight_evidence(evidence.weights, score, sample, share)
    return calibrated(score, sample, share)
