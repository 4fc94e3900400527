"""Hiding edges from a run, and seeing whether its communities predict them."""

from typing import NamedTuple

import numpy as np

from silencer.auto.louvain import Network
from silencer.core.adjacency import Array

#: The edges are dealt into this many folds, and each run hides one.
FOLDS = 10


class Hidden(NamedTuple):
    """The edges that a run did not see, each in both directions."""

    sources: Array
    targets: Array
    weights: Array

    @classmethod
    def of(cls, network: Network, hidden: Array) -> "Hidden":
        """From a mask of stored entries. A node with no other edge follows its hidden ones, so
        those are left out."""
        degree, entries = np.diff(network.indptr), np.flatnonzero(hidden)
        sources = np.arange(len(degree), dtype=np.uint32).repeat(degree)[entries]
        targets = network.indices[entries]
        anchored = np.bincount(sources, minlength=len(degree)) < degree
        fair = anchored[sources] & anchored[targets]
        return cls(sources[fair], targets[fair], network.weights[entries[fair]].astype(np.float64))

    def surprise(self, labels: Array, volumes: Array) -> Array:
        """1 for an edge inside a community, less the chance of that under the degrees alone."""
        own = labels[self.sources]
        return (own == labels[self.targets]) - volumes[own]
