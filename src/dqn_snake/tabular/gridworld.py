"""The 5x5 gridworld of Sutton and Barto's textbook, whose values at gamma 0.9 are published."""

from itertools import product

import numpy as np

from dqn_snake.tabular.problem import Values

_SIDE = 5
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # up, down, left, right, as (row, column)
_JUMPS = {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}  # from a cell: where to, and the reward


def gridworld() -> tuple[Values, Values]:
    """`P[s, a, s']` and `r[s, a]`, with the states in reading order.

    Two cells send every action elsewhere for a reward. A move off the grid stays put and costs 1.
    """
    cells = list(product(range(_SIDE), repeat=2))
    P = np.zeros((len(cells), len(_STEPS), len(cells)))
    r = np.zeros((len(cells), len(_STEPS)))
    for (state, (row, column)), (action, (down, right)) in product(
        enumerate(cells), enumerate(_STEPS)
    ):
        ahead = (row + down, column + right)
        ordinary = (ahead, 0) if ahead in cells else ((row, column), -1)
        landing, r[state, action] = _JUMPS.get((row, column), ordinary)
        P[state, action, cells.index(landing)] = 1
    return P, r
