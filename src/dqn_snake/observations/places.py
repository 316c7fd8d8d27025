"""Plain geometry, as the snake sees it: offsets to the food and the tail, place and size."""

from typing import Any

import numpy as np

from dqn_snake.game import rules
from dqn_snake.game.compiled import inline
from dqn_snake.game.rules import DX, DY, Game
from dqn_snake.observations.scales import log_scale, soft

PLACES = (
    "food_right",
    "food_ahead",
    "food_right_sign",
    "food_ahead_sign",
    "food_right_near",
    "food_ahead_near",
    "food_right_parity",
    "food_ahead_parity",
    "tail_right",
    "tail_ahead",
    "tail_right_sign",
    "tail_ahead_sign",
    "head_right",
    "head_ahead",
    "head_right_parity",
    "head_ahead_parity",
    "size",
    "fill",
    "free_cells",
    "length",
    "hunger",
    "hunger_moves",
    "free_parity",
)


@inline
def turned(game: Game, dx: int, dy: int) -> tuple[int, int]:
    """An offset on the board as (right, ahead)."""
    ahead_x, ahead_y = DX[game.heading], DY[game.heading]
    return dy * ahead_x - dx * ahead_y, dx * ahead_x + dy * ahead_y


@inline
def _sides(game: Game) -> tuple[int, int]:
    """The board's size across the heading, and along it."""
    return (game.width, game.height) if DX[game.heading] == 0 else (game.height, game.width)


@inline
def _from_head(game: Game, x: int, y: int) -> tuple[int, int]:
    """Turned first, so that a tie between two ways round falls alike for every heading."""
    right, ahead = turned(game, x - game.head_x, y - game.head_y)
    across, along = _sides(game)
    return rules.shortest(game, right, across), rules.shortest(game, ahead, along)


@inline
def describe_places(game: Game, view: Any) -> None:
    side = max(game.width, game.height)
    right, ahead = _from_head(game, game.food_x, game.food_y)
    view.food_right, view.food_ahead = right / side, ahead / side
    view.food_right_sign, view.food_ahead_sign = np.sign(right), np.sign(ahead)
    view.food_right_near, view.food_ahead_near = soft(right, 2), soft(ahead, 2)
    view.food_right_parity, view.food_ahead_parity = right & 1, ahead & 1

    tail_x, tail_y = rules.segment(game, game.length - 1)
    right, ahead = _from_head(game, tail_x, tail_y)
    view.tail_right, view.tail_ahead = right / side, ahead / side
    view.tail_right_sign, view.tail_ahead_sign = np.sign(right), np.sign(ahead)

    # Doubled offsets from the board's middle are whole numbers on odd and even boards alike.
    last_x, last_y = game.width - 1, game.height - 1
    right, ahead = turned(game, 2 * game.head_x - last_x, 2 * game.head_y - last_y)
    across, along = (last_x, last_y) if DX[game.heading] == 0 else (last_y, last_x)
    view.head_right, view.head_ahead = (0.0, 0.0) if game.wrap else (right / across, ahead / along)
    view.head_right_parity = ((across + right) // 2) & 1
    view.head_ahead_parity = ((along + ahead) // 2) & 1

    cells = game.open_cells
    view.size = log_scale(cells)
    view.fill = game.length / cells
    view.free_cells = log_scale(cells - game.length)
    view.length = log_scale(game.length)
    view.hunger = game.hunger / game.hunger_limit
    view.hunger_moves = log_scale(game.hunger)
    view.free_parity = (cells - game.length) & 1
