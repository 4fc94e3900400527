"""Sorting nodes by their labels, in linear time."""

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array


def members(labels: Array) -> tuple[Array, Array]:
    """`bounds` and `nodes`, such that community c is ``nodes[bounds[c] : bounds[c + 1]]``.

    SciPy transposes by a counting sort: 2 ms for a million nodes, where NumPy's sort takes 67 ms.
    """
    n = len(labels)
    entries = np.ones(n, bool), labels.astype(np.int32), np.arange(n + 1, dtype=np.int32)
    by_community = csr_array(entries).tocsc()
    return by_community.indptr, by_community.indices.view(np.uint32)
