"""Heat maps of W, for a run's artifacts and for reports."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.sparse import csr_array

from silencer.core.adjacency import Array

#: White for the weight 1, and dark blue for 0.
SHADES: dict[str, Any] = {"cmap": "Blues_r", "vmin": 0, "vmax": 1}
_WIDTH = 400
_font = cache(lambda: ImageFont.load_default(12))


def heat_map(silenced: csr_array) -> Array:
    """The dense W from 1 - W, shrunk to cells that each show their lowest weight."""
    entries, (rows, columns) = silenced.tocoo(), silenced.shape
    grid = np.zeros((min(rows, _WIDTH), min(columns, _WIDTH)), dtype=np.float32)
    row = entries.row.astype(np.int64) * grid.shape[0] // rows
    column = entries.col.astype(np.int64) * grid.shape[1] // columns
    np.maximum.at(grid.ravel(), row * grid.shape[1] + column, entries.data)
    return 1 - grid


def silencing_rounds(rounds: dict[int, csr_array]) -> list[int]:
    """The numbers of the rounds that silence anything, or else of the first."""
    return [number for number, silenced in rounds.items() if silenced.nnz] or list(rounds)[:1]


def save_heat_maps(rounds: dict[int, csr_array], folder: Path) -> None:
    """Draw the first, the middle and the last of the rounds that silence anything."""
    numbers = silencing_rounds(rounds)
    for number in {numbers[0], numbers[len(numbers) // 2], numbers[-1]}:
        picture = _picture(rounds[number], f"The weights W in round {number}")
        picture.save(folder / f"round_{number:03d}.png", compress_level=1)


def _picture(silenced: csr_array, title: str) -> Image.Image:
    """Drawn with Pillow, because three matplotlib figures would double a small job's time."""
    from matplotlib import colormaps

    rows, columns = silenced.shape
    left, top, height = 70, 50, _WIDTH if rows == columns else _WIDTH // 3
    right, bottom = left + _WIDTH, top + height
    picture = Image.new("RGB", (right + 110, bottom + 45), "white")
    draw = ImageDraw.Draw(picture)

    def shade(W: Array, x: int, width: int) -> None:
        colours = Image.fromarray(colormaps[SHADES["cmap"]](W, bytes=True))
        picture.paste(colours.resize((width, height), Image.Resampling.NEAREST), (x, top))
        draw.rectangle((x - 1, top - 1, x + width, bottom), outline="black")

    def write(x: float, y: float, text: object, anchor: str) -> None:
        draw.text((x, y), str(text), "black", _font(), anchor)

    shade(heat_map(silenced), left, _WIDTH)
    shade(np.linspace(1, 0, height)[:, None], right + 20, 14)
    write(left + _WIDTH / 2, 10, title, "ma")
    write(left + _WIDTH / 2, bottom + 22, "node", "ma")
    write(left - 6, top - 6, "node" if rows == columns else "community", "rd")
    for column in {0, columns // 2, columns - 1}:
        write(left + (column + 0.5) * _WIDTH / columns, bottom + 4, column, "ma")
    for row in {0, rows // 2, rows - 1}:
        write(left - 6, top + (row + 0.5) * height / rows, row, "rm")
    for weight, text in {1: "1 kept", 0.5: "0.5", 0: "0 silenced"}.items():
        write(right + 40, bottom - weight * height, text, "lm")
    return picture
