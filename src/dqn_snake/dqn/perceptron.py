"""A stack of dense layers, forward and backward, in kernels that any number of threads share.

It computes what `nn.Linear` and `nn.ReLU` do, and autograd sees it as one operation. Every array
here is a *sheet*: the layers lie side by side in it, layer i in columns edges[i] to edges[i + 1].
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from dqn_snake.crew import Crew
from dqn_snake.dqn.products import COLUMNS, GATED, PLAIN, RELU, Matrix, multiply, transpose
from dqn_snake.game.compiled import kernel

_PRODUCTS_IN_A_JOB = 8_000_000  # at least: a fifth of a millisecond
_BLOCK = 96  # states that go through all the layers together, and so stay in the cache


def perceptron(inputs: Tensor, weights: Sequence[Tensor], crew: Crew) -> Tensor:
    """[state, input] to [output, state]. `weights` holds each layer's matrix and then its bias."""
    if torch.is_grad_enabled() and weights[0].requires_grad:
        return _WithGradient.apply(inputs, crew, *weights)
    return _Pass(inputs, weights, crew, keep=False).outputs


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, crew: Crew, *weights: Tensor) -> Tensor:
        context.kept = _Pass(inputs, weights, crew, keep=True)
        return context.kept.outputs.detach()  # or the graph would hold itself

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *context.kept.backward(gradients[0].contiguous().numpy())


class _Layers:
    """The weights as the kernels take them."""

    def __init__(self, weights: Sequence[Tensor]) -> None:
        self.weights = [weight.detach().numpy() for weight in weights]
        widths = [self.weights[0].shape[1], *map(len, self.weights[1::2])]
        edges = list(accumulate((-(-w // COLUMNS) * COLUMNS for w in widths[1:]), initial=0))
        self.widths, self.edges = np.array(widths), np.array(edges)
        self.products = sum(matrix.size for matrix in self.weights[::2])  # for one state
        self.packed = self.sheet(max(widths[:-1]) + 1)  # transposed, over a last row of biases
        for layer, edge in enumerate(edges[:-1]):
            _pack(self.weights[2 * layer], self.weights[2 * layer + 1], edge, self.packed)

    def sheet(self, rows: int) -> Matrix:
        """PyTorch aligns it. An odd number of cache lines a row spreads a column over the cache."""
        return torch.empty(rows, int(self.edges[-1]) | 16, dtype=torch.float32).numpy()


@lru_cache(maxsize=4)
def _frozen_layers(weights: tuple[Tensor, ...], versions: tuple[int, ...]) -> _Layers:
    """The actor's and the target's weights serve many passes. A write raises a tensor's version."""
    return _Layers(weights)


class _Pass:
    def __init__(self, inputs: Tensor, weights: Sequence[Tensor], crew: Crew, keep: bool) -> None:
        """`keep` keeps the layers' activations, which `backward` needs."""
        self.inputs, self.crew, states = inputs.contiguous().numpy(), crew, len(inputs)
        if weights[0].requires_grad:  # a fused optimiser may write without raising the version
            layers = self.layers = _Layers(weights)
        else:
            layers = self.layers = _frozen_layers(
                tuple(weights), tuple(w._version for w in weights)
            )
        widths, edges = layers.widths, layers.edges
        self.most_jobs = states * layers.products // _PRODUCTS_IN_A_JOB
        self.activations = layers.sheet(states) if keep else None
        outputs = np.empty((widths[-1], states), np.float32)

        def forward(share: slice) -> None:
            sheet = layers.sheet(_BLOCK) if self.activations is None else self.activations[share]
            _forward(self.inputs[share], layers.packed, widths, edges, sheet, outputs, share.start)

        crew.map(forward, crew.shares(states, self.most_jobs))
        self.outputs = torch.from_numpy(outputs)

    def backward(self, gradient: Matrix) -> list[Tensor]:
        """The weights' gradients, from that of the outputs."""
        layers, crew, activations = self.layers, self.crew, self.activations
        assert activations is not None
        weights, widths, edges = layers.weights, layers.widths, layers.edges
        later = layers.sheet(max(widths[2:]) + 1)  # each layer's next layer's weights
        later.fill(0)
        for edge, matrix in zip(edges, weights[2::2], strict=False):
            later[: len(matrix), edge : edge + matrix.shape[1]] = matrix
        deltas = layers.sheet(len(self.inputs))

        def pass_back(share: slice) -> None:
            _pass_back(
                gradient, share.start, later, widths, edges, activations[share], deltas[share]
            )

        crew.map(pass_back, crew.shares(len(deltas), self.most_jobs // 3))
        found, sums = (
            [np.empty_like(weight) for weight in weights],
            layers.sheet(len(layers.packed)),
        )

        def sum_over_states(layer: int, share: slice) -> None:
            below, edge = (activations, edges[layer - 1]) if layer else (self.inputs, 0)
            span = (edge, share.start, share.stop, edges[layer], edges[layer + 1])
            _sum_over_states(
                below, deltas, later, span, sums, found[2 * layer], found[2 * layer + 1]
            )

        jobs = [
            (layer, share)
            for layer, matrix in enumerate(weights[::2])
            for share in crew.shares(widths[layer], matrix.size * len(deltas) // _PRODUCTS_IN_A_JOB)
        ]
        crew.map(sum_over_states, jobs, alone=self.most_jobs < 2)
        return list(map(torch.from_numpy, found))


@kernel
def _pack(matrix: Matrix, bias: NDArray[np.float32], edge: int, packed: Matrix) -> None:
    transpose(matrix, packed[:, edge:])
    for output in range(len(bias)):
        packed[-1, edge + output] = bias[output]
    packed[:, edge + len(bias) : edge - (-len(bias) // COLUMNS) * COLUMNS] = 0


@kernel
def _forward(
    inputs: Matrix,
    packed: Matrix,
    widths: NDArray[np.int64],
    edges: NDArray[np.int64],
    sheet: Matrix,
    outputs: Matrix,
    first_state: int,
) -> None:
    """`sheet` has a row for each state, or else room for one block."""
    layers = len(widths) - 1
    for first in range(0, len(inputs), _BLOCK):
        below = inputs[first : first + _BLOCK, :]
        top = first if len(sheet) >= len(inputs) else 0
        block = sheet[top : top + len(below)]
        for layer in range(layers):
            own = slice(edges[layer], edges[layer + 1])
            out, rule = block[:, own], RELU if layer < layers - 1 else PLAIN
            multiply(below, packed[:, own], packed[-1:, own], out, rule, out)
            below = out[:, : widths[layer + 1]]
        transpose(below, outputs[:, first_state + first :])


@kernel
def _pass_back(
    gradient: Matrix,
    first_state: int,
    later: Matrix,
    widths: NDArray[np.int64],
    edges: NDArray[np.int64],
    activations: Matrix,
    deltas: Matrix,
) -> None:
    """A layer's deltas are the loss's gradient by its sums, before the ReLU."""
    for first in range(0, len(deltas), _BLOCK):
        block, gates = deltas[first : first + _BLOCK], activations[first : first + _BLOCK]
        block[:, edges[-2] : edges[-1]] = 0
        state = first_state + first
        transpose(gradient[:, state : state + len(block)], block[:, edges[-2] :])
        for layer in range(len(widths) - 3, -1, -1):
            own = slice(edges[layer], edges[layer + 1])
            above = block[:, own.stop : own.stop + widths[layer + 2]]
            multiply(above, later[:, own], later[-1:, own], block[:, own], GATED, gates[:, own])


@kernel
def _sum_over_states(
    below: Matrix,
    deltas: Matrix,
    later: Matrix,
    span: tuple[int, int, int, int, int],
    sums: Matrix,
    of_matrix: Matrix,
    of_bias: NDArray[np.float32],
) -> None:
    """One layer's gradient, for a range of its inputs. The last row of `later` is zeros."""
    edge, first, last, left, right = span
    inputs, out = below[:, edge + first : edge + last].T, sums[first:last, left:right]
    multiply(inputs, deltas[:, left:right], later[-1:, left:right], out, PLAIN, out)
    transpose(out[:, : len(of_bias)], of_matrix[:, first:])
    if first == 0:
        of_bias[:] = 0
        for state in range(len(deltas)):
            row = deltas[state][left:]
            for output in range(np.uint64(len(of_bias))):
                of_bias[output] += row[output]
