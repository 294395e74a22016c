"""Two instructions of the processor that numba does not use by itself."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload

from scbounds.plugin import Floats, inner


@inner
def add_four(sums: Floats, line: int, numbers: Floats, at: int, first: int) -> None:
    """Add four of `numbers[at]` to `sums[line]`, from column `first`. Both are C-contiguous.

    Each of the four sums rounds as it would alone.
    """
    _add(sums, line * sums.shape[1] + first, numbers, at * numbers.shape[1] + first)


def _add(sums: Floats, to: int, numbers: Floats, start: int) -> None:
    sums.flat[to : to + 4] += numbers.flat[start : start + 4]


@overload(_add)
def _compiled_add(sums, to, numbers, start):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    return lambda sums, to, numbers, start: _vector_add(sums, to, numbers, start)


@intrinsic
def _vector_add(typing: Any, sums: Any, to: Any, numbers: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, arguments[at]).data
            first = builder.gep(data, [arguments[at + 1]])
            return builder.bitcast(first, ir.VectorType(ir.DoubleType(), 4).as_pointer())

        terms = (builder.load(address(at), align=8) for at in (0, 2))
        builder.store(builder.fadd(*terms), address(0), align=8)

    return numba.void(sums, to, numbers, start), generate


def lowest_one(bits: np.uint64) -> int:
    """The position of the lowest binary digit that is 1. There must be one."""
    return (int(bits) & -int(bits)).bit_length() - 1


@overload(lowest_one)
def _compiled_lowest_one(bits):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    return lambda bits: _trailing_zeros(bits)


@intrinsic
def _trailing_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.uint64), generate
