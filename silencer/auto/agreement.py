"""How alike two partitions are, as a whole and community by community."""

import numpy as np

from silencer.compute.grouping import grouped, sizes
from silencer.compute.kernels import kernel
from silencer.compute.products import entries
from silencer.core.adjacency import Array


def agreement(a: Array, b: Array) -> float:
    """The adjusted Rand index, or 0 where it is undefined: one community agrees with nothing.

    A scan needs hundreds of these, and the kernel is many times faster than scikit-learn.
    """
    bounds, theirs = grouped(a, b)
    in_a, in_b, in_both = _pairs(bounds, theirs, np.zeros((int(b.max()) + 1, 3), np.int32))
    by_chance = in_a * in_b / (len(a) * (len(a) - 1))
    room = (in_a + in_b) / 2 - by_chance
    if room < 0.5:
        return 0.0
    return (in_both - by_chance) / room


def best_match(a: Array, b: Array) -> Array:
    """For each community of `a`, its highest Jaccard index with a community of `b`."""
    return _matched(a, b)[0]


def majority(a: Array, b: Array) -> Array:
    """For each community of `a`, the community of `b` that holds most of it."""
    return _matched(a, b)[1]


def _matched(a: Array, b: Array) -> tuple[Array, Array]:
    bounds, theirs = grouped(a, b)
    of_b, count = sizes(b), len(bounds) - 1
    best, holder = np.zeros(count), np.zeros(count, np.int64)
    _match(bounds, theirs, of_b, np.zeros_like(of_b), best, holder)
    return best, holder


@kernel
def _match(
    bounds: Array, labels: Array, their_sizes: Array, seen: Array, best: Array, holder: Array
) -> None:
    for c in range(len(bounds) - 1):
        size, most = bounds[c + 1] - bounds[c], 0
        for e in entries(bounds, c):
            seen[labels[e]] += 1
        for e in entries(bounds, c):
            other = labels[e]
            shared, seen[other] = seen[other], 0
            best[c] = max(best[c], shared / (size + their_sizes[other] - shared))
            if shared > most or (shared == most and other < holder[c]):
                most, holder[c] = shared, other


@kernel
def _pairs(bounds: Array, labels: Array, seen: Array) -> tuple[int, int, int]:
    """The number of ordered pairs between the same bounds, with the same label, and with both."""
    in_a = in_b = in_both = 0
    for c in range(len(bounds) - 1):
        in_a += (bounds[c + 1] - bounds[c]) ** 2
        for e in entries(bounds, c):
            # A label's last community, and its counts in that one and in all.
            last, here, anywhere = seen[labels[e], 0], seen[labels[e], 1], seen[labels[e], 2]
            here *= last == c
            in_b, in_both = in_b + 2 * anywhere, in_both + 2 * here
            seen[labels[e], 0], seen[labels[e], 1], seen[labels[e], 2] = c, here + 1, anywhere + 1
    return in_a - len(labels), in_b, in_both
