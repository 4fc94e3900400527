"""Describing any pairs of nodes by what the graph shows around them.

Take a false edge out of the graph, and its ends are just a random pair. So each edge is described
as if it were absent, which makes it comparable with pairs that are no edges.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.measurer.paths import Pairs, count_paths, neighbour_sums

#: A further feature: it gives a value to each pair.
Feature = Callable[[Pairs], Array]

_KINDS = ("degrees",) * 2 + ("paths",) * 4 + ("degrees",) * 2


@dataclass(frozen=True, eq=False)
class Description:
    """Some pairs, and what is costly to find out about them.

    Their features would fill much memory, so those are computed on request, a part at a time.
    """

    #: The table `Describer.nodes`.
    nodes: Array
    pairs: Pairs
    paths: Array
    #: An array for each feature that was added to the first eight.
    added: tuple[Array, ...] = ()

    def including(self, values: Array) -> "Description":
        return replace(self, added=(*self.added, values))

    def features(self, part: slice | Array = slice(None)) -> Array:
        """A row per feature for a `part` of the pairs, without the edges that they ignore.

        The logarithms of 1 + the lower degree, the higher degree, the paths of two steps and those
        of three; the same paths per degree; the mean log degree of each end's neighbours; and the
        added features.
        """
        pairs, degrees, around = self.pairs, [], []
        for ends, ignores in (pairs.i, pairs.i_ignores), (pairs.j, pairs.j_ignores):
            (degree, _, total), ignored = self.nodes.take(ends[part], axis=0).T, ignores[part]
            degrees.append(degree - (ignored >= 0))
            around.append((total - self.nodes[:, 1][ignored]) / np.maximum(degrees[-1], 1))

        features = np.empty((len(_KINDS) + len(self.added), len(degrees[0])), np.float32)
        two, three = self.paths[:, part]
        low, high = np.minimum(*degrees), np.maximum(*degrees)
        for row, count in enumerate([low, high, two, 4 * three]):
            np.log(1 + count, out=features[row])
        scale = np.sqrt((1 + low) * (1 + high))
        features[4], features[5] = np.sqrt(two / scale), np.sqrt(three / scale)
        # The neighbours' degrees break a tie, so that the numbering of the nodes has no effect.
        swap = (degrees[0] > degrees[1]) | (degrees[0] == degrees[1]) & (around[0] > around[1])
        features[6] = swap * around[1] + ~swap * around[0]
        features[7] = swap * around[0] + ~swap * around[1]
        for row, values in enumerate(self.added, len(_KINDS)):
            features[row] = values[part]
        return features


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes pairs of one graph's nodes: its edges, decoys, or any others."""

    A: csr_array
    #: A row per node: its degree, log(1 + degree), and the sum of that over its neighbours.
    nodes: Array
    #: Each node's side, if the graph is two-mode.
    sides: Array | None
    #: The kind of evidence that each feature is.
    kinds: tuple[str, ...] = _KINDS
    added: tuple[Feature, ...] = ()

    @classmethod
    def of(cls, A: csr_array, sides: Array | None = None) -> "Describer":
        degree = np.diff(A.indptr).astype(np.float32)
        nodes = np.column_stack([degree, np.log1p(degree), neighbour_sums(A, np.log1p(degree))])
        # An end that ignores no neighbour looks up node -1, which is this last row of zeros.
        return cls(A, np.pad(nodes, [(0, 1), (0, 0)]), sides)

    def including(self, kind: str, feature: Feature) -> "Describer":
        return replace(self, kinds=(*self.kinds, kind), added=(*self.added, feature))

    def describe(self, *lists: Pairs) -> list[Description]:
        described = []
        for pairs, paths in zip(lists, count_paths(self.A, *lists), strict=True):
            if self.sides is not None:
                # A stray edge inside a side has paths of two steps, which must not vouch for it.
                paths[0] = 0
            added = tuple(feature(pairs) for feature in self.added)
            described.append(Description(self.nodes, pairs, paths, added))
        return described

    def features(self, ends: Array, other_ends: Array) -> Array:
        """A row per feature and a column per pair, for pairs in any order, edges or not."""
        order = np.argsort(np.minimum(ends, other_ends), kind="stable")
        i, j = np.sort(np.array([ends, other_ends], np.int32)[:, order], axis=0)
        linked = is_edge(self.A, i, j)
        pairs = Pairs(i, j, np.where(linked, j, -1), np.where(linked, i, -1))
        return self.describe(pairs)[0].features(np.argsort(order))


def is_edge(A: csr_array, i: Array, j: Array) -> Array:
    # For no pairs at all, SciPy returns a sparse array.
    return A[i, j] != 0 if len(i) else np.zeros(0, bool)


def overlap_of(features: Array) -> Array:
    """For each pair, the log cosine of its ends' neighbourhoods, the ends included."""
    low, high, shared = np.exp(features[:3])
    return np.log((shared + 1) / np.sqrt((low + 1) * (high + 1)))
