"""One partition from many: spherical k-means on the communities that each node was put in."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.holdout import FOLDS
from silencer.auto.louvain import compact
from silencer.compute.grouping import members
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_neighbours
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

# Only this many communities are kept per node, so the cost does not depend on k.
_WIDTH = 4
_ITERATIONS = 3
_SMOOTHING_STEPS = 3
# Two clusters are one community when the cosine of their centres is above this.
_SAME = 0.4
_NONE = np.empty(0, np.float32)


class Votes(NamedTuple):
    """The largest entries in each row of a matrix with a column per community, largest first."""

    labels: Array
    values: Array

    @classmethod
    def of(cls, labels: Array, cast: Array) -> "Votes":
        """One vote for its own label from each node where `cast` holds."""
        return cls(labels.astype(np.uint32)[:, None], cast.astype(np.float32)[:, None])

    def pooled(self, M: csr_array, own: Array = _NONE) -> "Votes":
        """``M @ self``, with `own` added to the diagonal of `M`."""
        shape = M.shape[0], _WIDTH
        out = Votes(np.zeros(shape, np.uint32), np.zeros(shape, np.float32))
        k = int(self.labels.max()) + 1

        def pool(start: int, stop: int) -> None:
            _pool(start, stop, arrays(M), own, *self, np.zeros(k), np.empty(k + 1, np.uint32), *out)

        over_rows(pool, shape[0], 10 * M.nnz * self.labels.shape[1])
        return out

    def shares(self) -> "Votes":
        """Each row scaled to sum to 1, unless it is empty."""
        return Votes(self.labels, self.values / (self.values.sum(axis=1, keepdims=True) + 1e-30))

    def confidence(self, labels: Array) -> Array:
        """The votes for each node's label, as a share of those for it and its strongest rival."""
        is_own = self.labels == labels[:, None]
        own = (self.values * is_own).sum(axis=1, dtype=np.float64)
        return own / np.maximum(own + (self.values * ~is_own).max(axis=1), 1e-30)


def consensus(A: csr_array, runs: Sequence[Array], own: int, k: int | None) -> Votes:
    """A clustering of the `runs`, its votes smoothed over the graph.

    It starts from the first `own` runs. With k, each of those is tried. Without, the result should
    not depend on any one run, so it starts from the cells that a few of them cut, and joins those.
    """
    degree = A @ np.ones(A.shape[0], np.float32)
    offsets = np.cumsum([0] + [int(run.max()) + 1 for run in runs], dtype=np.int32)
    columns = (np.column_stack(runs).view(np.int32) + offsets[:-1]).ravel()
    indptr = np.arange(len(degree) + 1, dtype=np.int32) * len(runs)
    # A row per node, with a 1 in the column of each community that a run has put it in.
    Z = csr_array((np.ones(len(columns), np.float32), columns, indptr))
    cluster = partial(_cluster, Z, Z.T.tocsr())
    if k:
        fits = (cluster(_largest(start, degree, k)) for start in runs[: min(own, FOLDS)])
        votes = max(fits, key=lambda votes: votes.values[:, 0].sum(dtype=np.float64))
    else:
        everyone = np.ones(len(degree))
        votes = cluster(Votes.of(reduce(intersection, runs[: min(own, 3)]), everyone))
        if own > 1:
            votes = cluster(Votes.of(_joined(Z, compact(votes.labels[:, 0])), everyone))
    for _ in range(_SMOOTHING_STEPS):
        votes = votes.shares().pooled(A, own=degree)
    return votes.shares()


def intersection(a: Array, b: Array) -> Array:
    """The partition in which two nodes are together if they are in both `a` and `b`."""
    return np.unique(a.astype(np.int64) * len(a) + b, return_inverse=True)[1]


def _joined(Z: csr_array, labels: Array) -> Array:
    """Again and again, each cluster joins the larger one that is most like it, if any is alike."""
    # To share a run's community says the less, the more of the nodes that community holds.
    telling = np.sqrt((1 - np.bincount(Z.indices) / len(labels)).clip(1e-6), dtype=np.float32)
    centres = csr_array(_grouping(labels) @ Z)
    centres.data *= telling[centres.indices]
    products = csr_array(centres @ centres.T)
    while True:
        lengths, (a, b) = np.sqrt(products.diagonal()), products.tocoo().coords
        cosines = products.data / lengths[a] / lengths[b]
        upwards = (lengths[a] < lengths[b]) | (lengths[a] == lengths[b]) & (a < b)
        alike = np.flatnonzero((cosines > _SAME) & upwards)
        if not len(alike):
            return labels
        alike = alike[np.argsort(cosines[alike], kind="stable")]
        groups = np.arange(len(lengths))
        groups[a[alike]] = b[alike]  # the last one, which is the most alike, stands
        # A cluster whose choice moves on waits a round, and then sees what that has become.
        groups = compact(np.where(groups[groups] == groups, groups, np.arange(len(groups))))
        labels, G = groups[labels], _grouping(groups)
        products = csr_array(G @ products @ G.T)


def _grouping(labels: Array) -> csr_array:
    """The 0/1 matrix with a row for each label, and a column for each of the labelled."""
    bounds, nodes = members(labels)
    return csr_array((np.ones(len(labels), np.float32), nodes.view(np.int32), bounds))


def _largest(labels: Array, degree: Array, k: int | None) -> Votes:
    """The votes of the nodes in the k largest communities."""
    rank = np.argsort(np.argsort(-np.bincount(labels, degree), kind="stable"))[labels]
    return Votes.of(rank, rank < (k or len(rank)))


def _cluster(Z: csr_array, ZT: csr_array, votes: Votes) -> Votes:
    for _ in range(_ITERATIONS):
        before = votes.labels[:, 0]
        labels, counts = Votes.of(before, votes.values[:, 0] > 0).pooled(ZT)
        lengths = np.sqrt(np.bincount(labels.ravel(), np.square(counts).ravel())) + 1e-30
        votes = Votes(labels, counts / lengths.astype(np.float32)[labels]).pooled(Z)
        if np.mean(votes.labels[:, 0] != before) < 1e-3:
            break
    return votes


@kernel
def _pool(
    start: int,
    stop: int,
    M: tuple,
    own: Array,
    labels: Array,
    values: Array,
    total: Array,
    met: Array,
    top_labels: Array,
    top_values: Array,
) -> None:
    indptr, indices, data = M

    def add(j: Any, weight: Any, count: int) -> int:
        for slot in range(labels.shape[1]):
            c, value = labels[j, slot], weight * values[j, slot]
            met[count] = c
            count += (total[c] == 0) & (value > 0)
            total[c] += value
        return count

    for i in range(start, stop):
        if i + 1 < stop:
            prefetch_neighbours(indptr, indices, i + 1, labels)
            prefetch_neighbours(indptr, indices, i + 1, values)
        count = add(i, own[i], 0) if len(own) else 0
        for e in entries(indptr, i):
            count = add(indices[e], data[e], count)
        for index in range(count):
            c = met[index]
            value, slot = total[c], _WIDTH - 1
            total[c] = 0
            if value > top_values[i, slot]:
                while slot > 0 and value > top_values[i, slot - 1]:
                    top_labels[i, slot] = top_labels[i, slot - 1]
                    top_values[i, slot] = top_values[i, slot - 1]
                    slot -= 1
                top_labels[i, slot] = c
                top_values[i, slot] = value
