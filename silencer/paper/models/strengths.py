"""Evening out a weighted graph before it is factorised."""

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import degrees

_STEPS = 2


def even_strengths(A: csr_array) -> csr_array:
    """`A` with each node's total weight brought towards its number of edges, by Sinkhorn's steps.

    A squared loss fits the nodes with the most weight and overlooks those whose edges are
    all light, as many are after silencing. Scaling by node keeps the contrast among a node's edges.
    """
    if not np.ptp(A.data):
        return A
    counts = np.diff(A.indptr)
    for _ in range(_STEPS):
        scale = np.sqrt(counts / np.where(counts, degrees(A), 1))
        weights = A.data * (np.repeat(scale, counts) * scale[A.indices])
        A = csr_array((weights, A.indices, A.indptr), A.shape)
    return A
