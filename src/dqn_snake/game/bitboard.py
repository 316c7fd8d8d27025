"""Sets of cells that live in vector registers, for use inside kernels.

A bitboard is an LLVM vector with one integer for each row and one bit for each column, so a step
of a flood fill over 16x16 is a handful of instructions. It takes `&`, `|` and `~`, and is true
when it holds a cell. There are three sizes, 16, 32 and 64 cells a side; a kernel picks one by the
dtype of an array that it is handed (see `size_token`). LLVM lowers each to whatever the CPU has.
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

from dqn_snake.game.compiled import inline

Cells: TypeAlias = Any  # a bitboard
SIDES = (16, 32, 64)
# Numba's own annotation counts the typing context as an argument that callers pass.
intrinsic: Callable[..., Any] = extending.intrinsic
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def size_token(side: int) -> NDArray:
    return np.empty(0, f"uint{side}")


class _Bitboard(types.Type):
    def __init__(self, side: int) -> None:
        self.side = side
        super().__init__(f"Bitboard{side}")

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(ir.IntType(self.side), self.side)

    def constant(self, rows: Any) -> ir.Constant:
        return ir.Constant(self.vector, list(rows))


@register_model(_Bitboard)
class _BitboardModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Bitboard) -> None:
        super().__init__(manager, kind, kind.vector)


def _emit(signature: Any, build: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    """An intrinsic's result: `build` gets the IR builder, then the arguments' values."""
    return signature, lambda _context, builder, _signature, values: build(builder, *values)


def _every_row(builder: ir.IRBuilder, kind: _Bitboard, value: ir.Value) -> ir.Value:
    row = builder.trunc(value, kind.vector.element)
    first = builder.insert_element(kind.constant([0] * kind.side), row, _I32(0))
    lanes = ir.Constant(ir.VectorType(_I32, kind.side), [0] * kind.side)
    return builder.shuffle_vector(first, first, lanes)


def _rows_in_use(builder: ir.IRBuilder, kind: _Bitboard, cells: ir.Value) -> ir.Value:
    """An integer with bit y set if row y holds a cell."""
    used = builder.icmp_unsigned("!=", cells, kind.constant([0] * kind.side))
    return builder.bitcast(used, kind.vector.element)


@intrinsic
def no_cells(_: Any, token: Any) -> Any:
    kind = _Bitboard(token.dtype.bitwidth)
    return _emit(kind(token), lambda _builder, _token: kind.constant([0] * kind.side))


@intrinsic
def _with_row(_: Any, kind: Any, y: Any, bits: Any) -> Any:
    def build(builder: ir.IRBuilder, cells: ir.Value, y: ir.Value, bits: ir.Value) -> ir.Value:
        here = builder.icmp_unsigned(
            "==", kind.constant(range(kind.side)), _every_row(builder, kind, y)
        )
        return builder.select(here, builder.or_(cells, _every_row(builder, kind, bits)), cells)

    return _emit(kind(kind, types.int64, types.uint64), build)


def _horizontal(instruction: str) -> Any:
    def shift(_: Any, kind: Any) -> Any:
        ones = kind.constant([1] * kind.side)
        return _emit(kind(kind), lambda builder, cells: getattr(builder, instruction)(cells, ones))

    return intrinsic(shift)


def _vertical(dy: int) -> Any:
    def shift(_: Any, kind: Any) -> Any:
        # Lane numbers from `side` up pick from the second vector, which is empty.
        sources = [(y - dy) % (2 * kind.side) for y in range(kind.side)]
        lanes = ir.Constant(ir.VectorType(_I32, kind.side), sources)
        empty = kind.constant([0] * kind.side)
        return _emit(kind(kind), lambda builder, cells: builder.shuffle_vector(cells, empty, lanes))

    return intrinsic(shift)


west, east, north, south = _horizontal("lshr"), _horizontal("shl"), _vertical(-1), _vertical(1)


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
    everything = kind.constant([-1] * kind.side)
    return _emit(kind(kind), lambda builder, cells: builder.xor(cells, everything))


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
def rectangle(empty: Cells, width: int, height: int) -> tuple[Cells, Cells]:
    """A board's cells, and those of them where x + y is even."""
    row = ~np.uint64(0) >> np.uint64(64 - width)
    board = even = empty
    for y in range(height):
        board = _with_row(board, y, row)
        even = _with_row(even, y, np.uint64(0x5555555555555555) << np.uint64(y & 1))
    return board, board & even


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
