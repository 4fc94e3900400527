"""The two sides of a graph that is two-mode, whether or not it says so."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import allocating_kernel, kernel
from silencer.compute.products import arrays, entries
from silencer.core.adjacency import Array

# Any forest has two sides, so only the edges that close a cycle are evidence. In a graph with one
# mode, a third or more of their number stay inside a side. This share may in a two-mode graph.
_MOST_STRAYS = 0.15
# This many strays are assumed on top, because a few cycles can all be even by chance.
_ASSUMED_STRAYS = 2
# The search gives up at this many strays more than twice the share allowed. So a graph with one
# mode costs a few thousand steps, not a pass over its edges.
_PATIENCE = 200
_MOST_SWEEPS = 10


def sides_of(A: csr_array, declared: Array | None) -> Array | None:
    """The `declared` sides if most edges join them, or else those that `infer_sides` finds."""
    if (
        declared is not None
        and np.mean(declared.repeat(np.diff(A.indptr)) != declared[A.indices]) > 0.5
    ):
        return declared
    return infer_sides(A)


def infer_sides(A: csr_array) -> Array | None:
    """0 or 1 for each node if all but a few stray edges join two sides, and otherwise None.

    Nothing says which side is which. In each component, the first node is on side 0.

    Examples
    --------
    >>> import networkx as nx
    >>> infer_sides(nx.to_scipy_sparse_array(nx.complete_bipartite_graph(5, 6)))
    array([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1], dtype=int8)
    >>> infer_sides(nx.to_scipy_sparse_array(nx.karate_club_graph())) is None
    True
    """
    graph, n = arrays(A)[:2], A.shape[0]
    signs, first = np.zeros(n, np.int8), np.empty(n, np.int32)
    # One stray edge misleads the search least if it starts from the node with the most edges.
    cycles = _search(*graph, np.diff(A.indptr).argmax(), signs, first, np.empty(n, np.int32))
    if not cycles or _improve(*graph, signs) + _ASSUMED_STRAYS > _MOST_STRAYS * cycles:
        return None
    return (signs != signs[first]).astype(np.int8)


@allocating_kernel
def _search(
    indptr: Array, indices: Array, start: int, signs: Array, first: Array, queue: Array
) -> int:
    """Breadth first, give each node the sign opposite to that of most of its signed neighbours.

    `first` gets the lowest node of each node's component. Returns the number of independent cycles,
    or 0 after giving up.
    """
    n, cycles, strays = len(signs), 0, 0
    first[:] = -1
    for turn in range(n + 1):
        root = turn - 1 if turn else start
        if first[root] >= 0:
            continue
        queue[0], first[root], done, size = root, root, 0, 1
        while done < size:
            i, vote, signed = queue[done], 0, 0
            for e in entries(indptr, i):
                j = indices[e]
                vote, signed = vote + signs[j], signed + abs(signs[j])
                if first[j] < 0:
                    queue[size], first[j], size = j, root, size + 1
            signs[i], done = -1 if vote > 0 else 1, done + 1
            cycles, strays = cycles + max(signed - 1, 0), strays + (signed - abs(vote)) // 2
            if strays > _PATIENCE + 2 * _MOST_STRAYS * cycles:
                return 0
        lowest = queue[:size].min()
        for place in range(size):
            first[queue[place]] = lowest
    return cycles


@kernel
def _improve(indptr: Array, indices: Array, signs: Array) -> int:
    """Flip each node that shares its sign with most of its neighbours. Returns the strays left."""
    for _ in range(_MOST_SWEEPS):
        stray_ends = flips = 0
        for i in range(len(signs)):
            same = 0
            for e in entries(indptr, i):
                same += signs[indices[e]] == signs[i]
            if 2 * same > indptr[i + 1] - indptr[i]:
                signs[i], flips = -signs[i], flips + 1
            stray_ends += same
        if not flips:
            break
    return stray_ends // 2
