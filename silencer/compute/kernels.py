"""Compiling kernels with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from silencer.compute.hashing import code_hash

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use. NaN and infinity keep their meaning.

    The code is cached beside the source or, if that is read-only, in the user's cache folder.
    """
    # numba notices an edit to the kernel's own file, but not to a kernel or constant that it takes
    # from another. It names its cache after the function, so the name carries a hash of them all.
    function.__qualname__ += f"_{code_hash([function.__module__])}"
    options = {"reassoc", "contract", "arcp", "nsz"}
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=options)(function)
    with suppress(RuntimeError):  # nowhere is writable, so every process compiles
        compiled.enable_caching()
    return cast(Function, compiled)
