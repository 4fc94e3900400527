"""Describing pairs of nodes that are no edges by all that speaks for an edge between them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.products import multiply
from silencer.core.adjacency import Array, degrees
from silencer.core.graph import from_edges
from silencer.measurer.likeness import is_known, likeness, unit_rows
from silencer.measurer.neighbourhoods import support

# The steps of a lazy random walk after which the nodes' surroundings are compared.
_WALKS = 4, 12
# A table with a row per node has from 8 to 64 columns, and about this many cells if it can.
_CELLS = 2_000_000
_POWER_STEPS = 3


@dataclass(frozen=True, eq=False)
class Affinity:
    """The features of any pairs of one graph's nodes. A suspect edge counts as part of an edge."""

    #: The silenced graph without its weights, and then with them if they vary.
    graphs: list[csr_array]
    degree: Array
    sides: Array | None
    #: Tables of unit rows, whose products are the cosines of two nodes' random walks.
    walks: list[Array]
    #: Two tables whose product is a low-rank approximation of the graph, one above the other.
    factors: Array
    attributes: Array | None

    @classmethod
    def of(
        cls,
        n: int,
        edges: tuple[Array, Array, Array],
        noise: Array,
        sides: Array | None,
        attributes: Array | None,
        rng: np.random.Generator,
    ) -> "Affinity":
        """The `edges` have weights from 0 to 1, and `attributes` are embedded."""
        i, j, weights = edges
        # An edge that is likely true counts in full, so that its ends' degrees stay whole.
        kept = np.clip(1.3 - 1.5 * noise, 0.05, 1)
        versions = [kept] if (weights == 1).all() else [kept, kept * weights]
        graphs = [from_edges(n, i, j, each).astype(np.float32) for each in versions]
        A, width = graphs[0], int(np.clip(_CELLS // n, 8, 64))
        walks, factors = _walks(A, min(2 * width, 32), rng), _factors(A, width, rng)
        return cls(graphs, degrees(A).astype(np.float32), sides, walks, factors, attributes)

    def features(self, ends: Array, other_ends: Array) -> Array:
        """A row per feature and a column per pair. The degrees come first, for `LogRatio`."""
        # The order of a pair's ends must not matter: the first is on side 0, or has fewer edges.
        key = self.degree if self.sides is None else self.sides
        low, high = np.minimum(ends, other_ends), np.maximum(ends, other_ends)
        i, j = np.where(key[low] > key[high], (high, low), (low, high))
        size = self.degree[i] + 1, self.degree[j] + 1
        rows = [np.log(size[0]), np.log(size[1])]
        for A in self.graphs:
            rows += _local_features(support(A, i, j), support(A, j, i), *size)
        rows += [likeness(walk, i, j) for walk in self.walks]
        approximated = likeness(self.factors, i, j + len(self.degree))
        rows += [approximated, np.arcsinh(20 * approximated)]
        if self.attributes is not None:
            alike, known = likeness(self.attributes, i, j), is_known(self.attributes)
            rows += [alike, alike * np.abs(alike), known[i] & known[j]]
        return np.array(rows, np.float32)


def _local_features(forth: Array, back: Array, size: Array, other_size: Array) -> list[Array]:
    """The `support` from each end, on scales on which the log odds of an edge are nearly linear."""
    shared, allocation, paths = (forth[:3] + back[:3]) / 2
    mean_size = np.sqrt(size * other_size)
    rows = [np.log1p(shared), shared / mean_size, np.log(allocation + 0.02), np.sqrt(allocation)]
    rows.append(np.log(paths * np.sqrt(mean_size) + 0.02))
    for (close, closest), neighbours in (forth[3:], other_size), (back[3:], size):
        rows += [np.log(close + 0.003), np.sqrt(close / neighbours), closest]
    return rows


def _walks(A: csr_array, width: int, rng: np.random.Generator) -> list[Array]:
    """Random vectors, smoothed along the edges. Nodes of one community get like rows."""
    size = (degrees(A) + 1).astype(np.float32)
    X, walks = rng.standard_normal((len(size), width), np.float32) / np.sqrt(size)[:, None], []
    for step in range(1, _WALKS[-1] + 1):
        X += multiply(A, X) / size[:, None]
        if step in _WALKS:
            X -= size @ X / size.sum()
            walks.append(unit_rows(X))
    return walks


def _factors(A: csr_array, rank: int, rng: np.random.Generator) -> Array:
    """The ridge regression of A's columns on each other, A³ / (A² + λ), in the leading subspace.

    That is EASE (Steck 2019) without its dense inverse. λ is the least eigenvalue of A² found.
    """
    V = rng.standard_normal((A.shape[0], min(rank, A.shape[0] // 2 + 1)), np.float32)
    for _ in range(_POWER_STEPS):
        V = multiply(A, multiply(A, V))
        squares, axes = np.linalg.eigh(V.T @ V)
        V = V @ (axes / np.sqrt(np.abs(squares) + 1e-7 * squares[-1] + 1e-20))
    AV = multiply(A, V)
    values, axes = np.linalg.eigh(V.T @ AV)
    squares = values**2 + 1e-6
    V = V @ axes
    return np.vstack([V * (values * squares / (squares + np.median(squares))), V])
