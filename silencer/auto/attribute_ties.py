"""Ties between nodes with like attributes, as heavy as the attributes have earned."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from silencer.auto.edges import LinkedGraph
from silencer.auto.neighbours import nearest
from silencer.auto.scanned import Scanned
from silencer.auto.trust import LEAST_STABILITY
from silencer.compute.products import multiply
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.measurer.likeness import embed, is_known, likeness, unit_rows

# A correlation counts from this multiple of what chance reaches, and in full this far above.
_BEYOND_CHANCE, _FULL_CORRELATION = 1.5, 0.15
# The attributes' weight falls from full to next to none as the edges' stability goes through this.
_NEEDED = 0.87, 0.97
# Below this stability, the edges' own number of communities is not taken at its word.
_SHAKY = 0.75
# The attributes keep this much weight, so that a node without edges is still tied to others.
_LEAST_WEIGHT = 0.01
_SMOOTHING_STEPS = 2


class AttributeTies(NamedTuple):
    """What the attributes have to say. Each array has a row for every node."""

    #: The attributes as `embed` gives them, and in the directions that go with the edges.
    rows: Array
    relevant: Array
    #: How clearly they go with the edges, from 0 to 1.
    strength: float

    @classmethod
    def of(
        cls, graph: Graph, edges: LinkedGraph, rng: np.random.Generator
    ) -> "AttributeTies | None":
        """None if the graph has no attributes, or none that go with its edges."""
        if graph.attributes is None:
            return None
        rows = embed(graph.attributes, rng)
        if not rows[edges.linked].any():
            return None
        kinship = cls(rows, *relevant(rows, edges.on_all_nodes(edges.weights), rng))
        return kinship if kinship.strength else None

    def weight(self, survey: Scanned) -> float:
        """Their strength, as far as they can improve on the `survey` of the edges alone.

        Edges that leave no doubt need no help. And r directions tell only about r + 1 communities
        apart, so ties from a coarse attribute would blur the finer ones that the edges do show.
        """
        scale = shown = survey.scales[survey.default]
        if survey.k is None and scale.stability < _SHAKY:
            # Under noise the default can be hundreds of fragments, which attributes should mend.
            surest = max(survey.scales, key=lambda scale: scale.prediction)
            shown = min(scale, surest, key=lambda scale: scale.effective)
        need = np.interp(scale.stability, _NEEDED, [1, 0])
        detail = min((self.relevant.shape[1] + 1) / shown.effective, 1)
        if scale.stability < LEAST_STABILITY:
            detail = 1
        return float(max(self.strength * need * detail**2, _LEAST_WEIGHT))

    def added_to(
        self, edges: LinkedGraph, W: Array, weight: float, rng: np.random.Generator
    ) -> tuple[LinkedGraph, Array, Array]:
        """The edges and ties between like nodes, the share of its weight that each keeps, and
        the rows that the ties come from, scaled by `weight`."""
        given, silenced = (edges.on_all_nodes(edges.weights * kept) for kept in (1, W))
        rows = smoothed(self.relevant, silenced)
        ties = nearest(rows, np.flatnonzero(is_known(rows)), rng)
        # At full weight, the ties together are as heavy as the edges.
        ties *= weight * silenced.sum() / ties.sum()
        given, silenced = given + ties, silenced + ties
        both = LinkedGraph(given)
        return both, edge_list(silenced)[2] / edge_list(given)[2], weight * rows[both.linked]

    def likeness(self, i: Array, j: Array) -> Array:
        """Of each pair of nodes, or NaN where one has no attributes."""
        known = is_known(self.rows)
        return np.where(known[i] & known[j], likeness(self.rows, i, j), np.nan)


def relevant(rows: Array, A: csr_array, rng: np.random.Generator) -> tuple[Array, float]:
    """`rows` in the directions along which neighbours are alike, and their strength from 0 to 1.

    This is canonical correlation analysis between the two ends of an edge. A direction counts by
    its correlation, less what the best direction reaches when the rows are shuffled.
    """
    known, degree = is_known(rows), A.sum(axis=1)
    # Hubs must not decide alone.
    scale = (known / np.sqrt(degree + degree[degree > 0].mean())).astype(np.float32)[:, None]
    mass = degree * scale[:, 0] ** 2

    def correlations(rows: Array) -> tuple[Array, Array]:
        X = (rows - mass @ rows / mass.sum()) * scale
        across, within = X.T @ multiply(A, X), (X * degree[:, None]).T @ X
        # The ridge keeps directions with next to no variance from fitting by chance.
        ridge = (np.trace(within) / len(within) + 1e-6 * mass.sum()) * np.eye(len(within))
        return eigh(across, within + ridge)

    shuffled = rows.copy()
    shuffled[known] = rng.permutation(rows[known])
    values, directions = correlations(rows)
    # With one direction a shuffle may reach nothing at all, so two standard errors are the least.
    chance = max(correlations(shuffled)[0].max(), 2 * (A.nnz / 2) ** -0.5)
    strength = float(np.clip((values.max() - _BEYOND_CHANCE * chance) / _FULL_CORRELATION, 0, 1))
    gains = values[values > chance] - chance
    projection = (directions[:, values > chance] * np.sqrt(gains)).astype(np.float32)
    return unit_rows((rows - rows[known].mean(axis=0)) * known[:, None] @ projection), strength


def smoothed(rows: Array, A: csr_array) -> Array:
    """Each row averaged with its neighbours'. It counts as much as an average node's edges do."""
    degree = A.sum(axis=1)[:, None]
    own = degree[degree > 0].mean()
    for _ in range(_SMOOTHING_STEPS):
        rows = (own * rows + multiply(A, rows)) / (own + degree)
    reached = is_known(rows)
    return unit_rows(rows - rows[reached].mean(axis=0)) * reached[:, None]
