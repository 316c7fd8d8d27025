"""Follows one fixed cycle through every cell: sure to win, and slow.

No cycle passes through an odd number of cells. There it leaves out the bottom left corner, which
shares a place in the cycle with its diagonal neighbour: the snake takes whichever has the food.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import Game
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.solvers.greedy import NO_ACTION
from dqn_snake.solvers.routed import RoutedAgent


class Cycle(RoutedAgent):
    name = "cycle"

    def plan(
        self, board: Board, games: Games, slots: NDArray, actions: Actions, stray: NDArray
    ) -> None:
        _plan(games, slots, _places(board), actions, stray)


@lru_cache(maxsize=16)
def _places(board: Board) -> NDArray[np.int64]:
    """For each [y, x], its place in the cycle: along every row, then back up the first column."""
    width, height = board
    if height % 2 and not width % 2:
        return np.ascontiguousarray(_places(Board(height, width)).T)
    rows = height - 2 * (height % 2)  # an odd board's last two are walked together, in a zigzag
    route = [(x, y) for y in range(rows) for x in range(1, width)[:: (-1) ** y]]
    route += [(x, y) for x in range(width - 1, 0, -1) for y in range(rows, height)[:: (-1) ** x]]
    route += [(0, y) for y in reversed(range(height - height % 2))]
    if height // 2 % 2:  # the snake starts in the middle row, heading right
        route.reverse()
    places = np.empty((height, width), np.int64)
    xs, ys = np.transpose(route)
    places[ys, xs] = np.arange(len(route))
    if height % 2:
        places[-1, 0] = places[-2, 1]
    return places


@kernel
def _plan(games: Games, slots: NDArray, places: NDArray, actions: Actions, stray: NDArray) -> None:
    for slot in slots:
        game: Game = games[slot]
        to_food = _ahead(game, places, game.food_x, game.food_y)
        starves = game.hunger + to_food > game.hunger_limit
        actions[slot] = NO_ACTION if starves else _onward(game, places)
        stray[slot] = starves or not _body_on_cycle(game, places)


@inline
def _cycle_length(places: NDArray) -> int:
    return places.size - places.size % 2


@inline
def _ahead(game: Game, places: NDArray, x: int, y: int) -> int:
    """Moves along the cycle from the head to a cell; a whole round to the head's own place."""
    moves = places[y, x] - places[game.head_y, game.head_x]
    return moves + _cycle_length(places) if moves <= 0 else moves


@inline
def _onward(game: Game, places: NDArray) -> int:
    onward = NO_ACTION
    for action in range(4):
        x, y = rules.beside_head(game, action)
        if not rules.on_board(game, x, y) or _ahead(game, places, x, y) != 1:
            continue
        if onward == NO_ACTION or (x == game.food_x and y == game.food_y):
            onward = action
    return onward


@inline
def _body_on_cycle(game: Game, places: NDArray) -> bool:
    for behind in range(1, game.length):
        x, y = rules.segment(game, behind)
        if _ahead(game, places, x, y) != _cycle_length(places) - behind:
            return False
    return True
