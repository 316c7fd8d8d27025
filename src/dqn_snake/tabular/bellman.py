"""The Bellman equation of a Markov chain, solved as a linear system."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from dqn_snake.errors import UserError
from dqn_snake.tabular.problem import Problem, Transitions, Values, check_fraction

_BLOCK_STATES = 1_000


def solve_bellman(P: Transitions, r: ArrayLike, gamma: float) -> Values:
    """The values `V[s]` that satisfy `V = r + gamma P V`."""
    chain = Problem.chain(P, r)
    # With gamma 1 the system is singular until the finished states, worth 0, are taken out.
    live = np.flatnonzero(~finished_states(chain, gamma))
    values = np.zeros(chain.states)
    for block in _blocks(chain, live):
        rows = chain.transitions[block]
        system = sparse.eye_array(len(block)) - gamma * rows[:, block]
        known = chain.rewards[block, 0] + gamma * (rows @ values)
        values[block] = spsolve(system.tocsc(), known)
    return values


def finished_states(chain: Problem, gamma: float) -> NDArray[np.bool_]:
    """The states in groups that the chain never leaves and that pay nothing.

    With gamma 1, such a group that does pay has no finite value, and is refused.
    """
    check_fraction("gamma", gamma)
    _, group = connected_components(chain.transitions, connection="strong")
    origins, following = chain.transitions.nonzero()
    closed = ~np.isin(group, group[origins[group[origins] != group[following]]])
    paying = closed & (chain.rewards[:, 0] != 0)
    if gamma == 1 and paying.any():
        raise UserError(
            f"with gamma 1 the value of state {paying.argmax()} is not finite: it pays a reward "
            "and never reaches an absorbing state with reward 0. Use a gamma below 1"
        )
    return closed & ~np.isin(group, group[paying])


def _blocks(chain: Problem, live: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """Split the states so that each block leads only to itself and to earlier blocks.

    A snake never shrinks, so its system falls into many small ones. Factorising it whole would
    fill in the links between them, and take far longer on 4x4.
    """
    _, group = connected_components(chain.transitions, connection="strong")
    origins, following = chain.transitions.nonzero()
    if (group[origins] < group[following]).any():  # SciPy numbers them so, but does not promise to
        group = np.zeros_like(group)
    ordered = live[np.argsort(group[live], kind="stable")]
    cuts = np.unique(np.searchsorted(group[ordered], group[ordered[::_BLOCK_STATES]]))
    return np.split(ordered, cuts)[1:]
