"""The textbook agent's 33 inputs: nearby obstacles, the food, time and length."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.simulator import Games
from dqn_snake.observations.base import FixedShape, Observation

# (dx, dy) of each cell within three moves of the head, in reading order.
NEARBY = np.array(
    [(dx, dy) for dy in range(-3, 4) for dx in range(-3, 4) if 0 < abs(dx) + abs(dy) <= 3]
)
_SCALARS = (
    "food_x",
    "food_y",
    "food_dx",
    "food_dy",
    "food_dx_sign",
    "food_dy_sign",
    "food_distance",
    "hunger",
    "length",
)
_INPUTS = np.dtype([("blocked", np.float32, len(NEARBY)), *((n, np.float32) for n in _SCALARS)])
_NAMES = (*(f"blocked[{dx},{dy}]" for dx, dy in NEARBY), *_SCALARS)


@inline
def _describe_nearby(game: rules.Game, wrap: bool, blocked: NDArray) -> None:
    for cell in range(len(NEARBY)):
        x, y = game.head_x + NEARBY[cell, 0], game.head_y + NEARBY[cell, 1]
        if wrap:
            x, y = rules.wrapped(game, x, y)
        blocked[cell] = not rules.on_board(game, x, y) or rules.wait(game, x, y) > 0


@kernel
def _describe(games: Games, rows: NDArray) -> None:
    for i in range(len(games)):
        game, row = games[i], rows[i]
        # Compiled once for each case: a test for wrap at every cell would halve the speed.
        if game.wrap:
            _describe_nearby(game, True, row.blocked)
        else:
            _describe_nearby(game, False, row.blocked)
        won = game.food_x == rules.NO_FOOD
        food_x, food_y = (game.head_x, game.head_y) if won else (game.food_x, game.food_y)
        dx, dy = rules.offset(game, game.head_x, game.head_y, food_x, food_y)
        row.food_x, row.food_y = food_x / game.width, food_y / game.height
        row.food_dx, row.food_dy = dx / game.width, dy / game.height
        row.food_dx_sign, row.food_dy_sign = np.sign(dx), np.sign(dy)
        row.food_distance = (abs(dx) + abs(dy)) / (game.width + game.height)
        row.hunger = game.hunger / game.hunger_limit
        row.length = game.length / game.open_cells


def _observe(games: Games) -> NDArray[np.float32]:
    rows = np.empty(len(games), _INPUTS)
    _describe(games, rows)
    return rows.view(np.float32).reshape(len(games), len(_NAMES))


CLASSIC = Observation("classic", 1, _observe, FixedShape(len(_NAMES)), _NAMES)
