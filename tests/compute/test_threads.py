import warnings
from concurrent.futures import ThreadPoolExecutor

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


def test_blas_gets_its_threads_back_after_two_overlapping_calls():
    # Only a limit that no live thread has set leaves every thread free to change it.
    with ThreadPoolExecutor(1) as setter:
        earlier = setter.submit(threadpool_limits, 2, "blas").result()
    first, second = serial_blas(), serial_blas()
    try:
        with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
            one.submit(first.__enter__).result()
            other.submit(second.__enter__).result()
            assert blas_threads() == {1}
            one.submit(first.__exit__, None, None, None).result()
            other.submit(second.__exit__, None, None, None).result()
            assert blas_threads() == {2}
    finally:
        with ThreadPoolExecutor(1) as setter:
            setter.submit(earlier.restore_original_limits).result()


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
