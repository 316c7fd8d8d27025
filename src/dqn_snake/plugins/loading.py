"""The user's own reward or observation, from a Python file that defines either or both:

def reward(move):    # a snapshot.Move; returns one number for each game
def observe(games):  # a snapshot.Snapshot; returns one row of numbers for each game
VERSION = 1          # optional; raise it when the meaning of the inputs changes
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.game import simulator
from dqn_snake.game.rewards import RewardedStep
from dqn_snake.game.rules import PLAYING, STARVED, WON
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations.base import Observation
from dqn_snake.plugins.snapshot import Move, Snapshot
from dqn_snake.plugins.user_code import blame, import_file, where

_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Plugin:
    name: str = ""  # the file's name, for messages
    observation: Observation | None = None
    step: RewardedStep | None = None


def load_plugin(path: str | Path | None) -> Plugin:
    """Run a plugin file. None gives a plugin that changes nothing."""
    if path is None:
        return Plugin()
    module = import_file(path)
    reward, observe = _function(module, "reward"), _function(module, "observe")
    if reward is None and observe is None:
        raise UserError(f"the plugin {path} defines neither reward(move) nor observe(games)")
    observation = None
    if observe is not None:
        version = getattr(module, "VERSION", 1)
        check_range(f"VERSION in {path}", version, 0, 2**31 - 1)
        observer = _Observer(observe)
        observation = Observation(
            "plugin", int(version), observer, observer.shape, bounds=(-_LARGEST, _LARGEST)
        )
    return Plugin(Path(path).name, observation, None if reward is None else _Step(reward))


@dataclass(frozen=True)
class _Step:
    reward: Callable[[Move], Any]

    def __call__(self, games: Games, actions: Actions) -> NDArray[np.float32]:
        before = Snapshot(games)
        simulator.step(games, actions)
        outcome = games["outcome"].copy()
        move = Move(
            before=before,
            after=Snapshot(games),
            action=actions.copy(),
            ate=games["ate"] == 1,
            died=(outcome != PLAYING) & (outcome != WON),
            starved=outcome == STARVED,
            won=outcome == WON,
        )
        rewards = _numbers(self.reward, "reward", move)
        if rewards.shape != (len(games),):
            raise UserError(
                f"{where(self.reward)}: reward must return one number for each game, "
                f"shape {(len(games),)}, not {rewards.shape}"
            )
        return rewards


@dataclass
class _Observer:
    observe: Callable[[Snapshot], Any]
    inputs: int = 0  # in a row; the first call settles it

    def __call__(self, games: Games) -> NDArray[np.float32]:
        if len(games) == 0 and self.inputs:
            return np.empty((0, self.inputs), np.float32)
        rows = _numbers(self.observe, "observe", Snapshot(games))
        if rows.ndim != 2 or len(rows) != len(games) or rows.size == 0:
            raise UserError(
                f"{where(self.observe)}: observe must return one row of numbers for each game, "
                f"shape ({len(games)}, inputs), not {rows.shape}. np.column_stack builds one."
            )
        self.inputs = self.inputs or rows.shape[1]
        if rows.shape[1] != self.inputs:
            raise UserError(
                f"{where(self.observe)}: observe returned {rows.shape[1]} inputs a game, but "
                f"{self.inputs} before. If the count depends on the board, keep to one board."
            )
        return rows

    def shape(self, board: Board) -> tuple[int, ...]:
        # Two sizes of batch, so that rows and columns cannot be swapped unnoticed.
        self(simulator.new_games(Rules.of(board), 0, range(2)))
        return self(simulator.new_games(Rules.of(board), 0, range(3))).shape[1:]


def _function(module: ModuleType, name: str) -> Callable[..., Any] | None:
    function = getattr(module, name, None)
    if function is not None and not callable(function):
        raise UserError(f"{module.__file__}: {name} must be a function, not {function!r}")
    return function


def _numbers(function: Callable[..., Any], name: str, argument: object) -> NDArray[np.float32]:
    """What a user's function returns, as a new array of finite numbers."""
    with blame(function, name):
        result = function(argument)
    if result is None:
        raise UserError(f"{where(function)}: {name} returned None. Is `return` missing?")
    try:
        with np.errstate(over="ignore"):
            values = np.asarray(result).astype(np.float32, order="C", casting="same_kind")
    except (TypeError, ValueError, RuntimeError) as error:
        raise UserError(
            f"{where(function)}: {name} must return an array of numbers ({error})"
        ) from error
    if not np.isfinite(values).all():
        index = np.argwhere(~np.isfinite(np.atleast_1d(values)))[0]
        column = f" in column {index[1]}" if len(index) > 1 else ""
        raise UserError(f"{where(function)}: {name} returned NaN or an infinity{column}")
    return values
