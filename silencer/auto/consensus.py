"""One partition from many: spherical k-means on the communities that each node was put in."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.holdout import FOLDS
from silencer.auto.votes import Votes
from silencer.compute.grouping import a_member, compact, members, totals
from silencer.core.adjacency import Array

_ITERATIONS = 3
_SMOOTHING_STEPS = 3
# Two clusters are one community when the cosine of their centres is above this.
_SAME = 0.4
# A large odd number. The labels of all runs are hashed as the digits of a number in this base.
_HASH = np.uint64(0x9E3779B97F4A7C15)


def consensus(A: csr_array, runs: Sequence[Array], own: int, k: int | None) -> Votes:
    """A clustering of the `runs`, its votes smoothed over the graph.

    It starts from the first `own` runs. With k, each of those is tried. Without, the result should
    not depend on any one run, so it starts from the cells that a few of them cut, and joins those.
    With one run of its own, it is a quick one.
    """
    degree = A @ np.ones(A.shape[0], np.float32)
    # The nodes of a cell are together in every run, so one of them can stand for all.
    cell = _cells(runs)
    sizes, member = np.bincount(cell).astype(np.float32), a_member(cell)
    runs = [run.take(member) for run in runs]
    offsets = np.cumsum([0] + [int(run.max()) + 1 for run in runs], dtype=np.int32)
    columns = (np.column_stack(runs).view(np.int32) + offsets[:-1]).ravel()
    indptr = np.arange(len(sizes) + 1, dtype=np.int32) * len(runs)
    # A row per cell, with its size in the column of each community that a run has put it in.
    Z = csr_array((sizes.repeat(len(runs)), columns, indptr))
    cluster = partial(_cluster, Z, Z.T.tocsr(), sizes)
    if k:
        volumes = totals(cell, degree)
        fits = (cluster(_largest(start, volumes, k)) for start in runs[: min(own, FOLDS)])
        votes = max(fits, key=lambda votes: votes.values[:, 0].sum(dtype=np.float64))
    else:
        votes = cluster(Votes.of(_cells(runs[: min(own, 3)]), sizes > 0), iterations=1)
        if own > 1:
            joined = _joined(Z, compact(votes.labels[:, 0]), len(cell))
            votes = cluster(Votes.of(joined, sizes > 0))
    votes = Votes(*(part.take(cell, axis=0) for part in votes))
    for _ in range(_SMOOTHING_STEPS if own > 1 else 1):
        votes = votes.shares().pooled(A, own=degree)
    return votes.shares()


def _cells(runs: Sequence[Array]) -> Array:
    """The partition in which two nodes are together if they are in all the `runs`."""
    key = np.zeros(len(runs[0]), np.uint64)
    for run in runs:
        key *= _HASH
        key += run
    cell = np.unique(key, return_inverse=True)[1]
    # Numbered in the order of their nodes, the cells are kinder to the cache.
    return compact(a_member(cell)[cell])


def _joined(Z: csr_array, labels: Array, n: int) -> Array:
    """Again and again, each cluster joins the larger one that is most like it, if any is alike."""
    # To share a run's community says the less, the more of the `n` nodes that community holds.
    telling = np.sqrt((1 - totals(Z.indices, Z.data) / n).clip(1e-6), dtype=np.float32)
    centres = csr_array(_grouping(labels) @ Z)
    centres.data *= telling[centres.indices]
    while True:
        count = centres.shape[0]
        lengths = np.sqrt(totals(centres.tocoo().row, centres.data**2))
        # Each is compared with the few that are largest in its columns, and not with thousands.
        largest = Votes.of(np.arange(count), np.ones(count)).pooled(centres.T.tocsr())
        products = (centres @ largest.matrix(count)).tocoo()
        a, b = products.coords
        cosines = products.data / lengths[a] / lengths[b]
        upwards = (lengths[a] < lengths[b]) | (lengths[a] == lengths[b]) & (a < b)
        alike = np.flatnonzero((cosines > _SAME) & upwards)
        if not len(alike):
            return labels
        alike = alike[np.argsort(cosines[alike], kind="stable")]
        groups = np.arange(count)
        groups[a[alike]] = b[alike]  # the last one, which is the most alike, stands
        # A cluster whose choice moves on waits a round, and then sees what that has become.
        groups = compact(np.where(groups[groups] == groups, groups, np.arange(count)))
        labels, centres = groups[labels], csr_array(_grouping(groups) @ centres)


def _grouping(labels: Array) -> csr_array:
    """The 0/1 matrix with a row for each label, and a column for each of the labelled."""
    bounds, nodes = members(labels)
    return csr_array((np.ones(len(labels), np.float32), nodes.view(np.int32), bounds))


def _largest(labels: Array, degree: Array, k: int | None) -> Votes:
    """The votes of the nodes in the k largest communities."""
    rank = np.argsort(np.argsort(-np.bincount(labels, degree), kind="stable"))[labels]
    return Votes.of(rank, rank < (k or len(rank)))


def _cluster(
    Z: csr_array, ZT: csr_array, sizes: Array, votes: Votes, iterations: int = _ITERATIONS
) -> Votes:
    for _ in range(iterations):
        before = votes.labels[:, 0]
        labels, counts = Votes.of(before, votes.values[:, 0] > 0).pooled(ZT)
        lengths = np.sqrt(totals(labels.ravel(), np.square(counts).ravel())) + 1e-30
        votes = Votes(labels, counts / lengths.astype(np.float32).take(labels)).pooled(Z)
        if sizes @ (votes.labels[:, 0] != before) < 1e-3 * sizes.sum():
            break
    return votes
