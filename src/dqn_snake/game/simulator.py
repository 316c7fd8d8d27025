"""Many games at once. A batch is a NumPy array of `rules.GAME` records, of any mix of rules.

Read a field of every game as `games["score"]`; slice and copy a batch like any array.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dqn_snake.board import MAX_SEED, Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel
from dqn_snake.game.level import Cell
from dqn_snake.game.pillars import add_pillars
from dqn_snake.game.position import Position
from dqn_snake.game.rules import GAME, NO_FOOD, PLAYING, TRAIL, TURNS, WALL_STAMP, WON

Games: TypeAlias = NDArray[Any]
Actions: TypeAlias = NDArray[np.int64]

MAX_GAMES = 16_384  # in one batch: a record takes 24 KB
# All that `to_positions` reads and that a move can change.
MOMENT = ("clock", "length", "hunger", "food_x", "food_y")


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
    slots = np.array(slots, np.int64, ndmin=1)
    _set_streams(games, slots, int(seed), np.array(numbers, np.int64, ndmin=1), int(purpose))
    settings = (*kind.board, kind.start_length, kind.hunger_limit, int(kind.wrap))
    _restart(games, slots, settings, kind.head, _as_array(kind.walls))
    if pillars := kind.pillars:
        add_pillars(games, slots, pillars)


@lru_cache(maxsize=64)
def _as_array(walls: tuple[Cell, ...]) -> NDArray[np.int64]:
    return np.array(walls, np.int64).reshape(-1, 2)


@kernel
def _set_streams(games: Games, slots: NDArray, seed: int, numbers: NDArray, purpose: int) -> None:
    family = rules.mix(rules.mix(np.uint64(0), purpose), seed)
    for i in range(len(slots)):
        games[slots[i]].stream = rules.mix(family, numbers[i])


@kernel
def _restart(
    games: Games, slots: NDArray, settings: tuple[int, ...], head: Cell, walls: NDArray
) -> None:
    for slot in slots:
        game: rules.Game = games[slot]
        game.width, game.height, game.start_length, game.hunger_limit, game.wrap = settings
        rules.start(game, head[0], head[1], walls)


@kernel
def step(games: Games, actions: Actions) -> None:
    """Play one action, 0 to 3, in each game. A finished game stays as it is."""
    for i in range(len(games)):
        if games[i].outcome == PLAYING:
            rules.move(games[i], actions[i])


def fatal_moves(games: Games, turned: bool = False) -> NDArray[np.bool_]:
    """[game, move]: the crashes that another move avoids, so a trapped snake has none.

    The moves are the four actions, or if `turned`, a left turn, straight on and a right turn.
    """
    fatal = np.empty((len(games), 3 if turned else 4), np.bool_)
    _mark_fatal(games, True, fatal)
    return fatal


def fatal_actions(games: Games) -> NDArray[np.bool_]:
    """[game, action]: does it hit a wall or the body, whether or not the others do?"""
    fatal = np.empty((len(games), 4), np.bool_)
    _mark_fatal(games, False, fatal)
    return fatal


@kernel
def _mark_fatal(games: Games, only_avoidable: bool, fatal: NDArray[np.bool_]) -> None:
    moves = fatal.shape[1]
    for i in range(len(games)):
        game, trapped = games[i], True
        for move in range(moves):
            fatal[i, move] = rules.crashes(game, TURNS[game.heading, move] if moves == 3 else move)
            trapped &= fatal[i, move]
        if trapped and only_avoidable:
            for move in range(moves):
                fatal[i, move] = False


def to_positions(games: Games, moment: Mapping[str, NDArray] | None = None) -> list[Position]:
    """The games as they are, or as they were one move ago if `moment` has their MOMENT fields."""
    columns = [(moment or games)[name].tolist() for name in MOMENT]
    fixed = games[["width", "height", "hunger_limit", "wrap", "open_cells"]].tolist()
    trails, stamps = games["trail"], games["entered"]
    positions = []
    for i, (clock, length, hunger, food_x, food_y) in enumerate(zip(*columns, strict=True)):
        width, height, limit, wrap, open_cells = fixed[i]
        xs, ys = trails[i, np.arange(clock, clock - length, -1) % TRAIL].T.tolist()
        walls: tuple[Cell, ...] = ()
        if open_cells < width * height:
            wall_ys, wall_xs = np.nonzero(stamps[i, :height, :width] == WALL_STAMP)
            walls = tuple(zip(wall_xs.tolist(), wall_ys.tolist(), strict=True))
        positions.append(
            Position.unchecked(
                width=width,
                height=height,
                body=tuple(zip(xs, ys, strict=True)),
                food=None if food_x == NO_FOOD else (food_x, food_y),
                hunger=hunger,
                hunger_limit=limit,
                walls=walls,
                wrap=bool(wrap),
            )
        )
    return positions


def from_positions(positions: Sequence[Position]) -> Games:
    """Games that stand at these positions, with no score or moves behind them."""
    games = np.zeros(len(positions), GAME)
    for i, position in enumerate(positions):
        game = games[i]
        game["width"], game["height"], game["wrap"] = position.width, position.height, position.wrap
        _lay_out(games, i, np.array(position.body, np.int64), _as_array(position.walls))
        game["heading"] = position.heading
        game["food_x"], game["food_y"] = position.food or (NO_FOOD, NO_FOOD)
        game["hunger"], game["hunger_limit"] = position.hunger, position.hunger_limit
        game["outcome"] = PLAYING if position.food else WON
    return games


@kernel
def _lay_out(games: Games, slot: int, body: NDArray[np.int64], walls: NDArray[np.int64]) -> None:
    game = games[slot]
    game.open_cells = game.width * game.height
    for i in range(len(walls)):
        rules.add_wall(game, walls[i, 0], walls[i, 1])
    game.length = game.start_length = len(body)
    for i in range(len(body) - 1, -1, -1):
        rules.enter(game, body[i, 0], body[i, 1])


def start_from(
    positions: Sequence[Position],
    seed: int,
    numbers: ArrayLike | None = None,
    purpose: Purpose = Purpose.EVALUATION,
) -> Games:
    """As `from_positions`, with the food streams of a seed's games: by default 0, 1, 2 and on."""
    check_range("seed", seed, 0, MAX_SEED)
    games, slots = from_positions(positions), np.arange(len(positions))
    chosen = slots if numbers is None else np.array(numbers, np.int64).reshape(len(games))
    _set_streams(games, slots, int(seed), chosen, int(purpose))
    return games


def from_fields(fields: Mapping[str, NDArray]) -> Games:
    """Games from an array for each field of GAME, in the shape of those arrays.

    Games stored before there were levels lack `wrap` and `open_cells`, and are open boards.
    """
    names = GAME.names or ()
    if missing := set(names) - {"wrap", "open_cells", *fields}:
        raise UserError(f"the stored games lack {', '.join(sorted(missing))}")
    games = np.zeros(np.shape(fields["width"]), GAME)
    games["open_cells"] = fields["width"] * fields["height"]
    for name in fields.keys() & names:
        games[name] = fields[name]
    return games
