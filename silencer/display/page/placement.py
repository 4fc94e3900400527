"""Positions for discs, so that linked ones lie near each other and none overlap."""

import networkx
import numpy as np

from silencer.core.adjacency import Array

_SQUEEZES = 120
_RELEASES = 60


def spring(weights: Array) -> Array:
    """Positions within ±1, as complex numbers, for a dense matrix of link weights."""
    if len(weights) < 2:
        return np.zeros(len(weights), complex)
    network = networkx.from_numpy_array(weights / (weights.max() or 1))
    layout = networkx.spring_layout(network, seed=0, iterations=100, method="force")
    return np.array(list(layout.values())) @ [1, 1j]


def pack(start: Array, radii: Array, aspect: float = 1) -> Array:
    """Draw the discs together from `start`, into a heap about `aspect` times as wide as high."""
    reach = radii[:, None] + radii
    # A heavy disc yields less to a light one.
    give = radii**2 / (radii[:, None] ** 2 + radii**2)
    centres = 1.5 * np.linalg.norm(radii) * (start + 1e-3 * np.exp(2.4j * np.arange(len(radii))))
    for step in range(_SQUEEZES + _RELEASES):
        centres -= np.average(centres, weights=radii**2)
        if step < _SQUEEZES:
            pull = 0.06 * (1 - step / _SQUEEZES)
            centres -= pull * (centres.real / aspect**2 + 1j * centres.imag)
        offsets = centres[:, None] - centres
        distances = np.abs(offsets) + 1e-9
        centres += 0.8 * (give * np.maximum(reach - distances, 0) * offsets / distances).sum(axis=1)
    return centres
