"""What the agents that keep to fixed routes share."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.game.policy import Agent
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.solvers.greedy import NO_ACTION, choose_safely


class RoutedAgent(Agent):
    """Safe by construction while its whole body lies along its routes.

    From any other position it takes its own move when that is safe, and greedy's when it is not or
    when it grows hungry, until the stray part of the body has passed.
    """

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
