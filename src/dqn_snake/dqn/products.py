"""Matrix products for use inside kernels, with a dense layer's bias and ReLU folded in.

Each number of a result is one chain of multiply-adds in a fixed order. So threads may divide a
product in any way and get the same bits, which no BLAS library promises.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config
from numpy.typing import NDArray

from dqn_snake.game.compiled import inline

Matrix = NDArray[np.float32]

# A tile of the result stays in the vector registers, and nearly fills them.
_FEATURES = config.CPU_FEATURES or codegen.get_host_cpu_features()  # type: ignore[attr-defined]
ROWS, COLUMNS = (8, 32) if "+avx512f" in _FEATURES else (6, 16)
# A product deeper than the first goes in steps of the second. A band of columns stays in the cache.
_DEEP, _STEP, _BAND = 384, 128, 128

intrinsic: Callable[..., Any] = extending.intrinsic
_VECTOR, _I32, _I64 = ir.VectorType(ir.FloatType(), COLUMNS), ir.IntType(32), ir.IntType(64)
_ZEROS = ir.Constant(_VECTOR, None)


def _forbid_unrolling(builder: ir.IRBuilder, body: ir.Block) -> None:
    """Unrolled, a tile's loop has more addresses than registers."""
    hint = builder.module.add_metadata(["llvm.loop.unroll.disable"])
    loop = builder.module.add_metadata([hint])
    loop.operands = (loop, hint)  # LLVM wants a loop's note to name itself first
    body.terminator.set_metadata("llvm.loop", loop)


@intrinsic
def _tile(_: Any, left: Any, right: Any, start: Any, gate: Any, out: Any, *place: Any) -> Any:
    """One tile of `out = start + left @ right`, at (row, column), by a rule: see `multiply`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        left, right, start, gate, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:5], values, strict=False)
        )
        top, column, rule = cgutils.unpack_tuple(builder, values[5])

        def address(matrix: Any, row: ir.Value, column: ir.Value) -> ir.Value:
            down, across = cgutils.unpack_tuple(builder, matrix.strides)
            offset = builder.add(builder.mul(row, down), builder.mul(column, across))
            return cgutils.pointer_add(builder, matrix.data, offset)

        def vector(matrix: Any, row: ir.Value) -> ir.Value:
            return builder.bitcast(address(matrix, row, column), _VECTOR.as_pointer())

        def up_to_last(row: ir.Value, matrix: Any) -> ir.Value:
            last = builder.sub(builder.extract_value(matrix.shape, 0), _I64(1))
            return builder.select(builder.icmp_signed("<", row, last), row, last)

        # Past the last row, a tile does that row again.
        rows = [up_to_last(builder.add(top, _I64(row)), out) for row in range(ROWS)]
        firsts = (builder.load(vector(start, up_to_last(row, start)), align=4) for row in rows)
        sums = [cgutils.alloca_once_value(builder, first) for first in firsts]
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_VECTOR, [_VECTOR] * 3), f"llvm.fmuladd.v{COLUMNS}f32"
        )
        first_lane = ir.Constant(ir.VectorType(_I32, COLUMNS), None)
        with cgutils.for_range(builder, builder.extract_value(left.shape, 1)) as loop:
            summing, factors = builder.block, builder.load(vector(right, loop.index), align=4)
            for row, total in zip(rows, sums, strict=True):
                number = builder.load(address(left, row, loop.index))
                number = builder.insert_element(_ZEROS, number, _I32(0))
                number = builder.shuffle_vector(number, _ZEROS, first_lane)
                builder.store(
                    builder.call(multiply_add, [number, factors, builder.load(total)]), total
                )
        _forbid_unrolling(builder, summing)
        for case in (RELU, GATED):
            with builder.if_then(builder.icmp_signed("==", rule, _I64(case))):
                for row, total in zip(rows, sums, strict=True):
                    judged = builder.load(total if case == RELU else vector(gate, row), align=4)
                    shut = builder.fcmp_ordered("<=", judged, _ZEROS)  # NaN goes on, to be seen
                    builder.store(builder.select(shut, _ZEROS, builder.load(total)), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), vector(out, row), align=4)

    numbers = types.StarArgTuple([types.int64] * 3)
    return types.void(left, right, start, gate, out, numbers), generate


PLAIN, RELU, GATED = range(3)


@inline
def multiply(
    left: Matrix, right: Matrix, bias: Matrix, out: Matrix, rule: int, gate: Matrix
) -> None:
    """out = left @ right + bias, where `bias` has one row.

    RELU then clears the numbers that are not positive, and GATED those where `gate` is not.
    All but `left` must have contiguous rows, of a multiple of COLUMNS.
    """
    depth, width = left.shape[1], out.shape[1]
    step = _STEP if depth > _DEEP else depth
    for first in range(0, depth, step):
        these, those = left[:, first : first + step], right[first : first + step]
        start = out if first else bias
        now = rule if first + step >= depth else PLAIN
        for band in range(0, width, _BAND):
            for row in range(0, len(out), ROWS):
                for column in range(band, min(band + _BAND, width), COLUMNS):
                    _tile(these, those, start, gate, out, row, column, now)


@inline
def transpose(source: Matrix, out: Matrix) -> None:
    """Into the top left corner of `out`. Strips of rows keep both sides in the cache."""
    rows, columns = source.shape
    for strip in range(0, rows, 16):
        for column in range(np.uint64(columns)):
            for row in range(np.uint64(strip), np.uint64(min(strip + 16, rows))):
                out[column, row] = source[row, column]
