"""The significance tests: two methods over seeds or data sets, and all methods by their ranks."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from itertools import count, permutations
from math import comb, factorial, sqrt
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata, studentized_range, wilcoxon

from silencer.core.adjacency import Array

ALPHA = 0.05
#: Scores this close are equal. One partition under two numberings differs in the 16th digit.
TOLERANCE = 1e-10
# Tests are exact up to so many scores, or so many orderings of the methods within data sets.
_MOST_EXACT, _MOST_ORDERINGS = 100, 100_000
# Beyond that, this many orderings are drawn, always the same ones.
_DRAWS = 9_999

#: A method's scores, by seed and by the hash of the graph that it met.
Sample = Mapping[tuple[int, str], float]


class Outcome(NamedTuple):
    p: float
    #: 1 if the first sample ranks higher, -1 if lower. An outlier can set the means against this.
    side: int
    #: The independent samples, and the least p-value that so many could give.
    samples: int
    least_p: float


def merge_close(values: Array) -> Array:
    """`values`, with those that differ only by rounding made equal."""
    order, merged = np.argsort(values), np.empty(len(values))
    starts = np.diff(values[order], prepend=-np.inf) > TOLERANCE
    merged[order] = values[order][starts][np.cumsum(starts) - 1]
    return merged


def holm(p: Array) -> Array:
    """The p-values of a family of tests under Holm's step-down correction."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def signed_rank(differences: Array) -> Outcome:
    """Wilcoxon's two-sided signed-rank test, which passes over differences of zero."""
    n = len(differences)
    sizes = merge_close(np.r_[0, np.abs(differences)])[1:]
    signs, ranks = np.sign(differences[sizes > 0]), rankdata(sizes[sizes > 0])
    if len(ranks) > _MOST_EXACT:
        p = wilcoxon(signs * ranks).pvalue
    else:
        # With ties SciPy tries every pattern of signs, or approximates. The distribution of the
        # rank sum, built one rank at a time, is exact and takes microseconds.
        doubled = (2 * ranks).astype(int)
        chance = np.zeros(doubled.sum() + 1)
        chance[0] = 1
        for rank in doubled:
            chance = (chance + np.roll(chance, rank)) / 2
        p = 2 * chance[: min(doubled[signs > 0].sum(), doubled[signs < 0].sum()) + 1].sum()
    return Outcome(min(p, 1), int(np.sign(signs @ ranks)), n, min(2.0 ** (1 - n), 1))


def paired(first: Sample, second: Sample) -> Outcome:
    """The signed-rank test on the seeds where both met the same graph."""
    both = [key for key in first if key in second]
    first, second = _independent({k: first[k] for k in both}, {k: second[k] for k in both})
    return signed_rank(np.array([first[key] - second[key] for key in first]))


def rank_sum(first: Sample, second: Sample) -> Outcome:
    """Wilcoxon's two-sided rank-sum test, which the paper uses. It is exact under ties too."""
    first, second = _independent(first, second)
    n, m = len(first), len(second)
    ranks = rankdata(merge_close(np.array([*first.values(), *second.values()])))
    doubled = (2 * ranks).astype(int)  # tied ranks end in a half
    observed = doubled[:n].sum()
    if n + m > _MOST_EXACT:
        sums = _shuffled(doubled, np.random.default_rng(0))[:, :n].sum(axis=1)
        counts = np.bincount(np.append(sums, observed))
    else:
        # ways[size, total] counts the subsets of the ranks so far with that size and sum.
        ways = np.zeros((n + 1, doubled.sum() + 1))
        ways[0, 0] = 1
        for rank in doubled:
            ways[1:, rank:] += ways[:-1, :-rank]
        counts = ways[n]
    p = 2 * min(counts[: observed + 1].sum(), counts[observed:].sum()) / counts.sum()
    side = int(np.sign(observed - n * (n + m + 1)))
    return Outcome(min(p, 1), side, min(n, m), min(2 / comb(n + m, n), 1))


def _shuffled(values: Array, rng: np.random.Generator) -> Array:
    return rng.permuted(np.tile(values, (_DRAWS, 1)), axis=1)


TESTS: dict[str, Callable[[Sample, Sample], Outcome]] = {"paired": paired, "rank-sum": rank_sum}


def _independent(*samples: Sample) -> list[Sample]:
    """Where no seed changes either method's score on a graph, that graph counts once."""
    scores = defaultdict(list)
    for number, sample in enumerate(samples):
        for (_, graph), score in sample.items():
            scores[graph, number].append(score)
    varied = {graph for (graph, _), some in scores.items() if max(some) - min(some) > TOLERANCE}
    return [
        {(seed if graph in varied else 0, graph): score for (seed, graph), score in sample.items()}
        for sample in samples
    ]


def seeds_needed(test: str, comparisons: int) -> int:
    """The fewest seeds with which a difference can be significant among so many comparisons."""
    orders = (lambda n: 2**n) if test == "paired" else (lambda n: comb(2 * n, n))
    return next(n for n in count(1) if comparisons * 2 / orders(n) < ALPHA)


class Ranking(NamedTuple):
    mean_ranks: Array
    #: Friedman's test that all methods have the same mean rank.
    p: float
    #: Nemenyi's: the least difference between two mean ranks that is significant.
    critical_difference: float


def rank_methods(scores: Array) -> Ranking:
    """`scores` has a row per data set and a column per method. The highest gets rank 1."""
    n, k = scores.shape
    ranks = rankdata([merge_close(-row) for row in scores], axis=1)
    difference = _studentized_range(k) * sqrt(k * (k + 1) / (12 * n))
    return Ranking(ranks.mean(axis=0), _friedman(ranks), difference)


def _friedman(ranks: Array) -> float:
    """The chance of rank sums this uneven, if each data set ordered the methods at random.

    Friedman's statistic grows with the sum of the squared rank sums, so that sum is compared.
    """
    n, k = ranks.shape
    totals = ranks.sum(axis=0)
    if factorial(k) ** (n - 1) <= _MOST_ORDERINGS:
        sums = ranks[:1]  # by symmetry, one data set may keep its order
        for row in ranks[1:]:
            sums = (sums[:, None] + list(permutations(row))).reshape(-1, k)
    else:
        rng = np.random.default_rng(0)
        sums = np.vstack([totals, sum(_shuffled(row, rng) for row in ranks)])
    return float(np.mean(np.square(sums).sum(axis=1) >= totals @ totals))


@cache
def _studentized_range(k: int) -> float:
    return float(studentized_range.ppf(1 - ALPHA, k, np.inf))
