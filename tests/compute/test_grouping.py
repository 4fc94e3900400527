"""The kernels on labels against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from silencer.compute.grouping import community_totals, compact, grouped, members, sizes, totals
from silencer.compute.prefetch import aligned


@given(st.lists(st.integers(0, 300), min_size=1, max_size=50))
def test_they_give_what_numpy_gives(labels):
    labels, values = np.array(labels), np.arange(len(labels)) ** 2
    order = np.argsort(labels, kind="stable")
    assert np.array_equal(sizes(labels), np.bincount(labels))
    assert np.array_equal(totals(labels, values), np.bincount(labels, values))
    assert np.array_equal(community_totals(labels, values), (labels[:, None] == labels) @ values)
    assert np.array_equal(compact(labels), np.unique(labels, return_inverse=True)[1])
    assert np.array_equal(members(labels)[0], np.append(0, np.bincount(labels).cumsum()))
    assert np.array_equal(members(labels)[1], order)
    assert np.array_equal(grouped(labels, values)[1], values[order])


@given(st.integers(1, 99))
def test_an_aligned_array_starts_at_a_cache_line(rows):
    X = aligned(rows, 8)
    assert X.shape == (rows, 8) and X.flags.c_contiguous and X.ctypes.data % 64 == 0
