"""What a graph shows of each edge, and of decoys: pairs of nodes that are drawn at random.

Take a false edge out of the graph, and its ends are just a random pair. So each edge is described
as if it were absent, which makes it comparable with the decoys.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.measurer.likeness import is_known, likeness
from silencer.measurer.paths import Pairs, count_paths, neighbour_sums

#: The fewest and the most decoys of each kind. No more edges than that are used to fit a model.
SAMPLE = 4_000, 15_000
_KINDS = ("degrees",) * 2 + ("paths",) * 4 + ("degrees",) * 2


class Group(NamedTuple):
    """Pairs of nodes, and what is costly to find out about them."""

    pairs: Pairs
    paths: Array
    #: An array for each feature that was added to the first eight.
    added: tuple[Array, ...] = ()


@dataclass(frozen=True, eq=False)
class Evidence:
    """The features are computed when they are asked for, because they would fill much memory."""

    #: The edges, the decoys between uniformly drawn nodes, and those between nodes drawn by degree.
    groups: Sequence[Group]
    #: The kind of evidence that each feature is.
    kinds: tuple[str, ...]
    weights: Array
    #: The edges that models are fitted on.
    sample: Array
    #: A row per node: its degree, its size, which is log(1 + degree), and its neighbours' sizes.
    nodes: Array

    @classmethod
    def of(cls, A: csr_array, edges: Sequence[Array], rng: np.random.Generator) -> "Evidence":
        """`edges` is the `edge_list` of `A`."""
        sources, targets, weights = edges
        listed = Pairs(sources, targets, targets, sources)
        every = listed, *_draw_decoys(A, listed, rng)
        groups = [Group(pairs, count_paths(A, pairs)) for pairs in every]
        degree = np.diff(A.indptr).astype(np.float32)
        size = np.log1p(degree)
        # A last row of zeros serves an end that ignores no neighbour, whose number is -1.
        nodes = np.pad(np.column_stack([degree, size, neighbour_sums(A, size)]), [(0, 1), (0, 0)])
        return cls(groups, _KINDS, weights, _thinned(np.arange(len(weights))), nodes)

    def features(self, group: int, part: slice | Array = slice(None)) -> Array:
        """A row per feature for a `part` of a group's pairs, without the edges that they ignore.

        The logarithms of 1 + the lower degree, the higher degree, the paths of two steps and those
        of three; the same paths per degree; the mean size of each end's neighbours; the added ones.
        """
        pairs, paths, added = self.groups[group]
        kept, company = [], []
        for ends, ignores in (pairs.i, pairs.i_ignores), (pairs.j, pairs.j_ignores):
            (degree, _, around), ignored = self.nodes.take(ends[part], axis=0).T, ignores[part]
            kept.append(degree - (ignored >= 0))
            company.append((around - self.nodes[:, 1][ignored]) / np.maximum(kept[-1], 1))

        features = np.empty((len(self.kinds), len(kept[0])), np.float32)
        two, three = paths[:, part]
        low, high = np.minimum(*kept), np.maximum(*kept)
        for row, count in enumerate([low, high, two, 4 * three]):
            np.log(1 + count, out=features[row])
        scale = np.sqrt((1 + low) * (1 + high))
        features[4], features[5] = np.sqrt(two / scale), np.sqrt(three / scale)
        # Ends of equal degree are ordered by their company, so that node numbers show nothing.
        swap = (kept[0] > kept[1]) | (kept[0] == kept[1]) & (company[0] > company[1])
        features[6] = swap * company[1] + ~swap * company[0]
        features[7] = swap * company[0] + ~swap * company[1]
        for row, feature in enumerate(added, len(_KINDS)):
            features[row] = feature[part]
        return features

    def including(
        self, kind: str, feature: Callable[[int], Array], valid: Array | None = None
    ) -> "Evidence":
        """With one more `feature` of each group, to be fitted on the edges where it is `valid`."""
        groups = [g._replace(added=(*g.added, feature(i))) for i, g in enumerate(self.groups)]
        sample = self.sample if valid is None else _thinned(np.flatnonzero(valid))
        return replace(self, groups=groups, kinds=(*self.kinds, kind), sample=sample)

    def with_attributes(self, rows: Array) -> "Evidence":
        """With the likeness of each pair's embedded attributes. An unknown one is the average."""
        ends, known = [group.pairs[:2] for group in self.groups], is_known(rows)
        alike, both = [likeness(rows, *ij) for ij in ends], [known[i] & known[j] for i, j in ends]
        mean = np.hstack(alike) @ np.hstack(both) / max(np.hstack(both).sum(), 1)
        return self.including("attributes", lambda group: np.where(both[group], alike[group], mean))


def overlap_of(features: Array) -> Array:
    """For each edge, the log cosine of its ends' neighbourhoods, the ends included."""
    low, high, shared = np.exp(features[:3])
    return np.log((shared + 1) / np.sqrt((low + 1) * (high + 1)))


def _thinned(edges: Array) -> Array:
    return edges[:: -(-len(edges) // SAMPLE[1])].copy()


def _draw_decoys(A: csr_array, edges: Pairs, rng: np.random.Generator) -> list[Pairs]:
    """Pairs that are not edges. One drawn by degree joins the ends of two edges that it ignores."""
    m = len(edges.i)
    size = 2, int(np.clip(m, *SAMPLE))
    side, edge = rng.integers(2, size=size), rng.integers(m, size=size)
    uniform = np.vstack([rng.choice(np.flatnonzero(np.diff(A.indptr)), size), np.full(size, -1)])
    ends = np.array([edges.i[edge], edges.j[edge]])
    by_degree = np.where(side, ends[::-1], ends).reshape(4, -1)
    kinds = []
    for decoys in uniform, by_degree:
        decoys = np.where(decoys[0] < decoys[1], decoys, decoys[[1, 0, 3, 2]])
        decoys = decoys[:, np.argsort(decoys[0], kind="stable")]
        free = (decoys[0] != decoys[1]) & (csr_array(A)[decoys[0], decoys[1]] == 0)
        kinds.append(Pairs(*np.ascontiguousarray(decoys[:, free], np.int32)))
    return kinds
