"""Exact and sampled answers for any finite problem, in tables.

A Markov chain is `P[s, s']` with rewards `r[s]`; a decision problem is `P[s, a, s']` with rewards
`r[s, a]`. `P` may be a SciPy sparse matrix, with row `s * actions + a` for state `s` and action
`a`. An episode ends by entering an absorbing state: one that is never left and pays nothing.
"""

from dqn_snake.tabular.bellman import solve_bellman
from dqn_snake.tabular.gridworld import gridworld
from dqn_snake.tabular.monte_carlo import monte_carlo
from dqn_snake.tabular.optimal import value_iteration
from dqn_snake.tabular.problem import follow
from dqn_snake.tabular.temporal_difference import q_learning, td0

__all__ = [
    "follow",
    "gridworld",
    "monte_carlo",
    "q_learning",
    "solve_bellman",
    "td0",
    "value_iteration",
]
