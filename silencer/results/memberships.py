"""The communities that a node belongs to besides its own.

Take a node's edges that are not suspect and that leave its community. By chance each would end in
another community in proportion to that one's edges. The node joins those that get far more.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import bdtrc

from silencer.core.adjacency import Array
from silencer.core.covers import cover_agreement, partition_cover
from silencer.core.graph import from_edges
from silencer.results.columns import Columns
from silencer.results.findings import SUSPECT, Findings

# The most that a node's chance of joining any community by luck may be.
_SIGNIFICANCE = 0.05
# A node needs this share of the edge weight that it has in its own community, and of that which an
# average member has in the other.
_LEAST_SHARE = 0.4
# Edges to a community's new members count in the next round.
_ROUNDS = 3


def membership_columns(result: Findings) -> Columns:
    """A row per membership, by the position of its node: the node's own first, then by strength."""
    labels = np.asarray(result.labels)
    if result.cover is None:
        cover = _extended(result)
        nodes, columns = cover.nonzero()
        communities = np.unique(labels[labels >= 0])[columns]
        strength = _shares(result, cover, nodes, columns)
    else:
        given = result.cover.tocoo()
        nodes, communities, strength = given.row, given.col, given.data
    primary = communities == labels[nodes]
    order = np.lexsort((-strength, ~primary, nodes))
    table = {"node": nodes, "community": communities, "strength": strength, "primary": primary}
    return {name: values[order] for name, values in table.items()}


def cover_scores(truth: csr_array, result: Findings) -> dict[str, float]:
    """`cover_agreement` of a method's own cover, or else of its memberships.

    A method that neither gives a cover nor scores edges is judged as it is, by its partition.
    """
    if result.cover is not None:
        return cover_agreement(truth, result.cover)
    if result.edge_noise is None:
        return cover_agreement(truth, partition_cover(np.asarray(result.labels)))
    return cover_agreement(truth, _extended(result))


def _extended(result: Findings) -> csr_array:
    """The partition as a cover, with the further memberships."""
    labels, A = np.asarray(result.labels), result.given_graph().sparse("memberships")
    n, partition = len(labels), partition_cover(labels)
    if (noise := result.edge_noise) is not None:
        A = A * from_edges(n, noise.row, noise.col, noise.data <= SUSPECT)
    own, degree = np.zeros(n, np.int32), np.diff(A.indptr)
    own[labels >= 0] = partition.indices
    i, j = np.arange(n, dtype=np.int32).repeat(degree), A.indices
    inside = labels[i] == labels[j]
    at_home = np.bincount(i[inside], A.data[inside], n)
    of_members = at_home @ partition / partition.sum(axis=0)
    leaving = ~inside & (labels[i] >= 0)
    i, j, cover = i[leaving], j[leaving], partition
    for _ in range(_ROUNDS if len(i) else 0):
        # An edge to a node that has joined one's own community needs no other explanation.
        unexplained = cover[j, own[i]] == 0
        nodes, others = _beyond_chance(i[unexplained], j[unexplained], cover, degree, own)
        if not len(nodes):
            break
        weights = (A[nodes] @ cover)[np.arange(len(nodes)), others]
        joins = weights >= _LEAST_SHARE * np.maximum(at_home[nodes], of_members[others])
        further = np.ones(joins.sum()), (nodes[joins], others[joins])
        cover = partition + csr_array(further, cover.shape)
    return cover


def _beyond_chance(
    i: Array, j: Array, cover: csr_array, degree: Array, own: Array
) -> tuple[Array, Array]:
    """The nodes i, and the communities in which too many of their edges (i, j) end. i is sorted."""
    n, volume = len(degree), degree @ cover
    trials = np.bincount(i, minlength=n)
    edges = csr_array((np.ones(len(j)), j, np.append(0, trials.cumsum())), (n, n))
    counts = (edges @ cover).tocoo()
    nodes, others, hits = (x[counts.data >= 2] for x in (counts.row, counts.col, counts.data))
    chance = np.minimum(volume[others] / np.maximum(degree.sum() - volume[own[nodes]], 1), 1)
    too_many = bdtrc(hits - 1, trials[nodes], chance) * len(volume) < _SIGNIFICANCE
    return nodes[too_many], others[too_many]


def _shares(result: Findings, cover: csr_array, nodes: Array, columns: Array) -> Array:
    """The share of each node's silenced edge weight that goes to the members of a community."""
    from silencer.measurer.silencing import kept_weight  # numba is slow to import

    if not len(nodes):
        return np.zeros(0)
    A = result.given_graph().sparse("memberships")
    if (noise := result.edge_noise) is not None:
        A = A * from_edges(A.shape[0], noise.row, noise.col, kept_weight(noise.data))
    return np.minimum((A @ cover)[nodes, columns] / np.maximum(A.sum(axis=1)[nodes], 1e-300), 1)
