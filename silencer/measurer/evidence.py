"""What a graph shows of each edge, and of decoys: pairs of nodes that are drawn at random.

Take a false edge out of the graph, and its ends are just a random pair. So each edge is described
as if it were absent, which makes it comparable with the decoys.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.graph import edge_list
from silencer.core.pairs import contains, pair_codes
from silencer.measurer.likeness import is_known, likeness
from silencer.measurer.paths import Pairs, count_paths

#: The fewest and the most decoys of each kind. No more edges than that are used to fit a model.
SAMPLE = 4_000, 15_000
_KINDS = ("degrees",) * 2 + ("paths",) * 4 + ("degrees",) * 2


@dataclass(frozen=True, eq=False)
class Evidence:
    """`pairs` and `features` list the edges, in the order of `edge_list`, and then the decoys."""

    pairs: Pairs
    #: A row per feature, as `describe` gives them.
    features: Array
    #: The kind of evidence that each feature is.
    kinds: tuple[str, ...]
    weights: Array
    #: Where the lists hold the edges, the decoys between uniformly drawn nodes, and the decoys
    #: between nodes that are drawn by degree.
    edges: slice
    uniform: slice
    by_degree: slice
    #: The edges that models are fitted on.
    sample: Array

    @classmethod
    def of(cls, A: csr_array, rng: np.random.Generator) -> "Evidence":
        sources, targets, weights = edge_list(A)
        edges = np.stack([sources, targets, targets, sources])
        parts = edges, *_draw_decoys(np.flatnonzero(np.diff(A.indptr)), edges, rng)
        pairs = Pairs(*np.hstack(parts, dtype=np.int32))
        stops = np.cumsum([part.shape[1] for part in parts]).tolist()
        places = slice(0, stops[0]), slice(*stops[:2]), slice(*stops[1:])
        sample = _thinned(np.arange(len(weights)))
        return cls(pairs, describe(A, pairs), _KINDS, weights, *places, sample)

    def including(self, kind: str, feature: Array, valid: Array | None = None) -> "Evidence":
        """With one more feature of every pair, to be fitted on the edges where it is `valid`."""
        features = np.vstack([self.features, feature], dtype=np.float32)
        sample = self.sample if valid is None else _thinned(np.flatnonzero(valid))
        return replace(self, features=features, kinds=(*self.kinds, kind), sample=sample)

    def with_attributes(self, rows: Array) -> "Evidence":
        """With the likeness of each pair's embedded attributes. An unknown one is the average."""
        i, j = self.pairs[:2]
        alike, known = likeness(rows, i, j), is_known(rows)
        both = known[i] & known[j]
        return self.including(
            "attributes", np.where(both, alike, alike @ both / max(both.sum(), 1))
        )

    def overlap(self) -> Array:
        """For each edge, the log cosine of its ends' neighbourhoods, the ends included."""
        low, high, shared = np.exp(self.features[:3, self.edges])
        return np.log((shared + 1) / np.sqrt((low + 1) * (high + 1)))


def _thinned(edges: Array) -> Array:
    return edges[:: -(-len(edges) // SAMPLE[1])]


def _draw_decoys(nodes: Array, edges: Array, rng: np.random.Generator) -> list[Array]:
    """Pairs that are not edges. One drawn by degree joins the ends of two edges that it ignores."""
    n, m = int(nodes[-1]) + 1, edges.shape[1]
    size = 2, int(np.clip(m, *SAMPLE))
    side, edge = rng.integers(2, size=size), rng.integers(m, size=size)
    uniform = np.vstack([rng.choice(nodes, size), np.full(size, -1)])
    by_degree = np.vstack([edges[side, edge], edges[1 - side, edge]])
    taken, kinds = pair_codes(n, *edges[:2]), []
    for decoys in uniform, by_degree:
        decoys = np.where(decoys[0] < decoys[1], decoys, decoys[[1, 0, 3, 2]])
        decoys = decoys[:, np.argsort(decoys[0], kind="stable")]
        free = (decoys[0] != decoys[1]) & ~contains(taken, pair_codes(n, *decoys[:2]))
        kinds.append(decoys[:, free])
    return kinds


def describe(A: csr_array, pairs: Pairs) -> Array:
    """Eight features of each pair, with the edges that it ignores left out.

    The logarithms of 1 + the lower degree, the higher degree, the paths of two steps and those of
    three; the same paths per degree; and the mean log degree of each end's neighbours.
    """
    degree = np.diff(A.indptr).astype(np.float32)
    # The last entry serves an end that ignores no neighbour, whose number is -1.
    size = np.append(np.log1p(degree), np.float32(0))
    around = csr_array((size[A.indices], A.indices, A.indptr), A.shape).sum(axis=1)
    kept, company = [], []
    for end, ignored in (pairs.i, pairs.i_ignores), (pairs.j, pairs.j_ignores):
        kept.append(degree[end] - (ignored >= 0))
        company.append((around[end] - size[ignored]) / np.maximum(kept[-1], 1))

    features = np.empty((8, len(pairs.i)), np.float32)
    two, three = count_paths(A, pairs)
    low, high = np.minimum(*kept), np.maximum(*kept)
    for row, count in enumerate([low, high, two, 4 * three]):
        np.log(1 + count, out=features[row])
    scale = np.sqrt((1 + low) * (1 + high))
    features[4], features[5] = np.sqrt(two / scale), np.sqrt(three / scale)
    # Ends of equal degree are ordered by their company, so that node numbers show nothing.
    swap = np.where(kept[0] == kept[1], company[0] > company[1], kept[0] > kept[1])
    features[6], features[7] = np.where(swap, *company[::-1]), np.where(swap, *company)
    return features
