"""The Q-attack's genes: (u, v, w) removes the edge u-v and adds the non-edge u-w.

A population is an array of 3 x attacks x genes. No attack touches a pair twice.
"""

import numpy as np

from silencer.core.adjacency import Array
from silencer.core.errors import InputError, require
from silencer.core.graph import Graph
from silencer.core.pairs import contains, pair_codes
from silencer.noise.changes import edge_codes

_ATTEMPTS = 1000


class Rewirings:
    def __init__(self, graph: Graph, rng: np.random.Generator) -> None:
        self.A, self.n, self.rng = graph.sparse("qattack"), graph.n_nodes, rng
        self.edges, self.degree = edge_codes(graph), np.diff(self.A.indptr)
        self.sides = graph.sides
        partners = self.n - 1
        if self.sides is not None:
            #: The nodes, ordered by side, and the size of each side.
            self.by_side, self.sizes = (
                np.argsort(self.sides, kind="stable"),
                np.bincount(self.sides, minlength=2),
            )
            partners = self.sizes[1 - self.sides]
        self.movable = np.flatnonzero((self.degree > 0) & (self.degree < partners))
        require(len(self.movable), "qattack needs a node with a neighbour and a non-neighbour")

    def codes(self, genes: Array) -> Array:
        """The codes of the removed pairs, stacked on those of the added pairs."""
        return pair_codes(self.n, genes[0], genes[1:])

    def random(self, attacks: int, budget: int) -> Array:
        genes = self._around(self.rng.choice(self.movable, (attacks, budget)))
        for _ in range(_ATTEMPTS):
            bad = ~self._allowed(genes) | self._repeated(self.codes(genes)).any(axis=0)
            if not bad.any():
                return genes
            genes[:, bad] = self._around(self.rng.choice(self.movable, bad.sum()))
        raise InputError(f"the graph is too dense or too small to rewire {budget} edges")

    def crossed(self, genes: Array, chance: float) -> Array:
        """Uniform crossover of each attack with the next."""
        pairs, budget = genes.shape[1] // 2, genes.shape[2]
        swap = (self.rng.random((pairs, budget)) < 0.5) & (self.rng.random((pairs, 1)) < chance)
        partners = genes[:, np.arange(2 * pairs) ^ 1]
        return self._accept(genes, np.where(swap.repeat(2, axis=0), partners, genes))

    def mutated(self, genes: Array, chance: float) -> Array:
        """Redraw v, or w, or all three."""
        hit = self.rng.random(genes.shape[1:]) < chance
        old = genes[:, hit]
        kind = self.rng.integers(3, size=old.shape[1:])
        new = self._around(np.where(kind == 2, self.rng.choice(self.movable, len(kind)), old[0]))
        new[2, kind == 0], new[1, kind == 1] = old[2, kind == 0], old[1, kind == 1]
        proposed = genes.copy()
        proposed[:, hit] = np.where(self._allowed(new), new, old)
        return self._accept(genes, proposed)

    def _around(self, u: Array) -> Array:
        """Genes that start at the nodes `u`. On a two-mode graph, w is on the other side."""
        v = self.A.indices[self.A.indptr[u] + self.rng.integers(self.degree[u])]
        if self.sides is None:
            return np.stack([u, v, self.rng.integers(self.n, size=u.shape)])
        other = 1 - self.sides[u]
        w = self.by_side[other * self.sizes[0] + self.rng.integers(self.sizes[other])]
        return np.stack([u, v, w])

    def _allowed(self, genes: Array) -> Array:
        added = self.codes(genes)[1]
        return (genes[0] != genes[2]) & ~contains(self.edges, added.ravel()).reshape(added.shape)

    @staticmethod
    def _repeated(codes: Array) -> Array:
        """Where a code has already occurred along the last axis."""
        order = np.argsort(codes, kind="stable")
        repeats = np.diff(np.take_along_axis(codes, order, -1), prepend=-1) == 0
        repeated = np.empty_like(repeats)
        np.put_along_axis(repeated, order, repeats, -1)
        return repeated

    def _accept(self, genes: Array, proposed: Array) -> Array:
        """`proposed`, except for genes that would repeat a pair."""
        old, new = self.codes(genes), self.codes(proposed)
        repeated = self._repeated(np.concatenate([old, new], axis=-1))[..., old.shape[-1] :]
        return np.where((repeated & (new != old)).any(axis=0), genes, proposed)
