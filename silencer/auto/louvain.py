"""Maximising modularity by local moves, on ever coarser graphs and then back down.

This is Louvain (Blondel et al. 2008) with the refinement of Rotta and Noack (2011). It is compiled
here because a scan runs it hundreds of times, from given starts and in threads.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# Without structure, nodes trade places for hundreds of sweeps and gain next to nothing.
_MOST_SWEEPS = 8
# The size of the sample that shows whether a sweep would move one node in 500.
_PROBES = 2000
# What is left of a hidden edge's weight.
_HIDDEN = 1e-6


class Network(NamedTuple):
    """CSR arrays without loops, and each node's share of the total degree."""

    indptr: Array
    indices: Array
    weights: Array
    mass: Array

    @classmethod
    def of(cls, A: csr_array) -> "Network":
        """Scaled so that both the weights and the masses sum to 1."""
        # The kernels take a pull of 0 for "not met yet", so no weight may round to it.
        weights = np.maximum(A.data / A.data.sum(dtype=np.float64), 1e-30, dtype=np.float32)
        mass = csr_array((weights, A.indices, A.indptr), A.shape) @ np.ones(A.shape[0])
        return cls(A.indptr.astype(np.uint32), A.indices.astype(np.uint32), weights, mass)

    def hiding(self, hidden: Array) -> "Network":
        """With these stored entries so light that only a node with no other follows them."""
        weights = np.where(hidden, _HIDDEN * self.weights, self.weights)
        return Network.of(csr_array((weights, self.indices, self.indptr), (len(self.mass),) * 2))

    def quality(self, resolution: float) -> float:
        """The modularity of the partition whose communities were merged into these nodes."""
        return float(1 - self.weights.sum(dtype=np.float64) - resolution * self.mass @ self.mass)


def louvain(network: Network, resolution: float, rng: np.random.Generator) -> Array:
    """Labels that locally maximise Σ (weight inside c) − resolution · (mass of c)²."""
    n = len(network.mass)
    labels = compact(move(network, np.arange(n), resolution, rng))
    if labels.max() + 1 == n:
        return labels
    coarse = louvain(merge(network, labels), resolution, rng)
    if coarse.max() + 1 == len(coarse):
        return labels
    return compact(move(network, coarse[labels], resolution, rng))


def move(
    network: Network, labels: Array, resolution: float, rng: np.random.Generator, least: float = 0
) -> Array:
    """Move single nodes to their best neighbouring community, until none gains over `least`."""
    # Visiting short runs of consecutive nodes is random enough, and far kinder to the cache.
    n, run = len(labels), len(labels) // 2048 + 1
    queue = (run * rng.permutation(n // run + 1)[:, None] + np.arange(run)).ravel()
    return _visited(network, labels, resolution, least, queue[queue < n], _MOST_SWEEPS * n)


def restless(network: Network, labels: Array, resolution: float) -> bool:
    """Whether enough nodes would move to pay for a sweep. A large graph is judged by a sample."""
    sample = np.arange(0, len(labels), max(len(labels) // _PROBES, 1))
    moved = _visited(network, labels, resolution, 0, sample, len(sample))[sample] != labels[sample]
    return bool(moved.sum() > len(sample) // _PROBES * 4)


def _visited(
    network: Network, labels: Array, resolution: float, least: float, queue: Array, most: int
) -> Array:
    """The labels after at most `most` visits: to the `queue`, and to the neighbours of movers."""
    labels = labels.astype(np.uint32)
    volumes = np.bincount(labels, network.mass)
    limits = float(resolution), float(least), most
    scratch = (
        np.ones(len(labels), bool),
        np.zeros_like(volumes),
        np.empty(len(volumes) + 1, np.uint32),
    )
    _move(*network, labels, volumes, *limits, queue.astype(np.uint32), *scratch)
    return labels


def compact(labels: Array) -> Array:
    """The same partition, numbered from 0 without gaps."""
    return np.cumsum(np.bincount(labels) > 0, dtype=np.uint32)[labels] - 1


def merge(network: Network, labels: Array) -> Network:
    """The network whose nodes are the communities."""
    mass = np.bincount(labels, network.mass)
    indptr = np.zeros(len(mass) + 1, np.uint32)
    indices, weights = np.empty(len(network.indices) + 1, np.uint32), np.empty_like(network.weights)
    first, following = np.full(len(mass), -1), np.empty(len(labels), np.int64)
    _merge(*network[:3], labels, first, following, np.zeros_like(mass), indptr, indices, weights)
    return Network(indptr, indices[: indptr[-1]].copy(), weights[: indptr[-1]].copy(), mass)


@kernel
def _move(
    indptr: Array,
    indices: Array,
    weights: Array,
    mass: Array,
    labels: Array,
    volumes: Array,
    resolution: float,
    least: float,
    most_visits: int,
    queue: Array,
    queued: Array,
    pull: Array,
    met: Array,
) -> None:
    n = len(queue)
    head, tail = 0, n
    while head < min(tail, most_visits):
        i = queue[head % n]
        head += 1
        queued[i] = False
        count = 0
        for e in entries(indptr, i):
            c = labels[indices[e]]
            met[count] = c
            count += pull[c] == 0
            pull[c] += weights[e]
        old = best = labels[i]
        volumes[old] -= mass[i]
        price = resolution * mass[i]
        most = pull[old] - price * volumes[old] + 1e-9 * mass[i] + least
        for slot in range(count):
            c = met[slot]
            gain = pull[c] - price * volumes[c]
            pull[c] = 0
            if gain > most:
                best, most = c, gain
        labels[i] = best
        volumes[best] += mass[i]
        if best != old and tail < most_visits:
            for e in entries(indptr, i):
                j = indices[e]
                if not queued[j] and labels[j] != best:
                    queued[j] = True
                    queue[tail % n] = j
                    tail += 1


@kernel
def _merge(
    indptr: Array,
    indices: Array,
    weights: Array,
    labels: Array,
    first: Array,
    following: Array,
    pull: Array,
    new_indptr: Array,
    new_indices: Array,
    new_weights: Array,
) -> None:
    for i in range(len(labels)):
        following[i] = first[labels[i]]
        first[labels[i]] = i
    count = 0
    for c in range(len(first)):
        i = first[c]
        pull[c] = 1  # as if already listed, which keeps the loop out
        while i >= 0:
            for e in entries(indptr, i):
                other = labels[indices[e]]
                new_indices[count] = other
                count += pull[other] == 0
                pull[other] += weights[e]
            i = following[i]
        pull[c] = 0
        for slot in range(new_indptr[c], count):
            new_weights[slot] = pull[new_indices[slot]]
            pull[new_indices[slot]] = 0
        new_indptr[c + 1] = count
