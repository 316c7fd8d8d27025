"""The raw board: a picture of the cells round the head and the food, and no search.

All is turned so that the snake faces up. A cell's *wait* is the number of moves until the body
leaves it: 0 if it is free, 1 at the tail, and `length` at the head. docs/raw-board.md has the rest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import DX, DY, Game
from dqn_snake.game.simulator import Games
from dqn_snake.observations.base import FixedShape, Observation
from dqn_snake.observations.places import PLACES, describe_places

# How many cells, or blocks of the coarse map, each part reaches from its centre.
HEAD_RADIUS, FLOW_RADIUS, FOOD_RADIUS, MAP_RADIUS = 3, 2, 2, 2
BLOCK = 3  # cells along the side of a block
SOON = 8  # a cell with a longer wait is as blocked as a wall
_REACH = MAP_RADIUS * BLOCK + BLOCK // 2
_WALL = -1  # in a picture, which otherwise holds waits

_PARTS = {
    "blocked": HEAD_RADIUS,
    "wait": HEAD_RADIUS,
    "flow_right": FLOW_RADIUS,
    "flow_ahead": FLOW_RADIUS,
    "food_blocked": FOOD_RADIUS,
    "food_wait": FOOD_RADIUS,
    "food_flow_right": FOOD_RADIUS,
    "food_flow_ahead": FOOD_RADIUS,
    "map_free": MAP_RADIUS,
    "map_wait": MAP_RADIUS,
}
_ROW = np.dtype(
    [(name, np.float32, (2 * radius + 1,) * 2) for name, radius in _PARTS.items()]
    + [(name, np.float32) for name in PLACES]
)


def _input_names() -> Iterator[str]:
    for name, radius in _PARTS.items():
        span = np.arange(-radius, radius + 1) * (BLOCK if name.startswith("map") else 1)
        yield from (f"{name}[{right},{-down}]" for down in span for right in span)
    yield from PLACES


@inline
def _paint(game: Game, x: int, y: int, radius: int, picture: NDArray[np.int32]) -> None:
    """The waits round (x, y), as [down, right] from the top left corner of the picture."""
    ahead_x, ahead_y = DX[game.heading], DY[game.heading]
    width, height, wrap = game.width, game.height, game.wrap
    before_tail, length = game.clock - game.length, game.length
    for down in range(2 * radius + 1):
        cell_x = x + (radius - down) * ahead_x + radius * ahead_y
        cell_y = y + (radius - down) * ahead_y - radius * ahead_x
        for right in range(2 * radius + 1):
            if wrap:
                cell_x, cell_y = rules.wrapped(game, cell_x, cell_y)
            wait = _WALL
            if np.uint64(cell_x) < np.uint64(width) and np.uint64(cell_y) < np.uint64(height):
                wait = max(game.entered[np.uint64(cell_y), np.uint64(cell_x)] - before_tail, 0)
            picture[down, right] = _WALL if wait > length else wait
            cell_x, cell_y = cell_x - ahead_y, cell_y + ahead_x


@inline
def _describe_window(picture: NDArray, corner: int, length: int, blocked: Any, waits: Any) -> None:
    per_length = np.float32(1 / length)
    for down in range(len(blocked)):
        for right in range(len(blocked)):
            wait = picture[corner + down, corner + right]
            wall = np.float32(wait == _WALL)
            blocked[down, right] = max(np.float32(min(wait, SOON)) / np.float32(SOON), wall)
            waits[down, right] = max(np.float32(wait) * per_length, wall)


@inline
def _describe_flow(picture: NDArray, corner: int, to_right: Any, to_ahead: Any) -> None:
    """The body runs toward the neighbour whose wait is one more."""
    for down in range(len(to_right)):
        for right in range(len(to_right)):
            y, x = corner + down, corner + right
            body, more = picture[y, x] > 0, picture[y, x] + 1
            across = int(picture[y, x + 1] == more) - int(picture[y, x - 1] == more)
            along = int(picture[y - 1, x] == more) - int(picture[y + 1, x] == more)
            to_right[down, right], to_ahead[down, right] = across * body, along * body


@inline
def _describe_map(picture: NDArray, length: int, row: Any) -> None:
    per_cell, per_wait = np.float32(1 / BLOCK**2), np.float32(1 / (BLOCK**2 * length))
    for down in range(2 * MAP_RADIUS + 1):
        for right in range(2 * MAP_RADIUS + 1):
            free = waits = 0
            for y in range(BLOCK):
                for x in range(BLOCK):
                    wait = picture[down * BLOCK + y, right * BLOCK + x]
                    free += wait == 0
                    waits += max(wait, 0)
            row.map_free[down, right] = np.float32(free) * per_cell
            row.map_wait[down, right] = np.float32(waits) * per_wait


@kernel
def _describe(games: Games, picture: NDArray[np.int32], rows: NDArray) -> None:
    for i in range(len(games)):
        game: Game = games[i]
        if game.food_x == rules.NO_FOOD:
            continue
        row = rows[i]
        _paint(game, game.head_x, game.head_y, _REACH, picture)
        _describe_window(picture, _REACH - HEAD_RADIUS, game.length, row.blocked, row.wait)
        _describe_flow(picture, _REACH - FLOW_RADIUS, row.flow_right, row.flow_ahead)
        _describe_map(picture, game.length, row)
        _paint(game, game.food_x, game.food_y, FOOD_RADIUS + 1, picture)
        _describe_window(picture, 1, game.length, row.food_blocked, row.food_wait)
        _describe_flow(picture, 1, row.food_flow_right, row.food_flow_ahead)
        describe_places(game, row)


_NAMES = tuple(_input_names())


def _observe(games: Games) -> NDArray[np.float32]:
    """A won game has no food to describe, and its row is all zeros."""
    rows = np.zeros(len(games), _ROW)
    _describe(games, np.empty((2 * _REACH + 1,) * 2, np.int32), rows)
    return rows.view(np.float32).reshape(len(games), len(_NAMES))


RAW = Observation("raw", 1, _observe, FixedShape(len(_NAMES)), _NAMES, (-3.0, 3.0), turned=True)
