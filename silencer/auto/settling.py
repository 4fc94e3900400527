"""From the runs at one scale to one partition into connected communities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.agreement import agreement
from silencer.auto.consensus import consensus
from silencer.auto.labels import by_likeness, by_size, connect, fill, pieces, polish
from silencer.auto.massgraph import MassGraph
from silencer.auto.scale import Scale
from silencer.core.adjacency import Array

# The runs that a consensus takes from each scale beside its own, and in all if it is not thorough.
_BESIDE, _FEW = 10, 6


class Labelling(NamedTuple):
    labels: Array
    confidence: Array
    #: The runs that the labels are judged by.
    scale: Scale


class Weighted(NamedTuple):
    """A graph's adjacency as it came and as it was silenced. Both store the same entries."""

    given: csr_array
    silenced: csr_array
    #: Where attributes count, each node's smoothed row of them, as long as their weight.
    rows: Array | None = None

    def for_polish(self, concentration: float) -> MassGraph:
        """Silenced in full for two communities, and the less the more there are.

        Among many communities few false edges fall inside one, so the labels already show which
        edges to doubt, and silencing would count that twice.
        """
        A, power = self.given, min(2 * float(concentration), 1)
        weights = self.silenced.data / A.data
        weights **= power
        weights *= A.data
        return MassGraph.of(csr_array((weights, A.indices, A.indptr), A.shape))


def settle(
    graph: Weighted,
    scale: Scale,
    beside: Sequence[Scale],
    k: int | None,
    rng: np.random.Generator,
    thorough: bool = True,
) -> Labelling:
    """The consensus of the runs at `scale` and at those `beside` it, polished and connected."""
    A, runs = (
        graph.silenced,
        [*scale.runs, *(run for each in beside for run in each.runs[:_BESIDE])],
    )
    votes = consensus(A, runs, len(scale.runs), k) if thorough else consensus(A, runs[:_FEW], 1, k)
    labels = np.where(votes.values[:, 0] > 0, votes.labels[:, 0].astype(np.int64), -1)
    if (labels < 0).any():
        labels = connect(A, labels)
    labels = polish(graph.for_polish(scale.concentration), labels + 1, rng).astype(np.int64) - 1
    if graph.rows is not None:
        labels = by_likeness(labels, votes, graph.rows)
    labels = connect(A, labels)
    confidence = votes.confidence(labels)
    # The consensus may have joined communities, and then a scale beside its own is more like it.
    scale = max((scale, *beside), key=lambda each: _likeness(labels, each))
    if k is None:
        labels = pieces(A, labels) if (labels < 0).any() else labels
        return Labelling(by_size(labels), confidence, scale)
    labels = by_size(fill(A, labels, confidence, k))
    is_alone = np.bincount(labels + 1)[labels + 1] == 1
    return Labelling(labels, np.where((labels < 0) | is_alone, 0, confidence), scale)


def _likeness(labels: Array, scale: Scale) -> float:
    return min(
        scale.stability, float(np.mean([agreement(run, labels + 1) for run in scale.runs[:4]]))
    )
