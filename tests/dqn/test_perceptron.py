"""The kernels against PyTorch's own layers, and against themselves on other numbers of threads."""

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch import nn

from dqn_snake.crew import ALONE, Crew
from dqn_snake.dqn import perceptron as module
from dqn_snake.dqn.hardware import prepare_thread, seeded
from dqn_snake.dqn.network import dense_layers
from dqn_snake.dqn.perceptron import perceptron


def problem(states, widths):
    with seeded(states):
        layers = nn.Sequential(dense_layers(widths[:-1]), nn.Linear(*widths[-2:]))
        return layers, torch.randn(states, widths[0]), torch.randn(widths[-1], states)


def results(layers, inputs, gradient, crew):
    weights = list(layers.parameters())
    outputs = perceptron(inputs, weights, crew)
    with torch.no_grad():
        assert torch.equal(perceptron(inputs, weights, crew), outputs)
    return [outputs, *torch.autograd.grad(outputs, weights, gradient)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 200), st.lists(st.integers(1, 70), min_size=3, max_size=6))
@example(801, [400, 390, 130, 8])  # past every block of the products
def test_outputs_and_gradients_are_pytorchs(states, widths):
    layers, inputs, gradient = problem(states, widths)
    ours = results(layers, inputs, gradient, ALONE)
    outputs = layers.double()(inputs.double()).T
    theirs = [outputs, *torch.autograd.grad(outputs, list(layers.parameters()), gradient.double())]
    torch.testing.assert_close(ours, theirs, atol=2e-4, rtol=1e-4, check_dtype=False)


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_any_number_of_threads_gives_the_same_bits(monkeypatch, threads):
    monkeypatch.setattr(module, "_PRODUCTS_IN_A_JOB", 1)
    given, crew = problem(500, [45, 33, 20, 5]), Crew()
    with crew.working(threads, lambda: prepare_thread(torch.device("cpu"))):
        shared = results(*given, crew)
    torch.testing.assert_close(shared, results(*given, ALONE), atol=0, rtol=0)


def test_nan_is_not_hidden_by_the_relu():
    layers, inputs, _ = problem(3, [4, 4, 2])
    inputs[1, 0] = torch.nan
    outputs = perceptron(inputs, list(layers.parameters()), ALONE)
    assert outputs.isnan().all(dim=0).tolist() == [False, True, False]


def test_frozen_weights_are_read_again_once_they_change():
    layers, inputs, _ = problem(3, [4, 4, 2])
    weights = list(layers.requires_grad_(False).parameters())
    for weight in weights:
        weight.mul_(2)
        torch.testing.assert_close(perceptron(inputs, weights, ALONE), layers(inputs).T)
