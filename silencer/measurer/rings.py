"""Dense groups whose members' attributes are no more alike than those of random nodes.

The edges of such a ring vouch for each other by their paths, and one pair's attributes are too
little to overrule that. Those of all the pairs in an edge's triangles are enough.
"""

import numpy as np
from scipy.special import ndtr

from silencer.compute.kernels import kernel
from silencer.compute.products import arrays, entries
from silencer.compute.threads import over_rows
from silencer.core.adjacency import Array
from silencer.core.graph import from_edges
from silencer.measurer.evidence import Evidence
from silencer.measurer.paths import REACH

# An edge lies in a dense group if it has this many triangles with other such edges.
_TRIANGLES = 4
# Attributes begin to count, and count in full, when the ends of edges are more alike than those of
# decoys by these many standard deviations of the decoys.
_GAP = 0.7, 1.2
# A ring's mean likeness is at most this part of the way from the decoys' to the edges'.
_NEAR_DECOYS = 0.3
_SUREST = 0.95


def ring_noise(evidence: Evidence) -> Array:
    """For each edge, the probability that it lies in a ring. The evidence must have attributes."""
    (i, j, _, _), degree = evidence.edges.pairs, np.diff(evidence.describer.A.indptr)
    noise = np.zeros(len(i), np.float32)
    edges, decoys = (np.add(*each.added[-2:]) for each in (evidence.edges, evidence.decoys[1]))
    known, decoys = ~np.isnan(edges), decoys[~np.isnan(decoys)]
    small = np.maximum(degree[i], degree[j]) < REACH
    dense = np.flatnonzero(known & small & (evidence.edges.paths[0] >= _TRIANGLES))
    if not len(dense) or len(decoys) < 2:
        return noise
    standard = (edges - decoys.mean()) / (decoys.std() + 1e-6)
    gap = float(standard[known].mean())

    # Each entry is its edge's place in `dense`, plus one.
    places = from_edges(len(degree), i[dense], j[dense], np.arange(len(dense)) + 1)
    sums, triangles = standard[dense].astype(np.float64), np.zeros(len(dense))
    graph = *arrays(places)[:2], places.data.astype(np.int64) - 1, sums.copy()

    def pool(start: int, stop: int) -> None:
        _pool(start, stop, *graph, np.full(len(degree), -1), sums, triangles)

    over_rows(pool, len(degree), 30 * places.nnz)
    pairs = 1 + 2 * triangles
    below = (_NEAR_DECOYS * gap - sums / pairs) * np.sqrt(pairs)
    noise[dense] = _SUREST * np.interp(gap, _GAP, [0, 1]) * ndtr(below) * (triangles >= _TRIANGLES)
    return noise


@kernel
def _pool(
    start: int,
    stop: int,
    indptr: Array,
    indices: Array,
    edges: Array,
    values: Array,
    edge_to: Array,
    sums: Array,
    triangles: Array,
) -> None:
    """For each edge, count its triangles and add the values of their other two edges."""
    for i in range(start, stop):
        for e in entries(indptr, i):
            edge_to[indices[e]] = edges[e]
        for e in entries(indptr, i):
            j, edge, total, count = int(indices[e]), edges[e], 0.0, 0
            if j < i:
                continue
            for f in entries(indptr, j):
                closing = edge_to[indices[f]]
                if closing >= 0:
                    total, count = total + values[edges[f]] + values[closing], count + 1
            sums[edge], triangles[edge] = sums[edge] + total, count
        for e in entries(indptr, i):
            edge_to[indices[e]] = -1
