"""Maximising modularity by local moves, on ever coarser graphs and then back down.

This is Louvain (Blondel et al. 2008) with the refinement of Rotta and Noack (2011). It is compiled
here because a scan runs it hundreds of times, from given starts and in threads.

A node is visited only when it may gain by moving. For that, each has a lower bound on the lead of
its own community over any other, which falls whenever a neighbour moves.
"""

from math import ceil

import numpy as np

from silencer.auto.massgraph import MassGraph, merge
from silencer.compute.grouping import compact, totals
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_neighbours, prefetch_row
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# Without structure, nodes trade places for hundreds of sweeps and gain next to nothing.
_MOST_SWEEPS = 3
# The nodes are visited in up to this many stretches of consecutive ones. That is random enough,
# and far kinder to the cache.
_STRETCHES = 1024
# The least size of the sample that shows whether a sweep would move one node in 500.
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
    return _visited(network, labels, surplus, resolution, rng, least, 0)[0]


def refined(
    network: MassGraph, labels: Array, surplus: Array, resolution: float, rng: np.random.Generator
) -> Array | None:
    """As `move`, numbered from 0; or None if too few nodes move to pay for a sweep."""
    few = len(labels) // _PROBES * 4
    labels, moves = _visited(network, labels, surplus, resolution, rng, 0, few)
    return compact(labels) if moves > few else None


def _visited(
    network: MassGraph,
    labels: Array,
    surplus: Array,
    resolution: float,
    rng: np.random.Generator,
    least: float,
    few: int,
) -> tuple[Array, int]:
    """The labels and the number of moves. It gives up if a sample promises under `few` moves."""
    labels, n, resolution = labels.astype(np.uint32), len(labels), float(resolution)
    volumes = totals(labels, network.mass)
    # A community's pull and its volume are needed together, and so share a cache line.
    communities = np.zeros(2 * len(volumes), np.float32)
    communities[1::2] = volumes
    lead, (queue, met) = np.empty_like(surplus), np.empty((2, n), np.uint32)
    draws = rng.random(ceil(n / ceil(n / _STRETCHES)))
    waiting = _enqueue(labels, surplus, network.mass, volumes, resolution, draws, met, lead, queue)
    state = labels, communities, lead, queue, waiting
    return labels, _move(network, *state, resolution, float(least), few, met)


@kernel
def _enqueue(
    labels: Array,
    surplus: Array,
    mass: Array,
    volumes: Array,
    resolution: float,
    draws: Array,
    order: Array,
    lead: Array,
    queue: Array,
) -> int:
    """Queue the nodes whose lead may be negative, in stretches that the `draws` shuffle.

    At worst, all of a node's edges to others lead to one community that has no mass.
    """
    n, count, waiting = len(labels), len(draws), 0
    for stretch in range(count):
        place = int(draws[stretch] * (stretch + 1))
        order[stretch] = order[place]
        order[place] = stretch
    length = (n - 1) // count + 1
    for stretch in order[:count]:
        for i in range(np.uint64(stretch * length), np.uint64(min((stretch + 1) * length, n))):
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
    few: int,
    met: Array,
) -> int:
    """`queue` is a ring. From `head` on it has the `waiting` nodes, whose lead is negative.

    Community c has its pull on the visited node, and its volume, at place 2c of these two views.
    """
    (indptr, indices, weights, mass), pull, volumes = network, communities, communities[1:]
    n, head, visits, moves = len(queue), 0, waiting, 0
    probes = max(_PROBES, waiting // 32)
    expected = few * probes / max(waiting, 1)
    while waiting and not (visits - waiting == probes and moves < expected):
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
        if visits < _MOST_SWEEPS * n:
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
