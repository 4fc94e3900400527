"""Compiling kernels, and running them on blocks of rows in threads.

Kernels release the GIL and run in a plain thread pool. Unlike numba's ``parallel=True``, this
compiles quickly, survives a fork and does not spin while other jobs need the cores.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])

# Handing a block to a thread costs about 50 microseconds, or this many multiply-adds.
_BLOCK_WORK = 1_000_000
_MOST_BLOCKS = 16


def kernel(function: Function) -> Function:
    """Compile on first use. NaN and infinity keep their meaning.

    The code is cached beside the source or, if that is read-only, in the user's cache folder.
    """
    options = {"reassoc", "contract", "arcp", "nsz"}
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=options)(function)
    with suppress(RuntimeError):  # nowhere is writable, so every process compiles
        compiled.enable_caching()
    return cast(Function, compiled)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # NUMBA_NUM_THREADS follows the CPU affinity, and joblib sets it to each job's share.
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def in_threads(function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """``list(map(function, *arguments))`` on the shared pool. Calls must not nest."""
    return list(_pool(os.getpid()).map(function, *arguments))


def over_rows(function: Callable[..., Any], rows: int, work: float, *arguments: Any) -> list[Any]:
    """Call ``function(start, stop, *arguments)`` on blocks that cover ``range(rows)``.

    `work` is roughly the multiply-adds in all. The blocks depend on it and not on the number of
    threads, so that sums over blocks are the same on every machine.
    """
    blocks = 2 * int(min(work // (2 * _BLOCK_WORK), _MOST_BLOCKS // 2))
    if not blocks:
        return [function(0, rows, *arguments)]
    bounds = [rows * block // blocks for block in range(blocks + 1)]
    return in_threads(lambda start, stop: function(start, stop, *arguments), bounds, bounds[1:])


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def serial_blas() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread: its idle threads spin, and starve the kernels' threads."""
    return _libraries().limit(limits=1, user_api="blas")
