"""Greedy play on the evaluation games, with each head's predictions set against what followed."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.network import FOOD, RISK
from dqn_snake.dqn.replay import Discounting
from dqn_snake.evaluation.scoring import GAMES_AT_ONCE
from dqn_snake.game import simulator
from dqn_snake.game.rewards import RewardedStep
from dqn_snake.game.rules import OUTCOMES, PLAYING, WON
from dqn_snake.game.simulator import Games
from dqn_snake.studies.results import Calibration, Measurement

_HEADS = {FOOD: "food", RISK: "risk"}


class _Returns:
    """Sums, over every move played, of each head's prediction and of the return from there on.

    A reward is part of the return of its own move and of all the moves before it, so it adds to
    the sum 1 + gamma + gamma^2 + ... times. That needs no record of the game.
    """

    def __init__(self, discounting: Discounting) -> None:
        self.gammas = np.array([discounting.gamma, discounting.risk_gamma])
        self.predicted, self.earned, self.weights = np.zeros((3, len(_HEADS)))
        self.moves = 0

    def start_games(self) -> None:
        self.weights[:] = 0

    def add(self, predictions: NDArray, rewards: NDArray, died: NDArray) -> None:
        """One move of games that all started together. `predictions` is [head, game]."""
        self.weights = 1 + self.gammas * self.weights
        self.earned += self.weights * (rewards.sum(dtype=float), died.sum())
        self.predicted[: len(predictions)] += predictions.sum(axis=1, dtype=float)
        self.moves += len(rewards)


def measure(
    agent: DQNAgent, step: RewardedStep, discounting: Discounting, games: int, seed: int
) -> Measurement:
    """Play games 0 to `games` - 1 of a seed to their ends, as `evaluate` does."""
    returns = _Returns(discounting)
    ends = []
    for first in range(0, games, GAMES_AT_ONCE):
        batch = simulator.new_games(agent.rules, seed, range(games)[first : first + GAMES_AT_ONCE])
        returns.start_games()
        while len(batch):
            actions, predictions = agent.predict(batch)
            rewards = step(batch, actions)
            over = batch["outcome"] != PLAYING
            returns.add(predictions, rewards, over & (batch["outcome"] != WON))
            if over.any():
                ends.append([batch[field][over] for field in ("score", "moves", "outcome")])
                batch = _without(batch, over)

    scores, lengths, outcomes = np.concatenate(ends, axis=1)
    won = outcomes == WON
    # The network learns scaled rewards; the report speaks in the user's own.
    predicted = returns.predicted / (discounting.reward_scale, 1) / returns.moves
    earned = returns.earned / returns.moves
    return Measurement(
        moves=agent.moves_trained,
        mean_score=scores.mean(),
        win_rate=won.mean(),
        mean_moves_to_win=lengths[won].mean() if won.any() else None,
        outcomes={name: int((outcomes == code).sum()) for code, name in OUTCOMES.items()},
        heads={
            _HEADS[head]: Calibration(predicted=predicted[head], earned=earned[head])
            for head in range(agent.network.architecture.heads)
        },
    )


def _without(games: Games, over: NDArray[np.bool_]) -> Games:
    """Fill the gaps from the end of the batch: a game is 24 KB, too much to copy them all."""
    left = len(games) - int(over.sum())
    games[np.flatnonzero(over[:left])] = games[left:][~over[left:]]
    return games[:left]
