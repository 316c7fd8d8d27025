"""The Q-network: a multilayer perceptron with one or two heads."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

FOOD, RISK = 0, 1  # the heads: the usual Q, and the logit of the discounted chance of dying


@dataclass(frozen=True)
class Architecture:
    inputs: int
    actions: int
    hidden: tuple[int, ...]
    dueling: bool = False
    risk_weight: float = 0.0

    @property
    def heads(self) -> int:
        return 2 if self.risk_weight else 1

    @property
    def outputs(self) -> int:
        return self.heads * (self.actions + self.dueling)

    @property
    def weights(self) -> int:
        """The multiplications in one forward pass."""
        widths = (self.inputs, *self.hidden, self.outputs)
        return sum(a * b for a, b in pairwise(widths))


def dueling(value: Tensor, advantage: Tensor) -> Tensor:
    """Q = V + A - mean(A), where actions run along the last axis but one."""
    return advantage + (value - advantage.mean(dim=-2, keepdim=True))


class QNetwork(nn.Module):
    """Maps inputs [state, input] to outputs [head, action, state].

    States come last because sums and maxima over three or four actions then run along whole
    rows, which is several times faster on a CPU.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        layers: list[nn.Module] = []
        width = architecture.inputs
        for next_width in architecture.hidden:
            layers += [nn.Linear(width, next_width), nn.ReLU(inplace=True)]
            width = next_width
        self.trunk = nn.Sequential(*layers)
        self.output = nn.Linear(width, architecture.outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        # Always float32: good moves differ by less than bfloat16 can tell apart.
        features = self.trunk(inputs).float()
        outputs = torch.addmm(self.output.bias[:, None], self.output.weight, features.T)
        outputs = outputs.unflatten(0, (self.architecture.heads, -1))
        if self.architecture.dueling:
            return dueling(*outputs.split([1, self.architecture.actions], dim=1))
        return outputs

    def worth(self, outputs: Tensor) -> Tensor:
        """What the best move maximises, as [action, state]."""
        if self.architecture.risk_weight:
            return outputs[FOOD].sub(outputs[RISK].sigmoid(), alpha=self.architecture.risk_weight)
        return outputs[FOOD]

    def with_precision(self, dtype: torch.dtype) -> "QNetwork":
        self.trunk.to(dtype)
        return self
