"""From votes to the final labels and confidences."""

import heapq

import numpy as np

from silencer.auto.consensus import Votes
from silencer.core.adjacency import Array


def elect(votes: Votes, groups: Array, linked: Array, k: int | None) -> Array:
    """Each node's first choice. Nodes that no vote reached stay together in their `groups`.

    Those are mostly small components. With k given they fill up the smallest communities.
    """
    labels, reached = votes.labels[:, 0].astype(np.int64), votes.values[:, 0] > 0
    unreached = linked & ~reached
    _, group, sizes = np.unique(groups[unreached], return_inverse=True, return_counts=True)
    homes = labels.max() + 1 + np.arange(len(sizes))
    if k is not None:
        members = np.bincount(labels[reached], minlength=k)
        smallest = sorted(zip(members.tolist(), range(k), strict=True))
        for g in np.argsort(-sizes, kind="stable").tolist():
            size, homes[g] = smallest[0]
            heapq.heapreplace(smallest, (size + int(sizes[g]), int(homes[g])))
    labels[unreached] = homes[group]
    return labels


def finish(labels: Array, votes: Votes, linked: Array, k: int | None) -> tuple[Array, Array]:
    """Exactly k labels, numbered by falling size, and -1 for nodes without edges.

    A node's confidence is its community's share of the votes for it and for its strongest rival.
    """
    is_own = votes.labels == labels[:, None]
    own = (votes.values * is_own).sum(axis=1, dtype=np.float64)
    confidence = own / np.maximum(own + (votes.values * ~is_own).max(axis=1), 1e-30)
    labels = np.where(linked, labels.astype(np.int64), -1)
    missing = (k or 0) - np.count_nonzero(np.bincount(labels[linked]))
    if missing > 0:
        # The graph has fewer communities than were asked for: the least certain nodes stand alone.
        order = np.lexsort((-confidence, linked))
        present, surest = np.unique(labels[order], return_index=True)
        alone = np.delete(order, surest[present >= 0])[::-1][:missing]
        labels[alone], confidence[alone] = labels.max() + 1 + np.arange(missing), 0
    placed = labels >= 0
    rank = np.argsort(np.argsort(-np.bincount(labels[placed]), kind="stable"))
    return np.where(placed, rank[labels], -1), confidence
