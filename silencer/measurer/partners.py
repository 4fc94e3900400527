"""Describing nodes, and decoy nodes, by how their partners are related to each other.

Take a false node out of the graph, and its partners are just some random nodes. So each node is
described as if it were absent, which makes it comparable with decoys that were never there.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from silencer.compute.kernels import kernel
from silencer.compute.prefetch import aligned, prefetch_neighbours
from silencer.compute.products import arrays, entries, multiply
from silencer.compute.simd import dot, load, plus, span_for, store, zeros
from silencer.compute.threads import over_rows, side_by_side
from silencer.core.adjacency import Array
from silencer.measurer.bands import Partners
from silencer.measurer.evidence import Evidence
from silencer.measurer.likeness import is_known
from silencer.measurer.paths import Pairs, count_paths, neighbour_sums

# Random vectors diffuse in this many copies of the graph, and each node is left out of one.
_FOLDS, _DIMENSIONS = 4, 8
_ONE, _ALL = span_for(_DIMENSIONS), span_for(_FOLDS * _DIMENSIONS)
# The steps after which the partners' vectors are compared.
_STEPS = 3, 8
# Nodes with more partners than this are too few to fit on, and are judged as these are.
_HIGHEST_DEGREE = 16
# The first few paths count by their number, and further ones only against chance.
_FEW_PATHS = 11

#: The features that compare the partners' paths with chance, and those that give their closeness.
LIFTS, CLOSENESS = [6, 7], [8, 10]


def describe_nodes(
    evidence: Evidence, rows: Array | None, twins: Array, decoys: Partners, rng: np.random.Generator
) -> tuple[list[str], Array]:
    """The kind of each feature, and a row for each, with a column per node and then per decoy.

    Each decoy has the attributes of its twin, among the embedded `rows`.
    """
    A = evidence.describer.A
    n, size = A.shape[0], A.shape[0] + len(twins)
    # A decoy lists its partners, and they do not list it, so no path leads through a decoy.
    indptr = np.append(A.indptr, A.nnz + decoys.counts.cumsum()).astype(A.indptr.dtype)
    indices = np.append(A.indices, decoys.nodes)
    lists = csr_array((np.ones(len(indices), np.float32), indices, indptr), (size, size))
    far, near = side_by_side(
        lambda: list(_closeness(lists, n, rng)), lambda: _degrees_and_paths(evidence, lists, decoys)
    )
    structure = near + far
    alike = [] if rows is None else _likeness(lists, np.vstack([rows, rows[twins]]))
    kinds = ["structure"] * len(structure) + ["attributes"] * len(alike)
    return kinds, np.array(structure + alike, np.float32)


def _degrees_and_paths(evidence: Evidence, lists: csr_array, decoys: Partners) -> list[Array]:
    """Logarithms of the degree, of the partners' degrees, and of the short paths between them."""
    n, ends = evidence.describer.A.shape[0], evidence.describer.A.nnz
    degree = np.diff(lists.indptr).astype(np.float32)
    others = np.maximum(degree - 1, 0)

    def of_partners(d: Array) -> Array:
        return np.column_stack([d, np.log1p(d), np.sqrt(d), d == 0])

    # Without a real node, its partners have one edge fewer.
    sums = multiply(lists, of_partners(others))
    sums[n:] = multiply(lists[n:], of_partners(degree))
    mean, mean_log, mean_root, leaves = sums.T / degree.clip(1)

    owners = np.arange(n, len(degree), dtype=np.int32).repeat(decoys.counts)
    pairs = Pairs(owners, decoys.nodes, decoys.nodes, np.full_like(owners, -1))
    two, three = (
        np.append(evidence.node_sums(real), np.bincount(owners - n, drawn, len(decoys.counts)))
        for real, drawn in zip(evidence.edges.paths, *count_paths(lists, pairs), strict=True)
    )
    # What those sums would be if the edges were rewired at random.
    chance = degree * others * mean / ends
    two_by_chance = chance * mean
    three_by_chance = chance * mean_root * (others[:n] @ np.sqrt(degree[:n]) / ends)
    if evidence.describer.sides is not None:
        two = two_by_chance = 0 * two
    return [
        np.log1p(degree.clip(0, _HIGHEST_DEGREE)),
        mean_log,
        np.log1p(mean),
        leaves,
        np.log1p(two.clip(0, _FEW_PATHS)),
        np.log1p((4 * three).clip(0, _FEW_PATHS)),
        np.log((1 + two) / (1 + two_by_chance)),
        np.log((1 + 4 * three) / (1 + 4 * three_by_chance)),
    ]


def _likeness(lists: csr_array, rows: Array) -> list[Array]:
    """How alike the partners' attributes are to the node's own, and to each other."""
    sums, known = multiply(lists, rows), neighbour_sums(lists, is_known(rows).astype(np.float32))
    to_own = np.einsum("ij,ij->i", sums, rows) / known.clip(1)
    return [to_own, *_agreement(np.einsum("ij,ij->i", sums, sums), known)]


def _closeness(lists: csr_array, n: int, rng: np.random.Generator) -> Iterator[Array]:
    """How alike the partners' vectors become as they diffuse. This sees further than the paths.

    A node passes nothing on in its own fold, so it cannot make its partners alike there.
    """
    size, degree = lists.shape[0], np.diff(lists.indptr).astype(np.float32)
    folds, shares = rng.integers(_FOLDS, size=size), degree[:n] / degree[:n].sum()
    # All folds start alike, so that a node's features hardly depend on its fold.
    X, sent = aligned(2, size, _FOLDS, _DIMENSIONS)
    X[:] = rng.random((size, 1, _DIMENSIONS), np.float32)
    graph, work = arrays(lists)[:2], 30 * lists.nnz
    for step in range(1, _STEPS[-1] + 1):
        # Without their mean, the vectors cannot all become the same.
        over_rows(_send, size, 4 * X.size, X, shares @ X[:n].reshape(n, -1), folds, sent)
        over_rows(_receive, size, work, *graph, sent, X)
        if step in _STEPS:
            out = np.empty((2, size), np.float32)
            over_rows(_resultants, size, work, *graph, X, folds, out)
            yield from _agreement(*out)


def _agreement(squared_sum: Array, count: Array) -> list[Array]:
    """For `count` unit vectors: the mean cosine of two, and how far that is beyond chance."""
    total, pairs = squared_sum - count, np.maximum(count * (count - 1), 1)
    return [total / pairs, np.arcsinh(4 * total / np.sqrt(pairs))]


@kernel
def _send(start: int, stop: int, X: Array, mean: Array, folds: Array, sent: Array) -> None:
    """Centre each vector, and give it length 1, or 0 in its node's own fold."""
    for i in range(start, stop):
        for fold in range(_FOLDS):
            place, centre = (i * _FOLDS + fold) * _DIMENSIONS, load(mean, fold * _DIMENSIONS, _ONE)
            x = plus(load(X, place, _ONE), np.float32(-1), centre)
            scale = np.float32(fold != folds[i]) / np.sqrt(dot(x, x) + np.float32(1e-12))
            store(sent, place, _DIMENSIONS, plus(zeros(X, _ONE), scale, x))


@kernel
def _receive(start: int, stop: int, indptr: Array, indices: Array, sent: Array, X: Array) -> None:
    """The sum of what a node and its partners have sent."""
    width = _FOLDS * _DIMENSIONS
    for i in range(start, stop):
        prefetch_neighbours(indptr, indices, min(i + 2, stop - 1), sent)
        total = load(sent, i * width, _ALL)
        for e in entries(indptr, i):
            total = plus(total, np.float32(1), load(sent, indices[e] * width, _ALL))
        store(X, i * width, width, total)


@kernel
def _resultants(
    start: int, stop: int, indptr: Array, indices: Array, X: Array, folds: Array, out: Array
) -> None:
    """The squared length of the sum of the partners' directions, and how many have one."""
    for i in range(start, stop):
        prefetch_neighbours(indptr, indices, min(i + 2, stop - 1), X)
        total, count = zeros(X, _ONE), 0
        for e in entries(indptr, i):
            x = load(X, (indices[e] * _FOLDS + folds[i]) * _DIMENSIONS, _ONE)
            squares = dot(x, x)
            total = plus(total, np.float32(1) / np.sqrt(squares + np.float32(1e-20)), x)
            count += int(squares > 0)
        out[0, i], out[1, i] = dot(total, total), count
