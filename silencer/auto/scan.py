"""Partitions at every scale, from several runs that each hide a different tenth of the edges."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from silencer.auto.agreement import agreement
from silencer.auto.holdout import FOLDS, Hidden
from silencer.auto.louvain import Network, compact, louvain, merge, move, restless
from silencer.auto.spectrum import cells
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array

# The edges that all runs together may visit. On large graphs chance averages out, and two runs do.
_EDGE_BUDGET = 1_200_000
# The resolutions fall to 2 to this power.
_LOWEST = -4.5
# A partition is grown from the one at about this many times its resolution.
_LAG = 3.9


@dataclass(frozen=True, eq=False)
class Scale:
    """What the runs found at one resolution. The figures are means over the runs."""

    resolution: float
    runs: list[Array]
    #: The agreement between one run and the next.
    stability: float
    #: Modularity on the hidden edges: their share inside communities, less what chance gives.
    prediction: float
    #: The chance that two nodes share a community.
    concentration: float
    #: The number of communities, and of equal ones whose shares of the degree have their entropy.
    count: float
    effective: float


class Partition(NamedTuple):
    labels: Array
    #: The network whose nodes are the communities.
    merged: Network

    @classmethod
    def of(cls, network: Network, labels: Array) -> "Partition":
        labels = compact(labels)
        return cls(labels, merge(network, labels))

    def quality(self, resolution: float) -> float:
        return self.merged.quality(resolution)

    def grown(self, resolution: float, rng: np.random.Generator) -> "Partition":
        """With whole communities joined where that gains."""
        labels, merged = Partition.of(self.merged, louvain(self.merged, resolution, rng))
        return Partition(labels[self.labels], merged)


def resolutions(n: int, k: int | None) -> Array:
    """From communities of a few nodes down to the whole graph, in half octaves.

    Above 32 the steps are whole octaves, because partitions change slowly there.
    """
    exponents = np.arange(np.ceil(np.log2(max(n / 8, k or 0, 4))), _LOWEST - 0.1, -0.5)
    return 2 ** exponents[(exponents < 5) | (exponents % 1 == 0)]


def scan(
    network: Network, folds: Array, k: int | None, rng: np.random.Generator
) -> tuple[list[Scale], list[Hidden]]:
    """The scales from fine to coarse, and what each run hid: run r, the entries of fold r."""
    steps = resolutions(len(network.mass), k)
    count = int(np.clip(_EDGE_BUDGET // len(folds) * 2, 2, FOLDS))

    def run(fold: int, rng: np.random.Generator) -> tuple[Hidden, list[Array], Array]:
        in_fold = folds == fold
        hidden, found, figures = Hidden.of(network, in_fold), [], []
        for labels, merged in coarsen(network.hiding(in_fold), steps, rng):
            found.append(labels)
            predicted = hidden.weights @ hidden.surprise(labels, merged.mass)
            shares, effective = np.bincount(labels) / len(labels), np.exp(entr(merged.mass).sum())
            figures.append([predicted * FOLDS, shares @ shares, len(shares), effective])
        return hidden, found, np.array(figures)

    def scale(resolution: float, runs: tuple[Array, ...], means: Array) -> Scale:
        stability = np.mean([agreement(*pair) for pair in pairwise(runs)])
        return Scale(float(resolution), list(runs), float(stability), *means)

    hidden, found, figures = zip(*in_threads(run, range(count), rng.spawn(count)), strict=True)
    return in_threads(scale, steps, zip(*found, strict=True), np.mean(figures, 0)), list(hidden)


def coarsen(network: Network, steps: Array, rng: np.random.Generator) -> Iterator[Partition]:
    """A partition for each of the falling resolutions `steps`.

    Each is grown from an earlier one, or from the spectral cells if those do better, and is then
    refined by local moves. It is not grown from the last, so that one poor join does not stay for
    good, but the last stands where the new one is worse.
    """
    spectral = Partition.of(network, cells(network, rng))
    last = Partition.of(network, louvain(network, steps[0], rng))
    earlier = deque([(steps[0], last)])
    yield last
    for resolution in steps[1:]:
        while len(earlier) > 1 and earlier[1][0] >= _LAG * resolution:
            earlier.popleft()
        quality = partial(Partition.quality, resolution=resolution)
        starts = earlier[0][1], spectral
        grown = max((start.grown(resolution, rng) for start in starts), key=quality)
        if restless(network, grown.labels, resolution):
            grown = Partition.of(network, move(network, grown.labels, resolution, rng))
        last = max(grown, last, key=quality)
        earlier.append((resolution, last))
        yield last
