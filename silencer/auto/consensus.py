"""One partition from many: spherical k-means on the communities that each node was put in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from silencer.compute.kernels import kernel
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

# Only this many communities are kept per node, so the cost does not depend on k.
_WIDTH = 4
_ITERATIONS = 8
_SMOOTHING_STEPS = 3


class Votes(NamedTuple):
    """The largest entries in each row of a matrix with a column per community, largest first."""

    labels: Array
    values: Array

    @classmethod
    def of(cls, labels: Array, cast: Array) -> "Votes":
        """One vote for its own label from each node where `cast` holds."""
        return cls(labels.astype(np.uint32)[:, None], cast.astype(np.float32)[:, None])

    def pooled(self, M: csr_array, threads: bool = True) -> "Votes":
        """``M @ self``."""
        shape = M.shape[0], _WIDTH
        out = Votes(np.zeros(shape, np.uint32), np.zeros(shape, np.float32))
        k = int(self.labels.max()) + 1

        def pool(start: int, stop: int) -> None:
            _pool(start, stop, *arrays(M), *self, np.zeros(k), np.empty(k + 1, np.uint32), *out)

        over_rows(pool, shape[0], threads * 10 * M.nnz * self.labels.shape[1])
        return out

    def shares(self) -> "Votes":
        """Each row scaled to sum to 1, unless it is empty."""
        return Votes(self.labels, self.values / (self.values.sum(axis=1, keepdims=True) + 1e-30))


def consensus(A: csr_array, runs: Sequence[Votes], starts: Sequence[Array], k: int | None) -> Votes:
    """The best clustering from any of `starts`, its votes smoothed over the graph."""
    degree = A.sum(axis=1)
    offsets = np.cumsum([0] + [int(run.labels.max()) + 1 for run in runs])
    columns = np.hstack([run.labels for run in runs]).astype(np.int32) + offsets[:-1].astype(
        np.int32
    )
    cast = np.hstack([run.values for run in runs])
    indptr = np.arange(len(degree) + 1, dtype=np.int32) * len(runs)
    Z = csr_array((cast.ravel(), columns.ravel(), indptr), (len(degree), offsets[-1]))
    Z.eliminate_zeros()
    members = Z.T.tocsr()
    fits = (_cluster(Z, members, _largest(start, degree, k)) for start in starts)
    votes = max(fits, key=lambda votes: votes.values[:, 0].sum(dtype=np.float64))
    lazy_walk = A + diags_array(degree)
    for _ in range(_SMOOTHING_STEPS):
        votes = votes.shares().pooled(lazy_walk)
    return votes.shares()


def _largest(labels: Array, degree: Array, k: int | None) -> Votes:
    """The votes of the nodes in the k largest communities."""
    rank = np.argsort(np.argsort(-np.bincount(labels, degree), kind="stable"))[labels]
    return Votes.of(rank, (degree > 0) & (rank < (k or len(rank))))


def _cluster(Z: csr_array, members: csr_array, votes: Votes) -> Votes:
    for _ in range(_ITERATIONS):
        before = votes.labels[:, 0]
        labels, counts = Votes.of(before, votes.values[:, 0] > 0).pooled(members)
        lengths = np.sqrt(np.bincount(labels.ravel(), np.square(counts).ravel())) + 1e-30
        votes = Votes(labels, counts / lengths.astype(np.float32)[labels]).pooled(Z)
        if np.mean(votes.labels[:, 0] != before) < 1e-3:
            break
    return votes


def affinity(A: csr_array, labels: Array, sources: Array, targets: Array) -> Array:
    """How many times likelier than chance it is that a step from each end meets one community."""
    steps = Votes.of(labels, np.ones(len(labels))).pooled(A, threads=False)
    degree, out = A.sum(axis=1), np.zeros(len(sources))
    _overlap(
        *steps,
        (np.bincount(labels, degree) + 1e-30) / (degree.sum() + 1e-30),
        sources,
        targets,
        out,
    )
    return out / (degree[sources].astype(np.float64) * degree[targets] + 1e-100)


@kernel
def _pool(
    start: int,
    stop: int,
    indptr: Array,
    indices: Array,
    data: Array,
    labels: Array,
    values: Array,
    total: Array,
    met: Array,
    top_labels: Array,
    top_values: Array,
) -> None:
    for i in range(start, stop):
        count = 0
        for e in entries(indptr, i):
            j = indices[e]
            for slot in range(labels.shape[1]):
                value = data[e] * values[j, slot]
                if value == 0:
                    break
                c = labels[j, slot]
                met[count] = c
                count += total[c] == 0
                total[c] += value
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


@kernel
def _overlap(
    labels: Array, values: Array, volumes: Array, sources: Array, targets: Array, out: Array
) -> None:
    for pair in range(len(out)):
        i, j = sources[pair], targets[pair]
        for a in range(_WIDTH):
            for b in range(_WIDTH):
                if labels[i, a] == labels[j, b]:
                    out[pair] += values[i, a] / volumes[labels[i, a]] * values[j, b]
