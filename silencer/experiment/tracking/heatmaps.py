"""Heat maps of W, for a run's artifacts and for reports."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from silencer.core.adjacency import Array

#: White for the weight 1, and dark blue for 0.
SHADES: dict[str, Any] = {"cmap": "Blues_r", "vmin": 0, "vmax": 1}
_WIDTH = 400


def heat_map(silenced: csr_array) -> Array:
    """The dense W from 1 - W, shrunk to cells that each show their lowest weight."""
    entries, (rows, columns) = silenced.tocoo(), silenced.shape
    grid = np.zeros((min(rows, _WIDTH), min(columns, _WIDTH)), dtype=np.float32)
    row = entries.row.astype(np.int64) * grid.shape[0] // rows
    column = entries.col.astype(np.int64) * grid.shape[1] // columns
    np.maximum.at(grid.ravel(), row * grid.shape[1] + column, entries.data)
    return 1 - grid


def save_heat_maps(rounds: dict[int, csr_array], folder: Path) -> None:
    """Draw the first, the middle and the last of the rounds that silence anything."""
    numbers = [number for number, silenced in rounds.items() if silenced.nnz] or list(rounds)[:1]
    for number in numbers and {numbers[0], numbers[len(numbers) // 2], numbers[-1]}:
        from matplotlib.image import imsave  # a whole figure would double a small job's time

        W = heat_map(rounds[number])
        height = _WIDTH if W.shape[0] == W.shape[1] else _WIDTH // 3
        cell = np.ones((max(height // W.shape[0], 1), _WIDTH // W.shape[1]), dtype=np.float32)
        path = folder / f"round_{number:03d}.png"
        imsave(path, np.kron(W, cell), **SHADES, pil_kwargs={"compress_level": 1})
