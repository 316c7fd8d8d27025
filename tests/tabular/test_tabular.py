from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from dqn_snake import UserError
from dqn_snake.tabular import (
    follow,
    gridworld,
    monte_carlo,
    q_learning,
    solve_bellman,
    td0,
    value_iteration,
)

# Sutton and Barto, Reinforcement Learning: An Introduction, to one decimal.
RANDOM_POLICY = np.ravel(
    [
        [3.3, 8.8, 4.4, 5.3, 1.5],
        [1.5, 3.0, 2.3, 1.9, 0.5],
        [0.1, 0.7, 0.7, 0.4, -0.4],
        [-1.0, -0.4, -0.4, -0.6, -1.2],
        [-1.9, -1.3, -1.2, -1.4, -2.0],
    ]
)
OPTIMAL = np.ravel(
    [
        [22.0, 24.4, 22.0, 19.4, 17.5],
        [19.8, 22.0, 19.8, 17.8, 16.0],
        [17.8, 19.8, 17.8, 16.0, 14.4],
        [16.0, 17.8, 16.0, 14.4, 13.0],
        [14.4, 16.0, 14.4, 13.0, 11.7],
    ]
)
FORMS = [np.asarray, lambda P: P.tolist()] + [
    lambda P, kind=kind: kind(P.reshape(-1, P.shape[-1]))
    for kind in (sparse.csr_array, sparse.csr_matrix, sparse.coo_array, sparse.lil_matrix)
]


def wandering():
    P, r = gridworld()
    return P.mean(axis=1), r.mean(axis=1)


def random_walk():
    """Five states between two ends; leaving on the right pays 1, so state i is worth i / 6."""
    P = (np.eye(7, k=1) + np.eye(7, k=-1)) / 2
    P[[0, 6]] = np.eye(7)[[0, 6]]
    return P, np.eye(7)[5] / 2


def random_problem(seed, states, actions):
    generator = np.random.default_rng(seed)
    weights = generator.random((states, actions, states))
    weights[weights < 0.7 * weights.max(axis=2, keepdims=True)] = 0
    return weights / weights.sum(axis=2, keepdims=True), generator.normal(size=(states, actions))


@pytest.mark.parametrize("form", FORMS)
def test_the_exact_methods_give_the_published_values(form):
    (chain, earned), (P, r) = wandering(), gridworld()
    assert solve_bellman(form(chain), earned, 0.9) == pytest.approx(RANDOM_POLICY, abs=0.051)
    assert value_iteration(form(P), r, 0.9).max(axis=1) == pytest.approx(OPTIMAL, abs=0.051)


def test_the_sampled_methods_approach_the_published_values():
    assert monte_carlo(*wandering(), 0.9, episodes=2000) == pytest.approx(RANDOM_POLICY, abs=0.25)
    assert td0(*wandering(), 0.9, steps=400_000) == pytest.approx(RANDOM_POLICY, abs=0.25)
    assert q_learning(*gridworld(), 0.9).max(axis=1) == pytest.approx(OPTIMAL, abs=0.06)


def test_a_step_size_of_one_is_exact_where_nothing_is_random():
    learned = q_learning(*gridworld(), 0.9, steps=60_000, alpha=1, epsilon=1)
    assert learned == pytest.approx(value_iteration(*gridworld(), 0.9), abs=1e-3)


@pytest.mark.parametrize(
    ("method", "budget"), [(monte_carlo, {"episodes": 5}), (td0, {"steps": 500})]
)
def test_sampling_follows_the_seed(method, budget):
    first, again, other = (method(*wandering(), 0.9, seed=seed, **budget) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 3), st.floats(0, 0.99))
def test_value_iteration_matches_the_best_of_all_policies(seed, states, actions, gamma):
    P, r = random_problem(seed, states, actions)
    each = [
        solve_bellman(*follow(P, r, np.eye(actions)[list(policy)]), gamma)
        for policy in product(range(actions), repeat=states)
    ]
    assert value_iteration(P, r, gamma) == pytest.approx(r + gamma * P @ np.max(each, axis=0))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 4))
def test_solving_block_by_block_equals_one_dense_solve(seed, states, block):
    P, r = (table[:, 0] for table in random_problem(seed, states, 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dqn_snake.tabular.bellman._BLOCK_STATES", block)
        found = solve_bellman(P, r, 0.9)
    assert found == pytest.approx(np.linalg.solve(np.eye(states) - 0.9 * P, r))


def test_gamma_one_with_absorbing_states():
    P, r = random_walk()
    exact = [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0]
    assert solve_bellman(P, r, 1) == pytest.approx(exact)
    assert value_iteration(P[:, None], r[:, None], 1)[:, 0] == pytest.approx(exact)
    assert monte_carlo(P, r, 1, episodes=4000) == pytest.approx(exact, abs=0.03)
    assert td0(P, r, 1) == pytest.approx(exact, abs=0.03)
    assert q_learning(P[:, None], r[:, None], 1, steps=100_000)[:, 0] == pytest.approx(
        exact, abs=0.03
    )


def test_gamma_one_does_not_count_a_reward_whose_cost_lies_past_the_horizon():
    # In state 0, wait for free, or take 1 and then pay 2.
    P = np.eye(3)[[[0, 1], [2, 2], [2, 2]]]
    assert value_iteration(P, [[0, 1], [-2, -2], [0, 0]], 1)[0] == pytest.approx([0, -1])


def test_gamma_one_refuses_endless_reward():
    for method in (solve_bellman, monte_carlo, td0):
        with pytest.raises(UserError, match="not finite"):
            method([[0, 1], [1, 0]], [1, 0], 1)
    with pytest.raises(UserError, match="for ever"):
        value_iteration(np.ones((1, 2, 1)), [[0, 1]], 1, max_sweeps=100)


def test_a_gamma_very_near_one_needs_few_sweeps():
    q = value_iteration(np.ones((1, 1, 1)), [[1]], 1 - 1e-6, max_sweeps=10)
    assert q[0, 0] == pytest.approx(1e6)


def test_a_problem_that_is_over_from_the_start_is_worth_nothing():
    for method in (solve_bellman, monte_carlo, td0):
        assert method(np.eye(2), [0, 0], 1).tolist() == [0, 0]


def test_the_callers_matrix_is_left_alone():
    P = sparse.csr_array(np.full((3, 3), 1 / 3 + 1e-8))
    before = P.toarray()
    solve_bellman(P, [1, 2, 3], 0.5)
    assert np.array_equal(P.toarray(), before)


@pytest.mark.parametrize(
    ("P", "r", "gamma", "message"),
    [
        ([[1, 0], [0.5, 0.4]], [0, 1], 0.9, r"P\[1\] sums to 0.9"),
        (sparse.csr_array([[1, 0], [0, 0]]), [0, 1], 0.9, r"P\[1\] sums to 0,"),
        ([[1.5, -0.5], [0, 1]], [0, 1], 0.9, r"P\[0\] has a negative entry"),
        ([[np.nan, 1], [0, 1]], [0, 1], 0.9, "sums to nan"),
        ([[1], [0, 1]], [0, 1], 0.9, "rectangular"),
        (np.eye(3), [0, 1], 0.9, r"shape \(2, 2\)"),
        (np.eye(2), [[0], [1]], 0.9, r"r\[s\]"),
        (np.eye(2), [0, np.inf], 0.9, "finite"),
        (np.eye(2), [0, 1], 1.1, "gamma"),
        (np.eye(2), [0, 1], float("nan"), "gamma"),
    ],
)
def test_bad_chains_are_refused_with_the_cause(P, r, gamma, message):
    with pytest.raises(UserError, match=message):
        solve_bellman(P, r, gamma)


def test_a_bad_row_is_named_by_state_and_action():
    P, r = gridworld()
    with pytest.raises(UserError, match=r"policy\[0\] sums to 4"):
        follow(P, r, np.ones((25, 4)))
    P[7, 2] /= 2
    for method in (value_iteration, q_learning):
        with pytest.raises(UserError, match=r"P\[7, 2\] sums to 0.5"):
            method(P, r, 0.9)
