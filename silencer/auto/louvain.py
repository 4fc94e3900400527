"""Maximising modularity by local moves, on ever coarser graphs and then back down.

This is Louvain (Blondel et al. 2008) with the refinement of Rotta and Noack (2011). It is compiled
here because a scan runs it hundreds of times, from given starts and in threads.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.grouping import members
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_from, prefetch_neighbours, prefetch_row
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# Without structure, nodes trade places for hundreds of sweeps and gain next to nothing.
_MOST_SWEEPS = 3
# The size of the sample that shows whether a sweep would move one node in 500.
_PROBES = 2000
# What is left of a hidden edge's weight.
_HIDDEN = 1e-6
# The share of the mass that does not follow the degrees.
_EVEN_MASS = 0.25
# A gain below this share of a node's mass may be rounding.
_ROUNDING = 1e-6


class MassGraph(NamedTuple):
    """CSR arrays without loops, and each node's share of the total degree."""

    indptr: Array
    indices: Array
    weights: Array
    mass: Array

    @classmethod
    def of(cls, A: csr_array) -> "MassGraph":
        indptr, indices = (part.astype(np.int32, copy=False) for part in (A.indptr, A.indices))
        return cls._scaled(indptr.view(np.uint32), indices.view(np.uint32), A.data.astype("f4"))

    @classmethod
    def _scaled(cls, indptr: Array, indices: Array, weights: Array) -> "MassGraph":
        """Scaled in place so that both the weights and the masses sum to 1."""
        mass = np.empty(len(indptr) - 1)
        _scale(indptr, weights, mass)
        return cls(indptr, indices, weights, mass)

    def hiding(self, entries: Array) -> "MassGraph":
        """With these stored entries so light that only a node with no other follows them."""
        weights = self.weights.copy()
        weights[entries] *= _HIDDEN
        return self._scaled(self.indptr, self.indices, weights)

    def regularised(self) -> "MassGraph":
        """With a part of the mass spread evenly over the nodes.

        Random edges reach all nodes alike. With the degrees alone as the mass, the nodes of low
        degree would cost next to nothing to join, and gather in one large community.
        """
        return self._replace(mass=(1 - _EVEN_MASS) * self.mass + _EVEN_MASS / len(self.mass))

    def matrix(self) -> csr_array:
        parts = self.weights, self.indices.view(np.int32), self.indptr.view(np.int32)
        return csr_array(parts, (len(self.mass),) * 2)

    def weight(self) -> float:
        """After merging, the share of the weight that lies between communities."""
        return float(self.weights.sum(dtype=np.float64))


def louvain(network: MassGraph, resolution: float, rng: np.random.Generator) -> Array:
    """Labels that locally maximise Σ (weight inside c) − resolution · (mass of c)²."""
    labels = first_level(network, resolution, rng)
    if labels.max() + 1 == len(labels):
        return labels
    coarse = louvain(merge(network, labels), resolution, rng)
    if coarse.max() + 1 == len(coarse):
        return labels
    return compact(move(network, coarse[labels], resolution, rng))


def first_level(network: MassGraph, resolution: float, rng: np.random.Generator) -> Array:
    """Louvain's first level: every node starts alone, and single nodes move."""
    return compact(move(network, np.arange(len(network.mass)), resolution, rng))


def move(
    network: MassGraph, labels: Array, resolution: float, rng: np.random.Generator, least: float = 0
) -> Array:
    """Move single nodes to their best neighbouring community, until none gains over `least`."""
    # Visiting short runs of consecutive nodes is random enough, and far kinder to the cache.
    n, run = len(labels), len(labels) // 2048 + 1
    queue = (run * rng.permutation(n // run + 1)[:, None] + np.arange(run)).ravel()
    return _visited(network, labels, resolution, least, queue[queue < n], _MOST_SWEEPS * n)


def is_improvable(network: MassGraph, labels: Array, resolution: float) -> bool:
    """Whether enough nodes would move to pay for a sweep. A large graph is judged by a sample."""
    sample = np.arange(0, len(labels), max(len(labels) // _PROBES, 1))
    moved = _visited(network, labels, resolution, 0, sample, len(sample))[sample] != labels[sample]
    return bool(moved.sum() > len(sample) // _PROBES * 4)


def _visited(
    network: MassGraph, labels: Array, resolution: float, least: float, queue: Array, most: int
) -> Array:
    """The labels after at most `most` visits: to the `queue`, and to the neighbours of movers."""
    labels = labels.astype(np.uint32)
    volumes = np.bincount(labels, network.mass)
    # A community's pull and its volume are needed together, and so share a cache line.
    communities = np.zeros(2 * len(volumes), np.float32)
    communities[1::2] = volumes
    limits = float(resolution), float(least), most
    scratch = np.ones(len(labels), bool), np.empty(len(volumes) + 1, np.uint32)
    _move(network[:3], network.mass, labels, communities, *limits, queue.astype("u4"), *scratch)
    return labels


def compact(labels: Array) -> Array:
    """The same partition, numbered from 0 without gaps."""
    return np.cumsum(np.bincount(labels) > 0, dtype=np.uint32)[labels] - 1


def merge(network: MassGraph, labels: Array) -> MassGraph:
    """The network whose nodes are the communities."""
    mass = np.bincount(labels, network.mass)
    indptr = np.zeros(len(mass) + 1, np.uint32)
    indices, weights = (
        np.empty(len(network.indices) + 1, np.uint32),
        np.empty(len(network.weights), np.float32),
    )
    _merge(network[:3], labels, *members(labels), np.zeros_like(mass), indptr, indices, weights)
    for array in indices, weights:
        array.resize(indptr[-1], refcheck=False)
    return MassGraph(indptr, indices, weights, mass)


@kernel
def _scale(indptr: Array, weights: Array, mass: Array) -> None:
    total = 0.0
    for e in range(len(weights)):
        total += weights[e]
    for e in range(len(weights)):
        # The kernels take a pull of 0 for "not met yet", so no weight may round to it.
        weights[e] = max(weights[e] / total, 1e-30)
    for i in range(len(mass)):
        total = 0.0
        for e in entries(indptr, i):
            total += weights[e]
        mass[i] = total


@kernel
def _move(
    graph: tuple,
    mass: Array,
    labels: Array,
    communities: Array,
    resolution: float,
    least: float,
    most_visits: int,
    queue: Array,
    queued: Array,
    met: Array,
) -> None:
    """`queue` is a ring, with `waiting` nodes from `head` on.

    Community c has its pull on the visited node, and its volume, at place 2c of these two views.
    """
    (indptr, indices, weights), pull, volumes = graph, communities, communities[1:]
    n, head, waiting = len(queue), 0, len(queue)
    for visit in range(1, most_visits + 1):
        if not waiting:
            break
        i = queue[head]
        head, waiting, queued[i] = _around(head + 1, n), waiting - 1, False
        prefetch_row(graph, queue[_around(head + 2, n)])
        prefetch_neighbours(indptr, indices, queue[head], labels)
        count = 0
        for e in entries(indptr, i):
            c = np.uint32(2 * labels[indices[e]])
            met[count] = c
            count += pull[c] == 0
            pull[c] += weights[e]
        old = best = np.uint32(2 * labels[i])
        price = resolution * mass[i]
        most = pull[old] - price * (volumes[old] - mass[i]) + _ROUNDING * mass[i] + least
        for slot in range(count):
            c = met[slot]
            gain = pull[c] - price * volumes[c]
            pull[c] = 0
            best, most = c if gain > most else best, max(gain, most)
        if best == old:
            continue
        labels[i] = best // 2
        volumes[old] -= mass[i]
        volumes[best] += mass[i]
        if visit + waiting < most_visits:
            for e in entries(indptr, i):
                j = indices[e]
                if not queued[j] and labels[j] != labels[i]:
                    queue[_around(head + waiting, n)], queued[j] = j, True
                    waiting += 1


@kernel
def _around(place: int, n: int) -> int:
    return place if place < n else place % n


@kernel
def _merge(
    graph: tuple,
    labels: Array,
    bounds: Array,
    nodes: Array,
    pull: Array,
    new_indptr: Array,
    new_indices: Array,
    new_weights: Array,
) -> None:
    (indptr, indices, weights), last, count = graph, len(nodes) - 1, 0
    for c in range(len(pull)):
        pull[c] = 1  # as if already listed, which keeps the loop out
        for place in range(bounds[c], bounds[c + 1]):
            prefetch_from(indptr, nodes[min(place + 8, last)])
            prefetch_row(graph, nodes[min(place + 4, last)])
            prefetch_neighbours(indptr, indices, nodes[min(place + 1, last)], labels)
            for e in entries(indptr, nodes[place]):
                other = labels[indices[e]]
                new_indices[count] = other
                count += pull[other] == 0
                pull[other] += weights[e]
        pull[c] = 0
        for slot in range(new_indptr[c], count):
            new_weights[slot] = pull[new_indices[slot]]
            pull[new_indices[slot]] = 0
        new_indptr[c + 1] = count
