"""Running kernels on blocks of rows in threads.

Kernels release the GIL and run in a plain thread pool. Unlike numba's ``parallel=True``, this
compiles quickly, survives a fork and does not spin while other jobs need the cores.
"""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from threading import Lock
from typing import Any

import numba
from threadpoolctl import ThreadpoolController

# Handing a block to a thread costs about 50 microseconds, or this many multiply-adds.
_BLOCK_WORK = 1_000_000
_MOST_BLOCKS = 16
# This follows the CPU affinity, and joblib sets it to each job's share.
_THREADS = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(_THREADS - 1, 1))


def in_threads(function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """``list(map(function, *arguments))``, shared between the caller and the pool."""
    calls = deque(enumerate(zip(*arguments, strict=False)))
    results: list[Any] = [None] * len(calls)

    def work() -> None:
        try:
            while (call := _next(calls)) is not None:
                results[call[0]] = function(*call[1])
        finally:
            calls.clear()  # after an error or Ctrl-C, the other threads stop too

    helpers = [_pool(os.getpid()).submit(work) for _ in range(min(_THREADS, len(calls)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def _next(calls: deque[Any]) -> Any:
    with suppress(IndexError):
        return calls.popleft()
    return None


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


@cache
def _libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded by now)

    return ThreadpoolController()


class _SerialBlas:
    """The limit is the whole process's, so the first to enter sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._inside, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()


_SERIAL_BLAS = _SerialBlas()


def serial_blas() -> AbstractContextManager[None]:
    """Keep BLAS to one thread: its idle threads spin, and starve the kernels' threads."""
    return _SERIAL_BLAS
