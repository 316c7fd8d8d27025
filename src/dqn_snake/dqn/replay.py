"""The replay buffer: a ring of the latest moves of each game slot.

Each state is stored once. A move's next state is the slot's next entry, and n-step returns are
summed when a batch is drawn, so gamma may change in the course of a run.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from dqn_snake.dqn import priorities
from dqn_snake.dqn.network import FOOD, RISK
from dqn_snake.game.compiled import kernel

# How a move ended its game. ABANDONED marks an entry that is no move: it holds the last state of
# a game that the caller cut short, so that the move before it still has a future to look at.
GOES_ON, DIED, FINISHED, ABANDONED = range(4)

_MOVE = np.dtype(
    [("reward", np.float32), ("action", np.int8), ("ending", np.int8), ("random", np.bool_)],
    align=True,
)
_SMALLEST_ERROR = 1e-4  # so that every move can still be drawn


class Discounting(NamedTuple):
    n_step: int
    gamma: float
    risk_gamma: float = 1.0
    reward_scale: float = 1.0


class Batch(NamedTuple):
    """Moves to learn from. States run along the first axis of inputs, and the last of the rest."""

    inputs: Tensor
    action: Tensor
    reward: Tensor  # [head, state]: the discounted sum until the next state
    discount: Tensor  # [head, state]: what the next state's value counts; 0 after an ending
    next_inputs: Tensor
    fatal: Tensor | None = None  # [action, state]
    next_fatal: Tensor | None = None
    weight: Tensor | None = None  # importance weights


class Replay:
    """Call `add_state`, then `add_move` and `add_state` in turn, each with an entry for every slot.

    After an ending, the state to add is the first of the slot's next game.
    """

    def __init__(
        self,
        size: int,
        slots: int,
        inputs: int,
        actions: int,
        dtype: torch.dtype = torch.float32,
        priority_exponent: float | None = None,
    ) -> None:
        self.slots, self.depth = slots, size // slots
        # NumPy asks the system for huge pages, which makes drawing scattered rows quicker.
        memory = np.zeros((self.depth, slots, inputs * dtype.itemsize), np.uint8)
        self.inputs = torch.from_numpy(memory).view(dtype)
        self.fatal = np.zeros((self.depth, slots, actions), np.bool_)
        self.moves = np.zeros((slots, self.depth), _MOVE)  # a return reads one slot's run of moves
        self.time = 0  # of the newest state, which has no move yet
        self.priority_exponent = priority_exponent
        self.tree = priorities.new_tree(1 if priority_exponent is None else self.depth * slots)
        self.top_priority = 1.0

    def add_state(self, inputs: NDArray[np.float32], fatal: ArrayLike = False) -> None:
        row = self.time % self.depth
        self.inputs[row] = torch.from_numpy(inputs)
        self.fatal[row] = fatal

    def newest_state(self) -> tuple[Tensor, NDArray[np.bool_]]:
        row = self.time % self.depth
        return self.inputs[row], self.fatal[row]

    def add_move(
        self, action: ArrayLike, reward: ArrayLike, ending: ArrayLike, random: ArrayLike = False
    ) -> None:
        """`random` marks exploring moves, which an earlier move's return must not run through."""
        moves = self.moves[:, self.time % self.depth]
        moves["action"], moves["reward"] = action, reward
        moves["ending"], moves["random"] = ending, random
        if self.priority_exponent is not None:
            self._set_row_priorities(self.time, self.top_priority * (moves["ending"] != ABANDONED))
            self._set_row_priorities(self.time + 1, np.zeros(self.slots))
        self.time += 1

    def _set_row_priorities(self, time: int, values: NDArray[np.float64]) -> None:
        entries = time % self.depth * self.slots + np.arange(self.slots)
        priorities.set_priorities(self.tree, entries, values)

    def draw(self, count: int, generator: np.random.Generator) -> NDArray[np.int64]:
        """Entries to learn from, each as row x slots + slot."""
        if self.priority_exponent is not None:
            entries = np.empty(count, np.int64)
            priorities.draw(
                self.tree, (np.arange(count) + generator.random(count)) / count, entries
            )
            return entries
        oldest = max(self.time - self.depth + 1, 0)
        entries = generator.integers(oldest * self.slots, self.time * self.slots, count)
        return entries % (self.depth * self.slots)

    def batch(
        self, entries: NDArray[np.int64], discounting: Discounting, importance: float = 1.0
    ) -> Batch:
        count = len(entries)
        action, following = np.empty(count, np.int64), np.empty(count, np.int64)
        reward, discount = np.empty((2, 2, count), np.float32)
        weight = np.ones(count, np.float32)
        newest = self.time % self.depth
        _sum_returns(
            self.moves, newest, entries, discounting, action, reward, discount, following, weight
        )
        if self.priority_exponent is not None:
            odds = priorities.priorities_of(self.tree, entries)
            weight *= (odds.min() / odds) ** importance
        inputs, fatal = self.inputs.flatten(0, 1), self.fatal.reshape(-1, self.fatal.shape[-1])
        return Batch(
            inputs=inputs.index_select(0, torch.from_numpy(entries)),
            action=torch.from_numpy(action),
            reward=torch.from_numpy(reward),
            discount=torch.from_numpy(discount),
            next_inputs=inputs.index_select(0, torch.from_numpy(following)),
            fatal=torch.from_numpy(fatal.take(entries, axis=0).T.copy()),
            next_fatal=torch.from_numpy(fatal.take(following, axis=0).T.copy()),
            weight=torch.from_numpy(weight),
        )

    def report_errors(self, entries: NDArray[np.int64], errors: Tensor, moves_since: int) -> None:
        """`moves_since` counts each slot's moves since the draw, which overwrote the oldest."""
        if self.priority_exponent is not None:
            odds = (errors.cpu().numpy().astype(float) + _SMALLEST_ERROR) ** self.priority_exponent
            kept = (self.time - entries // self.slots) % self.depth >= moves_since
            priorities.set_priorities(self.tree, entries[kept], odds[kept])
            self.top_priority = max(self.top_priority, float(odds.max()))


@kernel
def _sum_returns(
    moves: NDArray,
    newest: int,
    entries: NDArray[np.int64],
    discounting: Discounting,
    action: NDArray[np.int64],
    reward: NDArray[np.float32],
    discount: NDArray[np.float32],
    following: NDArray[np.int64],
    weight: NDArray[np.float32],
) -> None:
    slots, depth = moves.shape
    for i in range(len(entries)):
        row, slot = divmod(entries[i], slots)
        move = moves[slot, row]
        action[i] = move.action
        if move.ending == ABANDONED:
            weight[i] = 0
        earned, died, food_discount, risk_discount = 0.0, 0.0, 1.0, 1.0
        for _ in range(discounting.n_step):
            earned += food_discount * move.reward * discounting.reward_scale
            row = row + 1 if row + 1 < depth else 0
            if move.ending != GOES_ON:
                died += risk_discount * (move.ending == DIED)
                food_discount = risk_discount = 0.0
                break
            food_discount *= discounting.gamma
            risk_discount *= discounting.risk_gamma
            move = moves[slot, row]
            if row == newest or move.random or move.ending == ABANDONED:
                break
        reward[FOOD, i], discount[FOOD, i] = earned, food_discount
        reward[RISK, i], discount[RISK, i] = died, risk_discount
        following[i] = row * slots + slot
