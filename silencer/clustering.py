"""`auto` as a scikit-learn clusterer."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from silencer.api import detect
from silencer.core.errors import require, require_choice
from silencer.core.graph import Graph
from silencer.core.seeds import RandomState
from silencer.io import read_graph

_LAYOUTS = {"nearest_neighbors": "features", "precomputed": "matrix"}


class AutoClustering(ClusterMixin, BaseEstimator):
    """Cluster rows by the communities of their neighbour graph, with nothing to tune.

    Parameters
    ----------
    n_communities : int, optional
        Without it, the number of clusters is chosen from the data.
    affinity : {"nearest_neighbors", "precomputed"}
        "nearest_neighbors" joins each row to its nearest, as ``layout="features"`` does.
        "precomputed" takes a square matrix of similarities, dense or sparse, and not of distances.
    random_state : int, RandomState, Generator or None
        The seed. None draws a new one for each fit.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster, from 0. -1 marks a row that is joined to no other.
    n_communities_ : int
        The number of clusters.
    result_ : Result
        All that `detect` finds, such as each row's confidence and the coarser and finer levels.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from silencer import AutoClustering
    >>> X, _ = make_blobs(200, n_features=5, centers=4, random_state=0)
    >>> AutoClustering().fit(X).n_communities_
    4
    """

    def __init__(
        self,
        n_communities: int | None = None,
        affinity: str = "nearest_neighbors",
        random_state: RandomState = 0,
    ) -> None:
        self.n_communities = n_communities
        self.affinity = affinity
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of `X`, in which NaN is a missing feature. `y` is ignored."""
        require_choice("affinity", self.affinity, _LAYOUTS)
        given = self.affinity == "precomputed"
        finite = given or "allow-nan"
        X = validate_data(
            self, X, accept_sparse="csr", ensure_all_finite=finite, ensure_min_samples=2
        )
        require(
            not given or X.shape[0] == X.shape[1],
            f"a precomputed affinity must be square, and has the shape {X.shape}",
        )
        require(not given or X.min() >= 0, "Negative values in data: an affinity must be 0 or more")
        graph = read_graph(X, layout=_LAYOUTS[self.affinity])
        if given:
            graph = replace(graph, geometric=_joins_nearest(graph))
        self.result_ = detect(graph, self.n_communities, self.random_state)
        self.labels_, self.n_communities_ = self.result_.labels, self.result_.n_communities
        return self

    def __sklearn_tags__(self) -> Tags:
        tags, given = super().__sklearn_tags__(), self.affinity == "precomputed"
        tags.input_tags.sparse, tags.input_tags.allow_nan = True, not given
        tags.input_tags.pairwise = tags.input_tags.positive_only = given
        return tags


def _joins_nearest(graph: Graph) -> bool:
    """In a graph of k nearest neighbours no node has fewer than k edges, and many have just k."""
    degree = np.diff(graph.sparse("AutoClustering").indptr)
    least = degree.min()
    return bool(2 < least < graph.n_nodes / 2 and (degree == least).sum() > 1 + len(degree) / 100)
