"""Asking the processor for memory ahead of its use.

On a large graph, a kernel that visits each node's neighbours mostly waits for memory.
"""

from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from silencer.compute.kernels import kernel
from silencer.core.adjacency import Array

_CACHE_LINE = 64
#: Fetching ahead pays for an array that is larger than this.
CACHE_BYTES = 2_000_000


def aligned(*shape: int) -> Array:
    """An empty float32 array that starts at a cache line, so that its rows touch few lines."""
    space = np.empty(prod(shape) + _CACHE_LINE // 4, np.float32)
    return space[-space.ctypes.data % _CACHE_LINE // 4 :][: prod(shape)].reshape(shape)


@intrinsic
def _hint(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        flag, pointer = ir.IntType(32), ir.PointerType(ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # To be read, kept in every cache, and data rather than code.
        builder.call(function, [builder.inttoptr(arguments[0], pointer), flag(0), flag(3), flag(1)])

    return types.void(types.uintp), generate


@kernel
def prefetch(address: np.integer, size: int | np.integer) -> None:
    """Start loading `size` bytes from `address`. It is only a hint, and cannot fault."""
    start = np.uint64(address)
    for line in range(start, start + np.uint64(size), np.uint64(_CACHE_LINE)):
        _hint(line)  # type: ignore[call-arg]  # numba supplies the first argument


@kernel
def prefetch_from(values: Array, start: int) -> None:
    """Start loading the first few of ``values[start:]``."""
    prefetch(values.ctypes.data + np.uint64(start * values.itemsize), 2 * _CACHE_LINE)


@kernel
def prefetch_row(S: tuple, row: int) -> None:
    """Start loading the beginning of a row of a CSR matrix, given as its three arrays."""
    indptr, indices, data = S
    prefetch_from(indices, indptr[row])
    prefetch_from(data, indptr[row])


@kernel
def prefetch_neighbours(indptr: Array, indices: Array, node: int, values: Array) -> None:
    """Start loading the `values` of a node's neighbours, unless all values fit in the cache."""
    if values.nbytes < CACHE_BYTES:
        return
    address, size = values.ctypes.data, np.uint64(values.strides[0])
    for e in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
        _hint(address + indices[e] * size)  # type: ignore[call-arg]
        if size > _CACHE_LINE:
            _hint(address + indices[e] * size + np.uint64(_CACHE_LINE))
