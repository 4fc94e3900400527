"""The vectors in registers against NumPy, at the ends of rows and of arrays too."""

import numba
import numpy as np
import pytest

from silencer.compute import simd


@numba.njit
def doubled_part(values, start, count, span, out):
    row = simd.load(values, start, span)
    simd.store(out, 1, count, simd.plus(row, 1.0, row))
    kept = simd.first(row, count)
    return simd.dot(kept, row), simd.lane(row, 0), simd.positives(kept)


@pytest.mark.parametrize("width", [3, 40, 50])
def test_lanes_touch_only_the_entries_asked_for(width):
    values = np.random.default_rng(0).normal(size=100).astype(np.float32)
    for start in 0, 100 - width:
        row, out = values[start : start + width], np.full(80, 7, np.float32)
        square, first, bits = doubled_part(values, start, width, simd.span_for(width), out)
        assert out.tolist() == [7, *(2 * row), *[7] * (79 - width)]
        assert square == pytest.approx(row @ row, rel=1e-5)
        assert first == row[0]
        assert bits == sum(1 << int(place) for place in np.flatnonzero(row > 0))
