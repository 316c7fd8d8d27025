"""The whole state, as four planes of the board's size, laid end to end in one row.

body    0 where free, then rising from 1 / length at the tail to 1 at the head
head    1 at the head
food    1 at the food
hunger  everywhere, the moves since the last food over the limit
"""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.errors import UserError
from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel
from dqn_snake.game.simulator import Games
from dqn_snake.observations.base import Observation

PLANES = ("body", "head", "food", "hunger")
_BODY, _HEAD, _FOOD, _HUNGER = range(len(PLANES))


@kernel
def _paint(games: Games, planes: NDArray[np.float32]) -> None:
    for i in range(len(games)):
        game = games[i]
        for y in range(game.height):
            for x in range(game.width):
                planes[i, _BODY, y, x] = rules.wait(game, x, y) / game.length
                planes[i, _HUNGER, y, x] = game.hunger / game.hunger_limit
        planes[i, _HEAD, game.head_y, game.head_x] = 1
        if game.food_x != rules.NO_FOOD:
            planes[i, _FOOD, game.food_y, game.food_x] = 1


def _observe(games: Games) -> NDArray[np.float32]:
    widths, heights = games["width"], games["height"]
    width, height = widths.max(initial=0), heights.max(initial=0)
    if (widths != width).any() or (heights != height).any():
        raise UserError("the grid observation has the board's size, so keep to one board")
    planes = np.zeros((len(games), len(PLANES), height, width), np.float32)
    _paint(games, planes)
    return planes.reshape(len(games), len(PLANES) * height * width)


GRID = Observation("grid", 1, _observe, lambda board: (len(PLANES) * board.cells,), bounds=(0, 1))
