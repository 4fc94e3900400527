"""The labelling convention that rivals share with the core."""

import numpy as np

from silencer.core.adjacency import Adjacency, Array, degrees


def tidy(A: Adjacency, labels: Array) -> Array:
    """Number the communities from 0 without gaps, and give isolated nodes -1."""
    placed = (degrees(A) > 0) & (labels >= 0)
    numbered = np.full(len(labels), -1)
    numbered[placed] = np.unique(labels[placed], return_inverse=True)[1]
    return numbered
