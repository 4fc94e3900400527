import warnings

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from silencer.compute.quiet import ignoring
from silencer.compute.threads import serial_blas


def blas_threads():
    return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}


def overlap(first, second, observe):
    """What is seen after each of two contexts ends, when they end in the order begun."""
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    during = observe()
    second.__exit__(None, None, None)
    return during, observe()


def test_blas_gets_its_threads_back_when_the_last_of_two_overlapping_calls_ends():
    with threadpool_limits(2, "blas"):
        assert overlap(serial_blas(), serial_blas(), blas_threads) == ({1}, {2})


@pytest.mark.parametrize(
    "contexts",
    [
        (ignoring, ignoring),
        (ignoring, warnings.catch_warnings),
        (warnings.catch_warnings, ignoring),
    ],
)
def test_overlapping_calls_leave_the_warnings_filters_as_they_were(contexts):
    before = list(warnings.filters)
    assert overlap(*(make() for make in contexts), lambda: list(warnings.filters))[1] == before


def test_only_the_named_warnings_are_hidden():
    with pytest.warns(Warning) as shown:
        with ignoring(FutureWarning):
            warnings.warn("hidden", FutureWarning, stacklevel=1)
            warnings.warn("other", UserWarning, stacklevel=1)
        warnings.warn("later", FutureWarning, stacklevel=1)
    assert [str(warning.message) for warning in shown] == ["other", "later"]
