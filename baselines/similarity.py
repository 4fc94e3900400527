"""RobustECD's eight similarity indices, on the unweighted graph.

Each index is a sum over walks. Drawing such walks draws pairs in exact proportion to the index,
without forming A², A³ or an inverse.
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.pairs import contains, pair_codes

from .triangles import common_neighbours

INDICES = (
    "common_neighbours",
    "salton",
    "adamic_adar",
    "resource_allocation",
    "local_path",
    "restart",
    "jaccard",
    "hub_promoted",
)

_LONG_PATH_WEIGHT = 0.1
_GO_ON = 0.7
# A walk goes on with probability 0.7, so fewer than one in 10,000 would be longer than this.
_WALK_STEPS = 26
_ROUNDS = 8
_BLOCK_ENTRIES = 4_000_000


class Similarity:
    def __init__(self, A: csr_array) -> None:
        self.A, self.n = csr_array((np.ones(A.nnz), A.indices, A.indptr), A.shape), A.shape[0]
        self.degree = np.diff(A.indptr)
        self.d = np.maximum(self.degree, 1).astype(np.float64)
        ones = np.ones(self.n)
        #: The weights of the ends and of the middle of a two-step walk, where an index has them.
        self.wedges = {
            "common_neighbours": (ones, ones),
            "salton": (self.d**-0.5, ones),
            "adamic_adar": (ones, (self.d > 1) / np.log2(np.maximum(self.d, 2))),
            "resource_allocation": (ones, 1 / self.d),
        }

    def new_edges(
        self, index: str, count: int, edges: Array, rng: np.random.Generator
    ) -> Array | None:
        """The codes of `count` pairs outside `edges`, drawn by score without replacement.

        None when the index scores too few pairs.
        """
        found = edges[:0]
        for attempt in range(_ROUNDS):
            ends = self.pairs(index, (2 * count + 64) << min(attempt, 4), rng)
            codes = np.concatenate([found, pair_codes(self.n, *ends)[ends[0] != ends[1]]])
            distinct, first = np.unique(codes, return_index=True)
            found = codes[np.sort(first[~contains(edges, distinct)])]
            if len(found) >= count:
                return found[:count]
        return None

    def pairs(self, index: str, size: int, rng: np.random.Generator) -> Array:
        """Up to `size` pairs as two rows, with replacement and in proportion to the index."""
        d, ones = self.d, np.ones(self.n)
        step = partial(self._step, rng=rng)
        if index in self.wedges:
            end, middle = self.wedges[index]
            return self._wedges(end, middle, end, size, rng)
        if index == "jaccard":  # at most Salton's index, so thin that out
            i, j = ends = self.pairs("salton", size, rng)
            union = d[i] + d[j] - common_neighbours(self.A, i, j)
            return ends[:, rng.random(len(i)) * union < np.sqrt(d[i] * d[j])]
        if index == "hub_promoted":  # at most c/dᵢ + c/dⱼ
            i, j = ends = self._wedges(1 / d, ones, ones, size, rng)
            return ends[:, rng.random(len(i)) * (d[i] + d[j]) < np.maximum(d[i], d[j])]
        if index == "local_path":
            # From the second node of a walk: one step back, and one or two steps on.
            onward = 1 + _LONG_PATH_WEIGHT * self.degree
            i, j = self._wedges(ones, ones, onward, size, rng)
            return np.stack([i, np.where(rng.random(size) * onward[j] < 1, j, step(j))])
        start = rng.choice(np.flatnonzero(self.degree), size)
        end, walking = start.copy(), np.arange(size)
        while len(walking):
            end[walking] = step(end[walking])
            walking = walking[rng.random(len(walking)) < _GO_ON]
        return np.stack([start, end])

    def _step(self, nodes: Array, rng: np.random.Generator) -> Array:
        return self.A.indices[self.A.indptr[nodes] + rng.integers(self.degree[nodes])]

    def _wedges(
        self, left: Array, middle: Array, right: Array, size: int, rng: np.random.Generator
    ) -> Array:
        """The ends of walks i-z-j, drawn in proportion to leftᵢ middle_z rightⱼ."""
        A = self.A
        odds = (A @ left) * middle * (A @ right)
        if not odds.any():
            return np.empty((2, 0), dtype=np.int64)
        z = np.repeat(np.arange(self.n), rng.multinomial(size, odds / odds.sum()))
        ends = []
        for weight in (left, right):
            below = np.concatenate([[0], np.cumsum(weight[A.indices])])
            first, last = A.indptr[z], A.indptr[z + 1] - 1
            entry = np.searchsorted(below, rng.uniform(below[first], below[last + 1]), "right") - 1
            ends.append(A.indices[np.clip(entry, first, last)])
        return np.stack(ends)[:, rng.permutation(size)]

    def times(self, index: str, nodes: Array, X: Array) -> Array:
        """The rows `nodes` of the index's matrix, times `X`."""
        A, d = self.A, self.d[:, None]
        if index in self.wedges:
            end, middle = (weight[:, None] for weight in self.wedges[index])
            return end[nodes] * (A[nodes] @ (middle * (A @ (end * X))))
        if index == "local_path":
            return A[nodes] @ (A @ (X + _LONG_PATH_WEIGHT * (A @ X)))
        if index == "restart":
            forward = backward = X
            for _ in range(_WALK_STEPS):
                forward = X + _GO_ON / d * (A @ forward)
                backward = X + A @ (_GO_ON / d * backward)
            return (1 - _GO_ON) * (forward + backward)[nodes]
        blocks = []
        filled = np.cumsum((A @ self.degree)[nodes]) // _BLOCK_ENTRIES
        for rows in np.split(nodes, np.flatnonzero(np.diff(filled)) + 1):
            c = (A[rows] @ A).tocoo()
            own, other = self.d[rows[c.row]], self.d[c.col]
            c.data /= own + other - c.data if index == "jaccard" else np.minimum(own, other)
            blocks.append(c.tocsr() @ X)
        return np.vstack(blocks)
