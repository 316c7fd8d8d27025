"""From an architecture to a network with random weights."""

from math import prod

from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.conv import ConvQNetwork
from dqn_snake.dqn.hardware import plain_torch, seeded
from dqn_snake.dqn.network import QNetwork
from dqn_snake.dqn.user_parts import UserTrunk
from dqn_snake.plugins.user_code import UserFunction
from dqn_snake.settings import Settings

Shape = tuple[int, ...]


def build_network(
    architecture: Architecture, shape: Shape, make_trunk: UserFunction | None = None
) -> QNetwork:
    """`make_trunk` is a plugin's `network`."""
    if architecture.network == "conv":
        return ConvQNetwork(architecture)
    if architecture.network == "plugin":
        assert make_trunk is not None
        trunk = UserTrunk(make_trunk, shape)
        return QNetwork(architecture, trunk, trunk.features(shape))
    return QNetwork(architecture)


def new_network(
    settings: Settings, shape: Shape, actions: int, make_trunk: UserFunction | None = None
) -> QNetwork:
    """The network that a run begins with: the same for the same settings and seed."""
    with plain_torch(), seeded(settings.seed):
        network = build_network(Architecture.of(settings, prod(shape), actions), shape, make_trunk)
    network.shift_risk(settings.risk_bias)
    return network
