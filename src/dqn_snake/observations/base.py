"""What every observation provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.game.simulator import Games


@dataclass(frozen=True)
class FixedShape:
    """An observation's `shape` that is the same on every board. Unlike a lambda, it pickles."""

    inputs: int

    def __call__(self, board: Board) -> tuple[int, ...]:
        return (self.inputs,)


@dataclass(frozen=True)
class Observation:
    """A way to describe games to a network.

    Stored models depend on every value, so any change to one needs a new `version`.
    """

    name: str
    version: int
    observe: Callable[[Games], NDArray[np.float32]]  # a new array, with one row for each game
    shape: Callable[[Board], tuple[int, ...]]  # of one row
    input_names: tuple[str, ...] = ()
    bounds: tuple[float, float] = (-1.0, 1.0)
    # Turned so that the snake faces up. Its network chooses among left, straight and right.
    turned: bool = False
    bounds_with_walls: tuple[float, float] | None = None  # where walls widen `bounds`

    def bounds_on(self, kind: Rules) -> tuple[float, float]:
        return (self.bounds_with_walls or self.bounds) if kind.has_walls else self.bounds
