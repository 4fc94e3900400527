"""SIMD: short vectors that stay in the processor's registers, for use inside kernels.

The dense matrices here have a few columns or a few dozen. A loop over so short a row spends its
time on starting and stopping, and on storing sums that it will read again at once. `Vector` holds
up to 64 numbers of a row, and each function below is a few instructions on all of them.
"""

from collections.abc import Callable
from functools import wraps
from math import ceil
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

#: A tuple with an entry for every eight lanes. numba knows its length when it compiles.
Span = tuple[int, ...]
_INT, _BITS = ir.IntType(32), ir.IntType(64)


def span_for(width: int) -> Span:
    """Enough lanes for a row of this width, or the most that the registers hold."""
    count = 8 if width <= 8 else min(16 * ceil(width / 16), 64)
    return (0,) * (count // 8)


class Vector(types.Type):
    def __init__(self, dtype: types.Float, span: types.UniTuple) -> None:
        # LLVM takes a vector apart unless its length is a power of two.
        self.dtype, self.count = dtype, 8 << (span.count - 1).bit_length()
        super().__init__(f"Vector({dtype}, {self.count})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Vector) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


class _Code:
    """Writes LLVM's instructions for one call on lanes of one type."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, signature.args
        for kind in signature.return_type, *signature.args:
            if isinstance(kind, Vector):
                self.lanes, self.vector = kind, context.get_value_type(kind)
                self.zeros, self.suffix = self.vector(None), f"v{kind.count}f{kind.dtype.bitwidth}"

    def call(self, name: str, returns: Any, *arguments: Any, **flags: Any) -> Any:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
        return self.builder.call(function, arguments, **flags)

    def repeated(self, value: Any) -> Any:
        empty = ir.Constant(ir.VectorType(value.type, self.lanes.count), None)
        first = self.builder.insert_element(empty, value, _INT(0))
        places = ir.Constant(ir.VectorType(_INT, self.lanes.count), None)
        return self.builder.shuffle_vector(first, empty, places)

    def below(self, count: Any) -> Any:
        """A mask of the first `count` lanes."""
        places = ir.Constant(ir.VectorType(_INT, self.lanes.count), list(range(self.lanes.count)))
        return self.builder.icmp_signed("<", places, self.repeated(self.builder.trunc(count, _INT)))

    def widened(self, address: Any, count: int) -> Any:
        """`count` numbers from memory, and zeros in the other lanes."""
        short, size = ir.VectorType(self.vector.element, count), self.lanes.count
        read = self.builder.load(self.builder.bitcast(address, short.as_pointer()), align=4)
        places = ir.Constant(ir.VectorType(_INT, size), [min(i, count) for i in range(size)])
        return self.builder.shuffle_vector(read, short(None), places)

    def place(self, array: Any, start: Any) -> tuple[Any, Any]:
        """The address of a contiguous array's entry `start`, and the number of entries from it."""
        array = self.context.make_array(self.kinds[0])(self.context, self.builder, array)
        address = self.builder.bitcast(
            self.builder.gep(array.data, [start]), self.vector.as_pointer()
        )
        return address, self.builder.sub(array.nitems, start)


def _operation(signature: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that writes code callable in kernels. `signature` types each call."""

    def decorate(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return write(_Code(context, builder, signature), *arguments)

        return intrinsic(wraps(write)(lambda _, *kinds: (signature(*kinds), generate)))

    return decorate


@_operation(lambda array, span: Vector(array.dtype, span)(array, span))
def zeros(code: _Code, array: Any, span: Any) -> Any:
    """Vector of zeros, of the array's type."""
    return code.zeros


@_operation(lambda array, _, span: Vector(array.dtype, span)(array, types.intp, span))
def load(code: _Code, array: Any, start: Any, span: Any) -> Any:
    """``array.flat[start:]``. Lanes past a row's end show the next row, and past the array's, 0."""
    builder, (address, left) = code.builder, code.place(array, start)
    loaded = cgutils.alloca_once(builder, code.vector)
    fits = builder.icmp_signed(">=", left, left.type(code.lanes.count))
    with builder.if_else(fits, likely=True) as (whole, part):
        with whole:
            builder.store(code.widened(address, 8 * code.kinds[2].count), loaded)
        with part:
            masked = address, _INT(4), code.below(left), code.zeros
            builder.store(code.call(f"masked.load.{code.suffix}.p0", code.vector, *masked), loaded)
    return builder.load(loaded)


@_operation(lambda array, _, __, lanes: types.void(array, types.intp, types.intp, lanes))
def store(code: _Code, array: Any, start: Any, count: Any, lanes: Any) -> None:
    """``array.flat[start : start + count] = lanes[:count]``."""
    masked = lanes, code.place(array, start)[0], _INT(4), code.below(count)
    code.call(f"masked.store.{code.suffix}.p0", ir.VoidType(), *masked)


@_operation(lambda lanes, _: lanes(lanes, types.intp))
def first(code: _Code, lanes: Any, count: Any) -> Any:
    """The first `count` lanes, and zeros in the others."""
    return code.builder.select(code.below(count), lanes, code.zeros)


@_operation(lambda lanes, _: lanes.dtype(lanes, types.intp))
def lane(code: _Code, lanes: Any, place: Any) -> Any:
    """``lanes[place]``."""
    return code.builder.extract_element(lanes, place)


@_operation(lambda total, _, lanes: total(total, total.dtype, lanes))
def plus(code: _Code, total: Any, factor: Any, lanes: Any) -> Any:
    """``total + factor * lanes``."""
    return code.call(f"fmuladd.{code.suffix}", code.vector, code.repeated(factor), lanes, total)


@_operation(lambda a, b: a.dtype(a, b))
def dot(code: _Code, a: Any, b: Any) -> Any:
    """``a @ b``."""
    number, products = code.vector.element, code.builder.fmul(a, b)
    name = f"vector.reduce.fadd.{code.suffix}"
    return code.call(name, number, number(0), products, fastmath=("reassoc", "nsz"))


@_operation(lambda lanes: types.uint64(lanes))
def positives(code: _Code, lanes: Any) -> Any:
    """A number with a bit set for each lane that is above 0."""
    found = code.builder.fcmp_ordered(">", lanes, code.zeros)
    return code.builder.zext(code.builder.bitcast(found, ir.IntType(code.lanes.count)), _BITS)


@_operation(lambda _: types.intp(types.uint64))
def lowest_bit(code: _Code, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return code.builder.cttz(bits, cgutils.false_bit)
