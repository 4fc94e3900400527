"""The nearest rows of a matrix, without comparing all pairs.

The search is in random projection trees (Dasgupta and Freund 2008). It finds near rows and not
always the nearest, which serves as well. pynndescent takes longer to compile than this to run,
and scikit-learn's exact search takes time in the square of the rows.
"""

import numpy as np

from silencer.compute.threads import in_threads, serial_blas
from silencer.core.adjacency import Array

# All pairs are compared within leaves of at most this many rows.
_LEAF = 1024
_TREES = 8
# Up to this many rows, comparing all pairs costs little more than the trees.
_EXACT = 10_000


def leaves(rows: Array, nodes: Array, rng: np.random.Generator) -> list[Array]:
    """Halve `nodes` along the line between two of their `rows`, again and again."""
    if len(nodes) <= _LEAF:
        return [nodes]
    a, b = rows[rng.choice(nodes, 2)]
    halves = np.array_split(nodes[np.argsort(rows[nodes] @ (a - b), kind="stable")], 2)
    return [leaf for half in halves for leaf in leaves(rows, half, rng)]


def nearest_rows(rows: Array, count: int, rng: np.random.Generator) -> Array:
    """For each row, the positions of `count` others at a small Euclidean distance."""
    if len(rows) <= _EXACT:
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors(n_neighbors=count).fit(rows).kneighbors(return_distance=False)

    def search(rng: np.random.Generator) -> tuple[Array, Array]:
        found = np.empty((len(rows), count), np.int32)
        distances = np.empty(found.shape, np.float32)
        for leaf in leaves(rows, np.arange(len(rows)), rng):
            X = (rows[leaf] - rows[leaf[0]]).astype(np.float32)  # near 0, where few digits are lost
            lengths = np.einsum("ij,ij->i", X, X)
            squares = X @ (-2 * X.T)
            squares += lengths
            np.fill_diagonal(squares, np.inf)
            closest = np.argpartition(squares, count, axis=1)[:, :count]
            found[leaf] = leaf[closest]
            distances[leaf] = np.take_along_axis(squares, closest, 1) + lengths[:, None]
        return found, distances

    with serial_blas():
        found, distances = map(np.hstack, zip(*in_threads(search, rng.spawn(_TREES)), strict=True))
    # A row that several trees found counts once.
    order = np.argsort(found, axis=1)
    found, distances = (np.take_along_axis(x, order, 1) for x in (found, distances))
    distances[:, 1:][found[:, 1:] == found[:, :-1]] = np.inf
    return np.take_along_axis(found, np.argpartition(distances, count, axis=1)[:, :count], 1)
