"""Greedy play on the evaluation games, with each head's predictions set against what followed."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.network import FOOD, RISK
from dqn_snake.dqn.replay import Discounting
from dqn_snake.evaluation.batches import split
from dqn_snake.evaluation.playthrough import play
from dqn_snake.evaluation.results import Evaluation
from dqn_snake.game.rewards import RewardedStep
from dqn_snake.game.rules import PLAYING, WON
from dqn_snake.game.simulator import Actions, Games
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
        self.moves = self.heads = 0

    def start_games(self) -> None:
        self.weights[:] = 0

    def add(self, predictions: NDArray, rewards: NDArray, died: NDArray) -> None:
        """One move of games that all started together. `predictions` is [head, game]."""
        self.weights = 1 + self.gammas * self.weights
        self.earned += self.weights * (rewards.sum(dtype=float), died.sum())
        self.heads = len(predictions)
        self.predicted[: self.heads] += predictions.sum(axis=1, dtype=float)
        self.moves += len(rewards)


def measure(
    agent: DQNAgent, step: RewardedStep, discounting: Discounting, games: int, seed: int
) -> Measurement:
    """Play games 0 to `games` - 1 of a seed to their ends, as `evaluate` does."""
    returns, found = _Returns(discounting), Evaluation(agent.name, agent.rules, seed)

    def move(batch: Games) -> Actions:
        actions, predictions = agent.predict(batch)
        rewards = step(batch, actions)
        died = (batch["outcome"] != PLAYING) & (batch["outcome"] != WON)
        returns.add(predictions, rewards, died)
        return actions

    for numbers in split(games, agent.rules.board):
        returns.start_games()
        found.add(play(move, agent.rules, seed, numbers))

    # The network learns scaled rewards; the report speaks in the user's own.
    predicted = returns.predicted / (discounting.reward_scale, 1) / returns.moves
    earned = returns.earned / returns.moves
    return Measurement(
        moves=agent.moves_trained,
        mean_score=found.mean_score,
        win_rate=found.win_rate,
        mean_moves_to_win=found.mean_moves_to_win,
        outcomes=found.outcomes,
        heads={
            _HEADS[head]: Calibration(predicted=predicted[head], earned=earned[head])
            for head in range(returns.heads)
        },
    )
