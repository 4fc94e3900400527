"""A graph's nodes in bands of like degree, each with decoy nodes of those degrees."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array

# A band has four decoys of each kind for each of its nodes, within these bounds. No more nodes
# than the upper bound are fitted on.
_DECOYS = 32, 300
# It has fewer if they would have more than this many partners together, but never fewer than this.
_PARTNERS, _FEWEST = 6_000, 6
# A decoy gives up after this many draws for each partner that it wants.
_MOST_DRAWS = 20


class Band(NamedTuple):
    """The nodes of one side whose degrees lie in one octave: 1, 2, 3 to 4, 5 to 8, and so on."""

    nodes: Array
    #: The highest of their degrees, and those of them that a model is fitted on.
    degree: int
    sample: Array
    #: The numbers of the decoys, which follow those of the graph's nodes. The first row's partners
    #: are drawn uniformly, and the second's by degree.
    decoys: Array

    @property
    def size(self) -> int:
        return self.decoys.shape[1]


class Partners(NamedTuple):
    """How many partners each decoy has, and all of them in a row."""

    counts: Array
    nodes: Array


def bands_of(
    A: csr_array, sides: Array | None, rng: np.random.Generator
) -> tuple[list[list[Band]], Array, Partners]:
    """The bands of each side, lowest first; the node whose degree each decoy has; their partners.

    In a two-mode graph a decoy's partners are on the other side.
    """
    degree = np.diff(A.indptr)
    linked = np.flatnonzero(degree).astype(np.int32)
    groups = [linked] if sides is None else [linked[sides[linked] == side] for side in (0, 1)]
    octave = np.ceil(np.log2(degree.clip(1))).astype(np.int8)
    by_side, twins, drawn, first = [], [], [], len(degree)
    for group, others in zip(groups, groups[::-1], strict=True):
        bands = []
        ends, taken_by = others.repeat(degree[others]), np.full(len(degree), -1)
        for each in np.flatnonzero(np.bincount(octave[group])):
            nodes = group[octave[group] == each]
            highest = int(degree[nodes].max())
            size = max(min(np.clip(4 * len(nodes), *_DECOYS), _PARTNERS // highest), _FEWEST)
            sample = rng.choice(nodes, min(len(nodes), _DECOYS[1]), replace=False)
            bands.append(Band(nodes, highest, sample, first + np.arange(2 * size).reshape(2, -1)))
            chosen = rng.choice(nodes, size)
            wanted = degree[chosen].astype(np.int64)
            many = 2 * wanted.sum()
            for draws in rng.choice(others, many), rng.choice(ends, many):
                counts, partners = np.zeros(size, np.int64), np.empty(wanted.sum(), np.int32)
                _distinct(first, wanted, draws, taken_by, counts, partners)
                twins.append(chosen)
                drawn.append((counts, partners[: counts.sum()]))
                first += size
        by_side.append(bands)
    return by_side, np.concatenate(twins), Partners(*map(np.concatenate, zip(*drawn, strict=True)))


@kernel
def _distinct(
    first: int, wanted: Array, draws: Array, taken_by: Array, counts: Array, partners: Array
) -> None:
    """Give each decoy, numbered from `first`, the next of the `draws` that it does not yet have."""
    drawn = found = 0
    for decoy in range(len(wanted)):
        last = drawn + _MOST_DRAWS * wanted[decoy]
        while counts[decoy] < wanted[decoy] and drawn < last:
            node, drawn = draws[drawn % len(draws)], drawn + 1
            if taken_by[node] != first + decoy:
                taken_by[node], partners[found], found = first + decoy, node, found + 1
                counts[decoy] += 1
