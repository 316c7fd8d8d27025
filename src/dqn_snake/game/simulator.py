"""Many games at once. A batch is a NumPy array of `rules.GAME` records, of any mix of sizes.

Read a field of every game as `games["score"]`; slice and copy a batch like any array.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dqn_snake.board import MAX_SEED, Rules
from dqn_snake.errors import check_range
from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel
from dqn_snake.game.position import Position
from dqn_snake.game.rules import DX, DY, GAME, NO_FOOD, PLAYING, TRAIL, WON

Games: TypeAlias = NDArray[Any]
Actions: TypeAlias = NDArray[np.int64]

MAX_GAMES = 16_384  # in one batch: a record takes 24 KB


class Purpose(IntEnum):
    """Part of a food stream's key, so that no training game is also an evaluation game."""

    EVALUATION = 0
    TRAINING = 1


def new_games(
    kind: Rules, seed: int, numbers: ArrayLike, purpose: Purpose = Purpose.EVALUATION
) -> Games:
    """The games of a seed that have these numbers, at their start."""
    check_range("seed", seed, 0, MAX_SEED)
    count = np.size(numbers)
    check_range("the number of games at once", count, 1, MAX_GAMES)
    games = np.zeros(count, GAME)
    restart(games, np.arange(count), kind, seed, numbers, purpose)
    return games


def restart(
    games: Games, slots: ArrayLike, kind: Rules, seed: int, numbers: ArrayLike, purpose: Purpose
) -> None:
    """Start the games with these numbers in these places of the batch."""
    _restart(
        games,
        np.array(slots, np.int64, ndmin=1),
        (*kind.board, kind.start_length, kind.hunger_limit),
        int(seed),
        np.array(numbers, np.int64, ndmin=1),
        int(purpose),
    )


@kernel
def _restart(
    games: Games, slots: NDArray, kind: tuple[int, ...], seed: int, numbers: NDArray, purpose: int
) -> None:
    family = rules.mix(rules.mix(np.uint64(0), purpose), seed)
    for i in range(len(slots)):
        game = games[slots[i]]
        game.width, game.height, game.start_length, game.hunger_limit = kind
        game.stream = rules.mix(family, numbers[i])
        rules.start(game)


@kernel
def step(games: Games, actions: Actions) -> None:
    """Play one action, 0 to 3, in each game. A finished game stays as it is."""
    for i in range(len(games)):
        if games[i].outcome == PLAYING:
            rules.move(games[i], actions[i])


def fatal_actions(games: Games) -> NDArray[np.bool_]:
    """For each game and each of the four actions: does it hit a wall or the body?"""
    fatal = np.empty((len(games), 4), np.bool_)
    _mark_fatal(games, fatal)
    return fatal


@kernel
def _mark_fatal(games: Games, fatal: NDArray[np.bool_]) -> None:
    for i in range(len(games)):
        for action in range(4):
            fatal[i, action] = rules.crashes(games[i], action)


def to_positions(games: Games) -> list[Position]:
    fields = ("width", "height", "hunger", "hunger_limit", "food_x", "food_y", "clock", "length")
    positions = []
    for values, trail in zip(games[list(fields)].tolist(), games["trail"], strict=True):
        width, height, hunger, limit, food_x, food_y, clock, length = values
        xs, ys = trail[np.arange(clock, clock - length, -1) % TRAIL].T.tolist()
        positions.append(
            Position.unchecked(
                width=width,
                height=height,
                body=tuple(zip(xs, ys, strict=True)),
                food=None if food_x == NO_FOOD else (food_x, food_y),
                hunger=hunger,
                hunger_limit=limit,
            )
        )
    return positions


def from_positions(positions: Sequence[Position]) -> Games:
    """Games that stand at these positions, with no score or moves behind them."""
    games = np.zeros(len(positions), GAME)
    for i, position in enumerate(positions):
        game = games[i]
        game["width"], game["height"] = position.width, position.height
        _lay_body(games, i, np.array(position.body, np.int64))
        game["food_x"], game["food_y"] = position.food or (NO_FOOD, NO_FOOD)
        game["hunger"], game["hunger_limit"] = position.hunger, position.hunger_limit
        game["outcome"] = PLAYING if position.food else WON
    return games


@kernel
def _lay_body(games: Games, slot: int, body: NDArray[np.int64]) -> None:
    game = games[slot]
    game.length = game.start_length = len(body)
    for i in range(len(body) - 1, -1, -1):
        rules.enter(game, body[i, 0], body[i, 1])
    for heading in range(4):
        if body[0, 0] - body[1, 0] == DX[heading] and body[0, 1] - body[1, 1] == DY[heading]:
            game.heading = heading
