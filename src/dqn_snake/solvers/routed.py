"""What the agents that keep to fixed routes share."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game.policy import Agent
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.solvers.greedy import NO_ACTION, choose_safely


class RoutedAgent(Agent):
    """Safe by construction while its whole body lies along its routes.

    From any other position it takes its own move when that is safe, and greedy's when it is not or
    when it grows hungry, until the stray part of the body has passed.
    """

    def check(self, kind: Rules) -> None:
        if kind.has_walls:
            raise UserError(
                f"{self.name} cannot play a level: its fixed routes run through every cell of an "
                "open board, and walls would block them. greedy plays every level."
            )
        if kind.wrap:
            raise UserError(
                f"{self.name} cannot play with wrap: its fixed routes are laid out for a board "
                "with edges, and never cross one. greedy plays with wrap."
            )

    @abstractmethod
    def plan(
        self, board: Board, games: Games, slots: NDArray, actions: Actions, stray: NDArray
    ) -> None:
        """Fill in `actions` and `stray` for these games, which are all on this board."""

    def choose(self, games: Games) -> Actions:
        actions, stray = np.empty(len(games), np.int64), np.empty(len(games), np.bool_)
        widths, heights = games["width"].copy(), games["height"].copy()
        for width, height in set(zip(widths.tolist(), heights.tolist(), strict=True)):
            slots = np.flatnonzero((widths == width) & (heights == height))
            self.plan(Board(width, height), games, slots, actions, stray)
        if stray.any():
            actions[stray & (4 * games["hunger"] > games["hunger_limit"])] = NO_ACTION
            actions[stray] = choose_safely(games, np.flatnonzero(stray), actions[stray])
        return actions
