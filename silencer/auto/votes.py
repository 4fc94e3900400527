"""Each node's votes for its few likeliest communities, and how they are pooled over a graph."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_neighbours
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array

# Only this many communities are kept per node, so the cost does not depend on k.
_WIDTH = 4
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

    def matrix(self, k: int) -> csr_array:
        """With `k` columns."""
        indptr = np.arange(len(self.labels) + 1, dtype=np.int32) * self.labels.shape[1]
        parts = self.values.ravel(), self.labels.view(np.int32).ravel(), indptr
        return csr_array(parts, (len(self.labels), k))

    def shares(self) -> "Votes":
        """Each row scaled to sum to 1, unless it is empty."""
        sums = self.values @ np.ones(self.values.shape[1], np.float32)
        return Votes(self.labels, self.values / (sums[:, None] + 1e-30))

    def confidence(self, labels: Array) -> Array:
        """The votes for each node's label, as a share of those for it and its strongest rival."""
        own, rival = np.zeros((2, len(labels)))
        for choice, share in zip(self.labels.T, self.values.T, strict=True):
            own += share * (choice == labels)
            np.maximum(rival, share * (choice != labels), out=rival)
        return own / np.maximum(own + rival, 1e-30)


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
