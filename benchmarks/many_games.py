"""Plays games of any mix of rules together, which is quicker than one small batch for each."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from dqn_snake.game import simulator
from dqn_snake.game.simulator import Actions, Games

AT_ONCE = 256


def finished_games(
    choose: Callable[[Games], Actions], starts: Iterator[Games]
) -> Iterator[np.void]:
    """Each game as it ends. `starts` gives batches of one game."""
    games = np.concatenate(list(islice(starts, AT_ONCE)), dtype=simulator.GAME)
    while len(games):
        simulator.step(games, choose(games))
        for place in games["outcome"].nonzero()[0][::-1]:
            yield games[place].copy()
            if (fresh := next(starts, None)) is not None:
                games[place] = fresh[0]
            else:
                games[place] = games[-1]
                games = games[:-1]
