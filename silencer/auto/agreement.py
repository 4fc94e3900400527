"""How alike two partitions are, as a whole and community by community."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array


def agreement(a: Array, b: Array) -> float:
    """The adjusted Rand index, or 0 where it is undefined: one community agrees with nothing.

    A scan needs hundreds of these, and the kernel is many times faster than scikit-learn.
    """
    sizes_a, sizes_b = np.bincount(a), np.bincount(b)
    in_a, in_b = (int(sizes @ (sizes - 1)) for sizes in (sizes_a, sizes_b))
    by_chance = in_a * in_b / (len(a) * (len(a) - 1))
    room = (in_a + in_b) / 2 - by_chance
    if room < 0.5:
        return 0.0
    lists = np.full(len(sizes_a), -1, np.int32), np.empty(len(a), np.int32)
    labels = a.astype(np.uint32, copy=False), b.astype(np.uint32, copy=False)
    return (_pairs_in_both(*labels, *lists, np.zeros(len(sizes_b), np.int32)) - by_chance) / room


def best_match(a: Array, b: Array) -> Array:
    """For each community of `a`, its highest Jaccard index with a community of `b`."""
    shared = csr_array((np.ones(len(a)), (a, b))).tocoo()
    union = np.bincount(a)[shared.row] + np.bincount(b)[shared.col] - shared.data
    best = np.zeros(shared.shape[0])
    np.maximum.at(best, shared.row, shared.data / union)
    return best


@kernel
def _pairs_in_both(a: Array, b: Array, first: Array, following: Array, seen: Array) -> int:
    """The number of ordered pairs that share a community in both partitions.

    `first` and `following` become a linked list of the members of each community of `a`.
    """
    for i in range(len(a)):
        following[i] = first[a[i]]
        first[a[i]] = i
    total = 0
    for head in first:
        i = head
        while i >= 0:
            total += 2 * seen[b[i]]
            seen[b[i]] += 1
            i = following[i]
        i = head
        while i >= 0:
            seen[b[i]] = 0
            i = following[i]
    return total
