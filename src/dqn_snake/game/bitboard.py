"""Sets of cells that live in vector registers, for use inside kernels.

A bitboard is an LLVM vector with one integer for each row and one bit for each column, so a step
of a flood fill over 16x16 is a handful of instructions. It takes `&`, `|` and `~`, and is true
when it holds a cell. There are three sizes, 16, 32 and 64 cells a side; a kernel picks one by the
dtype of an array that it is handed (see `size_token`). LLVM lowers each to whatever the CPU has.

Each size has a second type whose edges wrap. It carries its board's width and height, and is
compiled only when a game with wrap first needs it, so the other games pay nothing for it.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from dqn_snake.board import MAX_SIDE
from dqn_snake.game.compiled import inline

Cells: TypeAlias = Any  # a bitboard
SIDES = (16, 32, 64)
# Numba's own annotation counts the typing context as an argument that callers pass.
intrinsic: Callable[..., Any] = extending.intrinsic
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def size_token(side: int, wrap: bool = False) -> NDArray:
    return np.empty(0, f"int{side}" if wrap else f"uint{side}")


class _Bitboard(types.Type):
    def __init__(self, side: int, wrap: bool) -> None:
        self.side, self.wrap = side, wrap
        super().__init__(f"{'Wrapped' if wrap else ''}Bitboard{side}")

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(ir.IntType(self.side), self.side)

    @property
    def layout(self) -> ir.Type:
        """The rows, and with wrap the width and the height."""
        return ir.LiteralStructType([self.vector, _I64, _I64]) if self.wrap else self.vector

    def constant(self, rows: Any) -> ir.Constant:
        return ir.Constant(self.vector, list(rows))

    def filled(self, row: int) -> ir.Constant:
        return self.constant([row] * self.side)


@register_model(_Bitboard)
class _BitboardModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Bitboard) -> None:
        super().__init__(manager, kind, kind.layout)


def _emit(signature: Any, build: Callable[..., Any], sized: bool = False) -> tuple[Any, Any]:
    """An intrinsic's result. `build` gets the IR builder, then the arguments, a bitboard as its
    rows. If `sized`, a wrapping first argument's width and height follow.
    """

    def generate(_context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> ir.Value:
        arguments = [
            builder.extract_value(value, 0) if getattr(kind, "wrap", False) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        if sized and signature.args[0].wrap:
            arguments += [builder.extract_value(values[0], part) for part in (1, 2)]
        result = build(builder, *arguments)
        if getattr(signature.return_type, "wrap", False):
            return builder.insert_value(values[0], result, 0)
        return result

    return signature, generate


def _every_row(builder: ir.IRBuilder, kind: _Bitboard, value: ir.Value) -> ir.Value:
    row = builder.trunc(value, kind.vector.element)
    first = builder.insert_element(kind.filled(0), row, _I32(0))
    lanes = ir.Constant(ir.VectorType(_I32, kind.side), [0] * kind.side)
    return builder.shuffle_vector(first, first, lanes)


def _in_rows(
    builder: ir.IRBuilder, kind: _Bitboard, relation: str, y: ir.Value, bits: ir.Value
) -> ir.Value:
    """`bits` in each row whose number stands in this relation to y, and nothing in the others."""
    numbers = kind.constant(range(kind.side))
    chosen = builder.icmp_signed(relation, numbers, _every_row(builder, kind, y))
    return builder.select(chosen, _every_row(builder, kind, bits), kind.filled(0))


def _rectangle(builder: ir.IRBuilder, kind: _Bitboard, width: Any, height: Any) -> ir.Value:
    row = builder.lshr(_I64(-1), builder.sub(_I64(64), width))
    row = builder.select(builder.icmp_signed(">", width, _I64(0)), row, _I64(0))
    return _in_rows(builder, kind, "<", height, row)


def _rows_in_use(builder: ir.IRBuilder, kind: _Bitboard, cells: ir.Value) -> ir.Value:
    """An integer with bit y set if row y holds a cell."""
    used = builder.icmp_unsigned("!=", cells, kind.filled(0))
    return builder.bitcast(used, kind.vector.element)


@intrinsic
def no_cells(_: Any, token: Any, width: Any, height: Any) -> Any:
    kind = _Bitboard(token.dtype.bitwidth, wrap=token.dtype.signed)

    def generate(_context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> ir.Value:
        rows = kind.filled(0)
        return cgutils.pack_struct(builder, [rows, *values[1:]]) if kind.wrap else rows

    return kind(token, types.int64, types.int64), generate


@intrinsic
def wraps(_: Any, kind: Any) -> Any:
    """Known when the kernel is compiled, so a branch on it costs nothing."""
    return _emit(types.boolean(kind), lambda _builder, _cells: ir.IntType(1)(kind.wrap))


@intrinsic
def rectangle(_: Any, kind: Any, width: Any, height: Any) -> Any:
    """The cells of a board, on a bitboard like the first argument."""
    signature = kind(kind, types.int64, types.int64)
    return _emit(signature, lambda builder, _like, *size: _rectangle(builder, kind, *size))


@intrinsic
def even_cells(_: Any, kind: Any) -> Any:
    """Those of the cells where x + y is even."""
    row = int("01" * (kind.side // 2), 2)
    colour = kind.constant(row << (y & 1) for y in range(kind.side))
    return _emit(kind(kind), lambda builder, cells: builder.and_(cells, colour))


@intrinsic
def _with_row(_: Any, kind: Any, y: Any, bits: Any) -> Any:
    def build(builder: ir.IRBuilder, cells: ir.Value, y: ir.Value, bits: ir.Value) -> ir.Value:
        return builder.or_(cells, _in_rows(builder, kind, "==", y, bits))

    return _emit(kind(kind, types.int64, types.uint64), build)


@intrinsic
def _row_at_most(_: Any, kind: Any, grid: Any, y: Any, limit: Any) -> Any:
    """A bit for each of a row's numbers that is at most `limit`, compared all at once."""
    numbers = ir.VectorType(_I32, kind.side)

    def generate(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> ir.Value:
        _, array, y, limit = values
        data = context.make_array(grid)(context, builder, array).data
        start = builder.gep(data, [builder.mul(y, _I64(MAX_SIDE))])
        row = builder.load(builder.bitcast(start, numbers.as_pointer()), align=4)
        zeros = ir.Constant(numbers, [0] * kind.side)
        limits = builder.shuffle_vector(builder.insert_element(zeros, limit, _I32(0)), zeros, zeros)
        bits = builder.bitcast(builder.icmp_signed("<=", row, limits), kind.vector.element)
        return builder.zext(bits, _I64)

    return types.uint64(kind, grid, types.int64, types.int32), generate


def _horizontal(dx: int) -> Any:
    def shift(_: Any, kind: Any) -> Any:
        def build(builder: ir.IRBuilder, cells: ir.Value, *size: ir.Value) -> ir.Value:
            onward, back = (builder.shl, builder.lshr)[::dx]
            moved = onward(cells, kind.filled(1))
            if not kind.wrap:
                return moved
            round_edge = back(cells, _every_row(builder, kind, builder.sub(size[0], _I64(1))))
            return builder.and_(builder.or_(moved, round_edge), _rectangle(builder, kind, *size))

        return _emit(kind(kind), build, sized=True)

    return intrinsic(shift)


def _vertical(dy: int) -> Any:
    def shift(_: Any, kind: Any) -> Any:
        # Lane numbers from `side` up pick from the second vector, which is empty.
        sources = [(y - dy) % (2 * kind.side) for y in range(kind.side)]
        lanes = ir.Constant(ir.VectorType(_I32, kind.side), sources)

        def build(builder: ir.IRBuilder, cells: ir.Value, *size: ir.Value) -> ir.Value:
            moved = builder.shuffle_vector(cells, kind.filled(0), lanes)
            if not kind.wrap:
                return moved
            leaves, enters = (builder.sub(size[1], _I64(1)), _I64(0))[::dy]
            round_edge = _in_rows(
                builder, kind, "==", enters, builder.extract_element(cells, leaves)
            )
            return builder.and_(builder.or_(moved, round_edge), _rectangle(builder, kind, *size))

        return _emit(kind(kind), build, sized=True)

    return intrinsic(shift)


# With wrap, these take only cells of the board.
west, east, north, south = _horizontal(-1), _horizontal(1), _vertical(-1), _vertical(1)


@intrinsic
def count(_: Any, kind: Any) -> Any:
    words = ir.VectorType(_I64, kind.side * kind.side // 64)

    def call(builder: ir.IRBuilder, name: str, result: ir.Type, value: ir.Value) -> ir.Value:
        function = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(result, [words]), f"llvm.{name}.v{words.count}i64"
        )
        return builder.call(function, [value])

    def build(builder: ir.IRBuilder, cells: ir.Value) -> ir.Value:
        counts = call(builder, "ctpop", words, builder.bitcast(cells, words))
        return call(builder, "vector.reduce.add", _I64, counts)

    return _emit(types.int64(kind), build)


@intrinsic
def _first(_: Any, kind: Any) -> Any:
    def build(builder: ir.IRBuilder, cells: ir.Value) -> ir.Value:
        y = builder.cttz(_rows_in_use(builder, kind, cells), cgutils.true_bit)
        x = builder.cttz(builder.extract_element(cells, y), cgutils.true_bit)
        return cgutils.pack_array(builder, [builder.zext(x, _I64), builder.zext(y, _I64)])

    return _emit(types.UniTuple(types.int64, 2)(kind), build)


@intrinsic
def _both(_: Any, kind: Any, other: Any) -> Any:
    return _emit(kind(kind, kind), ir.IRBuilder.and_)


@intrinsic
def _either(_: Any, kind: Any, other: Any) -> Any:
    return _emit(kind(kind, kind), ir.IRBuilder.or_)


@intrinsic
def _others(_: Any, kind: Any) -> Any:
    return _emit(kind(kind), lambda builder, cells: builder.xor(cells, kind.filled(-1)))


@intrinsic
def _any(_: Any, kind: Any) -> Any:
    def build(builder: ir.IRBuilder, cells: ir.Value) -> ir.Value:
        rows = _rows_in_use(builder, kind, cells)
        return builder.icmp_unsigned("!=", rows, rows.type(0))

    return _emit(types.boolean(kind), build)


def _unary(function: Any, operation: Any) -> None:
    overload(function)(lambda a: (lambda a: operation(a)) if isinstance(a, _Bitboard) else None)


def _binary(function: Any, operation: Any) -> None:
    overload(function)(
        lambda a, b: (lambda a, b: operation(a, b)) if isinstance(a, _Bitboard) else None
    )


_unary(bool, _any)
_unary(operator.not_, inline(lambda cells: not _any(cells)))
_unary(operator.invert, _others)
_binary(operator.and_, _both)
_binary(operator.iand, _both)
_binary(operator.or_, _either)
_binary(operator.ior, _either)


@inline
def with_cell(cells: Cells, x: int, y: int) -> Cells:
    return _with_row(cells, y, np.uint64(1) << np.uint64(x))


@inline
def only(like: Cells, x: int, y: int) -> Cells:
    """One cell, on a bitboard of the same size as `like`."""
    return with_cell(like & ~like, x, y)


@inline
def first_cell(cells: Cells) -> Cells:
    """The first cell in reading order. There must be one."""
    x, y = _first(cells)
    return only(cells, x, y)


@inline
def at_most(empty: Cells, grid: NDArray[np.int32], height: int, limit: int) -> Cells:
    """The cells in a MAX_SIDE-wide grid's first rows whose number is at most `limit`."""
    cells = empty
    for y in range(height):
        cells = _with_row(cells, y, _row_at_most(empty, grid, y, limit))
    return cells


@inline
def neighbours(cells: Cells) -> Cells:
    return west(cells) | east(cells) | north(cells) | south(cells)


@inline
def flood(seed: Cells, through: Cells) -> Cells:
    """`seed`, and the cells of `through` that connect to it."""
    while True:
        fresh = neighbours(seed) & through & ~seed
        if not fresh:
            return seed
        seed |= fresh
        seed |= neighbours(seed) & through  # a second step for each test


@inline
def perimeter(cells: Cells) -> int:
    """How many sides of these cells do not meet another of them."""
    return 2 * (count(cells & ~east(cells)) + count(cells & ~south(cells)))
