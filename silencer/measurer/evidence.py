"""A graph's edges, described beside decoys: pairs of nodes that are drawn at random."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.measurer.features import Describer, Description, Feature, is_edge
from silencer.measurer.likeness import is_known, likeness
from silencer.measurer.paths import Pairs

#: The fewest and the most decoys of each kind. No more edges than that are used to fit a model.
SAMPLE = 4_000, 15_000


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the model of false edges is fitted on."""

    describer: Describer
    edges: Description
    #: The decoys between uniformly drawn nodes, and those between nodes drawn by degree.
    decoys: Sequence[Description]
    #: What only an edge can have, such as a weight: a value for each edge, by kind of evidence.
    marks: dict[str, Array]
    #: The positions of the edges that the model is fitted on.
    sample: Array

    @classmethod
    def of(cls, A: csr_array, edges: Sequence[Array], rng: np.random.Generator) -> "Evidence":
        """`edges` is the `edge_list` of `A`."""
        sources, targets, weights = edges
        describer, listed = Describer.of(A), Pairs(sources, targets, targets, sources)
        decoys = [describer.describe(pairs) for pairs in _draw_decoys(A, listed, rng)]
        sample = _thinned(np.arange(len(weights)))
        return cls(describer, describer.describe(listed), decoys, {"weight": weights}, sample)

    def including(self, kind: str, feature: Feature, of_edges: Array | None = None) -> "Evidence":
        """With one more `feature`. `of_edges` are its values for the edges, if those are known."""
        return replace(
            self,
            describer=self.describer.including(kind, feature),
            edges=self.edges.including(feature(self.edges.pairs) if of_edges is None else of_edges),
            decoys=[decoys.including(feature(decoys.pairs)) for decoys in self.decoys],
        )

    def fitted_on(self, chosen: Array) -> "Evidence":
        """With its sample taken from the edges where `chosen` is true."""
        return replace(self, sample=_thinned(np.flatnonzero(chosen)))

    def with_attributes(self, rows: Array) -> "Evidence":
        """With the likeness of each pair's embedded attributes. An unknown one is the average."""
        ends, known = [each.pairs[:2] for each in (self.edges, *self.decoys)], is_known(rows)
        alike, both = [likeness(rows, *ij) for ij in ends], [known[i] & known[j] for i, j in ends]
        mean = np.hstack(alike) @ np.hstack(both) / max(np.hstack(both).sum(), 1)

        def feature(pairs: Pairs) -> Array:
            return np.where(known[pairs.i] & known[pairs.j], likeness(rows, *pairs[:2]), mean)

        return self.including("attributes", feature, np.where(both[0], alike[0], mean))


def _thinned(edges: Array) -> Array:
    return edges[:: -(-len(edges) // SAMPLE[1])].copy()


def _draw_decoys(A: csr_array, edges: Pairs, rng: np.random.Generator) -> list[Pairs]:
    """Pairs that are not edges: between uniformly drawn nodes, and between nodes drawn by degree.

    A node is drawn by degree as one end of a random edge. The decoy then ignores that edge, as an
    edge ignores itself, so that both are described with one neighbour fewer at each end.
    """
    m = len(edges.i)
    size = 2, int(np.clip(m, *SAMPLE))
    flip, edge = rng.integers(2, size=size), rng.integers(m, size=size)
    uniform = np.vstack([rng.choice(np.flatnonzero(np.diff(A.indptr)), size), np.full(size, -1)])
    ends = np.array([edges.i[edge], edges.j[edge]])
    by_degree = np.where(flip, ends[::-1], ends).reshape(4, -1)
    kinds = []
    for decoys in uniform, by_degree:
        decoys = np.where(decoys[0] < decoys[1], decoys, decoys[[1, 0, 3, 2]])
        decoys = decoys[:, np.argsort(decoys[0], kind="stable")]
        free = (decoys[0] != decoys[1]) & ~is_edge(A, decoys[0], decoys[1])
        kinds.append(Pairs(*np.ascontiguousarray(decoys[:, free], np.int32)))
    return kinds
