"""From votes to labels: polished, connected, as many as were asked for, and nested."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from silencer.auto.agreement import majority
from silencer.auto.louvain import move
from silencer.auto.massgraph import MassGraph, merge
from silencer.auto.votes import Votes
from silencer.compute.grouping import compact
from silencer.compute.kernels import kernel
from silencer.compute.products import arrays, entries
from silencer.core.adjacency import Array
from silencer.measurer.likeness import unit_rows
from silencer.results.level import Level

# The log-likelihood that a node must gain to leave the community that the runs gave it.
_NATS = 1.0
# The gain in likeness for which a node with attributes leaves its community.
_MORE_ALIKE = 0.1


def polish(network: MassGraph, labels: Array, rng: np.random.Generator) -> Array:
    """Move the nodes whose own edges speak clearly for another community.

    Modularity is the log-likelihood of a planted partition when its resolution is the logarithmic
    mean of the densities inside and between communities (Newman 2016).
    """
    merged, surplus = merge(network, labels)
    crossing, by_chance = merged.weight() + 1e-9, float(merged.mass @ merged.mass)
    if crossing >= 1 - by_chance:
        return labels
    inside, between = (1 - crossing) / by_chance, crossing / (1 - by_chance)
    contrast = np.log(inside / between)
    # Unequal weights carry the evidence of fewer edges than there are.
    edge = np.einsum("i,i", network.weights, network.weights, dtype=np.float64)
    resolution = (inside - between) / contrast
    return move(network, labels, surplus, resolution, rng, _NATS * edge / contrast)


def by_likeness(labels: Array, votes: Votes, rows: Array) -> Array:
    """Move the nodes whose `rows` are clearly more like another community that they have votes for.

    A node's few ties are only a noisy sample of its likeness to a whole community.
    """
    members = csr_array((np.ones(len(labels), np.float32), (labels + 1, np.arange(len(labels)))))
    centres = unit_rows(members @ rows)
    labels, best = labels.copy(), np.einsum("ij,ij->i", rows, centres[labels + 1]) + _MORE_ALIKE
    for choice, share in zip(votes.labels.T, votes.values.T, strict=True):
        alike = np.einsum("ij,ij->i", rows, centres.take(choice + 1, axis=0, mode="clip"))
        better = (alike > best) & (share > 0) & (choice + 1 < len(centres))
        labels[better], best[better] = choice[better], alike[better]
    return labels


def within(A: csr_array, labels: Array) -> csr_array:
    """`A` without the edges between communities."""
    kept = np.zeros_like(A.indptr), np.empty(A.nnz + 1, np.int32), np.empty(A.nnz + 1, A.dtype)
    _keep_inside(*arrays(A), labels.astype(np.int32), *kept)
    indptr, indices, data = kept
    return csr_array((data[: indptr[-1]], indices[: indptr[-1]], indptr), A.shape)


def pieces(A: csr_array, labels: Array) -> Array:
    """The connected pieces of the communities, numbered from 0 in the order of their first nodes.

    SciPy would need a copy of `A` without the other edges, and take five times as long.
    """
    piece = np.arange(len(labels), dtype=np.uint32)
    _join(*arrays(A)[:2], labels.astype(np.int32), piece)
    return compact(piece).astype(np.int64)


def components(A: csr_array) -> Array:
    """Each node's connected component."""
    return pieces(A, np.zeros(A.shape[0], np.int32))


def connect(A: csr_array, labels: Array) -> Array:
    """Keep each community's largest piece. Other nodes follow the nearest node that was kept.

    Nodes labelled -1 follow too, and a component in which no node was kept gets -1.
    """
    piece = pieces(A, labels)
    order, label = np.argsort(-np.bincount(piece), kind="stable"), np.empty(piece.max() + 1, int)
    label[piece] = labels
    found, first = np.unique(label[order], return_index=True)
    kept = np.isin(piece, order[first[found >= 0]], kind="table")
    if kept.all():
        return labels
    # Only the edges into the other nodes can lie on a path from the nearest kept one.
    rows = A[np.flatnonzero(~kept)].tocoo()
    lengths = csr_array((1 / rows.data, (rows.col, np.flatnonzero(~kept)[rows.row])), A.shape)
    rim = np.unique(rows.col[kept[rows.col]])
    nearest = dijkstra(lengths, indices=rim, min_only=True, return_predecessors=True)[2]
    return np.where(kept, labels, np.where(nearest >= 0, labels[nearest.clip(0)], -1))


def fill(A: csr_array, labels: Array, confidence: Array, k: int) -> Array:
    """Bring connected communities up to k: first whole components, then single nodes.

    Those are taken from the rim inwards, so that what is left stays connected.
    """
    labels = by_size(labels)
    if labels.max() + 1 < k:
        spare = by_size(np.where(labels < 0, pieces(A, labels), -1))
        labels = np.where(spare >= 0, labels.max() + 1 + spare, labels)
        labels[labels >= k] = -1
    if (missing := k - 1 - labels.max()) > 0:
        order = np.argsort(-confidence, kind="stable")
        centres = order[np.unique(labels[order], return_index=True)[1]]
        distance = dijkstra(within(A, labels), indices=centres, unweighted=True, min_only=True)
        alone = np.lexsort((confidence, -distance))[:missing]
        labels[alone] = labels.max() + 1 + np.arange(missing)
    return labels


def by_size(labels: Array) -> Array:
    """The same communities, numbered from 0 by falling size. -1 stays."""
    sizes = np.bincount(labels[labels >= 0], minlength=1)
    return np.where(labels >= 0, np.argsort(np.argsort(-sizes, kind="stable"))[labels], -1)


def level_by_size(level: Level) -> Level:
    """The same level, numbered as `by_size` does. Each community keeps its stability."""
    labels, placed = by_size(level.labels), level.labels >= 0
    stability = np.empty_like(level.community_stability)
    stability[labels[placed]] = level.community_stability[level.labels[placed]]
    return replace(level, labels=labels, community_stability=stability)


def nest_above(A: csr_array, fine: Array, coarse: Array) -> Array:
    """`coarse`, changed so that each community of `fine` lies where most of its nodes do."""
    return np.where(fine >= 0, pieces(A, majority(fine + 1, coarse + 1)[fine + 1]), -1)


def nest_below(A: csr_array, coarse: Array, fine: Array) -> Array:
    """`fine`, changed so that none of its communities crosses a border of `coarse`."""
    inner = within(A, coarse)
    joined = connect(inner, fine)
    return np.where(coarse >= 0, pieces(inner, joined), -1)


@kernel
def _join(indptr: Array, indices: Array, labels: Array, parent: Array) -> None:
    """Union-find. Afterwards each node's `parent` is the first node of its piece."""
    for i in range(len(labels)):
        own = np.uint32(i)
        for e in entries(indptr, i):
            j = indices[e]
            if j >= i:
                break
            if (labels[j] == labels[i]) & (parent[j] != own):
                while parent[j] != j:
                    parent[j] = parent[parent[j]]
                    j = parent[j]
                own, later = min(j, own), max(j, own)
                parent[later] = own
    for i in range(len(labels)):
        parent[i] = parent[parent[i]]


@kernel
def _keep_inside(
    indptr: Array,
    indices: Array,
    data: Array,
    labels: Array,
    new_indptr: Array,
    new_indices: Array,
    new_data: Array,
) -> None:
    count = 0
    for i in range(len(labels)):
        for e in entries(indptr, i):
            new_indices[count], new_data[count] = indices[e], data[e]
            count += labels[indices[e]] == labels[i]
        new_indptr[i + 1] = count
