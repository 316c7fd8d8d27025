import numpy as np
import pytest
import torch

from dqn_snake import UserError
from dqn_snake.dqn import exploration, targets
from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.dqn.learner import Learner
from dqn_snake.dqn.network import FOOD, RISK, Architecture, QNetwork, dueling
from dqn_snake.dqn.replay import ABANDONED, DIED, FINISHED, GOES_ON, Batch, Discounting, Replay
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import Settings, resolve
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer


@pytest.fixture(autouse=True)
def one_thread():
    with torch_threads(1):  # on a busy machine, PyTorch's threads make tiny products crawl
        yield


def column(*values):
    return torch.tensor(values)[:, None]


def test_plain_double_and_masked_targets_by_hand():
    reward, discount = torch.tensor([[1.0]]), torch.tensor([[0.5]])
    target_q, online_q = column(2.0, 8.0, 4.0), column(9.0, 1.0, 5.0)

    def y(chooser, fatal=None):
        return targets.td_target(reward, discount, target_q[None], chooser, fatal).item()

    assert y(target_q) == 1 + 0.5 * 8
    assert y(online_q) == 1 + 0.5 * 2
    assert y(online_q, column(True, False, False)) == 1 + 0.5 * 4
    assert y(column(2.0, 1e9, 4.0), column(False, True, False)) == 1 + 0.5 * 4


def test_dueling_centres_each_state_alone():
    q = dueling(torch.tensor([[10.0, 0.0]]), torch.tensor([[1.0, 100.0], [3.0, 300.0]]))
    assert q.tolist() == [[9, -100], [11, 100]]


def test_the_classic_network_is_the_textbook_one():
    settings = resolve("classic")
    network = Learner(settings, 33, 4).network
    kinds = [type(layer).__name__ for layer in (*network.trunk, network.output)]
    assert kinds == ["Linear", "ReLU", "Linear", "ReLU", "Linear"]
    assert [tuple(w.shape) for w in network.parameters()][::2] == [(64, 33), (16, 64), (4, 16)]
    assert (settings.gamma, settings.n_step) == (0.95, 1)
    assert not (settings.double or settings.dueling or settings.mask_fatal or settings.prioritized)


def test_a_states_output_does_not_depend_on_its_batch():
    network = QNetwork(Architecture(5, 3, (8,), dueling=True, risk_weight=1))
    inputs = torch.randn(6, 5, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(network(inputs)[..., 2:3], network(inputs[2:3]))


def constant(network, food, risk):
    network.output.weight.data.zero_()
    network.output.bias.data = torch.cat([torch.tensor(food), torch.tensor(risk).logit()])


@pytest.mark.parametrize(
    ("switches", "picked"),
    [({}, 2), ({"double": True}, 0), ({"mask_fatal": True}, 1), ({"risk_weight": 0.01}, 1)],
)
def test_each_switch_picks_the_next_move_for_both_heads(switches, picked):
    food, risk = [1.0, 3.0, 2.5], [0.2, 0.4, 0.1]
    learner = Learner(Settings(**{"hidden": 2, "risk_weight": 4} | switches), 1, 3)
    constant(learner.target, food, risk)
    constant(learner.online, [9.0, 0.0, 0.0], [0.5, 0.5, 0.5])
    state, fatal = torch.zeros(1, 1), column(False, False, True)
    batch = Batch(state, torch.tensor([0]), column(1.0, 0.0), column(0.5, 0.9), state, fatal, fatal)
    expected = [1 + 0.5 * food[picked], 0.9 * risk[picked]]
    assert learner.target_values(batch).flatten().tolist() == pytest.approx(expected)


def test_a_priority_sums_the_heads_errors_and_weights_scale_the_loss():
    learner = Learner(Settings(hidden=2, risk_weight=1), 1, 3)
    constant(learner.online, [2.0, 0.0, 0.0], [0.25, 0.5, 0.5])
    state = torch.zeros(1, 1)
    batch = Batch(state, torch.tensor([0]), column(-1.0, 1.0), column(0.0, 0.0), state)
    lesson = learner.study(batch)
    assert lesson.errors.item() == pytest.approx(3 + 0.75)
    assert lesson.loss == pytest.approx(9 - np.log(0.25))
    halved = learner.study(batch._replace(weight=torch.tensor([0.5])))
    assert halved.loss == pytest.approx(lesson.loss / 2)


def fit(moves, discounting, updates=500, **settings):
    """Outputs [head, action, state] learned from (state, action, reward, ending, fatal) moves."""
    states = np.eye(4, dtype=np.float32)
    replay = Replay(len(moves) + 1, 1, 4, 2)
    for state, action, reward, ending, *fatal in moves:
        replay.add_state(states[[state]], fatal or False)
        replay.add_move(action, reward, ending)
    replay.add_state(states[[0]])
    learner, rng = (
        Learner(Settings(hidden=16, target_interval=5, **settings), 4, 2),
        np.random.default_rng(0),
    )
    for update in range(updates):
        lesson = learner.study(replay.batch(replay.draw(32, rng), discounting), crash_value=-1.0)
        learner.step(lesson, 0.05 * (1 - update / updates))
        learner.publish()
    return learner.network(torch.from_numpy(states)).detach()


@pytest.mark.parametrize("settings", [{}, {"dueling": True}, {"optimizer": "soap"}], ids=str)
def test_each_q_learns_its_own_reward(settings):
    moves = [(s, a, s - 2 * a, GOES_ON) for s in range(4) for a in range(2)]
    q = fit(moves, Discounting(1, 0.0), 250, **settings)[FOOD]
    torch.testing.assert_close(q, torch.tensor([[0.0, 1, 2, 3], [-2, -1, 0, 1]]), atol=0.05, rtol=0)


@pytest.mark.parametrize("n_step", [1, 3])
def test_a_truncation_is_not_learned_as_a_death(n_step):
    capped = [(0, 0, 1, GOES_ON), (0, 1, 1, GOES_ON), (0, 0, 0, ABANDONED)]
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
    risk = fit(moves, Discounting(1, 0.9, risk_gamma=0.6), risk_weight=1)[RISK].sigmoid()
    assert risk[:, :2].flatten().tolist() == pytest.approx([0.3, 0.5, 0.3, 0.5], abs=0.05)


def test_a_fatal_move_is_learned_without_being_played():
    moves = [(0, 0, 0, FINISHED, False, True)]
    assert fit(moves, Discounting(1, 0.5), 200, mask_fatal=True)[FOOD, 1, 0] == pytest.approx(
        -1, abs=0.05
    )
    risk = fit(moves, Discounting(1, 0.5), 200, mask_fatal=True, risk_weight=1)[
        RISK, :, 0
    ].sigmoid()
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
        if torch.equal(learner.target.output.weight, learner.network.output.weight):
            copied_at.append(learner.updates)
    assert copied_at == [0, 7, 14, 21, 28, 35, 42, 49]
    assert trainer.replay.time * games == trainer.moves == settings.steps


def test_exploration_keeps_to_unmasked_moves_at_the_set_rate():
    worth = np.tile(np.array([[9], [2], [1]], np.float32), 20_000)
    masked = np.tile([True, False, False], (20_000, 1))
    choice, random = exploration.explore(
        worth, masked, np.full(20_000, 0.2), 0.0, np.random.default_rng(0)
    )
    assert np.bincount(choice) / 20_000 == pytest.approx([0, 0.9, 0.1], abs=0.01)
    assert (random == (choice == 2)).all()


def test_the_classic_agent_learns_to_eat():
    from dqn_snake import evaluate

    settings = resolve("classic", {"steps": 400_000})
    trainer = Trainer(settings, task_for(settings, Plugin()))
    assert evaluate(trainer.agent(), games=20).mean_score < 1
    for _ in trainer.rounds():
        pass
    assert evaluate(trainer.agent(), games=20).mean_score > 10


def test_a_missing_gpu_is_named():
    with pytest.raises(UserError, match="cuda:99 is not there"):
        Learner(Settings(device="cuda:99"), 4, 2)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_run_gives_a_model_that_plays_on_the_cpu(tmp_path):
    from dqn_snake import evaluate, load, train

    train(out=tmp_path, device="cuda", board=6, steps=500_000, prioritized=True)
    assert evaluate(load(tmp_path), games=20).mean_score > 15
