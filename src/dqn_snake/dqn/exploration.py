"""Epsilon-greedy choice among the moves that are not masked."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game.compiled import kernel


def epsilon_factors(games: int, spread: float) -> NDArray[np.float64]:
    """Each game's share of epsilon: some games explore, and others last long enough to win."""
    return np.geomspace(1, 1 / spread, games)


def explore(
    q: NDArray[np.float32],
    masked: NDArray[np.bool_],
    epsilon: NDArray[np.float64],
    noise: float,
    generator: np.random.Generator,
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Each game's choice, and whether chance overruled the network's.

    `q` is [action, game] and `masked` is [game, action], or has no columns if nothing is masked.
    `noise` is the scale of Gumbel noise on `q`, which makes the choice a softmax's.
    """
    actions, games = q.shape
    choice, random = np.empty(games, np.int64), np.empty(games, np.bool_)
    _choose(q, masked, epsilon, noise, generator.random((games, actions + 1)), choice, random)
    return choice, random


@kernel
def _choose(
    q: NDArray[np.float32],
    masked: NDArray[np.bool_],
    epsilon: NDArray[np.float64],
    noise: float,
    draws: NDArray[np.float64],
    choice: NDArray[np.int64],
    random: NDArray[np.bool_],
) -> None:
    for game in range(len(choice)):
        best = luckiest = 0
        best_q = best_draw = -np.inf
        for action in range(len(q)):
            if masked.shape[1] and masked[game, action]:
                continue
            draw, value = draws[game, action], np.float64(q[action, game])
            if noise > 0:
                value -= noise * np.log(-np.log(draw))
            if value > best_q:
                best, best_q = action, value
            if draw > best_draw:
                luckiest, best_draw = action, draw
        choice[game] = luckiest if draws[game, -1] < epsilon[game] else best
        random[game] = choice[game] != best
