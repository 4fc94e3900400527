"""The noise measurer: how much does an edge look like a pair of nodes joined at random?

Take a false edge out of the graph, and its ends are just a random pair. So each edge is described
as if it were absent, and compared with decoys, which are random pairs. If a share π of the edges
is false, an edge with description x is false with probability π · p(x | decoy) / p(x | edge).
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list
from silencer.core.metrics import auc
from silencer.core.pairs import contains, pair_codes
from silencer.core.seeds import stream
from silencer.measurer.paths import Pairs, count_paths

_DECOYS = 4_000, 20_000
# The rest of the decoys join uniformly drawn nodes.
_BY_DEGREE = 0.25
_RIDGE = 2.0
_CHUNK = 50_000


@dataclass(frozen=True)
class Decoys:
    """The measurer that compares edges with random pairs of nodes."""

    def measure(self, graph: Graph, seed: int) -> Array:
        with serial_blas():
            return Lineup.of(graph.sparse("decoys"), stream(seed, "decoys")).noise()


@dataclass(frozen=True, eq=False)
class Lineup:
    """The edges, in the order of `edge_list`, and then the decoys, with their descriptions."""

    n_edges: int
    pairs: Pairs
    #: A row per feature. The first two are the logarithms of 1 + the lower and the higher degree.
    features: Array

    @classmethod
    def of(cls, A: csr_array, rng: np.random.Generator) -> "Lineup":
        sources, targets, _ = edge_list(A)
        edges = np.stack([sources, targets, targets, sources])
        pairs = Pairs(*np.hstack([edges, _draw_decoys(A.shape[0], edges, rng)], dtype=np.int32))
        return cls(len(sources), pairs, describe(A, pairs))

    def noise(self, affinity: Array | None = None) -> Array:
        """Each edge's probability of being false. `affinity` is one more feature of every pair."""
        m, features = self.n_edges, self.features
        if features.shape[1] - m < _DECOYS[0] // 100:
            return np.zeros(
                m
            )  # with next to no pair left to join, nothing shows what noise is like
        if affinity is not None:
            features = np.vstack([features, affinity * (features[0] > 0)], dtype=np.float32)
        edges = features[:, : m : -(-m // _DECOYS[1])]
        odds = _log_odds(edges, features[:, m:], features)
        # The most decoy-like half of the decoys marks out a region where true edges are rare.
        threshold = np.median(odds[m:])
        share = np.mean(odds[:m] >= threshold) / np.mean(odds[m:] >= threshold)
        share = min(max(share, 1 / m), 1)
        return _saturate(share * np.exp(np.minimum(odds[:m], 30), dtype=np.float64))

    def path_evidence(self) -> float:
        """The most by which, within sampling error, paths tell edges from degree-matched decoys.

        It is an AUC less one half: near 0 in a large graph that has next to no short cycles.
        """
        m = self.n_edges
        edges = self.features[-1, : m : -(-m // _DECOYS[1])]
        decoys = self.features[-1, m:][self.pairs.i_ignores[m:] >= 0]
        if not len(decoys):
            return 0.0
        scores = np.concatenate([edges, decoys])
        return auc(scores, np.arange(len(scores)) < len(edges)) - 0.5 + 2 / m**0.5


def _saturate(ratio: Array) -> Array:
    """min(ratio, 1) with a rounded corner, so that the most suspect edges keep their order."""
    return ratio / (1 + ratio**8) ** 0.125


def _draw_decoys(n: int, edges: Array, rng: np.random.Generator) -> Array:
    """Pairs that are not edges. One drawn by degree joins the ends of two edges that it ignores."""
    m = edges.shape[1]
    count = int(np.clip(m, *_DECOYS))
    side, edge = rng.integers(2, size=(2, count)), rng.integers(m, size=(2, count))
    uniform = rng.random(count) >= _BY_DEGREE
    ends = np.where(uniform, rng.integers(n, size=(2, count)), edges[side, edge])
    decoys = np.vstack([ends, np.where(uniform, -1, edges[1 - side, edge])])
    decoys = np.where(ends[0] < ends[1], decoys, decoys[[1, 0, 3, 2]])
    free = (ends[0] != ends[1]) & ~contains(pair_codes(n, *edges[:2]), pair_codes(n, *ends))
    return decoys[:, free][:, np.argsort(decoys[0, free], kind="stable")]


def describe(A: csr_array, pairs: Pairs) -> Array:
    """The degrees of each pair, and its paths of two and of three steps, raw and per degree."""
    degree = np.diff(A.indptr)
    two, three = count_paths(A, pairs)
    ends = degree[pairs.i] + (pairs.i_ignores < 0), degree[pairs.j] + (pairs.j_ignores < 0)
    low, high = np.minimum(*ends, dtype=np.float32), np.maximum(*ends, dtype=np.float32)
    scale = np.sqrt(low * high)
    counts = np.log([low, high, 1 + two, 1 + 4 * three])
    return np.vstack([counts, np.sqrt(two / scale), np.sqrt(three / scale)])


def _log_odds(edges: Array, decoys: Array, features: Array) -> Array:
    """log p(x | decoy) / p(x | edge) for each column x of `features`, by logistic regression."""
    sample = np.hstack([edges, decoys])
    # A feature that hardly varies holds only rounding, which scaling must not blow up.
    centre, spread = sample.mean(axis=1)[:, None], sample.std(axis=1)[:, None] + 0.01

    def expand(x: Array) -> Array:
        """What a path is worth depends on the degrees, so they multiply every feature."""
        x = (x - centre) / spread
        return np.vstack([np.full_like(x[:1], 10), x, x * x[0] / 2, x[1:] * x[1] / 2])

    X = expand(sample).astype(np.float64)
    is_decoy = np.arange(X.shape[1]) >= edges.shape[1]
    weight = np.where(is_decoy, edges.shape[1] / decoys.shape[1], 1)

    def loss(beta: Array) -> float:
        return weight @ np.logaddexp(0, (1 - 2 * is_decoy) * (beta @ X)) + _RIDGE / 2 * beta @ beta

    beta = np.zeros(len(X))
    for _ in range(20):
        p = expit(beta @ X)
        gradient = X @ (weight * (p - is_decoy)) + _RIDGE * beta
        step = np.linalg.solve(
            (X * (weight * p * (1 - p))) @ X.T + _RIDGE * np.eye(len(X)), gradient
        )
        if step @ gradient < 0.01:
            break
        before = loss(beta)
        while loss(beta - step) > before:
            step /= 2
        beta -= step
    chunks = np.array_split(features, -(-features.shape[1] // _CHUNK), axis=1)
    return np.concatenate([beta.astype(np.float32) @ expand(chunk) for chunk in chunks])
