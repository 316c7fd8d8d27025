"""A network and a loss of your own: a residual block with layer norm, and the log-cosh loss.

dqn-snake train --preset classic --plugin examples/own_network.py --out runs/residual
dqn-snake eval runs/residual --plugin examples/own_network.py
"""

from math import log, prod

from torch import nn
from torch.nn.functional import softplus

WIDTH = 64


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.ReLU())

    def forward(self, features):
        return features + self.layers(features)


def network(shape):
    """From observations of this shape to a row of features each. The package adds the Q-values."""
    return nn.Sequential(nn.Flatten(), nn.Linear(prod(shape), WIDTH), nn.ReLU(), Residual())


def loss(q, y):
    """log cosh(q - y) for each move: a parabola near 0 and a line far out, like the Huber loss."""
    error = q - y
    return error + softplus(-2 * error) - log(2)  # cosh itself would overflow
