"""Counting the short paths between pairs of nodes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

# Longer lists of neighbours are sampled, which keeps the cost linear around hubs.
_REACH = 128
# Sums are kept in whole multiples of 1 / _UNIT, so taking an edge out leaves no trace of it.
_UNIT = 1024


class Pairs(NamedTuple):
    """Pairs of nodes (i, j), sorted by i. Each end ignores its edge to one neighbour, or to -1."""

    i: Array
    j: Array
    i_ignores: Array
    j_ignores: Array


def count_paths(A: csr_array, pairs: Pairs) -> Array:
    """Two rows: the paths i-u-j, and the paths i-u-v-j, each counting 1 / √(d_u · d_v)."""
    degree = np.maximum(np.diff(A.indptr), 1)
    stride, discount = degree // _REACH + 1, degree**-0.5
    worth = np.round(_UNIT * stride * discount).astype(np.int64)
    graph = *arrays(A)[:2], stride.astype(np.uint32), worth, (discount / _UNIT).astype(np.float32)
    paths = np.zeros((2, len(pairs.i)), np.float32)

    def count(start: int, stop: int) -> None:
        scratch = np.full(len(degree), -1, np.int32), np.zeros(len(degree), np.int64)
        _count(start, stop, *graph, *pairs, *scratch, paths)

    over_rows(count, len(pairs.i), 50 * len(pairs.i))
    return paths


@kernel
def _count(
    start: int,
    stop: int,
    indptr: Array,
    indices: Array,
    stride: Array,
    worth: Array,
    discount: Array,
    sources: Array,
    targets: Array,
    source_ignores: Array,
    target_ignores: Array,
    beside: Array,
    reached: Array,
    paths: Array,
) -> None:
    """`reached[v]` is `zero` plus the two-step paths from the current source to v. Raising `zero`
    clears it for the next source at no cost."""
    zero = 0
    for pair in range(start, stop):
        i, j, a, b = sources[pair], targets[pair], source_ignores[pair], target_ignores[pair]
        if pair == start or sources[pair - 1] != i:
            zero += 1 << 36
            # Touching all the lists first lets their cache misses overlap. That saves 12 to 30%
            # of this kernel from half a million edges up.
            # The sum is stored, and overwritten below, only so that the compiler keeps the loop.
            touched = 0
            for e in entries(indptr, i):
                u = indices[e]
                touched += indices[indptr[u]] + indices[indptr[u + 1] - 1] + worth[u] + stride[u]
            paths[0, pair] = touched
            for e in entries(indptr, i):
                u = indices[e]
                beside[u] = i
                amount = worth[u]
                for f in range(indptr[u], indptr[u + 1], stride[u]):
                    v = indices[np.uint64(f)]
                    reached[v] = max(reached[v], zero) + amount
        # For an edge, the ignored paths are those through j itself: one to each v below.
        floor = zero + worth[j] * (a == j)
        swapped = a >= 0 and a != j
        if swapped:
            for f in range(indptr[a], indptr[a + 1], stride[a]):
                reached[indices[f]] -= worth[a]
        two, three = 0, 0.0
        for f in range(indptr[j], indptr[j + 1], stride[j]):
            v = indices[np.uint64(f)]
            if v != i and v != b:
                two += (beside[v] == i) & (v != a)
                three += max(reached[v] - floor, 0) * discount[v]
        paths[0, pair], paths[1, pair] = two * stride[j], three * stride[j]
        if swapped:
            for f in range(indptr[a], indptr[a + 1], stride[a]):
                reached[indices[f]] += worth[a]
