"""The graph on which modularity is maximised, and the smaller graph of its communities."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.grouping import totals
from silencer.compute.kernels import kernel
from silencer.compute.prefetch import prefetch_neighbours
from silencer.compute.products import entries
from silencer.core.adjacency import Array

# What is left of a hidden edge's weight.
_HIDDEN = 1e-6
# The share of the mass that does not follow the degrees.
_EVEN_MASS = 0.25


class MassGraph(NamedTuple):
    """CSR arrays without loops, and each node's share of the total degree."""

    indptr: Array
    indices: Array
    weights: Array
    mass: Array

    @classmethod
    def of(cls, A: csr_array) -> "MassGraph":
        indptr, indices = (part.astype(np.int32, copy=False) for part in (A.indptr, A.indices))
        return cls._scaled(indptr.view(np.uint32), indices.view(np.uint32), A.data.astype("f4"))

    @classmethod
    def _scaled(cls, indptr: Array, indices: Array, weights: Array) -> "MassGraph":
        """Scaled in place so that both the weights and the masses sum to 1."""
        mass = np.empty(len(indptr) - 1)
        _scale(indptr, weights, mass)
        return cls(indptr, indices, weights, mass)

    def hiding(self, entries: Array) -> "MassGraph":
        """With these stored entries so light that only a node with no other follows them."""
        weights = self.weights.copy()
        weights[entries] *= _HIDDEN
        return self._scaled(self.indptr, self.indices, weights)

    def regularised(self) -> "MassGraph":
        """With a part of the mass spread evenly over the nodes.

        Random edges reach all nodes alike. With the degrees alone as the mass, the nodes of low
        degree would cost next to nothing to join, and gather in one large community.
        """
        return self._replace(mass=(1 - _EVEN_MASS) * self.mass + _EVEN_MASS / len(self.mass))

    def matrix(self) -> csr_array:
        parts = self.weights, self.indices.view(np.int32), self.indptr.view(np.int32)
        return csr_array(parts, (len(self.mass),) * 2)

    def weight(self) -> float:
        """After merging, the share of the weight that lies between communities."""
        return float(self.weights.sum(dtype=np.float64))


def merge(network: MassGraph, labels: Array) -> tuple[MassGraph, Array]:
    """The network whose nodes are the communities, and each node's surplus.

    That is the weight of its edges inside its community, less that of its other edges.
    """
    labels = labels.astype(np.uint32, copy=False)
    mass, surplus = totals(labels, network.mass), np.empty(len(labels), np.float32)
    indptr, ends = np.zeros((2, len(mass) + 1), np.uint32)
    cut = np.empty_like(network.indices), np.empty_like(network.weights)
    _list_cut(network[:3], labels, indptr, ends, *cut, surplus)
    _add_up(indptr, ends, *cut, np.zeros_like(mass))
    for array in cut:
        array.resize(indptr[-1], refcheck=False)
    return MassGraph(indptr, *cut, mass), surplus


@kernel
def _scale(indptr: Array, weights: Array, mass: Array) -> None:
    total = 0.0
    for e in range(len(weights)):
        total += weights[e]
    for e in range(len(weights)):
        # `_add_up` takes a pull of 0 for "not met yet", so no weight may round to it.
        weights[e] = max(weights[e] / total, 1e-30)
    for i in range(len(mass)):
        total = 0.0
        for e in entries(indptr, i):
            total += weights[e]
        mass[i] = total


@kernel
def _list_cut(
    graph: tuple,
    labels: Array,
    starts: Array,
    ends: Array,
    others: Array,
    cut_weights: Array,
    surplus: Array,
) -> None:
    """From `starts[c]` to `ends[c]`, the edges that leave community c, and where they lead."""
    (indptr, indices, weights), n = graph, len(labels)
    for i in range(n):
        ends[labels[i]] += indptr[i + 1] - indptr[i]
    for c in range(len(starts) - 1):
        starts[c + 1], ends[c] = starts[c] + ends[c], starts[c]
    for i in range(n):
        prefetch_neighbours(indptr, indices, min(i + 2, n - 1), labels)
        own, total = labels[i], np.float32(0)
        end = np.uint64(ends[own])
        for e in entries(indptr, i):
            # Every edge is written, and one inside is overwritten. A branch would be slower.
            other, weight = labels[indices[e]], weights[e]
            others[end], cut_weights[end] = other, weight
            end += np.uint64(other != own)
            total += weight if other == own else -weight
        ends[own], surplus[i] = end, total


@kernel
def _add_up(starts: Array, ends: Array, indices: Array, weights: Array, pull: Array) -> None:
    """Make those lists a CSR matrix in place, with one entry for each pair of communities."""
    count = np.uint64(0)
    for c in range(len(pull)):
        first = count
        for e in range(np.uint64(starts[c]), np.uint64(ends[c])):
            indices[count] = other = indices[e]
            count += np.uint64(pull[other] == 0)
            pull[other] += weights[e]
        for slot in range(first, count):
            weights[slot], pull[indices[slot]] = pull[indices[slot]], 0
        starts[c] = first
    starts[-1] = count
