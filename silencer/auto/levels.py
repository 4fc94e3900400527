"""From the chosen scales to partitions that nest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.consensus import consensus
from silencer.auto.labels import (
    by_likeness,
    by_size,
    connect,
    fill,
    nest_above,
    nest_below,
    pieces,
    polish,
)
from silencer.auto.louvain import MassGraph
from silencer.auto.scan import Scale
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array

#: Labels, and the confidence in each.
Labelling = tuple[Array, Array]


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
    graph: Weighted, scales: Sequence[Scale], step: int, k: int | None, rng: np.random.Generator
) -> Labelling:
    """One partition into connected communities, from the runs at a scale and beside it."""
    A, own = graph.silenced, scales[step].runs
    runs = [run for scale in scales[max(step - 1, 0) : step + 2] for run in scale.runs]
    # Without k the consensus would favour the start with the most communities, so it gets just one.
    votes = consensus(A, runs, own if k else [sorted(own, key=np.max)[len(own) // 2]], k)
    labels = np.where(votes.values[:, 0] > 0, votes.labels[:, 0].astype(np.int64), -1)
    if (labels < 0).any():
        labels = connect(A, labels)
    polished = polish(graph.for_polish(scales[step].concentration), labels + 1, rng)
    labels = polished.astype(np.int64) - 1
    if graph.rows is not None:
        labels = by_likeness(labels, votes, graph.rows)
    labels = connect(A, labels)
    confidence = votes.confidence(labels)
    if k is None:
        return by_size(pieces(A, labels) if (labels < 0).any() else labels), confidence
    labels = by_size(fill(A, labels, confidence, k))
    is_alone = np.bincount(labels + 1)[labels + 1] == 1
    return labels, np.where((labels < 0) | is_alone, 0, confidence)


def nested(
    graph: Weighted,
    scales: Sequence[Scale],
    steps: list[int],
    default: int,
    k: int | None,
    rng: np.random.Generator,
) -> dict[int, Labelling]:
    """A labelling for each of the ascending `steps`, coarsest first.

    The default stays as it is, and the others give way to it. One that then equals its neighbour,
    or divides nothing, is dropped.
    """

    def at(step: int, rng: np.random.Generator) -> Labelling:
        return settle(graph, scales, step, k if step == default else None, rng)

    free = dict(zip(steps, in_threads(at, steps, rng.spawn(len(steps))), strict=True))
    levels, middle = {default: free[default]}, steps.index(default)
    for outwards, nest in (steps[middle + 1 :], nest_above), (steps[:middle][::-1], nest_below):
        last = free[default][0]
        for step in outwards:
            labels = by_size(nest(graph.given, last, free[step][0]))
            if labels.max() not in (0, last.max()):
                levels[step], last = (labels, free[step][1] * (labels >= 0)), labels
    return dict(sorted(levels.items(), reverse=True))
