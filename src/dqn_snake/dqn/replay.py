"""The replay buffer: a ring of the latest moves of each game slot.

Each state is stored once. A move's next state is the slot's next entry, and n-step returns are
summed when a batch is drawn, so gamma may change in the course of a run.
"""

from math import prod
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from dqn_snake.crew import ALONE, Crew
from dqn_snake.dqn import priorities
from dqn_snake.dqn.heads import FOOD, RISK
from dqn_snake.game.compiled import kernel
from dqn_snake.state import State

# How a move ended its game. NO_MOVE marks an entry that is never learned from. It holds the last
# state of a truncated game, so that the move before it still has a future to look at. It is also
# the step on which a Gymnasium vector environment restarts a game.
GOES_ON, DIED, FINISHED, NO_MOVE = range(4)

MOVE = np.dtype(
    [("reward", np.float32), ("action", np.int8), ("ending", np.int8), ("random", np.bool_)],
    align=True,
)
_WORTH_A_THREAD = 100_000  # numbers to copy
_ALL = slice(None)
_SMALLEST_ERROR = 1e-4  # so that every move can still be drawn


class Discounting(NamedTuple):
    """How rewards are summed into returns."""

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
    weight: Tensor  # of each move in the loss: its importance weight, or 0 if it is no move
    fatal: Tensor | None = None  # [action, state], if fatal moves are masked
    next_fatal: Tensor | None = None
    crash_reward: float = 0.0  # what a fatal move would have earned
    entries: NDArray[np.int64] | None = None  # where the moves lie in the buffer

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(part.to(device) if isinstance(part, Tensor) else part for part in self)


class Replay:
    """Call `add_state`, then `add_move` and `add_state` in turn, each with an entry for every slot.

    After an ending, the state to add is the first of the slot's next game.
    """

    def __init__(
        self,
        size: int,
        slots: int,
        shape: tuple[int, ...],
        dtype: torch.dtype = torch.float32,
        masked_actions: int = 0,
        priority_exponent: float | None = None,
        device: torch.device | str = "cpu",
        crew: Crew = ALONE,
    ) -> None:
        """`shape` is that of one state. With `masked_actions`, each has so many fatal flags.

        The states are kept on `device`, and batches come on it.
        """
        self.slots, self.depth, self.crew = slots, size // slots, crew
        # NumPy asks the system for huge pages, which makes drawing scattered rows quicker.
        memory = np.zeros((self.depth, slots, prod(shape) * dtype.itemsize), np.uint8)
        self.inputs = torch.from_numpy(memory).view(dtype).unflatten(2, shape).to(device)
        self.fatal = np.zeros((self.depth, slots, masked_actions), np.bool_)
        self.moves = np.zeros((slots, self.depth), MOVE)  # a return reads one slot's run of moves
        self.time = 0  # of the newest state, which has no move yet
        self.priority_exponent = priority_exponent
        self.tree = priorities.new_tree(1 if priority_exponent is None else self.depth * slots)
        self.top_priority = 1.0

    def add_state(
        self, inputs: NDArray[np.float32], fatal: ArrayLike = False, slots: slice = _ALL
    ) -> None:
        row = self.time % self.depth
        self.inputs[row, slots] = torch.from_numpy(inputs).reshape(-1, *self.inputs.shape[2:])
        self.fatal[row, slots] = fatal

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
            self._set_row_priorities(self.time, self.top_priority * (moves["ending"] != NO_MOVE))
            self._set_row_priorities(self.time + 1, np.zeros(self.slots))
        self.time += 1

    def sample(
        self,
        count: int,
        discounting: Discounting,
        generator: np.random.Generator,
        importance: float = 1.0,
    ) -> Batch:
        """Random moves, drawn evenly or by priority. `importance` is their weights' exponent."""
        return self.batch(self._draw(count, generator), discounting, importance)

    def batch(
        self, entries: NDArray[np.int64], discounting: Discounting, importance: float = 1.0
    ) -> Batch:
        """The moves at these entries, each given as row x slots + slot."""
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
        alone = not self.inputs.is_cpu or count * prod(self.inputs.shape[2:]) < _WORTH_A_THREAD
        inputs, next_inputs = self.crew.map(self._inputs_at, [entries, following], alone)
        batch = Batch(
            inputs=inputs,
            action=torch.from_numpy(action),
            reward=torch.from_numpy(reward),
            discount=torch.from_numpy(discount),
            next_inputs=next_inputs,
            weight=torch.from_numpy(weight),
            fatal=self._fatal_at(entries),
            next_fatal=self._fatal_at(following),
            entries=entries,
        )
        return batch if self.inputs.is_cpu else batch.to(self.inputs.device)

    def report_errors(self, batch: Batch, errors: Tensor, moves_since: int = 0) -> None:
        """`moves_since` counts each slot's moves since the draw, which overwrote the oldest."""
        assert self.priority_exponent is not None and batch.entries is not None
        odds = (errors.cpu().numpy().astype(float) + _SMALLEST_ERROR) ** self.priority_exponent
        kept = (self.time - batch.entries // self.slots) % self.depth >= moves_since
        priorities.set_priorities(self.tree, batch.entries[kept], odds[kept])
        self.top_priority = max(self.top_priority, float(odds.max()))

    def get_state(self) -> State:
        return {
            "inputs": self.inputs[: self.time + 1],
            "fatal": self.fatal,
            "moves": {field: self.moves[field] for field in MOVE.names or ()},
            "priorities": self.tree,
            "time": self.time,
            "top_priority": self.top_priority,
        }

    def set_state(self, state: State) -> None:
        self.time, self.top_priority = state["time"], state["top_priority"]
        self.inputs[: self.time + 1] = state["inputs"].reshape(-1, *self.inputs.shape[1:])
        self.fatal[:], self.tree[:] = np.asarray(state["fatal"]), np.asarray(state["priorities"])
        for field in MOVE.names or ():
            self.moves[field] = np.asarray(state["moves"][field])

    def _draw(self, count: int, generator: np.random.Generator) -> NDArray[np.int64]:
        if self.priority_exponent is not None:
            entries = np.empty(count, np.int64)
            priorities.draw(
                self.tree, (np.arange(count) + generator.random(count)) / count, entries
            )
            return entries
        oldest = max(self.time - self.depth + 1, 0)
        entries = generator.integers(oldest * self.slots, self.time * self.slots, count)
        return entries % (self.depth * self.slots)

    def _inputs_at(self, entries: NDArray[np.int64]) -> Tensor:
        places = torch.from_numpy(entries).to(self.inputs.device)
        return self.inputs.flatten(0, 1).index_select(0, places)

    def _fatal_at(self, entries: NDArray[np.int64]) -> Tensor | None:
        if not (actions := self.fatal.shape[-1]):
            return None
        return torch.from_numpy(self.fatal.reshape(-1, actions).take(entries, axis=0).T.copy())

    def _set_row_priorities(self, time: int, values: NDArray[np.float64]) -> None:
        entries = time % self.depth * self.slots + np.arange(self.slots)
        priorities.set_priorities(self.tree, entries, values)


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
        if move.ending == NO_MOVE:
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
            if row == newest or move.random or move.ending == NO_MOVE:
                break
        reward[FOOD, i], discount[FOOD, i] = earned, food_discount
        reward[RISK, i], discount[RISK, i] = died, risk_discount
        following[i] = row * slots + slot
