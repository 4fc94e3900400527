"""Joining each node to those most like it, without comparing all pairs.

The search is in random projection trees (Dasgupta and Freund 2008). It finds near nodes and not
always the nearest, which serves as well. pynndescent takes longer to compile than this to run.
"""

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.measurer.likeness import unit_rows

_NEIGHBOURS = 10
# All pairs are compared within leaves of at most this many nodes, in this many trees.
_LEAF, _TREES = 1024, 3


def nearest(rows: Array, nodes: Array, rng: np.random.Generator) -> csr_array:
    """A symmetric 0/1 matrix that joins each of `nodes` to others whose unit `rows` are near."""

    def search(rng: np.random.Generator) -> Array:
        pairs = []
        for leaf in _leaves(rows, rng.permutation(nodes), rng):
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


def _leaves(rows: Array, nodes: Array, rng: np.random.Generator) -> list[Array]:
    """Halve `nodes` along the line between two of them, again and again."""
    if len(nodes) <= _LEAF:
        return [nodes]
    a, b = rows[rng.choice(nodes, 2)]
    halves = np.array_split(nodes[np.argsort(rows[nodes] @ (a - b), kind="stable")], 2)
    return [leaf for half in halves for leaf in _leaves(rows, half, rng)]
