"""The communities that a node belongs to besides its own.

Take a node's edges that are not suspect and that leave its community. By chance each would end in
another community in proportion to that one's edges. The node joins those that get far more.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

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
    return next(memberships_at([result], with_primary=True))


def memberships_at(levels: list[Findings], with_primary: bool) -> Iterator[Columns]:
    """`membership_columns` for several levels of one result, which share the work on its edges."""
    trusted, silenced = (cache(partial(weigh, levels[0])) for weigh in (_trusted, _silenced))
    for result in levels:
        labels = np.asarray(result.labels)
        if result.cover is None:
            cover = _extended(trusted(), labels)
            nodes, columns = cover.nonzero()
            communities = np.unique(labels[labels >= 0])[columns]
            wanted = with_primary | (communities != labels[nodes])
            nodes, communities = nodes[wanted], communities[wanted]
            strength = _shares(silenced(), cover, nodes, columns[wanted])
        else:
            given = result.cover.tocoo()
            wanted = with_primary | (given.col != labels[given.row])
            nodes, communities, strength = given.row[wanted], given.col[wanted], given.data[wanted]
        primary = communities == labels[nodes]
        order = np.lexsort((-strength, ~primary, nodes))
        table = {"node": nodes, "community": communities, "strength": strength, "primary": primary}
        yield {name: values[order] for name, values in table.items()}


def cover_scores(truth: csr_array, result: Findings) -> dict[str, float]:
    """`cover_agreement` of a method's own cover, or else of its memberships.

    A method that neither gives a cover nor scores edges is judged as it is, by its partition.
    """
    if result.cover is not None:
        return cover_agreement(truth, result.cover)
    if result.edge_noise is None:
        return cover_agreement(truth, partition_cover(np.asarray(result.labels)))
    return cover_agreement(truth, _extended(_trusted(result), np.asarray(result.labels)))


def _trusted(result: Findings) -> csr_array:
    """The graph without its suspect edges."""
    return _weighted(result, lambda noise: noise <= SUSPECT)


def _silenced(result: Findings) -> csr_array:
    from silencer.measurer.silencing import kept_weight  # numba is slow to import

    return _weighted(result, kept_weight)


def _weighted(result: Findings, factor: Callable[[Array], Array]) -> csr_array:
    A, noise = result.given_graph().sparse("memberships"), result.edge_noise
    if noise is None:
        return A
    return A * from_edges(A.shape[0], noise.row, noise.col, factor(noise.data))


def _extended(A: csr_array, labels: Array) -> csr_array:
    """The partition as a cover, with the further memberships."""
    from silencer.results.edge_statistics import ties_to_communities  # numba is slow to import

    cover = partition = partition_cover(labels)
    own, degree = np.full(len(labels), -1), np.diff(A.indptr)
    own[labels >= 0] = partition.indices
    inside = labels.repeat(degree) == labels[A.indices]
    at_home = csr_array((A.data * inside, A.indices, A.indptr), A.shape).sum(axis=1)
    of_members = at_home @ partition / partition.sum(axis=0)
    for _ in range(_ROUNDS):
        nodes, others, hits, trials = ties_to_communities(
            A, cover, own, _LEAST_SHARE * at_home, _LEAST_SHARE * of_members
        )
        volume = degree @ cover
        chance = np.minimum(volume[others] / np.maximum(degree.sum() - volume[own[nodes]], 1), 1)
        joins = bdtrc(hits - 1, trials, chance) * len(volume) < _SIGNIFICANCE
        further = np.ones(joins.sum()), (nodes[joins], others[joins])
        cover = partition + csr_array(further, cover.shape)
    return cover


def _shares(A: csr_array, cover: csr_array, nodes: Array, columns: Array) -> Array:
    """The share of each node's edge weight that goes to the members of a community."""
    if not len(nodes):
        return np.zeros(0)
    distinct, rows = np.unique(nodes, return_inverse=True)
    A = A[distinct]
    return np.minimum((A @ cover)[rows, columns] / np.maximum(A.sum(axis=1)[rows], 1e-300), 1)
