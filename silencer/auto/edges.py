"""A graph's edges as `auto` works on them: a list, and matrices with one value for each."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array
from silencer.core.graph import edge_list, from_edges
from silencer.core.level import Level


class Edges:
    """The matrices leave out the nodes without edges, so those cost next to nothing."""

    def __init__(self, A: csr_array) -> None:
        sources, targets, weights = edge_list(A)
        self.n_nodes, self.ends = A.shape[0], (sources, targets)
        self.linked = np.flatnonzero(np.diff(A.indptr))
        # Single precision also rounds away what a change of unit does to the weights.
        self.weights = np.maximum(weights / weights.max(), 1e-12).astype(np.float32)
        place = np.zeros(self.n_nodes, np.int32)
        place[self.linked] = np.arange(len(self.linked))
        numbers = np.arange(1, len(weights) + 1)
        self._numbers = from_edges(len(self.linked), place[sources], place[targets], numbers)
        self._numbers.data = self._numbers.data.astype(np.int32) - 1

    def by_entry(self, values: Array) -> Array:
        """The values in the order in which a matrix stores its entries."""
        return values[self._numbers.data]

    def matrix(self, values: Array) -> csr_array:
        M = self._numbers
        return csr_array((self.by_entry(values.astype(np.float32)), M.indices, M.indptr), M.shape)

    def on_all_nodes(self, values: Array) -> csr_array:
        return from_edges(self.n_nodes, *self.ends, values).astype(np.float32)

    def with_isolated(self, level: Level, alone: int = 0) -> Level:
        """For all nodes. Those without edges get -1, but the first `alone` a community each."""
        labels, confidence = np.full(self.n_nodes, -1), np.zeros(self.n_nodes)
        labels[self.linked], confidence[self.linked] = level.labels, level.confidence
        labels[np.flatnonzero(labels < 0)[:alone]] = level.n_communities + np.arange(alone)
        each = np.append(level.community_stability, np.zeros(alone))
        return replace(level, labels=labels, confidence=confidence, community_stability=each)
