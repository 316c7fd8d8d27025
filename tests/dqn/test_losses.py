"""Losses, targets and heads, against values worked out by hand."""

from math import log

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import tensor

from dqn_snake.dqn import losses, targets
from dqn_snake.dqn.heads import CategoricalHead, QHead, RiskHead


def column(*values):
    return tensor(values)[:, None]


def test_squared_and_huber():
    q, y = tensor([0.5, 3.0, -2.0], requires_grad=True), tensor([0.0, 0.0, 2.0])
    assert losses.squared(q, y).tolist() == [0.25, 9, 16]
    assert losses.huber(q, y).tolist() == [0.125, 2.5, 3.5]
    losses.huber(q, y).sum().backward()
    assert q.grad.tolist() == [0.5, 1, -1]


@pytest.mark.parametrize("loss", [losses.squared, losses.huber, losses.cross_entropy])
def test_a_column_is_not_broadcast_against_a_row(loss):
    with pytest.raises(AssertionError):
        loss(torch.zeros(3, 1), torch.zeros(3))


def test_the_categorical_loss_is_the_divergence():
    logits = column(0.25, 0.25, 0.5).log() + 3
    assert losses.categorical(logits, column(0.5, 0.0, 0.5)).item() == pytest.approx(log(2) / 2)
    assert losses.categorical(logits, column(0.25, 0.25, 0.5)).item() == pytest.approx(0, abs=1e-6)


def test_the_best_action_passes_over_fatal_ones():
    assert targets.best_action(column(2.0, 8.0, 4.0)).item() == 1
    assert targets.best_action(column(2.0, 1e9, 4.0), column(False, True, False)).item() == 2


@pytest.mark.parametrize(
    ("reward", "discount", "expected"),
    [
        (0.0, 1.0, [0.5, 0.25, 0.25]),  # each atom lands on itself
        (0.5, 0.5, [0, 0.5 + 0.125, 0.125 + 0.25]),  # on 0, 0.5 and 1
        (-0.25, 0.0, [0.25, 0.75, 0]),  # the game is over
        (7.0, 0.9, [0, 0, 1]),
        (-7.0, 0.9, [1, 0, 0]),
    ],
)
def test_the_categorical_target(reward, discount, expected):
    chances, atoms = column(0.5, 0.25, 0.25), tensor([-1.0, 0.0, 1.0])
    y = targets.categorical_target(tensor([reward]), tensor([discount]), chances, atoms)
    assert y.flatten().tolist() == pytest.approx(expected)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(-1, 1), st.floats(0, 0.75), st.integers(2, 51), st.integers(0, 99))
def test_within_its_range_a_categorical_target_has_the_plain_targets_mean(
    reward, discount, atoms, seed
):
    head = CategoricalHead(atoms, -4, 4)
    logits = torch.randn(atoms, 1, generator=torch.Generator().manual_seed(seed))
    y = head.target(tensor([reward]), tensor([discount]), logits)
    assert y.sum().item() == pytest.approx(1, abs=1e-5)
    assert head.value(y.log()).item() == pytest.approx(
        reward + discount * head.value(logits).item(), abs=1e-4
    )


def test_each_head_reads_its_own_outputs():
    reward, discount = tensor([1.0]), tensor([0.5])
    assert QHead().target(reward, discount, column(8.0)).item() == 5
    assert QHead(losses.huber).loss(column(3.0), tensor([0.0])).item() == 2.5
    quarter = column(0.25).logit()
    assert RiskHead().target(reward * 0, discount, quarter).item() == pytest.approx(0.125)
    assert RiskHead().loss(quarter, tensor([1.0])).item() == pytest.approx(log(4))
    chances = column(0.5, 0.25, 0.25)
    assert CategoricalHead(3, -1, 3).value(chances.log()).item() == pytest.approx(0.5)
