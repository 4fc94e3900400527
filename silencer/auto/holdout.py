"""Hiding edges from a run, and seeing whether its communities predict them."""

from typing import NamedTuple

import numpy as np

from silencer.auto.louvain import MassGraph
from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array

#: The edges are dealt into this many folds, and each run hides one.
FOLDS = 10


class Hidden(NamedTuple):
    """The edges that a run did not see, each in both directions."""

    sources: Array
    targets: Array
    weights: Array

    @classmethod
    def of(cls, network: MassGraph, entries: Array) -> "Hidden":
        """From the ascending places of the hidden entries.

        A node with no other edge follows its hidden ones, so those are left out.
        """
        counts = np.diff(np.searchsorted(entries, network.indptr))
        sources = np.arange(len(counts), dtype=np.uint32).repeat(counts)
        targets, anchored = network.indices[entries], counts < np.diff(network.indptr)
        fair = anchored[sources] & anchored[targets]
        return cls(sources[fair], targets[fair], network.weights[entries[fair]].astype(np.float64))

    def lift(self, labels: Array, volumes: Array) -> float:
        """The weight inside communities, less what the degrees alone would put there."""
        return _lift(*self, labels.astype(np.uint32, copy=False), volumes)


@kernel
def _lift(sources: Array, targets: Array, weights: Array, labels: Array, volumes: Array) -> float:
    total = 0.0
    for e in range(len(weights)):
        own = labels[sources[e]]
        total += weights[e] * ((own == labels[targets[e]]) - volumes[own])
    return total
