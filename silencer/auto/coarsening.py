"""One run: a partition for each resolution, from fine to coarse."""

from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from silencer.auto.holdout import Hidden
from silencer.auto.louvain import MassGraph, is_large, louvain, move, restless
from silencer.auto.partition import Partition
from silencer.auto.spectrum import VECTORS, cells
from silencer.core.adjacency import Array

# A partition is grown from the one at about this many times its resolution.
_LAG = 3.9
# Like the lag, this is a little under its power of two, so that rounding does not matter.
_OCTAVE = 1.9
#: From this resolution up, partitions change slowly.
FINE = 32
# A partition whose prediction is below these is a patchwork, or still in fragments.
_PATCHWORK, _FRAGMENTS = 0.02, 0.2
# Above this it is sound.
_SOUND = 0.5
# A merged network that keeps more than this share of the entries is costly to grow from.
_COSTLY = 1 / 8


def coarsen(
    network: MassGraph, hidden: Hidden, steps: Array, rng: np.random.Generator
) -> Iterator[Partition]:
    """A partition for each of the falling resolutions `steps`.

    Each is grown from an earlier one, or from the spectral cells if those do better, and is then
    refined by local moves. It is not grown from the last, so that one poor join does not stay for
    good, but the last stands where the new one is worse.

    On a large network the hidden edges show where that work is not worth doing: a fine patchwork
    needs no refining, and fragments can skip a resolution. A sound partition needs no second start,
    and no refining until some of its communities are joined.
    """
    large = is_large(network)

    def is_sound(partition: Partition) -> bool:
        return large and partition.figures.prediction > _SOUND

    def is_below(prediction: float, partition: Partition, resolution: float) -> bool:
        return large and resolution >= FINE and partition.figures.prediction < prediction

    def least_fall(resolution: float) -> float:
        """The factor by which the resolution must have fallen before a new partition is made."""
        if is_below(_FRAGMENTS, last, resolution):
            return _LAG
        is_costly = is_sound(last) and len(last.merged.indices) > _COSTLY * len(network.indices)
        return _OCTAVE if is_costly else 1

    def spectral_cells() -> Partition:
        if is_sound(last):
            return last.joined(cells(last.merged, rng, np.bincount(last.labels)))
        return Partition(network, cells(network, rng), hidden)

    last = Partition(network, louvain(network, steps[0], rng), hidden)
    earlier, spectral = deque([(steps[0], last)]), list[Partition]()
    yield last
    for resolution in steps[1:]:
        if earlier[-1][0] < resolution * least_fall(resolution):
            yield last
            continue
        # Grow from the oldest partition within the lag, but from a sound one once there is any.
        while len(earlier) > 1 and (
            earlier[1][0] >= _LAG * resolution or is_sound(last) > is_sound(earlier[0][1])
        ):
            earlier.popleft()
        if not spectral and (resolution <= VECTORS or not large):
            spectral = [spectral_cells()]

        quality = partial(Partition.quality, resolution=resolution)
        starts = [start.grown(resolution, rng) for start in (earlier[0][1], *spectral)]
        grown = max(starts, key=quality) if spectral else starts[0]
        is_patchwork = is_below(_PATCHWORK, grown, resolution)
        is_settled = grown is earlier[0][1] and is_sound(grown)
        if not (is_patchwork or is_settled) and restless(network, grown.labels, resolution):
            grown = Partition(network, move(network, grown.labels, resolution, rng), hidden)
        last = max(grown, last, key=quality)
        earlier.append((resolution, last))
        yield last
