"""Covers: communities that may overlap, as a sparse matrix of nodes by communities."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from silencer.core.adjacency import Array


def cover_of(n: int, members: Array, groups: Array) -> csr_array:
    """The 0/1 cover of `n` nodes from a list of memberships, with a column per distinct group."""
    distinct, columns = np.unique(groups, return_inverse=True)
    return csr_array((np.ones(len(members)), (members, columns)), (n, len(distinct))).sign()


def partition_cover(labels: Array) -> csr_array:
    """A node with the label -1 is in no community."""
    placed = np.flatnonzero(labels >= 0)
    return cover_of(len(labels), placed, labels[placed])


def sole_classes(cover: csr_array) -> Array:
    """Class numbers from 0 for the nodes in exactly one group, and -1 for the others."""
    single, classes = np.diff(cover.indptr) == 1, np.full(cover.shape[0], -1)
    classes[single] = np.unique(cover.indices[cover.indptr[:-1][single]], return_inverse=True)[1]
    return classes


def cover_agreement(truth: csr_array, found: csr_array) -> dict[str, float]:
    """`cover_f1` and `onmi`, on the nodes that are in some true group.

    The first is the mean F1 of each community with its best match, averaged over both ways (Yang
    and Leskovec 2013). The second is the overlapping NMI of McDaid et al. 2011, over the larger
    entropy.
    """
    known = np.flatnonzero(np.diff(truth.indptr))
    X, Y = (_without_empty(cover[known]) for cover in (truth, found))
    if not X.nnz or not Y.nnz:
        return {"cover_f1": 0.0, "onmi": 0.0}
    shared, x, y = (X.T @ Y).tocoo(), X.sum(axis=0), Y.sum(axis=0)
    f1 = shared.copy()
    f1.data = 2 * shared.data / (x[shared.row] + y[shared.col])
    mean_f1 = float(f1.max(axis=0).mean() + f1.max(axis=1).mean()) / 2

    n = len(known)
    entropies = _entropy(x, n).sum(), _entropy(y, n).sum()
    left = _unexplained(shared.tocsr(), x, y, n) + _unexplained(shared.T.tocsr(), y, x, n)
    # Without any entropy, every community of both covers holds all nodes.
    onmi = (sum(entropies) - left) / 2 / max(entropies) if max(entropies) else 1.0
    return {"cover_f1": mean_f1, "onmi": float(np.clip(onmi, 0, 1))}


def _without_empty(cover: csr_array) -> csr_array:
    return cover_of(cover.shape[0], *cover.nonzero())


def _entropy(sizes: Array, n: int) -> Array:
    return entr(sizes / n) + entr(1 - sizes / n)


def _unexplained(shared: csr_array, x: Array, y: Array, n: int) -> float:
    """H(X | Y): over the communities of X, the least entropy that one of Y leaves."""

    def conditional(both: Array, a: Array, b: Array) -> Array:
        agree = entr(both / n) + entr((n - a - b + both) / n)
        differ = entr((a - both) / n) + entr((b - both) / n)
        # A community must not be explained by its complement.
        return np.where(agree >= differ, agree + differ - _entropy(b, n), np.inf)

    least, pairs = _entropy(x, n), shared.tocoo()
    np.minimum.at(least, pairs.row, conditional(pairs.data, x[pairs.row], y[pairs.col]))
    # Disjoint communities pass that test only if one holds over a quarter of the nodes. Few do.
    for row in np.flatnonzero(x > n / 4):
        least[row] = min(least[row], conditional(shared[[row]].toarray()[0], x[row], y).min())
    for column in np.flatnonzero(y > n / 4):
        least = np.minimum(least, conditional(shared[:, [column]].toarray()[:, 0], x, y[column]))
    return float(least.sum())
