"""Four additions in one instruction, which numba does not find by itself. They round as ever."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, overload

from scbounds.plugin import Floats, inner


@inner
def add_four(sums: Floats, line: int, numbers: Floats, at: int, first: int) -> None:
    """Add four of `numbers[at]` to `sums[line]`, from column `first`. Both are C-contiguous."""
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
