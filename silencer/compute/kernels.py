"""Compiling kernels with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from silencer.compute.hashing import code_hash

Function = TypeVar("Function", bound=Callable[..., Any])


class _Compiling(event.Listener):
    """Lifts NUMBA_DISABLE_JIT while a kernel is made or compiled; the user's code keeps it.

    Kernels cannot run as plain Python, which has other integers and no vector instructions.
    """

    def __init__(self) -> None:
        self._saved: list[int] = []

    def on_start(self, _: event.Event) -> None:
        self._saved.append(vars(numba.config)["DISABLE_JIT"])
        vars(numba.config)["DISABLE_JIT"] = 0

    def on_end(self, _: event.Event) -> None:
        vars(numba.config)["DISABLE_JIT"] = self._saved.pop()


if vars(numba.config)["DISABLE_JIT"]:
    event.register("numba:compiler_lock", _Compiling())


def kernel(function: Function) -> Function:
    """Compile a function that works only on the arrays that it is given.

    It counts no references. numba would do that at each call of another kernel, with atomic
    instructions for which the threads contend.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that makes arrays or lists of its own."""
    return _compiled(function)


def _compiled(function: Function, **options: Any) -> Function:
    """Compiled on first use. NaN and infinity keep their meaning.

    The code is cached beside the source or, if that is read-only, in the user's cache folder.
    """
    # numba notices an edit to the kernel's own file, but not to a kernel or constant that it takes
    # from another. It names its cache after the function, so the name carries a hash of them all.
    function.__qualname__ += f"_{code_hash([function.__module__])}"
    options["fastmath"] = {"reassoc", "contract", "arcp", "nsz"}
    with global_compiler_lock:
        compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # nowhere is writable, so every process compiles
        compiled.enable_caching()
    return cast(Function, compiled)
