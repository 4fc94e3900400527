"""What must be counted edge by edge: shared neighbours, bridges, and ties to communities."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel, kernel
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array


def shared_neighbours(A: csr_array, sources: Array, targets: Array) -> Array:
    """For each of these edges, the number of nodes that are joined to both its ends.

    On dense graphs this is 6 to 12 times as fast as a search in each pair's lists of neighbours.
    """
    n, degree, counts = A.shape[0], np.diff(A.indptr), np.zeros(A.nnz, np.int32)

    def count(start: int, stop: int) -> None:
        _count_shared(start, stop, A.indptr, A.indices, np.full(n, -1, np.int32), counts)

    over_rows(count, n, 20 * A.nnz)
    low, high = np.minimum(sources, targets), np.maximum(sources, targets)
    rows, columns = np.where(degree[low] > degree[high], (low, high), (high, low))
    return csr_array((counts, A.indices, A.indptr), A.shape)[rows, columns]


@kernel
def _count_shared(
    start: int, stop: int, indptr: Array, indices: Array, marked_by: Array, counts: Array
) -> None:
    """Each edge is counted in the row of its busier end, so that only the shorter list is read."""
    for i in range(start, stop):
        degree = indptr[i + 1] - indptr[i]
        for e in range(indptr[i], indptr[i + 1]):
            marked_by[indices[e]] = i
        for e in range(indptr[i], indptr[i + 1]):
            j = indices[e]
            other = indptr[j + 1] - indptr[j]
            if other < degree or (other == degree and j < i):
                shared = 0
                for f in range(indptr[j], indptr[j + 1]):
                    shared += marked_by[indices[f]] == i
                counts[e] = shared


def are_bridges(A: csr_array, sources: Array, targets: Array) -> Array:
    """For each of these edges, whether it is the only path between its ends.

    With 5 million edges this takes 0.4 s. igraph, which must copy the graph, takes 6 s and 1 GB.
    """
    parent, visit, lowest = np.full((3, A.shape[0]), -1, np.int32)
    _search(A.indptr, A.indices, A.indptr[:-1].copy(), parent, visit, lowest)
    hangs_from = np.where(lowest == visit, parent, -1)
    return (hangs_from[sources] == targets) | (hangs_from[targets] == sources)


@kernel
def _search(
    indptr: Array, indices: Array, cursor: Array, parent: Array, visit: Array, lowest: Array
) -> None:
    """Search depth first. `lowest` becomes the earliest visit that a node's subtree has an edge
    to, apart from the node's own edge to its parent."""
    clock = 0
    for root in range(len(visit)):
        i = root if visit[root] < 0 else -1
        while i >= 0:
            if visit[i] < 0:
                visit[i] = lowest[i] = clock
                clock += 1
            if cursor[i] == indptr[i + 1]:
                child, i = i, parent[i]
                if i >= 0:
                    lowest[i] = min(lowest[i], lowest[child])
                continue
            j = indices[cursor[i]]
            cursor[i] += 1
            if visit[j] < 0:
                parent[j] = i
                i = j
            elif j != parent[i]:
                lowest[i] = min(lowest[i], visit[j])


def ties_to_communities(
    A: csr_array, cover: csr_array, own: Array, least_of_node: Array, least_of_community: Array
) -> Array:
    """Four rows: a node, another community, its stray edges into that, and all its stray edges.

    An edge is stray if its other end is no member of the node's `own` community. Listed are those
    with two stray edges or more, where all the node's edges to the members weigh at least as much
    as both bounds. With a million edges this is twice as fast as sparse products.
    """
    graph, members = arrays(A), arrays(cover)[:2]
    return _count_ties(graph, members, own, least_of_node, least_of_community).reshape(-1, 4).T


@allocating_kernel
def _count_ties(
    graph: tuple, members: tuple, own: Array, least_of_node: Array, least_of_community: Array
) -> Array:
    (indptr, indices, weights), (starts, communities) = graph, members
    hits, weight = np.zeros(len(least_of_community), np.int64), np.zeros(len(least_of_community))
    met, found = np.empty(len(least_of_community) + 1, np.int64), []
    for i in range(len(own)):
        if own[i] < 0:
            continue
        strays = count = 0
        for e in entries(indptr, i):
            theirs, stray = entries(starts, indices[e]), True
            for f in theirs:
                stray &= communities[f] != own[i]
            strays += stray
            for f in theirs:
                met[count] = c = communities[f]
                count += weight[c] == 0
                hits[c] += stray
                weight[c] += weights[e]
        for other in met[:count]:
            bound = max(least_of_node[i], least_of_community[other])
            if hits[other] >= 2 and weight[other] >= bound:
                found.extend([i, other, hits[other], strays])
            hits[other] = weight[other] = 0
    return np.array(found)
