"""Classic scores for missing edges. They ignore weights, and try every pair.

They find no communities, so their labels are the connected components.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import svds

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.core.progress import Callback
from silencer.core.seeds import stream
from silencer.method import Abilities
from silencer.results.result import Result

from .labels import tidy

_BLOCK_CELLS = 4_000_000

Factors = list[csr_array | Array]


@dataclass(frozen=True, eq=False)
class _Product:
    """A `LinkPredictor` whose scores are the entries of a product, a block of rows at a time."""

    A: csr_array
    sides: Array | None
    factors: Factors

    def score(self, ends: Array, other_ends: Array) -> Array:
        scores = np.empty(len(ends))
        for rows in self._blocks(np.unique(ends)):
            inside = np.isin(ends, rows)
            scores[inside] = self._rows(rows)[rows.searchsorted(ends[inside]), other_ends[inside]]
        return scores

    def likeliest(self, count: int) -> tuple[Array, Array]:
        nodes = np.arange(self.A.shape[0])
        codes, scores = np.zeros(0, int), np.zeros(0)
        for rows in self._blocks(nodes):
            free = (rows[:, None] < nodes) & (self.A[rows].toarray() == 0)
            if self.sides is not None:
                free &= self.sides[rows, None] != self.sides
            codes = np.append(codes, rows[0] * len(nodes) + np.flatnonzero(free))
            scores = np.append(scores, self._rows(rows)[free])
            best = np.argsort(-scores, kind="stable")[:count]
            codes, scores = codes[best], scores[best]
        return np.divmod(codes, len(nodes))

    def _blocks(self, rows: Array) -> list[Array]:
        size = max(_BLOCK_CELLS // self.A.shape[0], 1)
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def _rows(self, rows: Array) -> Array:
        product = self.factors[0][rows]
        for factor in self.factors[1:]:
            product = product @ factor
        return csr_array(product).toarray() if issparse(product) else product


class _Index:
    abilities = Abilities()

    def factors(self, A: csr_array, degree: Array, seed: int) -> Factors:
        raise NotImplementedError

    def detect(self, graph: Graph, k: int | None, seed: int, callback: Callback) -> Result:
        A = graph.sparse("a link predictor").sign()
        factors = self.factors(A, np.maximum(A.sum(axis=1), 1), seed)
        labels = tidy(A, connected_components(A, directed=False)[1])
        return Result(graph.nodes, labels, link_predictor=_Product(A, graph.sides, factors))


@dataclass(frozen=True)
class AdamicAdar(_Index):
    """Each shared neighbour counts 1 / log(degree) (Adamic and Adar 2003)."""

    def factors(self, A: csr_array, degree: Array, seed: int) -> Factors:
        return [A, diags_array(1 / np.log(np.maximum(degree, 2))) @ A]


@dataclass(frozen=True)
class ResourceAllocation(_Index):
    """Each shared neighbour counts 1 / degree (Zhou, Lü and Zhang 2009)."""

    def factors(self, A: csr_array, degree: Array, seed: int) -> Factors:
        return [A, diags_array(1 / degree) @ A]


@dataclass(frozen=True)
class ThreeSteps(_Index):
    """Each path i-u-v-j counts 1 / √(degree of u · degree of v) (Kovács et al. 2019)."""

    def factors(self, A: csr_array, degree: Array, seed: int) -> Factors:
        step = diags_array(degree**-0.5) @ A
        return [A, step, step]


@dataclass(frozen=True)
class TruncatedSVD(_Index):
    """The best approximation of the adjacency that has this `rank`."""

    rank: int = 16

    def __post_init__(self) -> None:
        require(self.rank >= 1, f"rank must be 1 or more, not {self.rank}")

    def factors(self, A: csr_array, degree: Array, seed: int) -> Factors:
        with serial_blas():
            U, values, V = svds(A, min(self.rank, len(degree) - 1), rng=stream(seed, "svd"))
        return [U * values, V]
