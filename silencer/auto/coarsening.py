"""One run: a partition for each resolution, from fine to coarse."""

from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from silencer.auto.holdout import Hidden
from silencer.auto.louvain import first_level, refined
from silencer.auto.massgraph import MassGraph
from silencer.auto.partition import Partition
from silencer.auto.scale import Figures
from silencer.auto.spectrum import VECTORS, cells
from silencer.core.adjacency import Array

# One octave and two, each less a margin for rounding.
_OCTAVE, _TWO_OCTAVES = 1.9, 3.9
#: From this resolution up, partitions change slowly.
FINE = 32
# A partition that predicts less than the first is still in fragments. One that predicts more than
# the second has found communities.
_FRAGMENTS, _SOUND = 0.05, 0.5
# Joining communities is costly while their graph has this many entries, or if they are sound, while
# it keeps this share of the entries.
_MANY_ENTRIES, _COSTLY = 100_000, 1 / 8


class Run(NamedTuple):
    hidden: Hidden
    #: The labels and figures at each resolution.
    partitions: list[tuple[Array, Figures]]
    #: Whether the spectral cells were ever the better start.
    cells_won: bool


def coarsen(
    seen: MassGraph, hidden: Hidden, steps: Array, with_cells: bool, rng: np.random.Generator
) -> Run:
    """A partition of the graph that a run has `seen` for each of the falling resolutions `steps`.

    Each is made by joining the communities of an earlier one, and is then refined by local moves.
    `with_cells`, the spectral cells are joined too, and the better result is taken. The earlier one
    is two octaves finer, so that a poor join does not stay for good, but the last one stands where
    the new one is worse.
    """
    network = seen.regularised()

    def is_in_fragments(partition: Partition) -> bool:
        return resolution >= FINE and partition.figures.prediction < _FRAGMENTS

    def least_fall() -> float:
        """The factor by which the resolution must fall before a new partition is worth its cost."""
        if is_in_fragments(last):
            return _TWO_OCTAVES
        sound = _COSTLY * len(seen.indices) if last.figures.prediction > _SOUND else np.inf
        return _OCTAVE if len(last.merged.indices) > min(sound, _MANY_ENTRIES) else 1

    def spectral_cells() -> Partition:
        if last.figures.prediction <= _SOUND:
            return Partition(network, cells(seen, rng), hidden)
        # The eigenvectors need not cut sound communities, and the graph of those is far smaller.
        merged = last.merged._replace(mass=np.bincount(last.labels, seen.mass))
        return last.joined(cells(merged, rng, np.bincount(last.labels)))

    last = Partition(network, first_level(network, steps[0], rng), hidden)
    earlier, spectral = deque([(steps[0], last)]), list[Partition]()
    found, cells_won = [(last.labels, last.figures)], False
    for resolution in steps[1:]:
        if earlier[-1][0] >= resolution * least_fall():
            while len(earlier) > 1 and earlier[1][0] >= _TWO_OCTAVES * resolution:
                earlier.popleft()
            if with_cells and not spectral and resolution <= VECTORS:
                spectral = [spectral_cells()]
            quality = partial(Partition.quality, resolution=resolution)
            starts = [start.grown(resolution, rng) for start in (earlier[0][1], *spectral)]
            grown = max(starts, key=quality) if spectral else starts[0]
            cells_won |= grown is not starts[0]
            if not is_in_fragments(grown):
                moved = refined(network, grown.labels, grown.surplus, resolution, rng)
                grown = grown if moved is None else Partition(network, moved, hidden)
            last = max(grown, last, key=quality)
            earlier.append((resolution, last))
        found.append((last.labels, last.figures))
    return Run(hidden, found, cells_won)
