"""Heat maps of W. Pillow draws one in milliseconds, where matplotlib would double a job's cost."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.sparse import csr_array

from silencer.core.adjacency import Array

_WIDTH, _MARGIN = 600, 40
_SHADES = np.linspace((245, 245, 245), (140, 10, 30), 255)
_INK, _PAPER = 255, 0


def pooled(silenced: csr_array, most: int) -> Array:
    """The dense 1 - W, shrunk to at most `most` cells a side that each show their maximum."""
    entries, (rows, columns) = silenced.tocoo(), silenced.shape
    grid = np.zeros((min(rows, most), min(columns, most)), dtype=np.float32)
    row = entries.row.astype(np.int64) * grid.shape[0] // rows
    column = entries.col.astype(np.int64) * grid.shape[1] // columns
    np.maximum.at(grid.ravel(), row * grid.shape[1] + column, entries.data)
    return grid


def save_heatmaps(rounds: dict[int, csr_array], folder: Path) -> None:
    """Draw the first, the middle and the last of the rounds that silence anything."""
    numbers = [number for number, silenced in rounds.items() if silenced.nnz] or list(rounds)[:1]
    for number in numbers and {numbers[0], numbers[len(numbers) // 2], numbers[-1]}:
        _draw(rounds[number], number).save(folder / f"round_{number:03d}.png", compress_level=1)


def _draw(silenced: csr_array, number: int) -> Image.Image:
    rows, columns = silenced.shape
    height, kind = (_WIDTH, "nodes") if rows == columns else (_WIDTH // 3, "communities")
    image = Image.new("P", (_WIDTH + 2 * _MARGIN, height + 3 * _MARGIN), _PAPER)
    image.putpalette(
        np.vstack([(255, 255, 255), _SHADES[1:], (0, 0, 0)]).astype(np.uint8).tobytes()
    )

    def paste(shares: Array, size: tuple[int, int], top: int) -> None:
        shades = Image.fromarray((1 + 253 * shares).astype(np.uint8))
        image.paste(shades.resize(size, Image.Resampling.NEAREST), (_MARGIN, top))

    paste(pooled(silenced, height), (_WIDTH, height), _MARGIN)
    legend = height + 3 * _MARGIN // 2
    paste(np.linspace(0, 1, 100)[None], (_WIDTH // 3, 12), legend)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    title = f"W in round {number}: {rows} {kind} x {columns} nodes, {silenced.nnz} weights below 1"
    draw.text((_MARGIN, _MARGIN // 3), title, _INK, font)
    draw.text((_MARGIN, legend + 16), "1 (kept)", _INK, font)
    draw.text((_MARGIN + _WIDTH // 3, legend + 16), "0 (silenced)", _INK, font, anchor="ra")
    return image
