"""Many games as one Gymnasium vector environment, on the batched simulator."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dqn_snake.envs.batch import METADATA, Batch
from dqn_snake.errors import UserError, check_range
from dqn_snake.game.position import Position
from dqn_snake.game.simulator import to_positions


class SnakeVectorEnv(VectorEnv):
    """Plays exactly as `SyncVectorEnv` over `SnakeEnv` does, with next-step autoreset."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        if max_episode_steps is not None:
            check_range("max_episode_steps", max_episode_steps, 1, 2**31 - 1)
        self._batch, self._cap = Batch(num_envs, **options), max_episode_steps
        self.num_envs, self.render_mode = num_envs, self._batch.render_mode
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._started = False
        self._over = np.zeros(num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        slots = self._slots_to_reset((options or {}).get("reset_mask"))
        seeds = self._seeds(seed)
        super().reset(seed=seeds[0])
        for slot in slots:
            if seeds[slot] is not None:
                self._batch.seed(slot, seeding.np_random(seeds[slot])[0])
            elif not self._started:
                self._batch.seed(slot, self.np_random)
        self._batch.restart(slots)
        self._started, self._over[slots] = True, False
        return self._batch.observe(), self._infos()

    def step(self, actions: Any) -> tuple[NDArray, NDArray, NDArray, NDArray, dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("no game is in play: call reset() first")
        rewards = self._batch.step(actions).astype(np.float64)
        restarting = np.flatnonzero(self._over)
        self._batch.restart(restarting)
        rewards[restarting] = 0
        terminated, truncated = self._batch.ended(), np.zeros(self.num_envs, np.bool_)
        if self._cap is not None:
            truncated = self._batch.games["moves"] >= self._cap
        self._over = terminated | truncated
        return self._batch.observe(), rewards, terminated, truncated, self._infos()

    def render(self) -> tuple[Any, ...] | None:
        return self._batch.render()

    def positions(self) -> list[Position]:
        """The games as any agent's `act` takes them. A finished one shows its last moment."""
        return to_positions(self._batch.games)

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, Integral):
            return [int(seed) + slot for slot in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise UserError(f"give one seed, or one for each of the {self.num_envs} games")
        return [None if each is None else int(each) for each in seed]

    def _slots_to_reset(self, mask: Any) -> NDArray[np.int64]:
        if mask is None:
            return np.arange(self.num_envs)
        if not self._started:
            raise ResetNeeded("the first reset() must reset every game: leave out reset_mask")
        if np.shape(mask) != (self.num_envs,):
            raise UserError(f"reset_mask needs one flag for each of the {self.num_envs} games")
        return np.flatnonzero(mask)

    def _infos(self) -> dict[str, Any]:
        infos = self._batch.infos()
        # Gymnasium's convention: `_name` marks the games that have `name`.
        return infos | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in infos}
