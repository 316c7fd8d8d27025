"""Experience drawn from a finite problem, for the methods that may not read its tables."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import MAX_SEED
from dqn_snake.errors import check_range
from dqn_snake.tabular.problem import Problem

States = NDArray[np.int64]

# A greedy policy may circle for ever, and would then never see the other states again.
EPISODE_CAP = 20


class Sampler:
    """Draws next states. Every episode begins in a live state drawn uniformly."""

    def __init__(self, problem: Problem, seed: int) -> None:
        check_range("seed", seed, 0, MAX_SEED)
        self.problem = problem
        self.live = np.flatnonzero(~problem.absorbing)
        self.generator = np.random.default_rng(seed)
        self.random = Random(int(seed))  # ten times quicker for one number at a time
        rows = problem.transitions
        # Each row sums to 1, so row i owns the stretch from i to i + 1 of the running total.
        self._running_total = np.cumsum(rows.data)
        self._first, self._last = rows.indptr[:-1], rows.indptr[1:] - 1

    def starts(self, count: int) -> States:
        return self.generator.choice(self.live, count)

    def step(self, states: States, actions: States | int = 0) -> States:
        """One next state for each state and action."""
        rows = states * self.problem.actions + actions
        entries = self._running_total.searchsorted(rows + self.generator.random(len(rows)), "right")
        entries = entries.clip(self._first[rows], self._last[rows])
        return self.problem.transitions.indices[entries].astype(np.int64)

    def wander(self, choose: Callable[[int], int]) -> Iterator[tuple[int, int, float, int]]:
        """Moves without end, one at a time, as (state, action, reward, next state)."""
        problem, random, actions = self.problem, self.random, self.problem.actions
        total, first, last = self._running_total.tolist(), self._first.tolist(), self._last.tolist()
        targets, rewards = problem.transitions.indices.tolist(), problem.rewards.ravel().tolist()
        live, absorbing = self.live.tolist(), problem.absorbing.tolist()
        while live:
            state = random.choice(live)
            for _ in range(EPISODE_CAP):
                action = choose(state)
                row = state * actions + action
                entry = bisect_right(total, row + random.random(), first[row], last[row])
                yield state, action, rewards[row], targets[entry]
                state = targets[entry]
                if absorbing[state]:
                    break
