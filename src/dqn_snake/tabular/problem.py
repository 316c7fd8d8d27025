"""A finite problem, checked and put in the one form that every method reads."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from dqn_snake.errors import UserError

Values: TypeAlias = NDArray[np.float64]
Transitions: TypeAlias = Any  # anything that NumPy reads as an array, or a SciPy sparse matrix

_ROUNDING = 1e-6  # how far from 1 a row may sum: float32 rows pass


@dataclass(frozen=True)
class Problem:
    """Build it with `Problem.chain` or `Problem.decisions`. A chain has one action."""

    transitions: sparse.csr_array  # [state * actions + action, next state]
    rewards: Values  # [state, action]

    @classmethod
    def chain(cls, P: Transitions, r: ArrayLike) -> Self:
        rewards = _rewards(r, "r[s]", dimensions=1)
        states = len(rewards)
        return cls(_transitions(P, (states, states)), rewards[:, None])

    @classmethod
    def decisions(cls, P: Transitions, r: ArrayLike) -> Self:
        rewards = _rewards(r, "r[s, a]", dimensions=2)
        return cls(_transitions(P, (*rewards.shape, len(rewards))), rewards)

    @property
    def states(self) -> int:
        return self.rewards.shape[0]

    @property
    def actions(self) -> int:
        return self.rewards.shape[1]

    @cached_property
    def absorbing(self) -> NDArray[np.bool_]:
        """For each state: does every action stay there and pay nothing?"""
        rows, following = self.transitions.nonzero()
        origins = rows // self.actions
        absorbing = np.count_nonzero(self.rewards, axis=1) == 0
        absorbing[origins[origins != following]] = False
        return absorbing

    def expect(self, values: NDArray[Any]) -> Values:
        """The mean of `values` over the next state, for each state and action."""
        return (self.transitions @ values).reshape(self.rewards.shape)


def follow(P: Transitions, r: ArrayLike, policy: ArrayLike) -> tuple[sparse.csr_array, Values]:
    """The chain `P[s, s'], r[s]` that results from taking action `a` with chance `policy[s, a]`."""
    problem = Problem.decisions(P, r)
    chances = _numbers(policy, "policy")
    if chances.shape != problem.rewards.shape:
        raise UserError(f"policy must have r's shape {problem.rewards.shape}, not {chances.shape}")
    pairs = np.arange(chances.size)
    mixing = sparse.csr_array((chances.ravel(), (pairs // problem.actions, pairs)))
    mixing = _probabilities(mixing, "policy", (problem.states,))
    return mixing @ problem.transitions, mixing @ problem.rewards.ravel()


def check_fraction(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise UserError(f"{name} must be a number from 0 to 1, not {value!r}")


def _numbers(table: Any, name: str) -> Values:
    try:
        return np.asarray(table, np.float64)
    except (TypeError, ValueError):
        raise UserError(f"{name} must be a rectangular array of numbers") from None


def _rewards(r: ArrayLike, form: str, dimensions: int) -> Values:
    rewards = _numbers(r, "r")
    if rewards.ndim != dimensions or not rewards.size:
        raise UserError(f"the rewards must be an array {form}, not one of shape {rewards.shape}")
    if not np.isfinite(rewards).all():
        raise UserError("the rewards must be finite, but r holds NaN or infinity")
    return rewards


def _transitions(P: Transitions, shape: tuple[int, ...]) -> sparse.csr_array:
    table = P if sparse.issparse(P) else _numbers(P, "P")
    flat = (int(np.prod(shape[:-1])), shape[-1])
    if table.shape not in (shape, flat):
        wanted = flat if sparse.issparse(P) else shape
        raise UserError(f"to match r, P must have shape {wanted}, not {table.shape}")
    rows = sparse.csr_array(table.reshape(flat), dtype=np.float64, copy=True)
    return _probabilities(rows, "P", shape[:-1])


def _probabilities(rows: sparse.csr_array, name: str, shape: tuple[int, ...]) -> sparse.csr_array:
    """Check the rows and, in place, take out their rounding, which a long horizon would magnify."""
    rows.sum_duplicates()
    rows.eliminate_zeros()
    totals = rows.sum(axis=1)
    row_of_entry = np.repeat(np.arange(len(totals)), np.diff(rows.indptr))
    negative = row_of_entry[rows.data < 0]
    unbalanced = np.flatnonzero(~(np.abs(totals - 1) <= _ROUNDING))
    if len(negative) or len(unbalanced):
        row = negative[0] if len(negative) else unbalanced[0]
        fault = "has a negative entry" if len(negative) else f"sums to {totals[row]:.7g}, not 1"
        place = ", ".join(map(str, np.unravel_index(row, shape)))
        raise UserError(f"each row of {name} must hold probabilities, but {name}[{place}] {fault}")
    rows.data /= totals[row_of_entry]
    return rows
