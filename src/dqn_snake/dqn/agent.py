"""A trained network as a player: its best move from one forward pass, with no mask or search."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.dqn import choices
from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.dqn.network import FOOD, RISK, QNetwork
from dqn_snake.errors import UserError
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Position
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations import Observation


class Judgement(NamedTuple):
    """What the network thinks, as [game, action] over the four actions."""

    q: NDArray[np.float32]  # what the best move maximises: the food head's Q - risk_weight x risk
    value: NDArray[np.float32] | None  # [game]; these two need a dueling network
    advantage: NDArray[np.float32] | None
    risk: NDArray[np.float32] | None  # the discounted chance of dying


class DQNAgent(Agent):
    def __init__(
        self,
        network: QNetwork,
        observation: Observation,
        rules: Rules,
        moves_trained: int = 0,
        name: str = "dqn",
    ) -> None:
        self.network, self.observation, self.rules = network, observation, rules
        self.moves_trained, self.name = moves_trained, name
        self.thread_safe = observation.name != "plugin"

    def check(self, kind: Rules) -> None:
        shape, trained = self.observation.shape, self.rules.board
        if shape(kind.board) != shape(trained):
            raise UserError(f"{self.name} sees the whole board, so it plays {trained} only")
        if (inputs := prod(shape(trained))) != self.network.architecture.inputs:
            raise UserError(
                f"{self.name} takes {self.network.architecture.inputs} inputs, "
                f"but the {self.observation.name} observation gives {inputs}"
            )

    def playing(self) -> AbstractContextManager[None]:
        return torch_threads(1)

    def outputs(self, games: Games) -> torch.Tensor:
        """The network's raw [head, choice, game]."""
        inputs = self.observation.observe(games).reshape(len(games), -1)
        with torch.no_grad(), self.playing():
            return self.network(torch.from_numpy(inputs))

    def choose(self, games: Games) -> Actions:
        best = self.network.worth(self.outputs(games)).numpy().argmax(axis=0)
        return choices.to_actions(self.observation, games, best)

    def predict(self, games: Games) -> tuple[Actions, NDArray[np.float32]]:
        """Each game's best action, and each head's value of it as [head, game]."""
        outputs = self.outputs(games)
        best = self.network.worth(outputs).argmax(dim=0)
        values = outputs[:, best, torch.arange(len(games))]
        values[RISK:].sigmoid_()
        return choices.to_actions(self.observation, games, best.numpy()), values.numpy()

    def judge(self, games: Games) -> Judgement:
        outputs, architecture = self.outputs(games), self.network.architecture
        by_action = partial(choices.by_action, self.observation, games)
        food = outputs[FOOD].numpy().T
        value = food.mean(axis=1)  # since the advantages are centred
        return Judgement(
            q=by_action(self.network.worth(outputs).numpy().T),
            value=value if architecture.dueling else None,
            advantage=by_action(food - value[:, None]) if architecture.dueling else None,
            risk=by_action(outputs[RISK].sigmoid().numpy().T) if architecture.heads > 1 else None,
        )

    def q_values(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        """[position, action]: what the best move maximises."""
        parts = [self.judge(games).q for games in self._batches(positions)]
        return np.concatenate([np.empty((0, 4), np.float32), *parts])
