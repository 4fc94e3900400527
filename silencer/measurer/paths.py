"""Counting the short paths between pairs of nodes."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_from, prefetch_neighbours
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

# Longer lists of neighbours are sampled, which keeps the cost linear around hubs.
REACH = 128
# Sums are whole multiples of 1 / _UNIT, so subtracting an ignored edge leaves no rounding error.
_UNIT = 1024
# What a pair costs, in multiply-adds.
_PAIR_WORK = 1000


class Pairs(NamedTuple):
    """Pairs of nodes (i, j), sorted by i.

    A pair is described as if i had no edge to `i_ignores`, nor j to `j_ignores`. -1 is no node.
    """

    i: Array
    j: Array
    i_ignores: Array
    j_ignores: Array


def count_paths(A: csr_array, pairs: Pairs) -> Array:
    """Two rows: the paths i-u-j, and the paths i-u-v-j, each counting 1 / √(d_u · d_v)."""
    degree = np.maximum(np.diff(A.indptr), 1)
    stride, discount = degree // REACH + 1, degree**-0.5
    # A sampled path stands for `stride` paths.
    worth = np.round(_UNIT * stride * discount)
    # All that is needed of a node lies in one cache line.
    nodes = np.column_stack([A.indptr[:-1], A.indptr[1:], stride, worth]).astype(np.uint32)
    graph = *arrays(A)[:2], nodes, (discount / _UNIT).astype(np.float32)
    paths = np.zeros((2, len(pairs.i)), np.float32)

    def count(first: int, end: int) -> None:
        start, stop = np.searchsorted(pairs.i, np.array([first, end], pairs.i.dtype)).tolist()
        _count(start, stop, *graph, *pairs, np.zeros(len(degree), np.int64), paths)

    # Most of the work is done once for each source, so the threads share out the sources.
    over_rows(count, len(degree), _PAIR_WORK * len(pairs.i))
    return paths


def neighbour_sums(A: csr_array, values: Array) -> Array:
    """For each node, the sum of its neighbours' `values`."""
    sums = np.empty_like(values)
    over_rows(_sum, len(sums), 20 * A.nnz, *arrays(A)[:2], values, sums)
    return sums


@kernel
def _sum(start: int, stop: int, indptr: Array, indices: Array, values: Array, sums: Array) -> None:
    for i in range(start, stop):
        total = 0.0
        for e in entries(indptr, i):
            total += values[indices[e]]
        sums[i] = total


@kernel
def _count(
    start: int,
    stop: int,
    indptr: Array,
    indices: Array,
    nodes: Array,
    discount: Array,
    sources: Array,
    targets: Array,
    source_ignores: Array,
    target_ignores: Array,
    reached: Array,
    paths: Array,
) -> None:
    """Take two steps from each source, and meet them with one step from each of its targets.

    `reached[v] - zero` packs two numbers. Its lowest bit says whether v is a neighbour of the
    source, and the other bits sum the worth of the two-step paths to v. A value below `zero` is
    left from an earlier source and counts as 0, so the array never needs clearing.
    """

    def spread(u: Any, times: int, zero: int) -> None:
        f, end, stride, worth = np.uint64(nodes[u, 0]), nodes[u, 1], nodes[u, 2], nodes[u, 3]
        while f < end:
            reached[indices[f]] = max(reached[indices[f]], zero) + 2 * times * worth
            f += stride

    def next_source(pair: int) -> int:
        """The first pair of the following source, or else the last pair."""
        i = sources[pair]
        while pair + 1 < stop and sources[pair] == i:
            pair += 1
        return pair

    zero = 0
    for pair in range(start, stop):
        i, j, a, b = sources[pair], targets[pair], source_ignores[pair], target_ignores[pair]
        if pair == start or sources[pair - 1] != i:
            ahead = next_source(pair)
            prefetch_neighbours(indptr, indices, sources[next_source(ahead)], nodes)
            prefetch_from(indices, nodes[targets[ahead], 0])
            for e in entries(indptr, sources[ahead]):
                prefetch_from(indices, nodes[indices[e], 0])
            zero += 1 << 36
            for e in entries(indptr, i):
                reached[indices[e]] = max(reached[indices[e]], zero) + 1
                spread(indices[e], 1, zero)
        # An edge ignores itself, so the path i-j-v is subtracted at each neighbour v of j.
        via_target = np.int64(nodes[j, 3]) * (a == j)
        ignores_other = a >= 0 and a != j
        if ignores_other:
            spread(a, -1, zero)
        two, three = 0, 0.0
        f, end, stride = np.uint64(nodes[j, 0]), nodes[j, 1], nodes[j, 2]
        while f < end:
            v = indices[f]
            found = max(reached[v] - zero, 0) * ((v != i) & (v != b))
            two += found & (v != a)
            through = max((found >> 1) - via_target, 0)
            # Without a path the discount does not matter, and node 0's is in the cache.
            three += np.float32(through) * discount[np.uint32(v * (through > 0))]
            f += stride
        paths[0, pair], paths[1, pair] = two * stride, three * stride
        if ignores_other:
            spread(a, 1, zero)
