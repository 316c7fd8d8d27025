import numpy as np
import pytest

from dqn_snake.dqn import exploration

GAMES = 20_000


def explore(q, masked, epsilon, noise):
    q, masked = np.tile(np.array(q, np.float32)[:, None], GAMES), np.tile(masked, (GAMES, 1))
    choice, random = exploration.explore(
        q, masked.astype(bool), np.full(GAMES, epsilon), noise, np.random.default_rng(0)
    )
    return np.bincount(choice, minlength=3) / GAMES, choice, random


def test_epsilon_keeps_to_unmasked_moves_at_the_set_rate():
    shares, choice, random = explore([9, 2, 1], [True, False, False], 0.2, 0.0)
    assert shares == pytest.approx([0, 0.9, 0.1], abs=0.01)
    assert (random == (choice == 2)).all()
    assert explore([9, 2, 1], [], 0.3, 0.0)[0] == pytest.approx([0.8, 0.1, 0.1], abs=0.01)


def test_value_noise_is_a_softmax_and_does_not_cut_returns():
    shares, _, random = explore(0.5 * np.log([1, 2, 7]), [], 0.0, 0.5)
    assert shares == pytest.approx([0.1, 0.2, 0.7], abs=0.01)
    assert not random.any()


def test_the_games_epsilons_spread_on_a_log_scale():
    assert exploration.epsilon_factors(3, 100) == pytest.approx([1, 0.1, 0.01])
