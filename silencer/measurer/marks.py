"""The evidence of marks, which only an edge has: its weight and its direction.

A decoy has no mark to compare with. But if the edges that look false are lighter than the others,
or less often answered, then that mark says something about its edge.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.measurer.features import is_edge
from silencer.measurer.regression import fit
from silencer.measurer.shares import calibration

# The standard errors by which a mark must go with the probabilities before it counts.
_SIGNIFICANT = 4
_ROUNDS = 2

#: From the positions of some edges to values for them.
OfEdges = Callable[[slice | Array], Array]


class Marks(NamedTuple):
    weights: Array
    #: The rows of `directions`, if the graph has any that tell its edges apart.
    directions: Array | None

    def features(self, sample: Array) -> dict[str, OfEdges]:
        """By kind of evidence, the features of the marks that vary among the edges of `sample`."""
        ordered, directions = np.sort(self.weights[sample]), self.directions

        def of_weights(edges: slice | Array) -> Array:
            """The rank sees the order of the weights, and the logarithm sees gaps between them."""
            weights = self.weights[edges]
            rank = np.searchsorted(ordered, weights) + np.searchsorted(ordered, weights, "right")
            return np.array([rank, np.log(weights.clip(ordered[0], ordered[-1]))])

        features: dict[str, OfEdges] = {"weight": of_weights} if np.ptp(ordered) else {}
        if directions is not None:
            features["direction"] = lambda edges: directions[:, edges]
        return features


def directions(arcs: csr_array, i: Array, j: Array) -> Array | None:
    """Two rows for the edges (i, j): whether each is answered, and if not, how it fits the flow.

    Most arcs run from nodes that mostly send to nodes that mostly receive, and a random arc runs
    either way. So the fit is the log odds with which the arc's source sends its other arcs, less
    those of its target. If no edge is answered or all are, the arcs may be just a way to list an
    undirected graph, and the result is None.
    """
    forth, back = is_edge(arcs, i, j), is_edge(arcs, j, i)
    answered = forth & back
    if answered.all() or not answered.any():
        return None
    sent, received = np.diff(arcs.indptr), np.bincount(arcs.indices, minlength=arcs.shape[0])
    source, target = np.where(forth, i, j), np.where(forth, j, i)
    # Each count is that of the other arcs, plus one.
    odds = sent[source] / (received[source] + 1) * received[target] / (sent[target] + 1)
    return np.array([answered, ~answered * np.log(odds)], np.float32)


def mark_evidence(
    features: OfEdges, sample: Array, score: Array, share: float, two_mode: bool
) -> OfEdges | None:
    """What a mark adds to an edge's log ratio, if anything, from the `score` of a `sample`.

    A regression from the mark's features to the probability is fitted. True edges that merely look
    false blur it, so it is repeated on the probabilities that it has improved, as in EM.
    """
    # A count, such as of a word, is highest on the best supported of the true edges, which says
    # nothing of false ones. So in a two-mode graph only the more suspect half is fitted on.
    used = score >= np.median(score) if two_mode else slice(None)
    p = calibration(score, share)(score)[used]
    if not np.ptp(p):
        return None
    X = features(sample)
    centre, spread = X.mean(axis=1)[:, None], X.std(axis=1)[:, None] + 1e-9
    X = (X - centre) / spread
    if np.abs(X[:, used] @ (p - p.mean())).max() < _SIGNIFICANT * p.std() * np.sqrt(len(p)):
        return None
    for _ in range(_ROUNDS):
        slopes = fit(X[:, used], p, np.ones(len(p)))[1:]
        improved = score + slopes @ X
        p = calibration(improved, share)(improved)[used]
    return lambda edges: slopes @ ((features(edges) - centre) / spread)
