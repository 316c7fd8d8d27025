"""A trained network as a player: its best move from one forward pass, with no mask or search."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from html import escape
from math import prod
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.dqn import choices
from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.dqn.heads import FOOD, RISK
from dqn_snake.dqn.network import QNetwork
from dqn_snake.dqn.user_parts import UserTrunk
from dqn_snake.errors import UserError
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Position
from dqn_snake.game.rules import TURNS
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations import Observation, grid
from dqn_snake.observations.shapes import input_shape


class Judgement(NamedTuple):
    """What the network thinks, as [game, action] over the four actions."""

    q: NDArray[np.float32]  # what the best move maximises: the food head's Q - risk_weight x risk
    value: NDArray[np.float32] | None  # [game]; these two need a dueling network
    advantage: NDArray[np.float32] | None
    risk: NDArray[np.float32] | None  # the discounted chance of dying


class DQNAgent(Agent):
    curves: Any = None  # its training's curves, if it comes from a run folder

    def __init__(
        self,
        network: QNetwork,
        observation: Observation,
        rules: Rules,
        moves_trained: int = 0,
        name: str = "dqn",
        provenance: dict[str, Any] | None = None,
    ) -> None:
        """`provenance` says how the weights were made. Playing does not need it."""
        self.network, self.observation, self.rules = network, observation, rules
        self.moves_trained, self.name, self.provenance = moves_trained, name, provenance or {}
        self.thread_safe = "plugin" not in (observation.name, network.architecture.network)

    @property
    def track(self) -> str | None:
        """`searched inputs` or `raw board`; None if a plugin's part in training is unknown."""
        return track_of(self.provenance)

    @property
    def stages(self) -> list[dict[str, Any]]:
        """The provenance and moves of each run that trained these weights, the first run first."""
        stages: list[dict[str, Any]] = [self.provenance | {"moves_trained": self.moves_trained}]
        while parent := stages[0].get("parent"):
            stages.insert(0, parent)
        return stages

    def check(self, kind: Rules) -> None:
        architecture, trained = self.network.architecture, self.rules.board
        if (inputs := prod(self._shape(trained))) != architecture.inputs:
            raise UserError(
                f"{self.name} takes {architecture.inputs} inputs, "
                f"but the {self.observation.name} observation gives {inputs}"
            )
        if kind.board != trained and not self._fits(kind.board):
            raise UserError(f"{self.name} sees the whole board, so it plays {trained} only")

    def playing(self) -> AbstractContextManager[None]:
        return torch_threads(1)

    def outputs(self, games: Games) -> torch.Tensor:
        """The network's own [row, choice, game]."""
        observation, board = self.observation, self.rules.board
        if observation.name == "grid":
            board = Board(int(games["width"].max()), int(games["height"].max()))
            if self.network.architecture.network == "conv":
                observation = grid.padded(board)
        inputs = torch.from_numpy(observation.observe(games))
        if observation.name == "grid":
            inputs = inputs.reshape(len(games), *self._shape(board))
        with torch.no_grad(), torch.autocast("cpu", enabled=False), self.playing():
            return self.network(inputs)

    def choose(self, games: Games) -> Actions:
        best = self.network.q_values(self.outputs(games)).numpy().argmax(axis=0)
        return choices.to_actions(self.observation, games, best)

    def predict(self, games: Games) -> tuple[Actions, NDArray[np.float32]]:
        """Each game's best action, and each head's value of it as [head, game]."""
        outputs = self.outputs(games)
        best = self.network.q_values(outputs).numpy().argmax(axis=0)
        values = torch.stack(self.network.values(outputs)).numpy()[:, best, np.arange(len(games))]
        return choices.to_actions(self.observation, games, best), values

    def judge(self, games: Games) -> Judgement:
        outputs, architecture = self.outputs(games), self.network.architecture
        by_action = partial(choices.by_action, self.observation, games)
        values = [value.numpy().T for value in self.network.values(outputs)]
        centred = values[FOOD]  # the advantages have a mean of 0 over the network's own choices
        if architecture.network == "conv":
            centred = np.take_along_axis(centred, TURNS[games["heading"]], axis=1)
        value = centred.mean(axis=1)
        return Judgement(
            q=by_action(self.network.q_values(outputs).numpy().T),
            value=value if architecture.dueling else None,
            advantage=by_action(values[FOOD] - value[:, None]) if architecture.dueling else None,
            risk=by_action(values[RISK]) if len(values) > RISK else None,
        )

    def q_values(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        """[position, action]: what the best move maximises."""
        parts = [self.judge(games).q for games in self._batches(positions)]
        return np.concatenate([np.empty((0, 4), np.float32), *parts])

    def _shape(self, board: Board) -> tuple[int, ...]:
        return input_shape(self.network.architecture.network, self.observation, board)

    def _fits(self, board: Board) -> bool:
        """Whether the network takes the inputs of a board of another size."""
        if self.observation.name != "grid":
            return self._shape(board) == self._shape(self.rules.board)
        if not isinstance(trunk := self.network.trunk, UserTrunk):
            return self.network.architecture.network == "conv"
        try:
            return trunk.features(self._shape(board)) == self.network.output.in_features
        except UserError:
            return False

    def __repr__(self) -> str:
        trained = f"trained for {self.moves_trained:,} moves on {self.rules.describe()}"
        return f"DQN agent {self.name}, {trained}" + (f" ({self.track})" if self.track else "")

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self))}</p>" + (self.curves._repr_html_() if self.curves else "")


def track_of(provenance: dict[str, Any]) -> str | None:
    """A shaped reward, in this run or an earlier one, also takes an agent off the raw board."""
    settings, parent = provenance.get("settings"), provenance.get("parent")
    if not isinstance(settings, dict) or "plugin" in map(settings.get, ("observation", "reward")):
        return None
    inherited = parent.get("track") if isinstance(parent, dict) else "raw board"
    searches = settings.get("observation") in ("regions", "regions2")
    searched = searches or settings.get("reward_stranded")
    return "searched inputs" if inherited and searched else inherited
