"""One run: a partition for each resolution, from fine to coarse."""

from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from silencer.auto.holdout import Hidden
from silencer.auto.louvain import MassGraph, first_level, is_improvable, move
from silencer.auto.partition import Partition
from silencer.auto.spectrum import VECTORS, cells
from silencer.core.adjacency import Array

# A partition is grown from the one at four times its resolution, less a margin for rounding.
_LAG = 3.9
#: From this resolution up, partitions change slowly.
FINE = 32
# A partition that predicts less than this is still in fragments.
_FRAGMENTS = 0.05
# One that predicts more than this has found communities, which the eigenvectors need not cut.
_SOUND = 0.5


def coarsen(
    seen: MassGraph, hidden: Hidden, steps: Array, rng: np.random.Generator
) -> Iterator[Partition]:
    """A partition of the graph that a run has `seen` for each of the falling resolutions `steps`.

    Each is made by joining the communities of an earlier one, or the spectral cells if those do
    better, and is then refined by local moves. It is not grown from the last one, so that a poor
    join does not stay for good, but the last one stands where the new one is worse.
    """
    network = seen.regularised()

    def spectral_cells() -> Partition:
        if last.figures.prediction > _SOUND:
            merged = last.merged._replace(mass=np.bincount(last.labels, seen.mass))
            return last.joined(cells(merged, rng, np.bincount(last.labels)))
        return Partition(network, cells(seen, rng), hidden)

    last = Partition(network, first_level(network, steps[0], rng), hidden)
    earlier, spectral = deque([(steps[0], last)]), list[Partition]()
    yield last
    for resolution in steps[1:]:
        # Fragments tell nothing yet, so they get only every other resolution, and no refining.
        hasty = resolution >= FINE and last.figures.prediction < _FRAGMENTS
        if hasty and earlier[-1][0] < _LAG * resolution:
            yield last
            continue
        while len(earlier) > 1 and earlier[1][0] >= _LAG * resolution:
            earlier.popleft()
        if not spectral and resolution <= VECTORS:
            spectral = [spectral_cells()]

        quality = partial(Partition.quality, resolution=resolution)
        starts = [start.grown(resolution, rng) for start in (earlier[0][1], *spectral)]
        grown = max(starts, key=quality) if spectral else starts[0]
        hasty = resolution >= FINE and grown.figures.prediction < _FRAGMENTS / 2
        if not hasty and is_improvable(network, grown.labels, resolution):
            grown = Partition(network, move(network, grown.labels, resolution, rng), hidden)
        last = max(grown, last, key=quality)
        earlier.append((resolution, last))
        yield last
