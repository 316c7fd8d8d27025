"""The whole state, as four planes of the board's size, laid end to end in one row.

body    0 where free, then rising from 1 / length at the tail to 1 at the head; -1 at a wall
head    1 at the head
food    1 at the food
hunger  everywhere, the moves since the last food over the limit

Wrap changes no value: the planes' opposite edges then join.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.errors import UserError
from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel
from dqn_snake.game.simulator import Games
from dqn_snake.observations.base import FixedShape, Observation

PLANES = ("body", "head", "food", "hunger")
BODY, HEAD, FOOD, HUNGER = range(len(PLANES))
WALL_VALUE = -1.0


@kernel
def _paint(games: Games, planes: NDArray[np.float32]) -> None:
    for i in range(len(games)):
        game = games[i]
        hunger = game.hunger / game.hunger_limit
        for y in range(planes.shape[2]):
            for x in range(planes.shape[3]):
                wait = rules.wait(game, x, y)
                wall = (wait > game.length) | (not rules.on_board(game, x, y))
                planes[i, BODY, y, x] = WALL_VALUE if wall else wait / game.length
                planes[i, HUNGER, y, x] = hunger
        planes[i, HEAD, game.head_y, game.head_x] = 1
        if game.food_x != rules.NO_FOOD:
            planes[i, FOOD, game.food_y, game.food_x] = 1


@dataclass(frozen=True)
class _Canvas:
    """Paints each game at the top left of planes of one size."""

    width: int
    height: int

    def __call__(self, games: Games) -> NDArray[np.float32]:
        if (games["width"] > self.width).any() or (games["height"] > self.height).any():
            raise UserError(f"these planes hold boards of up to {self.width}x{self.height}")
        planes = np.zeros((len(games), len(PLANES), self.height, self.width), np.float32)
        _paint(games, planes)
        return planes.reshape(len(games), len(PLANES) * self.height * self.width)


def _observe(games: Games) -> NDArray[np.float32]:
    widths, heights = games["width"], games["height"]
    width, height = widths.max(initial=0), heights.max(initial=0)
    if (widths != width).any() or (heights != height).any():
        raise UserError("the grid observation has the board's size, so keep to one board")
    return _Canvas(int(width), int(height))(games)


def _shape(board: Board) -> tuple[int, ...]:
    return (len(PLANES) * board.cells,)


GRID = Observation("grid", 1, _observe, _shape, bounds=(0, 1), bounds_with_walls=(WALL_VALUE, 1))


def padded(board: Board) -> Observation:
    """`grid` for any mix of boards up to this size. The cells beyond a smaller one are walls.

    A row is flat, like `grid`'s, and reshapes to (4, board.height, board.width).
    """
    shape = FixedShape(*_shape(board))
    return replace(GRID, observe=_Canvas(*board), shape=shape, bounds=(WALL_VALUE, 1))
