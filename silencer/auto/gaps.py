"""Joining the communities of a neighbour graph where no gap lies between them.

Among points that are joined to their nearest, any patch of space has more edges inside than out,
so modularity cuts a cluster into patches. Two patches are one cluster unless the cut between them
is clearly lighter than a cut through the middle of one, much as in Chameleon (Karypis et al. 1999).
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array, triu
from scipy.sparse.linalg import eigsh

from silencer.auto.labels import by_size, within
from silencer.auto.scale import stability
from silencer.auto.settling import Labelling
from silencer.compute.grouping import compact
from silencer.core.adjacency import Array

# A relative cut is a gap below the first of these, and never above the second. Between them it is
# one if it is within this multiple of the sharpest.
_GAP, _NO_GAP, _NEAR_SHARPEST = 0.85, 2, 1.6
# The sharpest gaps are sought where no cluster has this share of the nodes.
_MOST = 0.7
# Where no gap is found, communities are still kept if the runs agree this well on them.
_FIRM = 0.9
_SAMPLED_NODES, _LEAST_OPEN = 2000, 0.2


def across_gaps(A: csr_array, found: Labelling, rng: np.random.Generator) -> Labelling:
    """`found` with its patches joined, and its runs with their patches joined likewise."""
    patches, _, scale = found
    cuts = _cuts(A, patches)
    members = np.split(np.argsort(patches, kind="stable"), np.bincount(patches).cumsum()[:-1])
    middles = np.array([_middle_cut(A[nodes][:, nodes], rng) for nodes in members])
    cluster = _clusters(
        list(_joinings(cuts, middles, _openness(A, patches, rng), rng)),
        np.bincount(patches) / len(patches),
    )
    if cluster.max() == patches.max() or (not cluster.any() and scale.stability >= _FIRM):
        return found
    labels = by_size(cluster[patches])
    runs = [csr_array((np.ones(len(run)), (run, labels))).argmax(axis=1)[run] for run in scale.runs]
    inside = within(A, labels).sum(axis=1) / A.sum(axis=1)
    confidence = inside * np.mean([run == labels for run in runs], axis=0)
    runs = [compact(run.astype(np.uint32)) for run in runs]
    return Labelling(labels, confidence, replace(scale, runs=runs, stability=stability(runs)))


def _clusters(steps: list[tuple[Array, float]], shares: Array) -> Array:
    """The first of the `steps` at which only gaps are left between the clusters.

    `shares` are the patches' shares of the nodes. A gap around a small outlying cluster must not
    set the standard for the gaps among the rest.
    """
    dividing = (cut for cluster, cut in steps if np.bincount(cluster, shares).max() < _MOST)
    sharpest = min(dividing, default=np.inf)
    bound = min(max(_GAP, _NEAR_SHARPEST * sharpest), _NO_GAP)
    return np.unique(next(cluster for cluster, cut in steps if cut < bound), return_inverse=True)[1]


def _joinings(
    cuts: csr_array, middles: Array, openness: Array, rng: np.random.Generator
) -> Iterator[tuple[Array, float]]:
    """Each patch's cluster and the heaviest relative cut, whose two sides the next step joins."""
    cluster, middles, openness = np.arange(len(middles)), middles.copy(), openness.copy()
    while True:
        between = triu(_cuts(cuts, cluster), 1)
        i, j = between.coords
        relative = between.data / np.minimum(middles[i], middles[j])
        relative /= np.sqrt(openness[i] * openness[j])
        yield cluster.copy(), relative.max(initial=0)
        if not len(relative):
            return
        a, b = i[relative.argmax()], j[relative.argmax()]
        openness[a] = np.average(openness[[a, b]], weights=np.bincount(cluster)[[a, b]])
        cluster[cluster == b] = a
        own = np.flatnonzero(cluster == a)
        middles[a] = max(middles[a], middles[b], _middle_cut(cuts[own][:, own], rng))


def _cuts(A: csr_array, labels: Array) -> csr_array:
    """The weight between each two communities."""
    members = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    cuts = members @ A @ members.T
    return cuts - diags_array(cuts.diagonal())


def _middle_cut(A: csr_array, rng: np.random.Generator) -> float:
    """The weight between the two halves along the Fiedler vector; next to 0 for a few nodes."""
    if A.shape[0] < 4:
        return 1e-12
    root = diags_array(A.sum(axis=1, dtype=float) ** -0.5)
    vectors = eigsh(root @ A @ root, 2, which="LA", tol=1e-3, v0=1 + rng.random(A.shape[0]))[1]
    half = np.argsort(np.argsort(root @ vectors[:, 0])) < A.shape[0] / 2
    return float(half @ (A @ (1.0 - half)))


def _openness(A: csr_array, patches: Array, rng: np.random.Generator) -> Array:
    """The share of a patch's paths of two edges that close no triangle.

    It grows with the dimension of the points, and so does a cut that crosses no gap.
    """
    nodes, links = rng.permutation(len(patches))[:_SAMPLED_NODES], A.sign()
    rows, count = links[nodes], patches.max() + 1
    closed, degree = ((rows @ links) * rows).sum(axis=1), rows.sum(axis=1)
    paths = degree * (degree - 1)
    # One average node more, for the patches that the sample misses.
    closed, paths = (np.bincount(patches[nodes], x, count) + x.mean() for x in (closed, paths))
    return np.maximum(1 - closed / np.maximum(paths, 1e-12), _LEAST_OPEN)
