from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from dqn_snake import UserError
from dqn_snake.board import Rules
from dqn_snake.envs import observe
from dqn_snake.envs.transitions import transitions
from dqn_snake.game.random_agent import RandomAgent
from dqn_snake.game.rules import TURNS
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.solvers import Cycle
from tests.game import slow_snake
from tests.game.test_records import recorded


@pytest.fixture(scope="module")
def games():
    """A win of several stretches, games on levels, and more short games than one batch holds."""
    played = [recorded(Rules.of("8x6"), 0, Cycle())]
    played += [recorded(Rules.of("8x6", level="random", wrap=True), 1)]
    played += [recorded(Rules.of("8x6"), number, RandomAgent()) for number in range(260)]
    return SimpleNamespace(
        records=[record for record, _ in played],
        before=[position for _, positions in played for position in positions[:-1]],
        after=[position for _, positions in played for position in positions[1:]],
    )


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_the_observations_are_those_of_the_recorded_positions(games, observation):
    data = transitions(games.records, observation)
    np.testing.assert_array_equal(data.observations, observe(games.before, observation))
    np.testing.assert_array_equal(data.next_observations, observe(games.after, observation))


@pytest.mark.parametrize("relative", [False, True])
def test_each_move_follows_the_slow_rules(games, relative):
    data = transitions(games.records, rewards={"win": 5, "move": -0.5}, relative_actions=relative)
    assert np.bincount(data.games).tolist() == [len(record.moves) for record in games.records]
    for i, (before, after) in enumerate(zip(games.before, games.after, strict=True)):
        actions = TURNS[before.heading] if relative else range(4)
        body, _, ate, outcome = slow_snake.play(before, actions[data.actions[i]])
        assert tuple(body) == after.body and actions[data.actions[i]] != before.heading ^ 1
        assert data.rewards[i] == ate + {None: 0, "won": 5}.get(outcome, -1) - 0.5
        assert data.terminated[i] == (outcome is not None)
        safe = [slow_snake.play(before, a)[3] not in ("wall", "body") for a in actions]
        assert data.action_masks[i].tolist() == [each or not any(safe) for each in safe]


def test_a_plugins_reward_sees_the_recorded_food(games, tmp_path):
    plugin, path = tmp_path / "mine.py", tmp_path / "games.jsonl"
    plugin.write_text("def reward(move): return move.after.food_x + 10.0 * move.after.food_y")
    path.write_bytes(b"".join(record.to_line() for record in games.records[:2]))
    data = transitions(path, plugin=plugin)
    foods = [position.food or position.body[0] for position in games.after[: len(data)]]
    assert data.rewards.tolist() == [x + 10 * y for x, y in foods]


def test_what_cannot_be_turned_into_arrays_is_refused(games):
    first, small = games.records[0], recorded(Rules.of("4x4"))[0]
    assert len(transitions([first, small])) == len(transitions(first)) + len(small.moves)
    for records, cause in [
        ([], "no game records"),
        ([{"moves": "U"}], "from read_records"),
        ([first, small], "4x4 and 8x6"),
        ([first.model_copy(update={"score": 1})], "breaks the rules"),
    ]:
        with pytest.raises(UserError, match=cause):
            transitions(records, "grid")


def test_more_than_the_memory_holds_is_refused(games, monkeypatch):
    data = transitions(games.records[0])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(UserError, match="fewer records"):
        transitions(games.records[0])
    with pytest.raises(UserError, match="fewer records"):
        _ = data.next_observations
