"""The agent that knows nothing."""

import numpy as np

from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel
from dqn_snake.game.policy import Agent
from dqn_snake.game.simulator import Actions, Games


class RandomAgent(Agent):
    """Hashes the position, so that like every policy it acts on the position alone."""

    name = "random"

    def choose(self, games: Games) -> Actions:
        actions = np.empty(len(games), np.int64)
        _hash_positions(games, actions)
        return actions


@kernel
def _hash_positions(games: Games, actions: Actions) -> None:
    for i in range(len(games)):
        game = games[i]
        key = rules.mix(rules.mix(rules.mix(np.uint64(0), game.hunger), game.food_x), game.food_y)
        for index in range(game.length):
            x, y = rules.segment(game, index)
            key = rules.mix(rules.mix(key, x), y)
        actions[i] = key % np.uint64(4)
