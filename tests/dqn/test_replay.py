import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from dqn_snake.dqn import priorities
from dqn_snake.dqn.replay import DIED, GOES_ON, NO_MOVE, Discounting, Replay

SLOTS, ONE_STEP = 3, Discounting(1, 0.9)


def filled(depth, moves, seed, **options):
    """A replay buffer, and its moves as plain lists. A state's inputs are (time, slot)."""
    rng = np.random.default_rng(seed)
    replay, log = Replay(depth * SLOTS, SLOTS, (2,), masked_actions=4, **options), []
    for time in range(moves + 1):
        state = np.array([(time, slot) for slot in range(SLOTS)], np.float32)
        replay.add_state(state, [np.arange(4) == (time + slot) % 4 for slot in range(SLOTS)])
        if time < moves:
            columns = (
                rng.integers(4, size=SLOTS),
                rng.normal(size=SLOTS),
                rng.choice(4, SLOTS, p=[0.76, 0.08, 0.08, 0.08]),
                rng.random(SLOTS) < 0.15,
            )
            replay.add_move(*columns)
            log.append(list(zip(*columns, strict=True)))
    return replay, log


def naive_return(log, time, slot, discounting):
    """(rewards, discounts, the time of the next state), from a list that never forgets."""
    run = [log[time][slot]]
    for later in log[time + 1 : time + discounting.n_step]:
        _, _, ending, random = later[slot]
        if run[-1][2] != GOES_ON or random or ending == NO_MOVE:
            break
        run.append(later[slot])
    n, ending = len(run), run[-1][2]
    food = sum(
        discounting.gamma**k * discounting.reward_scale * move[1] for k, move in enumerate(run)
    )
    risk = discounting.risk_gamma ** (n - 1) * (ending == DIED)
    going = ending == GOES_ON
    return (food, risk), (going * discounting.gamma**n, going * discounting.risk_gamma**n), time + n


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(2, 12), st.integers(1, 40), st.integers(1, 8), st.integers(0, 999))
def test_replay_equals_a_naive_list_across_endings_and_wrap_around(depth, moves, n_step, seed):
    replay, log = filled(depth, moves, seed)
    discounting = Discounting(n_step, 0.9, 0.7, 0.5)
    batch = replay.sample(100, discounting, np.random.default_rng(seed))
    for i, (time, slot) in enumerate(batch.inputs.int().tolist()):
        assert moves - depth < time < moves
        assert batch.weight[i] == (log[time][slot][2] != NO_MOVE)
        reward, discount, later = naive_return(log, time, slot, discounting)
        assert batch.action[i] == log[time][slot][0]
        assert batch.reward[:, i].tolist() == pytest.approx(reward, abs=1e-5)
        assert batch.discount[:, i].tolist() == pytest.approx(discount, abs=1e-5)
        assert batch.next_inputs[i].tolist() == [later, slot]
        assert batch.fatal[:, i].nonzero().item() == (time + slot) % 4
        assert batch.next_fatal[:, i].nonzero().item() == (later + slot) % 4


@pytest.mark.parametrize("exponent", [None, 0.6])
def test_every_stored_move_can_be_drawn_and_no_other(exponent):
    replay, log = filled(5, 13, 0, priority_exponent=exponent)
    batch = replay.sample(2000, ONE_STEP, np.random.default_rng(0))
    drawn = {tuple(state) for state in batch.inputs[batch.weight > 0].int().tolist()}
    stored = [(time, slot) for time in range(9, 13) for slot in range(SLOTS)]
    assert drawn == {(time, slot) for time, slot in stored if log[time][slot][2] != NO_MOVE}


def test_priorities_set_the_odds_and_importance_weights_undo_them():
    replay = Replay(6, 3, (1,), priority_exponent=0.5)
    replay.add_state(np.zeros((3, 1), np.float32))
    replay.add_move(0, 0, GOES_ON)
    replay.add_state(np.zeros((3, 1), np.float32))
    replay.report_errors(replay.batch(np.arange(3), ONE_STEP), torch.tensor([1.0, 4.0, 25.0]), 0)
    entries = replay.sample(8000, ONE_STEP, np.random.default_rng(0)).entries
    assert np.bincount(entries) == pytest.approx([1000, 2000, 5000], abs=3)
    for importance, expected in ((1, [1, 1 / 2, 1 / 5]), (0.5, [1, 2**-0.5, 5**-0.5])):
        weights = replay.batch(np.arange(3), Discounting(1, 0.9), importance).weight
        assert weights.tolist() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("moves_since", [1, 3, 7])
def test_a_late_error_is_not_given_to_the_move_that_took_its_place(moves_since):
    replay, _ = filled(5, 13, 0, priority_exponent=1.0)
    entries = np.unique(replay.sample(2000, ONE_STEP, np.random.default_rng(0)).entries)
    batch = replay.batch(entries, ONE_STEP)
    times = batch.inputs[:, 0].numpy()
    for _ in range(moves_since):
        replay.add_move(0, 0, GOES_ON)
    replay.report_errors(batch, torch.full((len(entries),), 9.0), moves_since)
    reported = priorities.priorities_of(replay.tree, entries) > 8
    assert reported.tolist() == (times > replay.time - replay.depth).tolist()


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=40).filter(any))
def test_the_sum_tree_equals_a_running_total(values):
    tree, items = priorities.new_tree(len(values)), np.arange(len(values))
    priorities.set_priorities(tree, items, np.full(len(values), 7.0))
    priorities.set_priorities(tree, items, np.array(values, float))
    shares = np.random.default_rng(0).random(50)
    found = np.empty(50, np.int64)
    priorities.draw(tree, shares, found)
    assert found.tolist() == np.searchsorted(np.cumsum(values), shares * sum(values)).tolist()
