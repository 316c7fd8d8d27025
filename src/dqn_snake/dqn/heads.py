"""A head is a group of the network's outputs. It knows their value, their target and their loss.

Outputs are [row, ..., state], and a head reads its own `rows` of them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from dqn_snake.dqn import losses, targets

FOOD, RISK = 0, 1  # a network's heads, in order: the usual Q, and the chance of dying


class Head(ABC):
    rows: int

    @abstractmethod
    def value(self, outputs: Tensor) -> Tensor:
        """The number that the outputs stand for."""

    @abstractmethod
    def loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        """One loss for each move."""

    def target(self, reward: Tensor, discount: Tensor, next_outputs: Tensor) -> Tensor:
        return targets.td_target(reward, discount, self.value(next_outputs))

    def error(self, outputs: Tensor, y: Tensor) -> Tensor:
        """How surprising each move was, for prioritized replay."""
        return (self.value(outputs) - y).abs()


@dataclass
class QHead(Head):
    """Plain DQN: one output, which is Q."""

    loss_function: losses.Loss = losses.squared
    rows = 1

    def value(self, outputs: Tensor) -> Tensor:
        return outputs[0]

    def loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        return self.loss_function(outputs[0], y)


@dataclass
class CategoricalHead(Head):
    """The logits of `rows` evenly spaced returns, called atoms. Q is their mean."""

    rows: int
    lowest: float
    highest: float

    def value(self, outputs: Tensor) -> Tensor:
        atoms = self._atoms(outputs).view(-1, *[1] * (outputs.ndim - 1))
        return (atoms * outputs.softmax(dim=0)).sum(dim=0)

    def target(self, reward: Tensor, discount: Tensor, next_outputs: Tensor) -> Tensor:
        chances = next_outputs.softmax(dim=0)
        return targets.categorical_target(reward, discount, chances, self._atoms(reward))

    def loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        return losses.categorical(outputs, y)

    def error(self, outputs: Tensor, y: Tensor) -> Tensor:
        return self.loss(outputs, y).clamp(min=0)  # rounding can take it just below

    def _atoms(self, like: Tensor) -> Tensor:
        return torch.linspace(
            self.lowest, self.highest, self.rows, dtype=like.dtype, device=like.device
        )


class RiskHead(Head):
    """The logit of the discounted chance of dying. A logit tells 0.01% from 1%."""

    rows = 1

    def value(self, outputs: Tensor) -> Tensor:
        return outputs[0].sigmoid()

    def loss(self, outputs: Tensor, y: Tensor) -> Tensor:
        return losses.cross_entropy(outputs[0], y)
