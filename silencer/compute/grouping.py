"""Sorting, renumbering and summing nodes by their labels, in linear time.

A scan does each a thousand times. NumPy and SciPy would first widen the labels to 64 bits, and take
several times as long.
"""

import numpy as np

from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array


def members(labels: Array) -> tuple[Array, Array]:
    """`bounds` and `nodes`, such that community c is ``nodes[bounds[c] : bounds[c + 1]]``.

    A million nodes take 1 ms, and 67 ms with NumPy's stable sort.
    """
    return grouped(labels, np.arange(len(labels), dtype=np.uint32))


def grouped(labels: Array, values: Array) -> tuple[Array, Array]:
    """As `members`, but with the nodes' `values` in the place of their numbers."""
    bounds, ordered = np.zeros(int(labels.max()) + 3, np.int32), np.empty(len(labels), np.uint32)
    _sort(_narrow(labels), _narrow(values), bounds, ordered)
    return bounds[:-1], ordered


def a_member(labels: Array) -> Array:
    """One node of each community."""
    member = np.empty(labels.max() + 1, np.intp)
    member[labels] = np.arange(len(labels))
    return member


def totals(labels: Array, values: Array) -> Array:
    """``np.bincount(labels, values)``."""
    sums = np.zeros(int(labels.max()) + 1)
    _add(_narrow(labels), values, sums)
    return sums


def sizes(labels: Array) -> Array:
    """``np.bincount(labels)``."""
    counts = np.zeros(int(labels.max()) + 1, np.int64)
    _count(_narrow(labels), counts)
    return counts


def community_totals(labels: Array, values: Array) -> Array:
    """For each node, the sum of the `values` in its community."""
    return totals(labels, values).take(labels)


def compact(labels: Array) -> Array:
    """The same partition, numbered from 0 without gaps."""
    labels = labels.astype(np.uint32)
    _renumber(labels, np.zeros(int(labels.max()) + 1, np.uint32))
    return labels


def _narrow(labels: Array) -> Array:
    return labels.astype(np.uint32, copy=False)


@kernel
def _count(labels: Array, counts: Array) -> None:
    for c in labels:
        counts[c] += 1


@kernel
def _add(labels: Array, values: Array, sums: Array) -> None:
    for node, c in enumerate(labels):
        sums[c] += values[node]


@kernel
def _renumber(labels: Array, numbers: Array) -> None:
    for c in labels:
        numbers[c] = 1
    count = 0
    for c in range(len(numbers)):
        numbers[c], count = count, count + numbers[c]
    for node, c in enumerate(labels):
        labels[node] = numbers[c]


@kernel
def _sort(labels: Array, values: Array, bounds: Array, ordered: Array) -> None:
    # A counting sort. bounds[c + 1] begins as c's first place, and ends one past its last.
    for c in labels:
        bounds[c + 2] += 1
    for c in range(2, len(bounds)):
        bounds[c] += bounds[c - 1]
    for node, c in enumerate(labels):
        ordered[np.uint32(bounds[c + 1])] = values[node]
        bounds[c + 1] += 1
