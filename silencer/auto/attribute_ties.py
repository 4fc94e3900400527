"""Ties between nodes with like attributes, as heavy as the attributes have earned."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from silencer.auto.edges import LinkedGraph
from silencer.auto.levels import levels_of
from silencer.auto.neighbours import nearest
from silencer.auto.scan import Scan, scan
from silencer.auto.trust import POSITIVE, TENTATIVE, significance
from silencer.compute.products import multiply
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.measurer.likeness import embed, is_known, likeness, unit_rows
from silencer.results.level import Doubt, Level

# A correlation counts from this multiple of what chance reaches, and in full this far above.
_BEYOND_CHANCE, _FULL_CORRELATION = 1.5, 0.15
# The attributes' weight falls from full to next to none as the edges' stability goes through this.
_NEEDED = 0.87, 0.97
# Below this stability, the edges' own number of communities is not taken at its word.
_SHAKY = 0.75
# The attributes keep this much weight, so that a node without edges is still tied to others.
_LEAST_WEIGHT = 0.01
_SMOOTHING_STEPS = 2
# A node without edges is compared with a sample of this many that have some.
_POOL = 1024


class AttributeTies(NamedTuple):
    """What the attributes have to say. Each array has a row for every node."""

    #: The attributes as `embed` gives them, and in the directions that go with the edges.
    rows: Array
    relevant: Array
    #: How clearly they go with the edges, from 0 to 1.
    strength: float

    @classmethod
    def of(cls, graph: Graph, rng: np.random.Generator) -> "AttributeTies | None":
        """None if the graph has no attributes, or none that go with its edges."""
        if graph.attributes is None:
            return None
        rows, edges = embed(graph.attributes, rng), LinkedGraph(graph.sparse("auto"))
        if not rows[edges.linked].any():
            return None
        ties = cls(rows, *relevant(rows, edges.on_all_nodes(edges.weights), rng))
        return ties if ties.strength else None

    def weight(self, alone: Scan) -> float:
        """Their strength, as far as they can improve on the scan of the edges `alone`.

        Edges that leave no doubt need no help. And r directions tell only about r + 1 communities
        apart, so ties from a coarse attribute would blur the finer ones that the edges do show.
        """
        scale = shown = alone.scales[alone.default]
        if alone.k is None and scale.stability < _SHAKY:
            # Under noise the default can be hundreds of fragments, which attributes should mend.
            surest = max(alone.scales, key=lambda scale: scale.prediction)
            shown = min(scale, surest, key=lambda scale: scale.effective)
        need = np.interp(scale.stability, _NEEDED, [1, 0])
        detail = min((self.relevant.shape[1] + 1) / shown.effective, 1)
        if scale.stability < POSITIVE[1][0]:
            detail = 1
        return float(max(self.strength * need * detail**2, _LEAST_WEIGHT))

    def levels(self, alone: Scan, rng: np.random.Generator) -> tuple[list[Level], int]:
        """As `levels_of` gives them for the edges and the ties together.

        Ties between like nodes form groups whatever the attributes are, so the verdict and the
        confidence must not rest on them.
        """
        edges, weight = alone.edges, self.weight(alone)
        given, silenced = (edges.on_all_nodes(edges.weights * kept) for kept in (1, alone.W))
        rows = smoothed(self.relevant, silenced)
        ties = nearest(rows, np.flatnonzero(is_known(rows)), rng)
        # At full weight, the ties together are as heavy as the edges.
        ties *= weight * silenced.sum() / ties.sum()
        given, silenced = given + ties, silenced + ties
        both, W = LinkedGraph(given), edge_list(silenced)[2] / edge_list(given)[2]
        levels, default = levels_of(scan(both, W, alone.k, rng), weight * rows[both.linked], rng)

        surest = max(alone.scales, key=lambda scale: scale.prediction)
        grade = np.digitize(significance(surest.runs, alone), [TENTATIVE[1], POSITIVE[0][1]])
        doubt = [Doubt.ATTRIBUTES, Doubt.TENTATIVE, None][grade]
        loners, alike = self._like_linked_nodes(edges.linked, rng)

        def on_the_edges(level: Level) -> Level:
            confidence, labels = level.confidence.copy(), level.labels
            agreeing = (labels[alike] == labels[loners, None]).mean(axis=1)
            confidence[loners] = np.minimum(confidence[loners], agreeing)
            own = doubt if doubt is Doubt.ATTRIBUTES else level.doubt or doubt
            return replace(level, confidence=confidence, doubt=own)

        return list(map(on_the_edges, levels)), default

    def _like_linked_nodes(self, linked: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """The nodes without edges, and for each the nodes with edges that it is most like."""
        loners = np.setdiff1d(np.flatnonzero(is_known(self.rows)), linked)
        pool = rng.permutation(linked[is_known(self.rows[linked])])[:_POOL]
        count = int(len(pool) ** 0.5)
        # The linked nodes whose attributes equal a loner's all tie, in a random order.
        blocks = np.array_split(self.relevant[loners], len(loners) // _POOL + 1)
        ranks = [
            np.argsort(rows @ -self.relevant[pool].T, kind="stable")[:, :count] for rows in blocks
        ]
        return loners, pool[np.vstack(ranks)]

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
