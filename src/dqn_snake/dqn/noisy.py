"""Noisy layers (Fortunato et al., 2018): the network explores by weights that it learns to blur."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

_FIRST_SIGMA = 0.5


class NoisyLinear(nn.Linear):
    """weight + sigma x noise. The noise is 0 until `draw_noise`, so a stored model has none."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        sigma = _FIRST_SIGMA / inputs**0.5
        self.weight_sigma = nn.Parameter(torch.full_like(self.weight, sigma))
        self.bias_sigma = nn.Parameter(torch.full_like(self.bias, sigma))
        self.noise: tuple[Tensor, Tensor] | None = None  # for each input, and each output

    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, *weight_and_bias(self))


def weight_and_bias(layer: nn.Linear) -> tuple[Tensor, Tensor]:
    if not isinstance(layer, NoisyLinear) or layer.noise is None:
        return layer.weight, layer.bias
    of_inputs, of_outputs = layer.noise
    return (
        layer.weight + layer.weight_sigma * torch.outer(of_outputs, of_inputs),
        layer.bias + layer.bias_sigma * of_outputs,
    )


def draw_noise(network: nn.Module, generator: torch.Generator | None = None) -> None:
    """Factorised noise: sign(x) sqrt|x| of one normal x for each input and each output."""
    for layer in network.modules():
        if isinstance(layer, NoisyLinear):
            sizes = [layer.in_features, layer.out_features]
            normal = torch.randn(sum(sizes), generator=generator).to(layer.weight)
            of_inputs, of_outputs = (normal.sign() * normal.abs().sqrt()).split(sizes)
            layer.noise = of_inputs, of_outputs


def clear_noise(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, NoisyLinear):
            layer.noise = None
