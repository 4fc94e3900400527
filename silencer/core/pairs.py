"""Unordered pairs of nodes, each coded as one number."""

import numpy as np

from silencer.core.adjacency import Array


def pair_codes(n: int, ends: Array, other_ends: Array) -> Array:
    """One number for each unordered pair of nodes."""
    return np.minimum(ends, other_ends).astype(np.int64) * n + np.maximum(ends, other_ends)


def contains(ordered: Array, codes: Array) -> Array:
    """``np.isin(codes, ordered)`` without sorting `ordered` again."""
    if not len(ordered):
        return np.zeros(len(codes), dtype=bool)
    return ordered.take(np.searchsorted(ordered, codes), mode="clip") == codes
