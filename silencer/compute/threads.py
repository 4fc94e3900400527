"""Running kernels on blocks of rows in threads.

Kernels release the GIL and run in a plain thread pool. Unlike numba's ``parallel=True``, this
compiles quickly, survives a fork and does not spin while other jobs need the cores.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial, reduce
from operator import call, iadd
from typing import Any

import numba
from threadpoolctl import ThreadpoolController

# Handing a block to a thread costs about 50 microseconds, or this many multiply-adds.
_BLOCK_WORK = 1_000_000
_MOST_BLOCKS = 16
_SLICE = 1 << 16
# This follows the CPU affinity, and joblib sets it to each job's share.
_THREADS = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


@cache
def _pool(process: int) -> futures.Executor:
    return futures.ThreadPoolExecutor(max(_THREADS - 1, 1))


def in_threads(function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """``list(map(function, *arguments))``, shared between the caller and the pool."""
    calls = list(enumerate(partial(function, *call) for call in zip(*arguments, strict=False)))
    waiting = iter(calls)
    results: dict[int, Any] = {}

    def work() -> None:
        try:
            for place, task in waiting:
                results[place] = task()
        finally:
            calls.clear()  # after an error or Ctrl-C, the other threads stop too

    helpers = []
    with suppress(RuntimeError):  # once the main thread has ended, pools take no work
        helpers = [_pool(os.getpid()).submit(work) for _ in range(min(_THREADS, len(calls)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    # A busy pool still refers to a cancelled `work`, and through it to `results`, so empty that.
    return [results.pop(place) for place in range(len(results))]


def side_by_side(*tasks: Callable[[], Any]) -> list[Any]:
    """The results of the `tasks`, which run in threads."""
    return in_threads(call, tasks)


def over_rows(function: Callable[..., Any], rows: int, work: float, *arguments: Any) -> list[Any]:
    """Call ``function(start, stop, *arguments)`` on blocks that cover ``range(rows)``.

    `work` is roughly the multiply-adds in all. The blocks depend on it and not on the number of
    threads, so that sums over blocks are the same on every machine.
    """
    blocks = 2 * int(min((work / (2 * _BLOCK_WORK)) ** 0.5, _MOST_BLOCKS // 2))
    if not blocks:
        return [function(0, rows, *arguments)]
    bounds = [rows * block // blocks for block in range(blocks + 1)]
    return in_threads(lambda start, stop: function(start, stop, *arguments), bounds, bounds[1:])


def in_slices(function: Callable[[slice], Any], length: int) -> list[Any]:
    """Call `function` on slices that cover ``range(length)``, in threads.

    They are so short that NumPy's temporary arrays stay in the cache.
    """
    starts = range(0, length or 1, _SLICE)
    return in_threads(function, [slice(start, min(start + _SLICE, length)) for start in starts])


def summed_over_rows(function: Callable[..., Any], rows: int, work: float, *arguments: Any) -> Any:
    """The sum of the arrays that `over_rows` returns."""
    return reduce(iadd, over_rows(function, rows, work, *arguments))


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded by now)

    return ThreadpoolController().select(user_api="blas")


@cache
def _limiting(process: int) -> threading.Lock:
    return threading.Lock()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread: its idle threads spin, and starve the kernels' threads.

    On two busy cores, `auto` takes 1.5 CPU seconds on pubmed with this, and 4 or more without.
    """
    with ExitStack() as limit:
        # Of two overlapping calls, the second must not note the first's limit and restore it.
        with _limiting(os.getpid()):
            if any(library["num_threads"] != 1 for library in _blas().info()):
                limit.enter_context(_blas().limit(limits=1))
        yield
