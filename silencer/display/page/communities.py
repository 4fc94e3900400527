"""The communities of a result, ranked by size, with what every part of the page shows of them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array, degrees
from silencer.core.graph import edge_list

#: The most that a picture shows.
MOST_COMMUNITIES = 60

# No red, which marks suspect edges.
_COLOURS = "3b75af e8a33d 4c9f70 8e6bbf 45b5c4 9c6b4e b5bd3c dd8ac0 2b4a7a 1f6f64 8fb4e3 6b7280"
PALETTE = [f"#{colour}" for colour in _COLOURS.split()]
UNPLACED = "#c9cdd3"
ALERT = "#d92632"


@dataclass(frozen=True, eq=False)
class Communities:
    #: By rank, the largest first.
    labels: Array
    sizes: Array
    members: list[Array]
    #: The share of a community's edge weight that stays inside it.
    cohesion: Array
    #: By node: its community's rank, which is one past the last for a node without one.
    ranks: Array

    def __len__(self) -> int:
        return len(self.labels)

    def colour(self, rank: int) -> str:
        return PALETTE[rank % len(PALETTE)] if rank < len(self) else UNPLACED


def rank_communities(A: csr_array, labels: Array) -> Communities:
    """Members come most central first: by the weight of their edges inside the community."""
    placed = labels >= 0
    distinct, index, sizes = np.unique(labels[placed], return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    ranks = np.full(len(labels), len(order))
    ranks[placed] = np.argsort(order)[index]

    sources, targets, weights = edge_list(A)
    weights = weights * (ranks[sources] == ranks[targets])
    inside = np.bincount(sources, weights, len(labels)) + np.bincount(targets, weights, len(labels))
    members = np.split(np.lexsort((-inside, ranks)), np.cumsum(sizes[order]))[:-1]
    volumes = np.bincount(ranks, degrees(A))
    cohesion = np.bincount(ranks, inside) / np.where(volumes > 0, volumes, 1)
    return Communities(distinct[order], sizes[order], members, cohesion, ranks)
