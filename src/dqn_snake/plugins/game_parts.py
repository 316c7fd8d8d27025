"""A plugin's reward and observation, with their results checked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game import simulator
from dqn_snake.game.rules import PLAYING, STARVED, WON
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations.base import Observation
from dqn_snake.plugins.snapshot import Move, Snapshot
from dqn_snake.plugins.user_code import UserFunction

_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class UserStep:
    reward: UserFunction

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
        rewards = _numbers(self.reward, move)
        if rewards.shape != (len(games),):
            raise self.reward.mistake(
                f"one number for each game, shape {(len(games),)}, not {rewards.shape}"
            )
        return rewards


def user_observation(observe: UserFunction, version: int, names: tuple[str, ...]) -> Observation:
    observer = _Observer(observe, len(names))
    return Observation("plugin", version, observer, observer.shape, names, (-_LARGEST, _LARGEST))


@dataclass
class _Observer:
    observe: UserFunction
    named: int  # how many inputs have names
    inputs: int = 0  # in a row; the first call settles it

    def __call__(self, games: Games) -> NDArray[np.float32]:
        if len(games) == 0 and self.inputs:
            return np.empty((0, self.inputs), np.float32)
        rows = _numbers(self.observe, Snapshot(games))
        if rows.ndim != 2 or len(rows) != len(games) or rows.size == 0:
            raise self.observe.mistake(
                f"one row of numbers for each game, shape ({len(games)}, inputs), "
                f"not {rows.shape}. np.column_stack builds one."
            )
        self.inputs = self.inputs or rows.shape[1]
        returned = f"{self.observe.place}: observe returned {rows.shape[1]} inputs a game"
        if rows.shape[1] != self.inputs:
            raise UserError(
                f"{returned}, but {self.inputs} before. "
                "If the count depends on the board, keep to one board."
            )
        if self.named not in (0, self.inputs):
            raise UserError(f"{returned}, but INPUT_NAMES has {self.named} names")
        return rows

    def shape(self, board: Board) -> tuple[int, ...]:
        # Two sizes of batch, so that rows and columns cannot be swapped unnoticed.
        self(simulator.new_games(Rules.of(board), 0, range(2)))
        return self(simulator.new_games(Rules.of(board), 0, range(3))).shape[1:]


def _numbers(function: UserFunction, argument: object) -> NDArray[np.float32]:
    """What a user's function returns, as a new array of finite numbers."""
    result = function(argument)
    try:
        with np.errstate(over="ignore"):
            values = np.asarray(result).astype(np.float32, order="C", casting="same_kind")
    except (TypeError, ValueError, RuntimeError) as error:
        raise function.mistake(f"an array of numbers ({error})") from error
    if not np.isfinite(values).all():
        index = np.argwhere(~np.isfinite(np.atleast_1d(values)))[0]
        column = f" in column {index[1]}" if len(index) > 1 else ""
        raise UserError(f"{function.place}: {function.name} returned NaN or an infinity{column}")
    return values
