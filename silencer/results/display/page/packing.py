"""Data as text that a page can hold. `unpack` in script/packing.js reads it.

Arrays of numbers leave the JSON for a string of bytes: first the lowest byte of every entry, then
the next. The high bytes are nearly all alike, so they compress well.
"""

import base64
import json
import zlib
from dataclasses import dataclass

import numpy as np

from silencer.core.adjacency import Array


@dataclass(frozen=True)
class Rounded:
    """Numbers that are kept to so many decimals. NaN is read as null."""

    values: Array
    decimals: int


def pack(data: object) -> str:
    """Two parts in Base64 with a space between: the JSON, and the bytes of its arrays."""
    planes = bytearray()

    def set_aside(array: Array | Rounded) -> dict[str, list[int]]:
        values, decimals = (
            (array.values, array.decimals) if isinstance(array, Rounded) else (array, 0)
        )
        scaled = np.rint(np.asarray(values, np.float64) * 10**decimals)
        # The code 0 stands for NaN.
        offset = int(np.nanmin(scaled, initial=0)) - 1
        codes = np.fmax(scaled - offset, 0).astype("<u8")
        start, width = len(planes), -(-int(codes.max(initial=1)).bit_length() // 8)
        planes.extend(codes.view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes())
        return {"packed": [start, len(codes), width, offset, 10**decimals]}

    text = json.dumps(data, separators=(",", ":"), default=set_aside, allow_nan=False)
    # Looking only for runs of one byte is several times as fast, and no larger, on these planes.
    runs = zlib.compressobj(strategy=zlib.Z_RLE)
    parts = zlib.compress(text.encode()), runs.compress(planes) + runs.flush()
    return " ".join(base64.b64encode(part).decode() for part in parts)
