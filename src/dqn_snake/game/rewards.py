"""What a move earns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import simulator
from dqn_snake.game.pockets import stranded_cells
from dqn_snake.game.rules import PLAYING, WON
from dqn_snake.game.simulator import Actions, Games

# Plays one move in every game, and returns each game's reward.
RewardedStep = Callable[[Games, Actions], NDArray[np.float32]]
# More count no extra, so that a tangled snake does not come to prefer death.
MOST_STRANDED = 6


@dataclass(frozen=True)
class Rewards:
    """The built-in RewardedStep. `win` comes on top of the last food, `move` on top of all."""

    food: float = 1.0
    death: float = -1.0
    win: float = 1.0
    move: float = 0.0
    # On every move, for each stranded cell, times the share of the board filled.
    stranded: float = 0.0

    def __call__(self, games: Games, actions: Actions) -> NDArray[np.float32]:
        simulator.step(games, actions)
        by_outcome = np.full(WON + 1, self.death, np.float32)
        by_outcome[PLAYING], by_outcome[WON] = 0, self.win
        rewards = by_outcome[games["outcome"]] + self.food * games["ate"] + self.move
        if self.stranded:
            fill = games["length"] / games["open_cells"]
            rewards += self.stranded * fill * np.minimum(stranded_cells(games), MOST_STRANDED)
        return rewards.astype(np.float32)
