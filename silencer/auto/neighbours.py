"""Joining each node to those whose attributes are most like its own."""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.nearest import leaves
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.measurer.likeness import unit_rows

_NEIGHBOURS = 10
_TREES = 3


def nearest(rows: Array, nodes: Array, rng: np.random.Generator) -> csr_array:
    """A symmetric 0/1 matrix that joins each of `nodes` to others whose unit `rows` are near."""

    def search(rng: np.random.Generator) -> Array:
        pairs = []
        for leaf in leaves(rows, rng.permutation(nodes), rng):
            # A little noise breaks ties, so that equal nodes do not all choose the same few.
            X = rows[leaf] + 0.01 * rng.standard_normal((len(leaf), rows.shape[1]), np.float32)
            X = unit_rows(X)
            distance = X @ -X.T
            np.fill_diagonal(distance, np.inf)
            # On a small graph, ten neighbours would reach into every community.
            count = min(_NEIGHBOURS, int(len(leaf) ** 0.5 / 2) or 1)
            closest = np.argpartition(distance, count, axis=1)[:, :count]
            pairs.append([leaf.repeat(count), leaf[closest.ravel()]])
        return np.hstack(pairs)

    i, j = np.hstack(in_threads(search, rng.spawn(_TREES)), dtype=np.int32)
    ties = csr_array((np.ones(len(i), np.float32), (i, j)), (len(rows),) * 2)
    return (ties + ties.T).sign()
