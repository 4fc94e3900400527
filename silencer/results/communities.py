"""The communities of a partition, ranked by size, with their members and how well they hold."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array, degrees
from silencer.core.graph import edge_list

#: How many members stand for a community.
CENTRAL_NODES = 5


@dataclass(frozen=True, eq=False)
class Communities:
    #: By rank, the largest first.
    labels: Array
    sizes: Array
    starts: Array
    #: The share of a community's edge weight that stays inside it.
    cohesion: Array
    #: By node: its community's rank, which is one past the last for a node without one.
    ranks: Array
    #: The nodes, community by community from its place in `starts`, and then those without one.
    order: Array
    #: By node: the number of its edges that stay in its community.
    edges_inside: Array
    #: By rank: whether all members have the same weight inside, so that none is most central.
    tied: Array

    def __len__(self) -> int:
        return len(self.labels)

    def places(self) -> Array:
        """By node: its place among its community's members, from 0 for the most central."""
        starts = np.append(self.starts, self.sizes.sum())
        places = np.empty(len(self.order), int)
        places[self.order] = np.arange(len(places)) - starts[self.ranks[self.order]]
        return places

    def members(self, rank: int) -> Array:
        return self.order[self.starts[rank] : self.starts[rank] + self.sizes[rank]]

    def edges_among_largest(self, A: csr_array, count: int) -> tuple[Array, Array]:
        """The ends of the edges among the nodes whose rank is below `count`."""
        nodes = np.flatnonzero(self.ranks < count)
        sources, targets, _ = edge_list(A[nodes][:, nodes])
        return nodes[sources], nodes[targets]


def rank_communities(A: csr_array, labels: Array) -> Communities:
    """Members come most central first: by their edges' weight inside, and then in the graph."""
    placed = labels >= 0
    distinct, index, sizes = np.unique(labels[placed], return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    ranks = np.full(len(labels), len(order))
    ranks[placed] = np.argsort(order)[index]

    sources, targets, weights = edge_list(A)
    stays = (ranks[sources] == ranks[targets]) & placed[sources]
    ends = np.append(sources[stays], targets[stays])
    inside, strength = np.bincount(ends, np.tile(weights[stays], 2), len(labels)), degrees(A)
    volumes = np.bincount(ranks, strength)
    cohesion = np.bincount(ranks, inside) / np.where(volumes > 0, volumes, 1)
    sizes, nodes = sizes[order], np.lexsort((-strength, -inside, ranks))
    starts = np.cumsum(sizes) - sizes
    tied = np.isclose(inside[nodes[starts]], inside[nodes[starts + sizes - 1]], atol=0)
    edges_inside = np.bincount(ends, minlength=len(labels))
    return Communities(distinct[order], sizes, starts, cohesion, ranks, nodes, edges_inside, tied)
