"""Counting the short paths between pairs of nodes."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.prefetch import CACHE_BYTES, prefetch_from, prefetch_neighbours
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


def count_paths(A: csr_array, *lists: Pairs) -> list[Array]:
    """Two rows for each list: the paths i-u-j, and i-u-v-j, each counting 1 / √(d_u · d_v).

    Most of the work is done once for each source i, so lists are best counted together.
    """
    degree = np.maximum(np.diff(A.indptr), 1)
    stride, discount = degree // REACH + 1, degree**-0.5
    # A sampled path stands for `stride` paths.
    worth = np.round(_UNIT * stride * discount)
    bounds = np.append(0, np.cumsum(-(-np.diff(A.indptr) // stride)))
    # All that is needed of a node lies in one cache line.
    nodes = np.column_stack([bounds[:-1], bounds[1:], stride, worth]).astype(np.uint32)
    indptr, indices, _ = arrays(A)
    sampled = indices
    if bounds[-1] < len(indices):
        _sample(indptr, indices, nodes, sampled := np.empty(bounds[-1], indices.dtype))
    graph = indptr, indices, sampled, nodes, (discount / _UNIT).astype(np.float32)
    is_source = np.zeros(len(degree), bool)
    for pairs in lists:
        is_source[pairs.i] = True
    sources = np.flatnonzero(is_source).astype(np.int32)
    paths = tuple(np.zeros((2, len(pairs.i)), np.float32) for pairs in lists)

    def count(start: int, stop: int) -> None:
        if len(own := sources[start:stop]):
            places = np.array([np.searchsorted(pairs.i, own[0]) for pairs in lists])
            _count(own, *graph, lists, places, np.zeros(len(degree), np.int64), paths)

    over_rows(count, len(sources), _PAIR_WORK * sum(len(pairs.i) for pairs in lists))
    return list(paths)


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
def _sample(indptr: Array, indices: Array, nodes: Array, sampled: Array) -> None:
    for i in range(len(nodes)):
        for step in range(nodes[i, 1] - nodes[i, 0]):
            sampled[nodes[i, 0] + step] = indices[indptr[i] + step * nodes[i, 2]]


@kernel
def _count(
    sources: Array,
    indptr: Array,
    indices: Array,
    sampled: Array,
    nodes: Array,
    discount: Array,
    lists: tuple,
    places: Array,
    reached: Array,
    paths: tuple,
) -> None:
    """Take two steps from each source, and meet them with one step from each of its targets.

    `places` has the next pair of each list. `reached[v] - zero` packs two numbers. Its lowest bit
    says whether v is a neighbour of the source, and the other bits sum the worth of the two-step
    paths to v. A value below `zero` is left from an earlier source and counts as 0, so the array
    never needs clearing.
    """

    def around(u: Any) -> range:
        return range(np.uint64(nodes[u, 0]), np.uint64(nodes[u, 1]))

    def spread(u: Any, times: int, zero: int) -> None:
        worth = 2 * times * nodes[u, 3]
        for f in around(u):
            reached[sampled[f]] = max(reached[sampled[f]], zero) + worth

    def meet(i: int, j: int, a: int, b: int, zero: int) -> tuple[int, float]:
        # An edge ignores itself, so the path i-j-v is subtracted at each neighbour v of j.
        via_target = np.int64(nodes[j, 3]) * (a == j)
        two, three = 0, np.float32(0)
        for f in around(j):
            v = sampled[f]
            found = max(reached[v] - zero, 0) * ((v != i) & (v != b))
            two += found & (v != a)
            through = max((found >> 1) - via_target, 0)
            # Without a path the discount does not matter, and node 0's is in the cache.
            three += np.float32(through) * discount[np.uint32(v * (through > 0))]
        return two * nodes[j, 2], three * nodes[j, 2]

    zero, last = 0, len(sources) - 1
    for turn, i in enumerate(sources):
        prefetch_neighbours(indptr, indices, sources[min(turn + 2, last)], nodes)
        if sampled.nbytes > CACHE_BYTES:
            for e in entries(indptr, sources[min(turn + 1, last)]):
                prefetch_from(sampled, nodes[indices[e], 0])
        zero += 1 << 36
        for e in entries(indptr, i):
            reached[indices[e]] = max(reached[indices[e]], zero) + 1
            spread(indices[e], 1, zero)
        for number in range(len(lists)):
            pairs, found, pair = lists[number], paths[number], places[number]
            while pair < len(pairs.i) and pairs.i[pair] == i:
                j, a = pairs.j[pair], pairs.i_ignores[pair]
                ignores_other = a >= 0 and a != j
                if ignores_other:
                    spread(a, -1, zero)
                found[0, pair], found[1, pair] = meet(i, j, a, pairs.j_ignores[pair], zero)
                if ignores_other:
                    spread(a, 1, zero)
                pair += 1
            places[number] = pair
