"""The optimal action values of a decision problem, by value iteration."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from dqn_snake.errors import UserError
from dqn_snake.tabular.bellman import solve_bellman
from dqn_snake.tabular.problem import Problem, Transitions, Values, check_fraction, follow

_PRECISION = 1e-13  # of the largest value: a little above the rounding of one sweep


def value_iteration(
    P: Transitions, r: ArrayLike, gamma: float, *, max_sweeps: int = 100_000
) -> Values:
    """`Q*[s, a]`, by repeating `Q = r + gamma P max Q` until it settles."""
    problem = Problem.decisions(P, r)
    check_fraction("gamma", gamma)
    values = np.zeros(problem.states) if gamma < 1 else _undiscounted_start(problem)
    for _ in range(max_sweeps):
        q = problem.rewards + gamma * problem.expect(values)
        best = q.max(axis=1)
        change, values = best - values, best
        rounding = _PRECISION * np.abs(values).max()
        if np.abs(change).max() <= rounding:
            return q
        if gamma < 1 and np.ptp(change) <= rounding:
            # Once all values move by the same amount, the other sweeps are a geometric series.
            return q + gamma / (1 - gamma) * change.mean()
    cause = "some policy may collect reward for ever" if gamma == 1 else "gamma is very near 1"
    raise UserError(
        f"the values did not settle in {max_sweeps:,} sweeps: {cause}. "
        "Lower gamma or raise max_sweeps"
    )


def _undiscounted_start(problem: Problem) -> Values:
    """The values of one real policy: wait for free where that is possible, else act at random.

    With gamma 1 the equation can have many solutions. From zeros, the sweeps may settle on one
    that waits for ever, yet counts a last reward whose cost never comes. From a real policy's
    values they rise to the true one.
    """
    waiting = _can_wait_for_ever(problem)
    uniform = np.full(problem.rewards.shape, 1 / problem.actions)
    P, r = follow(problem.transitions, problem.rewards, uniform)
    stay, go = (sparse.diags_array(states.astype(float)) for states in (waiting, ~waiting))
    return solve_bellman(stay + go @ P, go @ r, gamma=1)


def _can_wait_for_ever(problem: Problem) -> NDArray[np.bool_]:
    waiting = np.ones(problem.states, np.bool_)
    while True:
        still = ((problem.rewards == 0) & (problem.expect(~waiting) == 0)).any(axis=1)
        if np.array_equal(still, waiting):
            return waiting
        waiting = still
