"""A graph's edges, described beside decoys: pairs of nodes that are drawn at random."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.measurer.features import Describer, Description, Feature, is_edge
from silencer.measurer.likeness import is_known, likeness
from silencer.measurer.marks import Marks, directions
from silencer.measurer.mixture import FEWEST_DECOYS
from silencer.measurer.paths import Pairs
from silencer.measurer.relevance import relevant_likeness
from silencer.measurer.sides import sides_of

#: The fewest and the most decoys of each kind. No more edges than that are used to fit a model.
SAMPLE = 4_000, 15_000
#: A node is suspect when it is more likely false than not.
SUSPECT = 0.5


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the model of false edges is fitted on."""

    describer: Describer
    edges: Description
    #: The decoys between uniformly drawn nodes, and those between nodes drawn by degree.
    decoys: Sequence[Description]
    marks: Marks
    #: The positions of the edges that the model is fitted on.
    sample: Array
    #: Each node's probability of being false, once that is known.
    node_noise: Array | None = None

    @classmethod
    def of(
        cls,
        A: csr_array,
        edges: Sequence[Array],
        rng: np.random.Generator,
        sides: Array | None = None,
        arcs: csr_array | None = None,
    ) -> "Evidence":
        """`edges` is the `edge_list` of `A`. Undeclared `sides` are inferred."""
        sources, targets, weights = edges
        sides = sides_of(A, sides)
        describer = Describer.of(A, sides)
        listed = Pairs(sources, targets, targets, sources)
        described, *decoys = describer.describe(listed, *_draw_decoys(A, listed, sides, rng))
        marks = Marks(weights, None if arcs is None else directions(arcs, sources, targets))
        sample = _sample(np.arange(len(weights)), listed, sides)
        return cls(describer, described, decoys, marks, sample)

    @property
    def has_decoys(self) -> bool:
        """Where next to every pair is an edge, there are too few decoys."""
        return min(len(each.pairs.i) for each in self.decoys) >= FEWEST_DECOYS

    def samples(self) -> list[Array]:
        """The features of the edges that are fitted on, and of each kind of decoy."""
        return [self.edges.features(self.sample), *(each.features() for each in self.decoys)]

    def including(self, kind: str, feature: Feature, of_edges: Array | None = None) -> "Evidence":
        """With one more `feature`. `of_edges` are its values for the edges, if those are known."""
        return replace(
            self,
            describer=self.describer.including(kind, feature),
            edges=self.edges.including(feature(self.edges.pairs) if of_edges is None else of_edges),
            decoys=[decoys.including(feature(decoys.pairs)) for decoys in self.decoys],
        )

    def fitted_on(self, chosen: Array) -> "Evidence":
        """With its sample taken from the edges where `chosen` is true, if there are any."""
        if self.node_noise is not None:
            sound, (i, j, _, _) = self.node_noise <= SUSPECT, self.edges.pairs
            chosen = chosen & sound[i] & sound[j]
        sample = _sample(np.flatnonzero(chosen), self.edges.pairs, self.describer.sides)
        return replace(self, sample=sample) if len(sample) else self

    def with_node_noise(self, node_noise: Array) -> "Evidence":
        """The edges of suspect nodes are accounted for, so they are no longer fitted on."""
        every = np.ones(len(self.edges.pairs.i), bool)
        return replace(self, node_noise=node_noise).fitted_on(every)

    def noise_at_ends(self, i: Array, j: Array) -> Array:
        return np.zeros(len(i)) if self.node_noise is None else at_ends(self.node_noise, i, j)

    def marks_of_nodes(self) -> dict[str, Array]:
        """By kind of evidence, rows with the means of each node's edges' marks, where they vary."""
        (weights, directions), degree = self.marks, self.describer.nodes[:-1, 0].clip(1)
        rows = {"weight": [np.log(weights)]} if np.ptp(weights) else {}
        if directions is not None:
            rows["direction"] = list(directions)
        return {kind: np.array([*map(self.node_sums, x)]) / degree for kind, x in rows.items()}

    def node_sums(self, values: Array) -> Array:
        """For each node, the sum of its edges' `values`."""
        n = self.describer.A.shape[0]
        return np.add(*(np.bincount(ends, values, n) for ends in self.edges.pairs[:2]))

    def with_attributes(self, rows: Array) -> "Evidence":
        """With the nodes' embedded attributes as a second witness: see `AttributedMixture`."""
        i, j = (ends[self.sample] for ends in self.edges.pairs[:2])
        relevant = relevant_likeness(rows, np.diff(self.describer.A.indptr), i, j)
        return self.including("attributes", _likeness(rows)).including("attributes", relevant)

    def with_likeness(self, rows: Array) -> "Evidence":
        """With the attributes as just one more feature. An unknown likeness is the average.

        This is cautious: an edge is suspect only if both paths and attributes speak against it.
        """
        alike = [_likeness(rows)(each.pairs) for each in (self.edges, *self.decoys)]
        known = ~np.isnan(np.hstack(alike))
        mean = np.nan_to_num(np.hstack(alike)) @ known / max(known.sum(), 1)
        return self.including("likeness", _likeness(rows, mean))


def at_ends(node_noise: Array, i: Array, j: Array) -> Array:
    """For each pair, the higher of its ends' probabilities of being false, if that is suspect.

    A lower one counts as 0. It mostly stems from some false edges, and says nothing of the others.
    """
    p = np.maximum(node_noise[i], node_noise[j])
    return p * (p > SUSPECT)


def _likeness(rows: Array, unknown: float = np.nan) -> Feature:
    known = is_known(rows)
    return lambda pairs: np.where(
        known[pairs.i] & known[pairs.j], likeness(rows, pairs.i, pairs.j), unknown
    )


def _sample(positions: Array, edges: Pairs, sides: Array | None) -> Array:
    """Evenly spaced `positions`. No decoy lies inside a side, so edges that do are left out."""
    if sides is not None:
        positions = positions[(sides[edges.i] != sides[edges.j])[positions]]
    return positions[:: -(-len(positions) // SAMPLE[1]) or 1].copy()


def _draw_decoys(
    A: csr_array, edges: Pairs, sides: Array | None, rng: np.random.Generator
) -> list[Pairs]:
    """Pairs that are not edges: between uniformly drawn nodes, and between nodes drawn by degree.

    A node is drawn by degree as one end of a random edge. The decoy then ignores that edge, as an
    edge ignores itself, so that both are described with one neighbour fewer at each end.
    In a two-mode graph every decoy joins the two `sides`.
    """
    m = len(edges.i)
    size = 2, int(np.clip(m, *SAMPLE))
    flip, edge = rng.integers(2, size=size), rng.integers(m, size=size)
    linked, ends = np.flatnonzero(np.diff(A.indptr)), np.array([edges.i[edge], edges.j[edge]])
    if sides is None:
        nodes = rng.choice(linked, size)
    else:
        nodes = np.array([rng.choice(linked[sides[linked] == side], size[1]) for side in (0, 1)])
        flip = sides[ends[0]] != [[0], [1]]
    uniform = np.vstack([nodes, np.full(size, -1)])
    by_degree = np.where(flip, ends[::-1], ends).reshape(4, -1)
    kinds = []
    for decoys in uniform, by_degree:
        decoys = np.where(decoys[0] < decoys[1], decoys, decoys[[1, 0, 3, 2]])
        decoys = decoys[:, np.argsort(decoys[0], kind="stable")]
        free = (decoys[0] != decoys[1]) & ~is_edge(A, decoys[0], decoys[1])
        if sides is not None:
            free &= sides[decoys[0]] != sides[decoys[1]]
        kinds.append(Pairs(*np.ascontiguousarray(decoys[:, free], np.int32)))
    return kinds
