"""The Q-network: a trunk that turns inputs into features, and one linear layer for the heads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise

import torch
from torch import Tensor, nn

from dqn_snake.crew import Crew
from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.heads import FOOD, RISK
from dqn_snake.dqn.noisy import NoisyLinear, weight_and_bias
from dqn_snake.dqn.perceptron import perceptron

_PRODUCTS_WORTH_A_THREAD = 4_000_000


def dense_layers(widths: Sequence[int], noisy: bool = False) -> nn.Sequential:
    """A multilayer perceptron. The first width is that of its inputs."""
    layer = NoisyLinear if noisy else nn.Linear
    pairs = ((layer(a, b), nn.ReLU(inplace=True)) for a, b in pairwise(widths))
    return nn.Sequential(*chain.from_iterable(pairs))


def dueling(value: Tensor, advantage: Tensor) -> Tensor:
    """Q = V + A - mean(A), where actions run along the last axis but one (Wang et al., 2016)."""
    return advantage + (value - advantage.mean(dim=-2, keepdim=True))


class QNetwork(nn.Module):
    """Maps inputs [state, ...] to outputs [row, action, state], with each head's rows in turn.

    States come last because sums and maxima over three or four actions then run along whole
    rows, which is several times faster on a CPU.
    """

    def __init__(
        self, architecture: Architecture, trunk: nn.Module | None = None, features: int = 0
    ) -> None:
        """With no `trunk` of so many `features`, it is the perceptron of `hidden`."""
        super().__init__()
        self.architecture, self.heads = architecture, architecture.heads()
        self.precision = torch.float32  # of the trunk's arithmetic; weights are always float32
        if trunk is None:
            trunk = dense_layers((architecture.inputs, *architecture.hidden), architecture.noisy)
        self.trunk = trunk
        self._rows = [head.rows for head in self.heads]
        self.output = (NoisyLinear if architecture.noisy else nn.Linear)(
            features or architecture.hidden[-1],
            sum(self._rows) * (architecture.actions + architecture.dueling),
        )

    def forward(self, inputs: Tensor, crew: Crew | None = None) -> Tensor:
        """With a `crew`, its threads share the work of a float32 perceptron on the CPU."""
        if crew and self._dense and inputs.is_cpu and self.precision == torch.float32:
            weights = [tensor for layer in self._dense for tensor in weight_and_bias(layer)]
            outputs = perceptron(inputs, weights, crew)
        else:
            weight, bias = weight_and_bias(self.output)
            outputs = torch.addmm(bias[:, None], weight, self._features(inputs).T)
        outputs = outputs.unflatten(0, (sum(self._rows), -1))
        if self.architecture.dueling:
            return dueling(*outputs.split([1, outputs.shape[1] - 1], dim=1))
        return outputs

    def shares_work(self, states: int) -> bool:
        """Whether passes over so many states are better run side by side than in turn.

        A plugin's layers may draw random numbers, whose order must be fixed.
        """
        large = states * sum(weight.numel() for weight in self.weights) >= _PRODUCTS_WORTH_A_THREAD
        return large and self.weights[0].is_cpu and self.architecture.network != "plugin"

    @cached_property
    def weights(self) -> list[Tensor]:
        """`parameters()`, which is too slow to walk for every pass."""
        return list(self.parameters())

    @cached_property
    def _dense(self) -> list[nn.Linear]:
        """A perceptron's layers. Any other network has none."""
        layers = self.modules() if self.architecture.network == "mlp" else ()
        return [layer for layer in layers if isinstance(layer, nn.Linear)]

    def _features(self, inputs: Tensor) -> Tensor:
        if self.precision == torch.float32:
            return self.trunk(inputs)
        # The heads stay in float32: good moves differ by less than bfloat16 can tell apart.
        with torch.autocast(inputs.device.type, self.precision, cache_enabled=False):
            return self.trunk(inputs).float()

    def by_head(self, outputs: Tensor) -> Sequence[Tensor]:
        return outputs.split(self._rows) if len(self._rows) > 1 else (outputs,)

    def values(self, outputs: Tensor) -> list[Tensor]:
        """Each head's value, as [action, state]."""
        return [h.value(rows) for h, rows in zip(self.heads, self.by_head(outputs), strict=True)]

    def q_values(self, outputs: Tensor) -> Tensor:
        """What the best move maximises, as [action, state]: Q, less the weighted risk."""
        values = self.values(outputs)
        if self.architecture.risk_weight:
            return values[FOOD].sub(values[RISK], alpha=self.architecture.risk_weight)
        return values[FOOD]

    def weigh_risk(self, weight: float) -> None:
        if weight != self.architecture.risk_weight:
            self.architecture = replace(self.architecture, risk_weight=weight)

    @torch.no_grad()
    def shift_risk(self, logit: float) -> None:
        """Add to the risk of every move."""
        if self.architecture.risk_weight:
            biases = self.output.bias.view(sum(self._rows), -1)[-1]
            biases[: 1 if self.architecture.dueling else None] += logit


@torch.no_grad()
def copy_weights(source: QNetwork, copy: QNetwork) -> None:
    for original, copied in zip(source.weights, copy.weights, strict=True):
        copied.copy_(original)
    if source.architecture.network == "plugin":  # it may have a batch norm's means
        for original, copied in zip(source.buffers(), copy.buffers(), strict=True):
            copied.copy_(original)
