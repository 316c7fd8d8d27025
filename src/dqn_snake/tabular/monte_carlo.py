"""A chain's values, as the mean return of sampled episodes."""

import numpy as np
from numpy.typing import ArrayLike

from dqn_snake.errors import check_range
from dqn_snake.tabular.bellman import finished_states
from dqn_snake.tabular.problem import Problem, Transitions, Values
from dqn_snake.tabular.sampling import Sampler

_NEGLIGIBLE = 1e-6  # an episode that never ends is cut when its discount falls to this
_EPISODES_AT_ONCE = 1 << 18


def monte_carlo(
    P: Transitions, r: ArrayLike, gamma: float, *, episodes: int = 1_000, seed: int = 0
) -> Values:
    """Estimate `V[s]` as the mean of `r0 + gamma r1 + ...` over `episodes` episodes from each s."""
    chain = Problem.chain(P, r)
    finished = finished_states(chain, gamma)
    check_range("episodes", episodes, 1, 10**9)
    sampler = Sampler(chain, seed)
    totals = np.zeros(chain.states)
    count = chain.states * episodes
    for first in range(0, count, _EPISODES_AT_ONCE):
        origins = states = np.arange(first, min(first + _EPISODES_AT_ONCE, count)) % chain.states
        discount = 1.0
        while len(states) and discount > _NEGLIGIBLE:
            np.add.at(totals, origins, discount * chain.rewards[states, 0])
            states = sampler.step(states)
            going = ~finished[states]
            origins, states = origins[going], states[going]
            discount *= gamma
    return totals / episodes
