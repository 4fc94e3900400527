"""What speaks for an edge between two nodes that have none: their neighbours, and their peers'.

A node's peers are the nodes that share neighbours with it. An edge i-j is likely if j is a peer of
i, or if i's closest peers are linked to j. Only the second can hold in a two-mode graph.

Each edge counts with its weight in `A`, which is from 0 to 1.
"""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel, kernel
from silencer.compute.prefetch import prefetch_row
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array, degrees

# Longer lists of neighbours are sampled, which keeps the cost linear around hubs.
_REACH = 256
# The closest peers of a node, whose neighbours are candidates for it.
_PEERS = 16
# What a pair costs, in multiply-adds.
_PAIR_WORK = 1000


def support(A: csr_array, i: Array, j: Array) -> Array:
    """Five rows for pairs (i, j) that are no edges, where s(v) is the cosine of rows i and v.

    The neighbours that i and j share; the same, each divided by its degree (resource allocation);
    and over the neighbours v of j, the sum of s(v) / √degree, that of s(v)³ and the largest s(v).
    """
    order = np.argsort(i, kind="stable")
    found = np.empty((len(i), 5), np.float32)
    pairs = order, i[order].astype(np.uint32), j[order].astype(np.uint32)
    over_rows(_support, len(i), _PAIR_WORK * len(i), *_graph(A), *pairs, found)
    return found.T


def candidates(A: csr_array, quota: Array, two_mode: bool) -> tuple[Array, Array, Array]:
    """For each node i, up to `quota[i]` nodes j that it lacks an edge to, with a rough score."""
    starts = np.append(0, np.cumsum(quota))
    partners, scores = np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.float32)
    work = _PAIR_WORK * A.nnz
    over_rows(_candidates, len(quota), work, *_graph(A), not two_mode, starts, partners, scores)
    found = scores > 0
    return (
        np.arange(len(quota), dtype=np.int32).repeat(quota)[found],
        partners[found],
        scores[found],
    )


def _graph(A: csr_array) -> tuple[tuple, Array]:
    indptr, indices, weights = arrays(A)
    discount = (degrees(A) + 1) ** -0.5
    return (indptr, indices, weights.astype(np.float32, copy=False)), discount.astype(np.float32)


@kernel
def _sampled(indptr: Array, node: int) -> tuple[range, np.float32]:
    """The entries of some of a node's neighbours, and how many neighbours each stands for."""
    start, end = np.uint64(indptr[node]), np.uint64(indptr[node + 1])
    stride = (end - start) // np.uint64(_REACH) + np.uint64(1)
    return range(start, end, stride), np.float32(stride)


@kernel
def _find_peers(i: int, A: tuple, discount: Array, shared: Array, peers: Array) -> int:
    """List the peers of i in `peers`, add up their rows of `shared`, and return their number."""
    (indptr, indices, weights), count = A, 0
    for e in entries(indptr, i):
        prefetch_row(A, indices[e])
    for e in entries(indptr, i):
        u = indices[e]
        onward, stride = _sampled(indptr, u)
        step, allocation = weights[e] * stride, discount[u] ** 2
        for f in onward:
            v, path = indices[f], step * weights[f]
            peers[count] = v
            count += shared[v, 0] == 0
            shared[v, 0] += path
            shared[v, 1] += path * allocation
    return count


@allocating_kernel
def _support(
    start: int,
    stop: int,
    A: tuple,
    discount: Array,
    places: Array,
    sources: Array,
    targets: Array,
    found: Array,
) -> None:
    (indptr, indices, weights), n, count = A, len(discount), 0
    shared, peers = np.zeros((n, 2), np.float32), np.empty(n + 1, np.uint32)
    for pair in range(start, stop):
        i, j = sources[pair], targets[pair]
        if pair == start or sources[pair - 1] != i:
            for v in peers[:count]:
                shared[v, 0] = shared[v, 1] = 0
            count = _find_peers(i, A, discount, shared, peers)
        paths = close = closest = np.float32(0)
        around, stride = _sampled(indptr, j)
        for f in around:
            v = indices[f]
            cosine = min(shared[v, 0] * discount[i] * discount[v], np.float32(1))
            paths += weights[f] * cosine * discount[v]
            close += weights[f] * cosine * cosine * cosine
            closest = max(closest, weights[f] * cosine)
        row = found[places[pair]]
        row[0], row[1] = shared[j, 0], shared[j, 1]
        row[2], row[3], row[4] = paths * stride, close * stride, closest


@kernel
def _highest(values: Array, count: int, room: Array, places: Array) -> int:
    """List in `places` those of the `count` highest positive values, and return their number.

    `count` is at least 1. The lowest of them is found by quickselect: the values above a pivot and
    those below go to the two free rows of `room`, which takes no branch.
    """
    size, wanted, bound, ties = len(values), count, np.float32(0), 0
    for place in range(size):
        room[0, place] = values[place]
    side = 0
    while size >= wanted:
        pivot, above, below = room[side, size // 2], 0, 0
        up, down = (side + 1) % 3, (side + 2) % 3
        for place in range(size):
            room[up, np.uint64(above)] = room[down, np.uint64(below)] = value = room[side, place]
            above, below = above + (value > pivot), below + (value < pivot)
        if above >= wanted:
            side, size = up, above
        elif size - below >= wanted:
            bound, ties = pivot, (wanted - above) * (pivot > 0)
            break
        else:
            side, size, wanted = down, below, wanted - (size - below)
    found = 0
    for place, value in enumerate(values):
        places[np.uint64(found)], is_tie = place, (value == bound) & (ties > 0)
        found, ties = found + ((value > bound) | is_tie), ties - is_tie
    return found


@allocating_kernel
def _candidates(
    start: int,
    stop: int,
    A: tuple,
    discount: Array,
    peers_may_link: bool,
    starts: Array,
    partners: Array,
    scores: Array,
) -> None:
    """The rough score is resource allocation, plus the votes of the closest peers."""
    (indptr, indices, weights), n = A, len(discount)
    shared, peers = np.zeros((n, 2), np.float32), np.empty(n + 1, np.uint32)
    values, room = np.empty(n, np.float32), np.empty((3, n + 1), np.float32)
    places = np.empty(n + 1, np.uint32)
    for i in range(start, stop):
        count = _find_peers(i, A, discount, shared, peers)
        for place in range(count):
            v = peers[place]
            values[place] = min(shared[v, 0] * discount[i] * discount[v], 1) * (v != i)
            shared[v, 1] *= peers_may_link
        closest = places[: _highest(values[:count], _PEERS, room, places)]
        for place in closest:
            prefetch_row(A, peers[place])
        for place in closest:
            around, _ = _sampled(indptr, peers[place])
            for f in around:
                j = indices[f]
                peers[count] = j
                count += shared[j, 0] == 0
                shared[j, 0] = 1
                shared[j, 1] += weights[f] * values[place] ** 2
        shared[i, 1] = 0
        for e in entries(indptr, i):
            shared[indices[e], 1] = 0
        for place in range(count):
            v = peers[place]
            values[place] = shared[v, 1]
            shared[v, 0] = shared[v, 1] = 0
        chosen = _highest(values[:count], starts[i + 1] - starts[i], room, places)
        for rank, place in enumerate(places[:chosen]):
            partners[starts[i] + rank], scores[starts[i] + rank] = peers[place], values[place]
