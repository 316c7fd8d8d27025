"""TD(0) and Q-learning: after each move, shift one estimate toward a target built on the next.

An absorbing state's estimate stays 0, which is the `(1 - d)` of the equations.
"""

from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from dqn_snake.errors import check_range
from dqn_snake.tabular.bellman import finished_states
from dqn_snake.tabular.problem import Problem, Transitions, Values, check_fraction
from dqn_snake.tabular.sampling import Sampler

_MAX_STEPS = 10**12
# Without an `alpha`, an entry's nth update has step size n ** -_DECAY. Any power above 0.5 and up
# to 1 converges, but near 1 the first, poor targets linger for very long.
_DECAY = 0.65


def td0(
    P: Transitions,
    r: ArrayLike,
    gamma: float,
    *,
    steps: int = 200_000,
    alpha: float | None = None,
    seed: int = 0,
) -> Values:
    """Estimate a chain's `V[s]` by `V(s) += alpha (r + gamma V(s') - V(s))`."""
    chain = Problem.chain(P, r)
    finished_states(chain, gamma)  # refuses values that are not finite
    check_range("steps", steps, 1, _MAX_STEPS)
    _check_alpha(alpha)
    values, visits = [0.0] * chain.states, [0] * chain.states
    for state, _, reward, following in islice(Sampler(chain, seed).wander(lambda _: 0), steps):
        visits[state] += 1
        size = visits[state] ** -_DECAY if alpha is None else alpha
        values[state] += size * (reward + gamma * values[following] - values[state])
    return np.array(values)


def q_learning(
    P: Transitions,
    r: ArrayLike,
    gamma: float,
    *,
    steps: int = 500_000,
    alpha: float | None = None,
    epsilon: float = 0.5,
    seed: int = 0,
) -> Values:
    """Estimate `Q*[s, a]` by `Q(s,a) += alpha (r + gamma max Q(s',.) - Q(s,a))`, epsilon-greedy."""
    learner = QLearner(Problem.decisions(P, r), gamma, alpha=alpha, epsilon=epsilon, seed=seed)
    return learner.learn(steps)


class QLearner:
    """Q-learning that can be paused, to look at its table on the way."""

    def __init__(
        self, problem: Problem, gamma: float, *, alpha: float | None, epsilon: float, seed: int
    ) -> None:
        check_fraction("gamma", gamma)
        check_fraction("epsilon", epsilon)
        _check_alpha(alpha)
        self._gamma, self._alpha, self._epsilon = gamma, alpha, epsilon
        # Lists, since NumPy is slow at one number at a time.
        self._q = [[0.0] * problem.actions for _ in range(problem.states)]
        self._visits = [[0] * problem.actions for _ in range(problem.states)]
        sampler = Sampler(problem, seed)
        self._random = sampler.random
        self._moves = sampler.wander(self._choose)

    def learn(self, steps: int) -> Values:
        """Play this many more moves, and return the table."""
        check_range("steps", steps, 1, _MAX_STEPS)
        q, visits, gamma, alpha = self._q, self._visits, self._gamma, self._alpha
        for state, action, reward, following in islice(self._moves, steps):
            visits[state][action] += 1
            size = visits[state][action] ** -_DECAY if alpha is None else alpha
            q[state][action] += size * (reward + gamma * max(q[following]) - q[state][action])
        return np.array(q)

    def _choose(self, state: int) -> int:
        row = self._q[state]
        if self._random.random() < self._epsilon:
            return self._random.randrange(len(row))
        return row.index(max(row))


def _check_alpha(alpha: float | None) -> None:
    if alpha is not None:
        check_fraction("alpha", alpha)
