"""Maximising modularity by local moves, on ever coarser graphs and then back down.

This is Louvain (Blondel et al. 2008) with the refinement of Rotta and Noack (2011). It is compiled
here because a scan runs it hundreds of times, from given starts and in threads.

A node is visited only when it may gain by moving. For that, each has a lower bound on the lead of
its own community over any other, which falls whenever a neighbour moves.
"""

import numpy as np

from silencer.auto.massgraph import MassGraph, merge
from silencer.compute.grouping import compact, totals
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_neighbours, prefetch_row
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# Without structure, nodes trade places for hundreds of sweeps and gain next to nothing.
_MOST_SWEEPS = 3
# The size of the sample that shows whether a sweep would move one node in 500.
_PROBES = 2000
# A gain below this share of a node's mass may be rounding.
_ROUNDING = 1e-6


def louvain(network: MassGraph, resolution: float, rng: np.random.Generator) -> Array:
    """Labels that locally maximise Σ (weight inside c) − resolution · (mass of c)²."""
    labels = first_level(network, resolution, rng)
    if labels.max() + 1 == len(labels):
        return labels
    merged, surplus = merge(network, labels)
    coarse = louvain(merged, resolution, rng)
    if coarse.max() + 1 == len(coarse):
        return labels
    return compact(move(network, coarse.take(labels), surplus, resolution, rng))


def first_level(network: MassGraph, resolution: float, rng: np.random.Generator) -> Array:
    """Louvain's first level: every node starts alone, and single nodes move."""
    n = len(network.mass)
    alone, unknown = np.arange(n, dtype=np.uint32), np.full(n, -1, np.float32)
    return compact(move(network, alone, unknown, resolution, rng))


def move(
    network: MassGraph,
    labels: Array,
    surplus: Array,
    resolution: float,
    rng: np.random.Generator,
    least: float = 0,
) -> Array:
    """Move single nodes to their best neighbouring community, until none gains over `least`.

    `surplus` is what `merge` gives for these labels or for finer ones, or any lower values.
    """
    # Visiting short runs of consecutive nodes is random enough, and far kinder to the cache.
    n, run = len(labels), len(labels) // 2048 + 1
    order = run * rng.permutation(n // run + 1), run
    limits = _MOST_SWEEPS * n, _MOST_SWEEPS * n
    return _visited(network, labels, surplus, resolution, least, order, limits)[0]


def is_improvable(network: MassGraph, labels: Array, surplus: Array, resolution: float) -> bool:
    """Whether enough nodes would move to pay for a sweep. A large graph is judged by a sample."""
    sample = np.arange(0, len(labels), max(len(labels) // _PROBES, 1))
    enough = len(sample) // _PROBES * 4 + 1
    return _visited(network, labels, surplus, resolution, 0, (sample, 1), (0, enough))[1] == enough


def _visited(
    network: MassGraph,
    labels: Array,
    surplus: Array,
    resolution: float,
    least: float,
    order: tuple[Array, int],
    limits: tuple[int, int],
) -> tuple[Array, int]:
    """The labels after the visits, and the number of moves.

    `order` has the starts of runs of consecutive nodes, and their length. `limits` has the visits
    after which no further node is queued, and the moves after which all ends.
    """
    labels, resolution = labels.astype(np.uint32), float(resolution)
    volumes = totals(labels, network.mass)
    # A community's pull and its volume are needed together, and so share a cache line.
    communities = np.zeros(2 * len(volumes), np.float32)
    communities[1::2] = volumes
    lead, (queue, met) = np.empty_like(surplus), np.empty((2, len(labels)), np.uint32)
    waiting = _enqueue(*order, labels, surplus, network.mass, volumes, resolution, lead, queue)
    state = labels, communities, lead, queue, waiting
    return labels, _move(network, *state, resolution, float(least), *limits, met)


@kernel
def _enqueue(
    starts: Array,
    run: int,
    labels: Array,
    surplus: Array,
    mass: Array,
    volumes: Array,
    resolution: float,
    lead: Array,
    queue: Array,
) -> int:
    """Set each node's lead as if all its edges to others led to one community without mass."""
    waiting = 0
    for start in starts:
        for i in range(np.uint64(start), np.uint64(min(start + run, len(labels)))):
            lead[i] = surplus[i] - resolution * mass[i] * (volumes[labels[i]] - mass[i])
            queue[np.uint64(waiting)] = i
            waiting += lead[i] < 0
    return waiting


@kernel
def _move(
    network: MassGraph,
    labels: Array,
    communities: Array,
    lead: Array,
    queue: Array,
    waiting: int,
    resolution: float,
    least: float,
    most_visits: int,
    most_moves: int,
    met: Array,
) -> int:
    """`queue` is a ring. From `head` on it has the `waiting` nodes, whose lead is negative.

    Community c has its pull on the visited node, and its volume, at place 2c of these two views.
    """
    (indptr, indices, weights, mass), pull, volumes = network, communities, communities[1:]
    n, head, visits, moves = len(queue), 0, waiting, 0
    while waiting and moves < most_moves:
        i = queue[head]
        head, waiting = _around(head + 1, n), waiting - 1
        if waiting > 2:
            prefetch_row((indptr, indices, weights), queue[_around(head + 2, n)])
            prefetch_neighbours(indptr, indices, queue[head], labels)
        old = best = np.uint32(2 * labels[i])
        count = np.uint64(0)
        for e in entries(indptr, i):
            met[count] = c = np.uint32(2 * labels[indices[e]])
            count += np.uint64(1)
            pull[c] += weights[e]
        price, before = np.float32(resolution * mass[i]), volumes[old]
        most = np.float32(pull[old] - price * (before - mass[i]) + _ROUNDING * mass[i] + least)
        second, pull[old] = np.float32(0), -1
        # A community that is met again has no pull left, and so cannot win.
        for slot in range(count):
            c = met[slot]
            gain = pull[c] - price * volumes[c]
            pull[c] = 0
            best, second = c if gain > most else best, max(second, min(gain, most))
            most = max(gain, most)
        pull[old], lead[i] = 0, max(most - second, 0)
        if best == old:
            continue
        labels[i], moves = best // 2, moves + 1
        volumes[old] -= mass[i]
        volumes[best] += mass[i]
        if visits < most_visits:
            for e in entries(indptr, i):
                j = indices[e]
                theirs, had = 2 * labels[j], lead[j]
                lead[j] = left = had - weights[e] * np.float32((theirs != best) + (theirs == old))
                if (left < 0) & (had >= 0):
                    queue[_around(head + waiting, n)] = j
                    waiting, visits = waiting + 1, visits + 1
    return moves


@kernel
def _around(place: int, n: int) -> int:
    return place if place < n else place - n
