"""A ceiling on each centre's utility, for many runs at once in the processor's vector lanes.

Gains are scaled by a power of two and rounded up to narrow integers. The largest sum of them
before any group of a centre's neighbours is then at least that centre's utility, whatever the
weights and penalties, and nearly always equal to it. `greedy_loops` has the last word, so
the screen decides how fast a feature is found, and never which.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from scbounds.learners.balls.neighbours import Neighbours
from scbounds.plugin import Flags, Floats, Indices, Share, compiled

# For each width of integer: the runs scanned side by side, and the bits that a sum may take.
# Narrow sums saturate. Those of 64 bits have room for 2^16 gains.
LANES = {16: 32, 32: 16, 64: 1}
SUM_BITS = {16: 15, 32: 31, 64: 40}
# Positions between two checks of whether any run can still gain.
STRIDE = 32


def integer_width(weights: Floats) -> int:
    """The fastest width that is fine enough for runs with these weights."""
    if len(weights) == 1:
        return 64
    small = weights.sum(axis=1).max() < 2**14 and (weights == np.rint(weights)).all()
    return 16 if small else 32


class Screen:
    def __init__(self, table: Neighbours, width: int, share: Share) -> None:
        self.table, self.width, self.share = table, width, share
        # Each thread's rounded gains, by its first centre.
        self.rounded: dict[int, NDArray[Any]] = {}

    def fill(
        self, ceilings: Floats, positive: Flags, gains: Floats, eligible: Flags, runs: Indices
    ) -> None:
        """Set `ceilings[run, centre]` for these runs; 0 where the centre is not eligible."""

        def work(first: int, last: int) -> None:
            if first not in self.rounded:
                self.rounded[first] = _aligned(len(positive) + 2, self.width)
            lanes = SUM_BITS[self.width], self.rounded[first]
            _screen(*self.table, positive, gains, eligible, runs, first, last, *lanes, ceilings)

        self.share(work, len(self.table.order))


def _aligned(rows: int, width: int) -> NDArray[Any]:
    """A table whose rows do not straddle cache lines."""
    size = rows * LANES[width] * width // 8
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(f"i{width // 8}").reshape(rows, LANES[width])


@compiled
def _screen(
    order: NDArray[np.uint16],
    starts: Flags,
    positive: Flags,
    gains: Floats,
    eligible: Flags,
    runs: Indices,
    first: int,
    last: int,
    bits: int,
    rounded: NDArray[Any],
    ceilings: Floats,
) -> None:
    m, lanes, lowest = len(positive), rounded.shape[1], -(1 << bits)
    # Two spare rows. From a hopeless sum, all the positive gains together do not lead above 0.
    hopeless, sums = rounded[m], rounded[m + 1]
    units = np.empty(lanes)
    for start in range(0, len(runs), lanes):
        group = runs[start : start + lanes]
        # Idle lanes keep earlier gains, and must not hold up the others.
        for lane in range(lanes):
            hopeless[lane] = -lowest - 1
        for lane in range(len(group)):
            own, most = gains[group[lane]], 0.0
            for t in range(m):
                most += max(own[t], 0.0)
            # Half of the range, so that −∞ leaves a hopeless sum. But 16 bits must keep a
            # penalty of 1/2 exact, for which `integer_width` has left room.
            exponent = bits - 1 - math.frexp(most)[1]
            scale = math.ldexp(1.0, max(exponent, 1) if bits < 16 else exponent)
            reach = 0
            for t in range(m):
                gain = math.ceil(max(own[t] * scale, lowest))
                rounded[t, lane] = gain
                reach += max(gain, 0)
            units[lane], hopeless[lane] = 1 / scale, -reach
        for c in range(first, last):
            for lane in range(lanes):
                sums[lane] = lowest
            for lane in range(len(group)):
                sums[lane] = 0 if eligible[group[lane], c] else lowest
            _largest_sums(rounded, order[c], starts[c], positive[c], hopeless, sums)
            for lane in range(len(group)):
                ceilings[group[lane], c] = sums[lane] * units[lane]


@intrinsic
def _largest_sums(
    typing: Any, rounded: Any, order: Any, starts: Any, is_ball: Any, hopeless: Any, sums: Any
) -> Any:
    """Replace each lane's first sum by its largest before any group, or 0. For one lane:

        for position in reversed(range(m)) if is_ball else range(m):
            if starts[position + is_ball]:
                best = max(best, total)
            total += rounded[order[position]]

    It stops early once every total is hopeless. This is written as LLVM's portable vector
    code, since Numba would keep the sums in memory and not in registers.
    """
    width = rounded.dtype.bitwidth
    lanes, lane, index = LANES[width], ir.IntType(width), ir.IntType(64)
    vector = ir.VectorType(lane, lanes)
    zeros = vector([0] * lanes)

    def generate(context: Any, code: Any, signature: Any, values: Any) -> Any:
        def array(number: int) -> Any:
            return context.make_array(signature.args[number])(context, code, values[number])

        def vectors(number: int) -> Any:
            return code.bitcast(array(number).data, vector.as_pointer())

        def in_every_lane(value: Any) -> Any:
            word = ir.IntType(32)
            first = code.insert_element(zeros, value, word(0))
            return code.shuffle_vector(first, zeros, ir.VectorType(word, lanes)([0] * lanes))

        def add(a: Any, b: Any) -> Any:
            if width == 64:
                return code.add(a, b)
            kind, name = ir.FunctionType(vector, [vector] * 2), f"llvm.sadd.sat.v{lanes}i{width}"
            return code.call(cgutils.get_or_insert_function(code.module, kind, name), [a, b])

        gains, rows, flags, m = vectors(0), array(1).data, array(2).data, array(1).nitems
        backward = code.zext(values[3], index)
        origin = code.mul(backward, code.sub(m, index(1)))
        direction = code.select(values[3], index(-1), index(1))
        floor = code.load(vectors(4), align=1)
        total = cgutils.alloca_once_value(code, code.load(vectors(5), align=1))
        best = cgutils.alloca_once_value(code, zeros)
        done = code.append_basic_block("done")
        with cgutils.for_range_slice(code, index(0), m, index(STRIDE)) as (start, _):
            hopeful = code.bitcast(
                code.icmp_signed(">", code.load(total), floor), ir.IntType(lanes)
            )
            with code.if_then(code.icmp_unsigned("==", hopeful, hopeful.type(0))):
                code.branch(done)
            stop = code.add(start, index(STRIDE))
            stop = code.select(code.icmp_signed("<", stop, m), stop, m)
            with cgutils.for_range_slice(code, start, stop, index(1)) as (step, _):
                position = code.add(origin, code.mul(step, direction))
                fresh = code.load(code.gep(flags, [code.add(position, backward)]))
                # A mask and not a branch, since ties come in no pattern.
                so_far, largest = code.load(total), code.load(best)
                seen = code.and_(so_far, in_every_lane(code.neg(code.zext(fresh, lane))))
                code.store(code.select(code.icmp_signed(">", seen, largest), seen, largest), best)
                row = code.zext(code.load(code.gep(rows, [position])), index)
                code.store(add(so_far, code.load(code.gep(gains, [row]), align=1)), total)
        code.branch(done)
        code.position_at_end(done)
        code.store(code.load(best), vectors(5), align=1)
        return context.get_dummy_value()

    return types.void(rounded, order, starts, is_ball, hopeless, sums), generate
