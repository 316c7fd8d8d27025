import numpy as np
import pytest
import torch

from dqn_snake import UserError
from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.hardware import checked_device, torch_threads
from dqn_snake.dqn.heads import FOOD, RISK
from dqn_snake.dqn.learner import Learner
from dqn_snake.dqn.replay import DIED, FINISHED, GOES_ON, NO_MOVE, Batch, Discounting, Replay
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import Settings
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

STATE, FIRST, WHOLE = torch.zeros(1, 1), torch.tensor([0]), torch.ones(1)


@pytest.fixture(autouse=True)
def one_thread():
    with torch_threads(1):  # on a busy machine, PyTorch's threads make tiny products crawl
        yield


def column(*values):
    return torch.tensor(values)[:, None]


def learner_of(inputs, actions, **changes):
    settings = Settings(**changes)
    return Learner(new_network(settings, (inputs,), actions), settings)


def constant(network, food, risk=()):
    network.output.weight.data.zero_()
    network.output.bias.data = torch.cat([torch.tensor(food), torch.tensor(risk).logit()])


@pytest.mark.parametrize(
    ("switches", "loss"),
    [
        ({}, (1 + 0.5 * 8 - 2) ** 2),
        ({"double": True}, (1 + 0.5 * 6 - 2) ** 2),
        ({"loss": "huber"}, 3 - 0.5),
        ({"action_gap": 0.25}, (1 + 0.5 * 8 + 0.25 * (2 - 4) - 2) ** 2),
    ],
)
def test_the_loss_of_one_move_by_hand(switches, loss):
    learner = learner_of(1, 3, hidden=2, **switches)
    constant(learner.online, [2.0, 1.0, 4.0])
    constant(learner.target, [3.0, 8.0, 6.0])
    batch = Batch(STATE, FIRST, column(1.0, 0.0), column(0.5, 0.0), STATE, WHOLE)
    assert learner.update(batch, 0.1).loss == pytest.approx(loss)
    assert learner.online.output.bias.tolist() == pytest.approx([2.1, 1, 4])


@pytest.mark.parametrize(
    ("switches", "masked", "picked"),
    [
        ({}, False, 2),
        ({"double": True}, False, 0),
        ({}, True, 1),
        ({"risk_weight": 0.01}, False, 1),
    ],
)
def test_each_switch_picks_the_next_move_for_both_heads(switches, masked, picked):
    food, risk = [1.0, 3.0, 2.5], [0.2, 0.4, 0.1]
    learner = learner_of(1, 3, **{"hidden": 2, "risk_weight": 4} | switches)
    constant(learner.target, food, risk)
    constant(learner.online, [9.0, 0.0, 0.0], [0.5, 0.5, 0.5])
    fatal = column(False, False, True) if masked else None
    batch = Batch(STATE, FIRST, column(1.0, 0.0), column(0.5, 0.9), STATE, WHOLE, fatal, fatal)
    targets = learner.targets(batch, *learner.passes(batch))
    assert [y.item() for y in targets] == pytest.approx(
        [1 + 0.5 * food[picked], 0.9 * risk[picked]]
    )


def test_a_priority_sums_the_heads_errors_and_weights_scale_the_loss():
    learner = learner_of(1, 3, hidden=2, risk_weight=1, prioritized=True)
    constant(learner.online, [2.0, 0.0, 0.0], [0.25, 0.5, 0.5])
    batch = Batch(STATE, FIRST, column(-1.0, 1.0), column(0.0, 0.0), STATE, WHOLE)
    update = learner.update(batch, 0.0)
    assert update.errors.item() == pytest.approx(3 + 0.75)
    assert update.loss == pytest.approx(9 - np.log(0.25))
    halved = learner.update(batch._replace(weight=WHOLE / 2), 0.0)
    assert halved.loss == pytest.approx(update.loss / 2)


def fit(moves, discounting, updates=400, **settings):
    """Values [head, action, state] learned from (state, action, reward, ending, fatal) moves."""
    states = np.eye(4, dtype=np.float32)
    replay = Replay(len(moves) + 1, 1, (4,), masked_actions=2 * settings.get("mask_fatal", 0))
    for state, action, reward, ending, *fatal in moves:
        replay.add_state(states[[state]], fatal or False)
        replay.add_move(action, reward, ending)
    replay.add_state(states[[0]])
    learner = learner_of(4, 2, hidden=16, target_interval=5, **settings)
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    for update in range(updates):
        batch = replay.sample(32, discounting, rng)._replace(crash_reward=-1.0)
        learner.update(batch, 0.05 * (1 - update / updates))
    return torch.stack(learner.online.values(learner.online(torch.from_numpy(states)))).detach()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"dueling": True},
        {"optimizer": "soap"},
        {"noisy": True},
        {"loss": "huber"},
        {"atoms": 9, "lowest_atom": -3, "dueling": True},
    ],
    ids=str,
)
def test_each_q_learns_its_own_reward(settings):
    moves = [(s, a, s - 2 * a, GOES_ON) for s in range(4) for a in range(2)]
    q = fit(moves, Discounting(1, 0.0), 250, **settings)[FOOD]
    torch.testing.assert_close(q, torch.tensor([[0.0, 1, 2, 3], [-2, -1, 0, 1]]), atol=0.05, rtol=0)


@pytest.mark.parametrize("n_step", [1, 3])
def test_a_truncation_is_not_learned_as_a_death(n_step):
    capped = [(0, 0, 1, GOES_ON), (0, 1, 1, GOES_ON), (0, 0, 0, NO_MOVE)]
    ending = [(1, 0, 1, FINISHED), (1, 1, 1, FINISHED)]
    q = fit(capped + ending, Discounting(n_step, 0.9))[FOOD]
    assert q[:, :2].flatten().tolist() == pytest.approx([10, 1, 10, 1], abs=0.2)


def test_advantage_learning_widens_the_gap_and_keeps_the_best_value():
    moves = [(0, 0, 1.0, FINISHED), (0, 1, 0.8, FINISHED)]
    q = fit(moves, Discounting(1, 0.9), action_gap=0.75)[FOOD]
    assert q[:, 0].tolist() == pytest.approx([1.0, 0.2], abs=0.05)


def test_the_risk_head_learns_the_discounted_chance_of_dying():
    moves = []
    for action in range(2):
        for ending in (DIED, FINISHED):
            moves += [(0, action, 0, GOES_ON), (1, action, 0, ending)]
    risk = fit(moves, Discounting(1, 0.9, risk_gamma=0.6), risk_weight=1)[RISK]
    assert risk[:, :2].flatten().tolist() == pytest.approx([0.3, 0.5, 0.3, 0.5], abs=0.05)


def test_a_fatal_move_is_learned_without_being_played():
    moves = [(0, 0, 0, FINISHED, False, True)]
    assert fit(moves, Discounting(1, 0.5), 200, mask_fatal=True)[FOOD, 1, 0] == pytest.approx(
        -1, abs=0.05
    )
    risk = fit(moves, Discounting(1, 0.5), 200, mask_fatal=True, risk_weight=1)[RISK, :, 0]
    assert risk.tolist() == pytest.approx([0, 1], abs=0.05)


@pytest.mark.parametrize(("games", "moves"), [(1, 1), (16, 1), (4, 3)])
def test_the_target_is_copied_as_often_as_set(games, moves):
    settings = Settings(
        games=games,
        moves_per_update=moves,
        steps=51 * games * moves,
        learning_starts=0,
        target_interval=7,
        batch_size=8,
    )
    trainer = Trainer(settings, task_for(settings, Plugin()))
    learner, copied_at = trainer.learner, []
    for _ in trainer.rounds():
        if torch.equal(learner.target.output.weight, learner.online.output.weight):
            copied_at.append(learner.updates)
    assert copied_at == [0, 7, 14, 21, 28, 35, 42, 49]
    assert trainer.replay.time * games == trainer.moves == settings.steps


def test_a_missing_gpu_is_named():
    with pytest.raises(UserError, match=r"cannot use device cuda:99.*--device cpu"):
        checked_device("cuda:99")


def test_a_driver_that_is_too_old_is_named(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("The NVIDIA driver on your system is too old\nA long story")

    monkeypatch.setattr(torch, "zeros", refuse)
    with pytest.raises(UserError, match=r"driver on your system is too old\. To train"):
        checked_device("cuda")
