"""Counting common neighbours without forming A², which a hub would make dense."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel
from silencer.core.adjacency import Array


def common_neighbours(A: csr_array, ends: Array, other_ends: Array) -> Array:
    """(A²)ᵢⱼ of the unweighted graph for each pair, at the cost of the pair's smaller degree."""
    counts = np.zeros(len(ends))
    _count(A.indptr, A.indices, ends.astype(np.int64), other_ends.astype(np.int64), counts)
    return counts


@allocating_kernel
def _count(indptr: Array, indices: Array, ends: Array, other_ends: Array, counts: Array) -> None:
    for pair in range(len(ends)):
        few, many = ends[pair], other_ends[pair]
        if indptr[few + 1] - indptr[few] > indptr[many + 1] - indptr[many]:
            few, many = many, few
        others = indices[indptr[many] : indptr[many + 1]]
        for node in indices[indptr[few] : indptr[few + 1]]:
            others = others[np.searchsorted(others, node) :]
            counts[pair] += len(others) > 0 and others[0] == node
