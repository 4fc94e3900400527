"""Labels by k-means, and the numbering of labels that rivals share with the core."""

import numpy as np
from threadpoolctl import ThreadpoolController

from silencer.compute.quiet import ignoring
from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Adjacency, Array, degrees


def tidy(A: Adjacency, labels: Array) -> Array:
    """Number the communities from 0 without gaps, and give isolated nodes -1."""
    placed = (degrees(A) > 0) & (labels >= 0)
    numbered = np.full(len(labels), -1)
    numbered[placed] = np.unique(labels[placed], return_inverse=True)[1]
    return numbered


def k_means(rows: Array, chosen: Array, k: int, restarts: int, rng: np.random.Generator) -> Array:
    """Labels from 0 for the `chosen` rows, and -1 for the others."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    means = KMeans(min(k, chosen.sum()), n_init=restarts, random_state=rng.integers(2**31))
    labels = np.full(len(rows), -1)
    # OpenMP's threads hang in a forked process, and on busy cores mostly wait for each other.
    openmp = ThreadpoolController().select(user_api="openmp")
    # Fewer than k distinct rows just give fewer communities.
    with openmp.limit(limits=1), serial_blas(), ignoring(ConvergenceWarning):
        labels[chosen] = np.unique(means.fit_predict(rows[chosen]), return_inverse=True)[1]
    return labels
