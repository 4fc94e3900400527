"""The hand-written products and sums against SciPy's and NumPy's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from silencer.compute import products, threads
from silencer.paper.models.updates import inner, rescale


@pytest.mark.parametrize("large", [False, True])
@given(st.integers(0, 999), st.integers(1, 150), st.sampled_from([0, 0.05, 0.5, 1]))
def test_the_products_are_scipys(large, seed, width, density):
    rng = np.random.default_rng(seed)
    S = random_array((37, 23), density=density, format="csr", dtype=np.float32, rng=rng)
    X, Y = rng.random((37, width), np.float32), rng.random((23, width), np.float32)
    with pytest.MonkeyPatch.context() as patch:
        if large:  # the path of a large graph, which goes in blocks
            patch.setattr(threads, "_BLOCK_WORK", 1)
        np.testing.assert_allclose(products.multiply(S, Y), S @ Y, rtol=1e-5)
        np.testing.assert_allclose(products.multiply_transposed(S, X), S.T @ X, rtol=1e-5)
        expected = (X @ Y.T)[S.tocoo().coords]
        np.testing.assert_allclose(products.sample_product(S, X, Y), expected, rtol=1e-5)


def test_prefetching_changes_no_product():
    rng = np.random.default_rng(0)
    S = random_array((50, 40_000), density=0.001, format="csr", dtype=np.float32, rng=rng)
    Y = rng.random((40_000, 32), np.float32)
    assert Y.nbytes > products.CACHE_BYTES
    np.testing.assert_allclose(products.multiply(S, Y), S @ Y, rtol=1e-5)


def test_the_update_and_the_inner_product_are_numpys():
    X, numerator, denominator = np.random.default_rng(0).random((3, 50, 7), np.float32)
    assert inner(X, numerator) == pytest.approx(np.sum(X.astype(float) * numerator), rel=1e-12)
    expected = X * numerator / denominator
    rescale(X, numerator, denominator)
    np.testing.assert_allclose(X, expected, rtol=1e-5)
