"""From memberships to labels."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from silencer.core.adjacency import Adjacency, Array, degrees, parts
from silencer.core.errors import FitError


def read_labels(A: Adjacency, memberships: Array) -> tuple[Array, Array]:
    """Each node's strongest community, and that community's share of its membership.

    A node without membership has confidence 0. It follows its neighbours, or else the nearest
    node that has a label, or else gets -1.
    """
    if not np.isfinite(memberships).all():
        raise FitError("the fit diverged: its factors are not finite")
    connected = degrees(A) > 0
    memberships = memberships * connected[:, None]
    total = memberships.sum(axis=1, keepdims=True)
    shares = memberships / np.where(total > 0, total, 1)
    confidence = shares.max(axis=1)
    votes = np.where(total > 0, shares, A @ shares)
    labels = np.where(votes.max(axis=1) > 0, votes.argmax(axis=1), -1)

    placed = labels >= 0
    if len(np.unique(labels[placed])) < min(2, memberships.shape[1]):
        raise FitError("the fit collapsed into one community or none; try a smaller lam or k")
    if (connected & ~placed).any():
        nearest = dijkstra(
            abs(parts(A)[0]),
            indices=np.flatnonzero(placed),
            unweighted=True,
            min_only=True,
            return_predecessors=True,
        )[2]
        labels[nearest >= 0] = labels[nearest[nearest >= 0]]
    return labels, confidence.astype(np.float64)
