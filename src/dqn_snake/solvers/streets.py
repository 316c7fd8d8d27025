"""The one-way streets that cell-tree keeps to. Cells are numbered row by row.

Rows run left and right by turns, and columns up and down, so a cell has at most two exits. Each
cell lies in two groups: a *block*, in the tiling of the board by 2x2 squares, and a *corner*, in
the same tiling shifted by one cell each way. The whole rim of the board is one corner. One exit
stays in the block and leads to the next corner; the other stays in the corner and leads to the
next block.

The cell diagonally ahead, the *partner*, has the same two exits. The body can fill only one of
them from there, so a snake that has kept to the streets always has a move.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.game.compiled import kernel
from dqn_snake.game.rules import DOWN, LEFT, RIGHT, UP

NOWHERE = -1
# The two exits, and the two groups, by the kind of group that an exit leads into.
CORNER, BLOCK = range(2)


class Streets(NamedTuple):
    exits: NDArray[np.int32]  # [cell, kind]: a cell, or NOWHERE
    actions: NDArray[np.int32]  # [cell, kind]: the action that takes that exit
    groups: NDArray[np.int32]  # [cell, kind]
    partner: NDArray[np.int32]  # [cell]; the cell itself, where it has one exit
    distance: NDArray[np.int16]  # [to, from]: moves on an empty board


@lru_cache(maxsize=8)
def streets_of(board: Board) -> Streets:
    """The streets of a board with even sides."""
    width, height = board
    y, x = np.divmod(np.arange(board.cells), width)
    middle = height // 2  # the snake starts in this row, heading right
    dx, dy = np.where((y + middle) % 2, -1, 1), np.where((x + middle) % 2, 1, -1)
    row_goes_on, column_goes_on = (x + dx) % (width + 1) < width, (y + dy) % (height + 1) < height
    along_row = np.where(row_goes_on, y * width + x + dx, NOWHERE)
    along_column = np.where(column_goes_on, (y + dy) * width + x, NOWHERE)
    row_keeps_block = (x + dx) // 2 == x // 2

    def by_kind(of_row: NDArray, of_column: NDArray) -> NDArray[np.int32]:
        both = np.where(row_keeps_block, (of_row, of_column), (of_column, of_row))
        return np.ascontiguousarray(both.T, np.int32)

    rim = (x % (width - 1) == 0) | (y % (height - 1) == 0)
    corner = np.where(rim, 0, (y + 1) // 2 * (width // 2) + (x + 1) // 2)
    block = board.cells // 4 + y // 2 * (width // 2) + x // 2
    two_exits = row_goes_on & column_goes_on
    streets = Streets(
        exits=by_kind(along_row, along_column),
        actions=by_kind(np.where(dx > 0, RIGHT, LEFT), np.where(dy > 0, DOWN, UP)),
        groups=np.column_stack((corner, block)).astype(np.int32),
        partner=((y + dy * two_exits) * width + x + dx * two_exits).astype(np.int32),
        distance=np.full((board.cells, board.cells), NOWHERE, np.int16),
    )
    _measure(streets.exits, streets.distance, np.empty(board.cells, np.int32))
    return streets


@kernel
def _measure(exits: NDArray, distance: NDArray, queue: NDArray) -> None:
    for start in range(len(exits)):
        queue[0], distance[start, start] = start, 0
        reached = 1
        for done in range(len(exits)):
            here = queue[done]
            for cell in exits[here]:
                if cell != NOWHERE and distance[cell, start] == NOWHERE:
                    distance[cell, start] = distance[here, start] + 1
                    queue[reached] = cell
                    reached += 1
