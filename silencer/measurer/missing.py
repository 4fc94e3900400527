"""Which pairs of nodes lack an edge that they should have.

Hide a tenth of the edges, and learn what tells them from the other pairs that are then no edges.
The pairs of the whole graph that look the same are its missing edges (Ghasemian et al. 2020).
A score is the probability that a pair is such an edge, if a tenth of the edges is missing.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, expit

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Array
from silencer.core.graph import Graph, edge_list, from_edges
from silencer.core.pairs import contains, pair_codes
from silencer.core.seeds import stream
from silencer.measurer.affinity import Affinity
from silencer.measurer.decoys import Decoys
from silencer.measurer.likeness import embed
from silencer.measurer.neighbourhoods import candidates
from silencer.measurer.regression import LogRatio
from silencer.measurer.sides import sides_of

_FOLDS = 10
# Further tenths are hidden in turn, up to four, until about so many edges have been.
_ENOUGH_HIDDEN, _MOST_HIDINGS = 5000, 4
# The most pairs that are learned from in each of four strata: see `_Hiding.of`.
_STRATUM = 10_000
# The candidates with the best rough scores that are scored in full: at least so many, and ten for
# each suggestion.
_SHORTLIST = 100_000
# A node has this many candidates more than it has edges.
_SPARE_CANDIDATES = 5
_CHECKED = 100
_SIGNIFICANCE = 0.001
# Each case counts so many times, which weakens the regression's ridge.
_EMPHASIS = 8
_BLOCK = 100_000


class Check(NamedTuple):
    """How the first suggestions fared when a tenth of the edges was hidden, on average."""

    suggested: int
    #: How many of them were hidden edges, and how many random pairs would have been.
    found: float
    by_chance: float
    #: Whether that is significantly more.
    predicts: bool


class MissingEdges:
    """A `LinkPredictor` that is learned on its own graph.

    `noise` is each edge's probability of being false, in the order of `edge_list`. Without it, the
    edges are measured by decoys.
    """

    def __init__(self, graph: Graph, noise: Array | None, seed: int) -> None:
        with serial_blas():
            known = _Known(graph, noise, seed)
            size = len(known.codes) // _FOLDS
            count = int(np.clip(round(_ENOUGH_HIDDEN / max(size, 1)), 1, _MOST_HIDINGS))
            folds = known.rng.permutation(len(known.codes))[: count * size].reshape(count, size)
            hidings = [_Hiding.of(known, np.sort(fold), _STRATUM // count) for fold in folds]
            self._models = [_learn(hidings, half) for half in (0, 1)]
            self.check = self._check(hidings, size / max(known.n_free + size, 1))
            self._affinity = known.affinity(slice(None), known.noise)
        #: Each node's side, if the graph is two-mode, whether or not it says so.
        self.sides = known.sides

    def score(self, ends: Array, other_ends: Array) -> Array:
        logits = np.empty(len(ends))
        with serial_blas():
            for start in range(0, len(ends), _BLOCK):
                block = slice(start, start + _BLOCK)
                features = self._affinity.features(ends[block], other_ends[block])
                logits[block] = np.mean([model(features) for model in self._models], axis=0)
        return expit(logits) * _may_link(self.sides, ends, other_ends)

    def likeliest(self, count: int) -> tuple[Array, Array]:
        codes = self._candidates.best(max(_SHORTLIST, 10 * count))
        i, j = np.divmod(codes, len(self._affinity.degree))
        best = np.argsort(-self.score(i, j), kind="stable")[:count]
        return i[best], j[best]

    def likeness(self, i: int, j: int) -> float:
        """The cosine of two nodes' attributes, which is 0 if they are unknown."""
        rows = self._affinity.attributes
        return 0.0 if rows is None else float(rows[i] @ rows[j])

    @cached_property
    def _candidates(self) -> "_Candidates":
        return _Candidates.of(self._affinity)

    def _check(self, hidings: list["_Hiding"], chance: float) -> Check:
        """Each pair is scored by the model that has not learned from it."""
        suggested = found = 0
        for shortlist in (hiding.shortlist for hiding in hidings):
            logits = [model(shortlist.features) for model in self._models]
            first = np.argsort(-np.choose(1 - _half(shortlist.codes), logits))[:_CHECKED]
            suggested, found = suggested + len(first), found + int(shortlist.hidden[first].sum())
        predicts = bool(found and bdtrc(found - 1, suggested, chance) < _SIGNIFICANCE)
        each = suggested / len(hidings)
        return Check(round(each), found / len(hidings), each * chance, predicts)


class _Known:
    """The whole graph, from which edges are hidden."""

    def __init__(self, graph: Graph, noise: Array | None, seed: int) -> None:
        A = graph.sparse("suggesting edges")
        self.n, self.seed, self.rng = graph.n_nodes, seed, stream(seed, "missing")
        self.i, self.j, self.weights = edge_list(A)
        self.codes = pair_codes(self.n, self.i, self.j)
        self.sides = sides_of(A, graph.sides)
        self.noise = self.measured(slice(None)) if noise is None else noise
        self._attributes = None if graph.attributes is None else embed(graph.attributes, self.rng)
        # Only the order of the weights is used, because their scale may be any.
        self._ranks = np.searchsorted(np.sort(self.weights), self.weights, "right") / len(self.i)
        #: The nodes from which each end of a pair may come.
        self.pools = [
            np.arange(self.n) if self.sides is None else np.flatnonzero(self.sides == side)
            for side in (0, 1)
        ]
        first, second = map(len, self.pools)
        pairs = first * (first - 1) // 2 if self.sides is None else first * second
        #: The number of pairs that could be edges, and are none.
        self.n_free = pairs - int(_may_link(self.sides, self.i, self.j).sum())

    def measured(self, edges: Array | slice) -> Array:
        A = from_edges(self.n, self.i[edges], self.j[edges], self.weights[edges])
        return Decoys().measure(Graph(np.arange(self.n), A, sides=self.sides), self.seed)

    def affinity(self, edges: Array | slice, noise: Array) -> Affinity:
        shown = self.i[edges], self.j[edges], self._ranks[edges]
        return Affinity.of(self.n, shown, noise, self.sides, self._attributes, self.rng)

    def random_pairs(self, degree: Array, size: int) -> tuple[Array, Array]:
        """Codes of pairs, more often of hubs, and the number of pairs that each stands for."""
        ends, density = [], np.full(size, size * (2.0 if self.sides is None else 1.0))
        for pool in self.pools:
            chance = degree[pool].astype(np.float64) + degree.mean()
            drawn = self.rng.choice(len(pool), size, p=chance / chance.sum())
            ends.append(pool[drawn])
            density *= chance[drawn] / chance.sum()
        distinct = ends[0] != ends[1]
        return pair_codes(self.n, *ends)[distinct], 1 / density[distinct]


class _Candidates(NamedTuple):
    """The few pairs that are worth scoring. One that both its ends propose is listed twice."""

    codes: Array
    rough_scores: Array

    @classmethod
    def of(cls, affinity: Affinity) -> "_Candidates":
        A, sides = affinity.graphs[0], affinity.sides
        i, j, scores = candidates(A, np.diff(A.indptr) + _SPARE_CANDIDATES, sides is not None)
        allowed = _may_link(sides, i, j)
        return cls(pair_codes(A.shape[0], i, j)[allowed], scores[allowed])

    def best(self, count: int) -> Array:
        """The sorted codes of `count` to twice as many pairs, or of all."""
        codes = self.codes
        if 2 * count < len(codes):
            codes = codes[np.argpartition(-self.rough_scores, 2 * count)[: 2 * count]]
        codes = np.sort(codes)
        return codes[np.diff(codes, prepend=-1) > 0]


class _Cases(NamedTuple):
    codes: Array
    features: Array
    hidden: Array


class _Hiding(NamedTuple):
    """What one tenth of hidden edges shows."""

    #: A sample of the pairs that are then no edges, and how many pairs each case stands for.
    sample: _Cases
    weights: Array
    #: The pairs from which suggestions would be made.
    shortlist: _Cases

    @classmethod
    def of(cls, known: _Known, fold: Array, size: int) -> "_Hiding":
        """Likely pairs are too rare for a uniform sample. So there are four strata of `size`: the
        hidden edges, the best candidates, the other candidates, and all other pairs."""
        rest = np.delete(np.arange(len(known.codes)), fold)
        # The whole graph's probabilities would betray the hidden edges, which vouch for others. So
        # they are dealt out again in the order of a new measurement. Their values stay, because the
        # model must meet a graph that is silenced as much as the whole one.
        noise = np.empty(len(rest))
        noise[np.argsort(known.measured(rest))] = np.sort(known.noise[rest])
        affinity = known.affinity(rest, noise)
        proposed, hidden = _Candidates.of(affinity), known.codes[fold]

        def described(codes: Array) -> _Cases:
            features = affinity.features(*np.divmod(codes, known.n))
            return _Cases(codes, features, contains(hidden, codes))

        def some(codes: Array) -> tuple[Array, Array]:
            drawn = known.rng.choice(codes, min(size, len(codes)), replace=False)
            return drawn, np.full(len(drawn), len(codes) / max(len(drawn), 1))

        edges, weights = some(hidden[_may_link(known.sides, known.i[fold], known.j[fold])])
        strata = [(edges, weights * (1 - known.noise[np.searchsorted(known.codes, edges)]))]
        best, every = proposed.best(size), proposed.best(len(proposed.codes))
        for (codes, weights), above in [
            (some(best), known.codes),
            (some(every), best),
            (known.random_pairs(affinity.degree, size), every),
        ]:
            own = ~contains(known.codes, codes) & ~contains(above, codes)
            strata.append((codes[own], weights[own]))
        codes, weights = map(np.concatenate, zip(*strata, strict=True))
        return cls(described(codes), weights, described(proposed.best(_SHORTLIST)))


def _learn(hidings: list[_Hiding], half: int) -> LogRatio:
    """The log odds of being a hidden edge, from one half of the pairs."""
    codes, features, hidden = map(np.hstack, zip(*(each.sample for each in hidings), strict=True))
    weights, used = np.hstack([each.weights for each in hidings]), _half(codes) == half
    if not used.any():
        ones = np.ones(len(features))
        return LogRatio(ones, ones, -np.inf, np.zeros((3, len(ones))))
    sample = features[:, used].astype(np.float64)
    return LogRatio.of_cases(sample, hidden[used], _EMPHASIS * weights[used])


def _half(codes: Array) -> Array:
    """0 or 1 for each pair, by a multiplicative hash of its code."""
    return (codes.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(63)).astype(int)


def _may_link(sides: Array | None, i: Array, j: Array) -> Array:
    return i != j if sides is None else sides[i] != sides[j]
