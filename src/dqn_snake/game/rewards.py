"""What a move earns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import simulator
from dqn_snake.game.compiled import kernel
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
        stranded = stranded_cells(games) if self.stranded else np.zeros(len(games), np.int64)
        amounts = map(float, (self.food, self.death, self.win, self.move, self.stranded))
        rewards = np.empty(len(games), np.float32)
        _reward(games, stranded, tuple(amounts), rewards)
        return rewards


@kernel
def _reward(games: Games, stranded: NDArray, amounts: tuple[float, ...], rewards: NDArray) -> None:
    food, death, win, move, each_stranded = amounts
    for i in range(len(games)):
        game = games[i]
        ending = 0.0 if game.outcome == PLAYING else win if game.outcome == WON else death
        cost = each_stranded * (game.length / game.open_cells) * min(stranded[i], MOST_STRANDED)
        rewards[i] = ending + food * game.ate + move + cost
