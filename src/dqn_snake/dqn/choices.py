"""Between a network's outputs and the game's four actions."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game.rules import TURNS
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations import Observation

# For each heading and action, the turn that it makes. The way back goes straight on.
TURN_OF_ACTION = np.ones((4, 4), np.int64)
np.put_along_axis(TURN_OF_ACTION, TURNS, np.arange(3), axis=1)


def choice_count(observation: Observation) -> int:
    return 3 if observation.turned else 4


def to_actions(observation: Observation, games: Games, choices: NDArray[np.int64]) -> Actions:
    return TURNS[games["heading"], choices] if observation.turned else choices


def by_action(observation: Observation, games: Games, values: NDArray) -> NDArray:
    """Values as [game, choice], rearranged as [game, action]."""
    if observation.turned:
        return np.take_along_axis(values, TURN_OF_ACTION[games["heading"]], axis=1)
    return values
