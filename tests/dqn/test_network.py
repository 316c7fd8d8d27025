import copy

import numpy as np
import pytest
import torch
from torch import nn

from dqn_snake import Position
from dqn_snake.board import Board, Rules
from dqn_snake.dqn import conv, noisy
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.heads import RISK
from dqn_snake.dqn.network import QNetwork, copy_weights, dueling
from dqn_snake.game import simulator
from dqn_snake.game.rules import DOWN, LEFT, RIGHT, UP
from dqn_snake.observations import OBSERVATIONS, grid
from dqn_snake.settings import Settings, resolve
from tests.game.slow_snake import random_position


def test_dueling_centres_each_state_alone():
    q = dueling(torch.tensor([[10.0, 0.0]]), torch.tensor([[1.0, 100.0], [3.0, 300.0]]))
    assert q.tolist() == [[9, -100], [11, 100]]


def test_the_classic_network_is_the_textbook_one():
    settings = resolve("classic")
    network = new_network(settings, (33,), 4)
    kinds = [type(layer).__name__ for layer in (*network.trunk, network.output)]
    assert kinds == ["Linear", "ReLU", "Linear", "ReLU", "Linear"]
    assert [tuple(w.shape) for w in network.parameters()][::2] == [(64, 33), (16, 64), (4, 16)]
    assert (settings.gamma, settings.n_step) == (0.95, 1)
    assert not (settings.double or settings.dueling or settings.mask_fatal or settings.prioritized)


@pytest.mark.parametrize("atoms", [0, 5])
def test_a_states_output_does_not_depend_on_its_batch(atoms):
    network = new_network(Settings(hidden=8, dueling=True, risk_weight=1, atoms=atoms), (5,), 3)
    inputs = torch.randn(6, 5, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(
        network.q_values(network(inputs))[:, 2:3], network.q_values(network(inputs[2:3]))
    )


@pytest.mark.parametrize(
    "switches", [{}, {"dueling": True}, {"dueling": True, "atoms": 3}], ids=str
)
def test_risk_bias_moves_the_risk_of_every_move_and_nothing_else(switches):
    plain, shifted = (
        new_network(Settings(risk_weight=1, risk_bias=bias, **switches), (5,), 3)(torch.ones(2, 5))
        for bias in (0, -7)
    )
    torch.testing.assert_close(shifted[-1], plain[-1] - 7)
    assert len(plain) > RISK and torch.equal(shifted[:-1], plain[:-1])


def test_a_noisy_layer_by_hand():
    layer, inputs = noisy.NoisyLinear(2, 1), torch.tensor([[1.0, 10.0]])
    assert layer.weight_sigma.flatten().tolist() == pytest.approx([0.5 / 2**0.5] * 2)
    values = {"weight": [[1, 2]], "bias": [3], "weight_sigma": [[0.5, 0.25]], "bias_sigma": [2]}
    layer.load_state_dict({name: torch.tensor(value) for name, value in values.items()})
    assert layer(inputs).item() == 1 + 20 + 3
    layer.noise = torch.tensor([2.0, -4.0]), torch.tensor([3.0])
    assert layer(inputs).item() == (1 + 0.5 * 6) + 10 * (2 - 0.25 * 12) + (3 + 2 * 3)
    noisy.clear_noise(layer)
    assert layer(inputs).item() == 24


def test_noise_is_the_signed_root_of_a_normal():
    layer = noisy.NoisyLinear(3, 2)
    noisy.draw_noise(layer, torch.Generator().manual_seed(5))
    normal = torch.randn(5, generator=torch.Generator().manual_seed(5))
    torch.testing.assert_close(torch.cat(layer.noise) * torch.cat(layer.noise).abs(), normal)


def test_buffers_are_copied_with_the_weights():
    source = QNetwork(Architecture(2, 4, (2,), network="plugin"), nn.BatchNorm1d(2))
    target = copy.deepcopy(source)
    source(torch.tensor([[0.0, 0.0], [20.0, 40.0]]))
    copy_weights(source, target)
    assert target.trunk.running_mean.tolist() == pytest.approx([1, 2])


@pytest.fixture(scope="module")
def conv_agent():
    settings = resolve("cnn", {"channels": (4, 4), "hidden": 16})
    network = new_network(settings, (4, 10, 10), 4).eval()
    return DQNAgent(network, OBSERVATIONS["grid"], Rules.of("10x10"))


def playable(count, width, height):
    positions = (random_position(seed, width, height) for seed in range(count))
    return [position for position in positions if position.food]


def test_the_heading_is_read_from_the_planes_and_turned_up():
    games = simulator.from_positions(playable(40, 7, 4))
    planes = torch.from_numpy(grid.GRID.observe(games)).view(-1, 4, 4, 7)
    heading = conv.heading_of(planes)
    assert heading.tolist() == games["heading"].tolist() and len(set(heading.tolist())) == 4
    assert set(conv.heading_of(conv.facing_up(planes, heading)).tolist()) == {UP}


def test_a_conv_agent_sees_a_turned_board_alike(conv_agent):
    def clockwise(p):
        body, food = (
            [(p.height - 1 - y, x) for x, y in p.body],
            (p.height - 1 - p.food[1], p.food[0]),
        )
        return Position(p.height, p.width, body, food, p.hunger, p.hunger_limit)

    positions = playable(20, 7, 4)
    q, turned = conv_agent.q_values(positions), conv_agent.q_values(list(map(clockwise, positions)))
    assert np.ptp(q, axis=0).min() > 1e-3
    np.testing.assert_allclose(turned[:, [RIGHT, LEFT, UP, DOWN]], q, atol=1e-5)


def test_a_conv_agent_sees_a_board_alike_however_it_is_padded(conv_agent):
    small = playable(10, 6, 5)
    together = conv_agent.q_values([*small, *playable(2, 9, 12)])
    np.testing.assert_allclose(together[: len(small)], conv_agent.q_values(small), atol=1e-5)
    assert grid.padded(Board(9, 12)).shape(Board(6, 5)) == (4 * 9 * 12,)
