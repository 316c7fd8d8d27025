import subprocess
import sys

import numpy as np
import pytest

from dqn_snake import Position, UserError
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.rules import PLAYING
from dqn_snake.tabular import value_iteration
from dqn_snake.tabular.snake import ENDED, tiny_snake


@pytest.fixture(scope="module")
def snake():
    return tiny_snake("3x3")


def states_of(snake, games):
    return np.array([snake.state_of(position) for position in simulator.to_positions(games)])


def test_the_optimal_policy_earns_its_value_in_the_real_game(snake):
    problem, gamma = snake.problem, 0.9
    q = value_iteration(problem.transitions, problem.rewards, gamma)
    games = simulator.new_games(Rules.of("3x3"), 0, np.arange(1000))
    returns, discount = np.zeros(len(games)), 1.0
    assert set(states_of(snake, games)) == set(snake.starts)
    while (playing := games["outcome"] == PLAYING).any():
        returns += discount * playing * Rewards()(games, q[states_of(snake, games)].argmax(axis=1))
        discount *= gamma
    error = returns.std() / np.sqrt(len(games))
    assert returns.mean() == pytest.approx(q[list(snake.starts)].max(axis=1).mean(), abs=4 * error)


@pytest.mark.parametrize("board", ["3x3", "4x3"])
def test_every_move_of_real_games_is_in_the_table(board):
    snake, generator = tiny_snake(board), np.random.default_rng(0)
    games = simulator.new_games(Rules.of(board), 1, np.arange(200))
    for _ in range(20):
        before = states_of(snake, games)
        actions = (generator.random((len(games), 4)) - 0.9 * simulator.fatal_actions(games)).argmax(
            1
        )
        rewards = Rewards()(games, actions)
        after = np.where(games["outcome"] == PLAYING, states_of(snake, games), ENDED)
        assert (snake.problem.transitions[before * 4 + actions, after] > 0).all()
        assert np.array_equal(snake.problem.rewards[before, actions], rewards)
        games = games[games["outcome"] == PLAYING]


def test_without_discount_a_start_is_worth_six_foods_and_a_win(snake):
    q = value_iteration(snake.problem.transitions, snake.problem.rewards, 1)
    assert q[list(snake.starts)].max(axis=1) == pytest.approx(7)


def test_the_inputs_tell_all_states_apart(snake):
    assert len(np.unique(snake.inputs(), axis=0)) == snake.problem.states


def test_a_position_that_no_game_reaches_is_refused(snake):
    with pytest.raises(UserError, match="no game"):
        snake.state_of(Position(3, 3, ((0, 0), (1, 0)), (2, 2)))
    with pytest.raises(UserError, match="open 3x3 board"):
        snake.state_of(Position(3, 3, ((2, 1), (1, 1), (0, 1)), (2, 2), wrap=True))


def test_larger_boards_are_refused_with_the_reason():
    with pytest.raises(UserError, match=r"5x4 is too large.*a row for every body"):
        tiny_snake("5x4")


def test_the_tables_need_no_pytorch():
    code = "import sys, dqn_snake.tabular.snake; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
