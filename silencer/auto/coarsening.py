"""One run: a partition for each resolution, from fine to coarse."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from silencer.auto.louvain import Network, compact, louvain, merge, move, restless
from silencer.auto.spectrum import VECTORS, cells
from silencer.core.adjacency import Array

# A partition is grown from the one at about this many times its resolution.
_LAG = 3.9
#: From this resolution up, partitions change slowly.
FINE = 32
# A partition that predicts less than the first is a patchwork, and above the second it is sound.
_PATCHWORK, _SOUND = 0.02, 0.5


class Partition:
    """The `labels` of a graph's nodes, which follow from the `groups` of a network's nodes.

    That network is the graph's own, or one whose nodes are communities of it.
    """

    def __init__(self, network: Network, groups: Array, finer: Array | None = None) -> None:
        groups = compact(groups)
        self.labels = groups if finer is None else groups.take(finer)
        self._network, self._inside = network, 0.0
        self._unmerged: Array | None = groups

    @property
    def merged(self) -> Network:
        """The network whose nodes are the communities. It is made when it is first needed."""
        # Before Python 3.12, cached_property would let only one thread at a time do this.
        if self._unmerged is not None:
            self._network, self._unmerged = merge(self._network, self._unmerged), None
            self._inside = 1 - self._network.weight()
        return self._network

    def quality(self, resolution: float) -> float:
        """The modularity."""
        mass = self.merged.mass
        return self._inside - resolution * float(mass @ mass)

    def grown(self, resolution: float, rng: np.random.Generator) -> "Partition":
        """With whole communities joined where that gains."""
        groups = louvain(self.merged, resolution, rng)
        unchanged = groups.max() + 1 == len(groups)
        return self if unchanged else Partition(self.merged, groups, self.labels)


def coarsen(
    network: Network,
    steps: Array,
    prediction: Callable[[Partition], float],
    rng: np.random.Generator,
) -> Iterator[Partition]:
    """A partition for each of the falling resolutions `steps`.

    Each is grown from an earlier one, or from the spectral cells if those do better, and is then
    refined by local moves. It is not grown from the last, so that one poor join does not stay for
    good, but the last stands where the new one is worse.
    """
    last = Partition(network, louvain(network, steps[0], rng))
    earlier = deque([(steps[0], last)])
    spectral = [] if network.is_large else [Partition(network, cells(network, rng))]
    yield last
    for resolution in steps[1:]:
        if earlier[-1][0] >= _least_step(last, prediction(last), resolution) * resolution:
            while len(earlier) > 1 and earlier[1][0] >= _LAG * resolution:
                earlier.popleft()
            if not spectral and resolution <= VECTORS:
                spectral = [_late_cells(network, last, prediction(last), rng)]
            starts = [start.grown(resolution, rng) for start in (earlier[0][1], *spectral)]
            quality = partial(Partition.quality, resolution=resolution)
            grown = max(starts, key=quality) if spectral else starts[0]
            if restless(network, grown.labels, resolution):
                grown = Partition(network, move(network, grown.labels, resolution, rng))
            last = max(grown, last, key=quality)
            earlier.append((resolution, last))
        yield last


def _least_step(last: Partition, prediction: float, resolution: float) -> float:
    """The factor by which the resolution must have fallen before a new partition is worth its cost.

    That cost is high while the communities still make up a large network.
    """
    if last.merged.is_large and prediction < _PATCHWORK and resolution >= FINE:
        return _LAG
    return 1.9 if last.merged.is_large and prediction > _SOUND else 1


def _late_cells(
    network: Network, last: Partition, prediction: float, rng: np.random.Generator
) -> Partition:
    """The spectral cells of a large network, which keep the communities whole if they are sound."""
    if prediction > _SOUND:
        return Partition(
            last.merged, cells(last.merged, rng, np.bincount(last.labels)), last.labels
        )
    return Partition(network, cells(network, rng))
