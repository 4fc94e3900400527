"""Scores of a partition. The label -1 counts as one more community."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr, gammaln

from silencer.core.adjacency import Adjacency, Array, degrees, parts


def indicator(labels: Array) -> csr_array:
    """The 0/1 matrix with a row per node and a column per distinct label."""
    columns = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    return csr_array((np.ones(len(labels)), columns, np.arange(len(labels) + 1, dtype=np.int32)))


def modularity(A: Adjacency, labels: Array) -> float:
    """Newman's Q: the weight inside communities, less what the degrees alone would give."""
    S, *factors = parts(A)
    groups = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    inside = S.data[np.repeat(groups, np.diff(S.indptr)) == groups[S.indices]].sum(dtype=float)
    if factors:
        left, right = (indicator(labels).T @ factor for factor in factors)
        inside += (left * right).sum()
    volumes = np.bincount(groups, degrees(A))
    return float(inside / volumes.sum() - np.square(volumes / volumes.sum()).sum())


def agreement(truth: Array, labels: Array) -> dict[str, float]:
    """NMI, AMI (both over the mean entropy), ARI and pairwise F1, on nodes whose class is known."""
    known = truth >= 0
    table = indicator(truth[known]).T @ indicator(labels[known])
    classes, communities, n = table.sum(axis=1), table.sum(axis=0), int(known.sum())
    if table.nnz == len(classes) == len(communities):
        # The same partition, which also covers every case where a formula below gives 0/0.
        return dict.fromkeys(("nmi", "ami", "ari", "f1"), 1.0)

    entropy = (entr(classes / n).sum() + entr(communities / n).sum()) / 2
    information = max(2 * entropy - entr(table.data / n).sum(), 0.0)
    by_chance = _expected_information(classes, communities, n)

    both, in_class, in_community = (x @ (x - 1) / 2 for x in (table.data, classes, communities))
    pairs = (in_class + in_community) / 2
    pairs_by_chance = in_class * in_community / (n * (n - 1) / 2)
    return {
        "nmi": float(information / entropy),
        "ami": float((information - by_chance) / (entropy - by_chance)),
        "ari": float((both - pairs_by_chance) / (pairs - pairs_by_chance)),
        "f1": float(both / pairs),
    }


def _expected_information(classes: Array, communities: Array, n: int) -> float:
    """The mean mutual information of random partitions with these sizes.

    scikit-learn sums over all pairs of groups, which is quadratic in their number. The terms
    depend only on the sizes, so here each pair of distinct sizes is visited once.
    """
    log_factorial = gammaln(np.arange(n + 1) + 1)

    def log_choose(total: Array | int, chosen: Array | int) -> Array:
        return log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]

    sizes, repeats = np.unique(communities.astype(np.int64), return_counts=True)
    expected = 0.0
    for a, times in zip(*np.unique(classes.astype(np.int64), return_counts=True), strict=True):
        # The overlap is hypergeometric; beyond this reach its probability is below rounding.
        mean = a * sizes / n
        reach = 10 * np.sqrt(mean) + 30
        low = np.maximum(np.maximum(a + sizes - n, 1), mean - reach).astype(np.int64)
        high = np.minimum(np.minimum(a, sizes), mean + reach).astype(np.int64)
        counts = high - low + 1
        b = np.repeat(sizes, counts)
        x = np.arange(counts.sum()) + np.repeat(low - np.cumsum(counts) + counts, counts)
        chance = np.exp(log_choose(a, x) + log_choose(n - a, b - x) - log_choose(n, b))
        expected += times * np.repeat(repeats, counts) @ (chance * x / n * np.log(n * x / (a * b)))
    return expected


def auc(scores: Array, positive: Array) -> float:
    """The chance that a positive outscores a negative, ties counting half."""
    _, level, counts = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - (counts - 1) / 2)[level]
    hits = int(positive.sum())
    return float((ranks[positive].sum() - hits * (hits + 1) / 2) / (hits * (len(scores) - hits)))
