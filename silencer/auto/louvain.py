"""Maximising modularity by local moves, on ever coarser graphs and then back down."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# Without structure, nodes trade places for hundreds of sweeps and gain next to nothing.
_MOST_SWEEPS = 8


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

    def loops(self) -> Array:
        """The weight that merging has put inside each node."""
        totals = np.append(0, np.cumsum(self.weights, dtype=np.float64))
        return self.mass - np.diff(totals[self.indptr])

    def modularity(self) -> float:
        """Of the partition whose communities were merged into these nodes."""
        return float(1 - self.weights.sum(dtype=np.float64) - self.mass @ self.mass)


def louvain(network: Network, resolution: float, rng: np.random.Generator) -> Array:
    """Labels that locally maximise Σ (weight inside c) − resolution · (mass of c)²."""
    n = len(network.mass)
    labels = move(network, np.arange(n), resolution, rng)
    if labels.max() + 1 == n:
        return labels
    coarse = louvain(merge(network, labels), resolution, rng)
    if coarse.max() + 1 == len(coarse):
        return labels
    return move(network, coarse[labels], resolution, rng)


def move(network: Network, labels: Array, resolution: float, rng: np.random.Generator) -> Array:
    """Move single nodes to their best neighbouring community until none gains."""
    labels = labels.astype(np.uint32)
    volumes = np.bincount(labels, network.mass)
    # Visiting short runs of consecutive nodes is random enough, and far kinder to the cache.
    run = len(labels) // 2048 + 1
    queue = (run * rng.permutation(len(labels) // run + 1)[:, None] + np.arange(run)).ravel()
    queue = queue[queue < len(labels)].astype(np.uint32)
    scratch = np.zeros_like(volumes), np.empty(len(volumes) + 1, np.uint32)
    _move(*network, labels, volumes, float(resolution), queue, np.ones(len(labels), bool), *scratch)
    return compact(labels)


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
    queue: Array,
    queued: Array,
    pull: Array,
    met: Array,
) -> None:
    n = len(labels)
    head, tail = 0, n
    while head < tail and head < _MOST_SWEEPS * n:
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
        most = pull[old] - price * volumes[old] + 1e-9 * mass[i]
        for slot in range(count):
            c = met[slot]
            gain = pull[c] - price * volumes[c]
            pull[c] = 0
            if gain > most:
                best, most = c, gain
        labels[i] = best
        volumes[best] += mass[i]
        if best != old:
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
