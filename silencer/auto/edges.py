"""A graph's edges as `auto` works on them: a list, and matrices with one value for each."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.weights import tempered
from silencer.compute.kernels import kernel
from silencer.compute.products import arrays
from silencer.compute.threads import in_slices
from silencer.core.adjacency import Array
from silencer.core.graph import from_edges
from silencer.results.level import Level


class LinkedGraph:
    """The matrices leave out the nodes without edges, so those cost next to nothing."""

    def __init__(self, A: csr_array) -> None:
        self.n_nodes, self.linked = A.shape[0], np.flatnonzero(np.diff(A.indptr)).astype(np.int32)
        some_alone = len(self.linked) < self.n_nodes
        #: The adjacency of the linked nodes.
        self.A = _among(A, self.linked) if some_alone else A
        sources, targets = np.empty((2, A.nnz // 2), np.int32)
        # Single precision also rounds away what a change of unit does to the weights.
        weights, self._numbers = np.empty(len(sources), np.float32), np.empty(A.nnz, np.int32)
        #: Each edge's ends among the linked nodes, and its weight as a share of the heaviest.
        self.listed = sources, targets, weights
        _list(*arrays(self.A), A.data.max(), self.A.indptr.copy(), *self.listed, self._numbers)
        #: The weights by which communities are found.
        self.weights = tempered(len(self.linked), *self.listed)
        #: The ends of each edge among all nodes.
        self.ends = sources, targets
        if some_alone:
            self.ends = _gathered(self.linked, sources), _gathered(self.linked, targets)

    def by_entry(self, values: Array) -> Array:
        """The values in the order in which a matrix stores its entries."""
        return _gathered(values, self._numbers)

    def matrix(self, values: Array) -> csr_array:
        data = self.by_entry(values.astype(np.float32, copy=False))
        return csr_array((data, self.A.indices, self.A.indptr), self.A.shape)

    def on_all_nodes(self, values: Array) -> csr_array:
        return from_edges(self.n_nodes, *self.ends, values).astype(np.float32)

    def with_isolated(self, level: Level) -> Level:
        """For all nodes. Those without edges get -1."""
        labels, confidence = np.full(self.n_nodes, -1), np.zeros(self.n_nodes)
        labels[self.linked], confidence[self.linked] = level.labels, level.confidence
        return replace(level, labels=labels, confidence=confidence)


def _among(A: csr_array, linked: Array) -> csr_array:
    """``A[linked][:, linked]``, where the other rows are empty, without copying the weights."""
    place = np.zeros(A.shape[0], np.int32)
    place[linked] = np.arange(len(linked))
    indptr = np.append(A.indptr[linked], A.indptr[-1:])
    return csr_array((A.data, _gathered(place, A.indices), indptr), (len(linked),) * 2)


def _gathered(values: Array, places: Array) -> Array:
    """``values[places]``, in threads."""
    out = np.empty(len(places), values.dtype)
    in_slices(lambda part: values.take(places[part], out=out[part], mode="clip"), len(out))
    return out


@kernel
def _list(
    indptr: Array,
    indices: Array,
    data: Array,
    heaviest: float,
    next_mirror: Array,
    sources: Array,
    targets: Array,
    weights: Array,
    numbers: Array,
) -> None:
    """`edge_list`, and each stored entry's place in it.

    The entries left of the diagonal in a row are met, as mirror images, in their own order.
    """
    edge = 0
    for i in range(len(indptr) - 1):
        for e in range(np.uint64(next_mirror[i]), np.uint64(indptr[i + 1])):
            j = indices[e]
            mirror = np.uint64(next_mirror[j])
            sources[edge], targets[edge], weights[edge] = i, j, max(data[e] / heaviest, 1e-12)
            numbers[e] = numbers[mirror] = edge
            next_mirror[j] += 1
            edge += 1
