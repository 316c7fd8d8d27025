"""Follows one fixed cycle through every cell: sure to win, and slow."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import DX, DY, Game
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.solvers.greedy import NO_ACTION
from dqn_snake.solvers.routed import RoutedAgent


class Cycle(RoutedAgent):
    name = "cycle"

    def check(self, kind: Rules) -> None:
        if kind.board.cells % 2:
            raise UserError(
                f"cycle cannot play {kind.board}: no cycle passes through an odd number of "
                "cells. Make at least one side even."
            )

    def plan(
        self, board: Board, games: Games, slots: NDArray, actions: Actions, stray: NDArray
    ) -> None:
        _plan(games, slots, _places(board), actions, stray)


@lru_cache(maxsize=16)
def _places(board: Board) -> NDArray[np.int64]:
    """For each [y, x], its place in the cycle: along every row, then back up the first column."""
    width, height = board
    if height % 2:
        return np.ascontiguousarray(_places(Board(height, width)).T)
    places = np.empty((height, width), np.int64)
    places[:, 1:] = np.arange(height * (width - 1)).reshape(height, width - 1)
    places[1::2, 1:] = places[1::2, :0:-1].copy()
    places[:, 0] = board.cells - 1 - np.arange(height)
    # The snake starts in the middle row, heading right.
    return board.cells - 1 - places if height // 2 % 2 else places


@kernel
def _plan(games: Games, slots: NDArray, places: NDArray, actions: Actions, stray: NDArray) -> None:
    for slot in slots:
        game: Game = games[slot]
        to_food = _ahead(game, places, game.food_x, game.food_y)
        starves = game.hunger + to_food > game.hunger_limit
        actions[slot] = NO_ACTION if starves else _onward(game, places)
        stray[slot] = starves or not _body_on_cycle(game, places)


@inline
def _ahead(game: Game, places: NDArray, x: int, y: int) -> int:
    """Moves along the cycle from the head to a cell."""
    moves = places[y, x] - places[game.head_y, game.head_x]
    return moves + places.size if moves < 0 else moves


@inline
def _onward(game: Game, places: NDArray) -> int:
    for action in range(4):
        x, y = game.head_x + DX[action], game.head_y + DY[action]
        if rules.on_board(game, x, y) and _ahead(game, places, x, y) == 1:
            return action
    return NO_ACTION


@inline
def _body_on_cycle(game: Game, places: NDArray) -> bool:
    for behind in range(1, game.length):
        x, y = rules.segment(game, behind)
        if _ahead(game, places, x, y) != places.size - behind:
            return False
    return True
