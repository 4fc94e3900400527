"""Likeness in those directions of the attributes along which neighbours are alike."""

import numpy as np
from scipy.linalg import eigh

from silencer.core.adjacency import Array
from silencer.measurer.features import Feature
from silencer.measurer.likeness import is_known, likeness, unit_rows
from silencer.measurer.paths import Pairs

_FOLDS = 4
_DIRECTIONS = 32


def relevant_likeness(rows: Array, degree: Array, i: Array, j: Array) -> Feature:
    """The cosine of two `rows` after canonical correlation between the ends of the edges (i, j).

    Directions that were fitted on an edge make its ends look alike even if it is false. So the
    pairs fall into folds, and those of each fold get directions fitted on the other folds' edges.
    """
    known, n = is_known(rows), len(rows)
    # A node counts less the more edges it has, so that hubs do not decide alone.
    scale = (known / np.sqrt(degree + degree.mean()))[:, None].astype(np.float32)
    ends = np.concatenate([i, j])
    mass = scale[ends, 0] ** 2 + 1e-20
    centred = (rows - mass @ rows[ends] / mass.sum()) * known[:, None]
    X, Y = centred[i] * scale[i], centred[j] * scale[j]
    within = X.T @ X + Y.T @ Y
    # The ridge keeps directions with next to no variance from fitting by chance.
    within += (np.trace(within) / len(within) + 1e-6) * np.eye(len(within))

    def projected(fold: int) -> Array:
        others = (i + j) % _FOLDS != fold
        across = X[others].T @ Y[others]
        correlations, directions = eigh(across + across.T, within)
        return unit_rows(centred @ (directions * correlations.clip(0))[:, -_DIRECTIONS:])

    table = np.vstack([projected(fold) for fold in range(_FOLDS)])

    def feature(pairs: Pairs) -> Array:
        offset = (pairs.i + pairs.j) % _FOLDS * n
        return likeness(table, offset + pairs.i, offset + pairs.j)

    return feature
