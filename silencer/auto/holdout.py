"""Hiding edges from a run, and seeing whether its communities predict them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from silencer.auto.massgraph import MassGraph
from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array

#: The edges are dealt into this many folds, and each run hides one.
FOLDS = 10


def deal(count: int, rng: np.random.Generator) -> Array:
    """A fold for each of `count` edges."""
    return rng.permutation(np.tile(np.arange(FOLDS, dtype=np.uint8), count // FOLDS + 1)[:count])


class Hidden(NamedTuple):
    """The edges that a run did not see, each in both directions.

    An edge's weight is its share of its source's degree, so that every node has the same say and
    one dense group cannot vouch for the rest of the graph.
    """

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
        sources = sources[fair]
        return cls(sources, targets[fair], network.weights[entries[fair]] / network.mass[sources])

    def only(self, kept: Array) -> "Hidden":
        return Hidden(self.sources[kept], self.targets[kept], self.weights[kept])

    def prediction(self, labels: Array, shares: Array) -> float:
        """The share of the weight inside communities, less that for targets drawn at random.

        `shares` is each community's chance of being drawn.
        """
        return _prediction(*self, labels.astype(np.uint32, copy=False), shares)


class Lift(NamedTuple):
    """How far hidden edges fall inside communities more often than by chance, for each region."""

    excess: Array
    #: The excess if they all did, and its standard error if they did so only by chance.
    most: Array
    error: Array

    @classmethod
    def of(cls, regions: Array, runs: Iterable[tuple[Hidden, Array, Array]]) -> "Lift":
        """An edge lies in the region of its source.

        Each run has its hidden edges, its labels, and for each node the chance that an edge from
        it would stay inside its community.
        """
        regions = regions.astype(np.uint32)
        sums = np.zeros((3, int(regions.max()) + 1))
        for hidden, labels, chance in runs:
            _add_lift(*hidden, labels.astype(np.uint32, copy=False), chance, regions, sums)
        return cls(sums[0], sums[1], np.sqrt(sums[2]))

    def exceeds(self, share: float, errors: float) -> Array:
        """Whether the excess is over this share of the most, and over so many standard errors."""
        return self.excess > np.maximum(share * self.most, errors * self.error)


@kernel
def _prediction(
    sources: Array, targets: Array, weights: Array, labels: Array, shares: Array
) -> float:
    excess, total = 0.0, 1e-30
    for e in range(len(weights)):
        own = labels[sources[e]]
        excess += weights[e] * ((own == labels[targets[e]]) - shares[own])
        total += weights[e]
    return excess / total


@kernel
def _add_lift(
    sources: Array,
    targets: Array,
    weights: Array,
    labels: Array,
    chances: Array,
    regions: Array,
    sums: Array,
) -> None:
    for e, i in enumerate(sources):
        weight, chance, region = weights[e], min(chances[i], 1), regions[i]
        sums[0, region] += weight * ((labels[i] == labels[targets[e]]) - chance)
        sums[1, region] += weight * (1 - chance)
        # The two directions of an edge are one observation, which doubles the variance.
        sums[2, region] += 2 * weight * weight * chance * (1 - chance)
