"""RobustECD's consensus of many partitions, without the n x n matrix C of their agreements."""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.csgraph import connected_components

from silencer.compute.kernels import kernel
from silencer.compute.limits import require_time
from silencer.core.adjacency import Array
from silencer.core.metrics import indicator

_SECONDS_PER_COMPARISON = 2e-10


def consensus(partitions: Array) -> Array:
    """The components of {C ≥ t}, for the t that makes them most cohesive.

    `partitions` has a row per node and a column per partition.
    """
    # Nodes with the same labels throughout are never split, so one stands for them all.
    distinct, row_of, copies = np.unique(
        partitions, axis=0, return_inverse=True, return_counts=True
    )
    count, runs = distinct.shape
    require_time(count**2 / 2 * runs * _SECONDS_PER_COMPARISON, "rcd_se")
    parent, agreed = np.zeros((2, count), np.int32)
    _spanning_tree(distinct.astype(np.int32), np.arange(count), parent, agreed)

    votes = (hstack([indicator(column) for column in distinct.T], "csr") * copies[:, None]).tocsr()
    best, most = np.zeros(count, int), -1.0
    # The components change only just above the agreement of an edge of the tree.
    for below in np.unique(agreed[1:]):
        linked = np.flatnonzero(agreed > below)
        tree = csr_array((np.ones(len(linked)), (linked, parent[linked])), (count, count))
        component = connected_components(tree, directed=False)[1]
        sizes = np.bincount(component, copies)
        together = (indicator(component).T.tocsr() @ votes).power(2).sum(axis=1) - runs * sizes
        score = (together / np.maximum(sizes - 1, 1)).sum()
        if score > most * (1 + 1e-12):
            best, most = component, score
    return best[row_of]


@kernel
def _spanning_tree(distinct: Array, waiting: Array, parent: Array, agreed: Array) -> None:
    """Prim's maximum spanning tree from row 0: each row's parent, and their agreement."""
    chosen = 0
    for left in range(len(distinct) - 1, 0, -1):
        newest = waiting[chosen]
        for slot in range(chosen, left):
            waiting[slot] = waiting[slot + 1]
        most = -1
        for slot in range(left):
            row, same = waiting[slot], np.int32(0)
            for run in range(distinct.shape[1]):
                same = np.int32(same + (distinct[row, run] == distinct[newest, run]))
            if same > agreed[row]:
                parent[row], agreed[row] = newest, same
            if agreed[row] > most:
                chosen, most = slot, agreed[row]
