import numpy as np
import pytest
import torch
from torch import nn

from dqn_snake.dqn import soap
from dqn_snake.dqn.optimizers import Optimizers


def slow_soap(weight, gradients, rate, turned=(True, True)):
    """Adam in the basis of each side's covariance, in float64 and with every sum written out."""
    weight = weight.copy()
    covariances = [np.zeros((n, n)) for n in weight.shape]
    bases = [np.eye(n) for n in weight.shape]
    mean, squares = np.zeros((2, *weight.shape))  # the mean is kept in the weight's own basis
    for step, gradient in enumerate(gradients):
        for side, vectors in enumerate((gradient, gradient.T)):
            if step % 4 == 0:
                covariances[side] = 0.97 * covariances[side] + vectors @ vectors.T
            if step % 40 == 0 and turned[side]:
                old, covariance = bases[side], covariances[side]
                stretched = covariance @ old / np.diag(covariance).mean() + 1e-6 * old
                order = np.argsort(-np.diag(old.T @ stretched), kind="stable")
                bases[side] = np.linalg.qr(stretched[:, order]).Q
                overlap = (old.T @ bases[side]) ** 2
                squares = np.einsum(("ia,ij->aj", "ja,ij->ia")[side], overlap, squares)
        rows, columns = bases
        mean = 0.9 * mean + 0.1 * gradient
        squares = 0.99 * squares + 0.01 * (rows.T @ gradient @ columns) ** 2
        adam = (rows.T @ mean @ columns / (1 - 0.9 ** (step + 1))) / np.sqrt(
            squares / (1 - 0.99 ** (step + 1))
        )
        weight -= rate * rows @ adam @ columns.T
    return weight


@pytest.mark.parametrize(
    ("shape", "longest", "turned"),
    [((4, 4), 9, (True, True)), ((4, 1, 2, 2), 9, (True, True)), ((3, 7), 5, (True, False))],
)
def test_soap_equals_a_slow_version(shape, longest, turned, monkeypatch):
    monkeypatch.setattr(soap, "MAX_SIDE", longest)
    rng = np.random.default_rng(0)
    start = rng.normal(size=shape).reshape(shape[0], -1)
    gradients = rng.normal(size=(100, *start.shape)) @ rng.normal(size=(start.shape[1],) * 2)
    weight = nn.Parameter(torch.tensor(start, dtype=torch.float32).view(shape))
    state = {}
    for gradient in gradients:
        weight.grad = torch.tensor(gradient, dtype=torch.float32).view(shape)
        soap.soap_step(weight, state, 0.01)
    expected = slow_soap(start, gradients, 0.01, turned)
    assert abs(expected - start).max() > 0.05
    np.testing.assert_allclose(weight.detach().flatten(1), expected, atol=1e-3)
    assert ("columns_basis" in state) == turned[1]


@pytest.mark.parametrize("kind", ["adam", "soap"])
def test_every_parameter_is_trained(kind):
    network = nn.Sequential(nn.Conv2d(2, 3, 2), nn.BatchNorm2d(3), nn.PReLU())
    network.scale, network.unused = nn.Parameter(torch.ones(())), nn.Parameter(torch.ones(2, 2))
    before = {name: weight.clone() for name, weight in network.named_parameters()}
    optimizers = Optimizers(network, kind, torch.float32)
    sum(w.sum() for name, w in network.named_parameters() if name != "unused").backward()
    optimizers.step(0.1)
    same = [name for name, w in network.named_parameters() if torch.equal(w, before[name])]
    assert same == ["unused"]
