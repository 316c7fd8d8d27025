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

from dqn_snake.envs.batch import METADATA, Batch, reset_options
from dqn_snake.errors import UserError, check_range
from dqn_snake.game.position import Position
from dqn_snake.game.simulator import to_positions


class _MaskTypeError(UserError, TypeError):
    """SyncVectorEnv raises a TypeError for the same mistake."""


class SnakeVectorEnv(VectorEnv):
    """Plays exactly as `SyncVectorEnv` over `SnakeEnv` does, in each of its autoreset modes."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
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
        given = reset_options(options, "position", "reset_mask")
        mask = self._games_to_reset(given.get("reset_mask"))
        slots, seeds = np.flatnonzero(mask), self._seeds(seed)
        positions = self._starts(given.get("position"), slots)
        super().reset(seed=seeds[0])
        for slot in slots.tolist():
            if seeds[slot] is not None:
                self._batch.seed(slot, seeding.np_random(seeds[slot])[0])
            elif not self._started:
                self._batch.seed(slot, self.np_random)
        self._batch.restart(slots, positions)
        self._started, self._over[slots] = True, False
        return self._batch.observe(), self._infos(mask)

    def step(self, actions: Any) -> tuple[NDArray, NDArray, NDArray, NDArray, dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("no game is in play: call reset() first")
        restarting = np.flatnonzero(self._over)
        if self.autoreset_mode == AutoresetMode.DISABLED and len(restarting):
            raise ResetNeeded(f"game {restarting[0]} is over: call reset() with a reset_mask")
        rewards = self._batch.step(actions).astype(np.float64)
        self._batch.restart(restarting)
        rewards[restarting] = 0
        terminated, truncated = self._batch.ended(), np.zeros(self.num_envs, np.bool_)
        if self._cap is not None:
            truncated = self._batch.games["moves"] >= self._cap
        self._over = terminated | truncated
        observations, endings = self._batch.observe(), {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._over.any():
            endings = self._restart_at_once(observations)
        return observations, rewards, terminated, truncated, self._infos() | endings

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

    def _games_to_reset(self, given: Any) -> NDArray[np.bool_]:
        if given is None:
            return np.ones(self.num_envs, np.bool_)
        mask = np.asarray(given)
        if mask.shape != (self.num_envs,):
            raise UserError(f"reset_mask needs one flag for each of the {self.num_envs} games")
        if mask.dtype != np.bool_:
            raise _MaskTypeError(f"reset_mask must hold booleans, not {mask.dtype}")
        if not mask.any():
            raise UserError("reset_mask must choose at least one game")
        if not (self._started or mask.all()):
            raise ResetNeeded("the first reset() must reset every game: leave out reset_mask")
        return mask

    def _starts(self, given: Any, slots: NDArray[np.int64]) -> list[Position]:
        if given is None:
            return []
        each = given if isinstance(given, list | tuple) else [given] * self.num_envs
        if len(each) != self.num_envs:
            raise UserError(f"give one position, or one for each of the {self.num_envs} games")
        for slot in slots:
            self._batch.check_start(each[slot])
        return [each[slot] for slot in slots]

    def _restart_at_once(self, observations: NDArray[np.float32]) -> dict[str, Any]:
        """Put the new games' starts in `observations`, and return the endings' part of `info`."""
        over, slots = self._over, np.flatnonzero(self._over)
        last_seen = np.full(self.num_envs, None, object)
        for slot in slots:
            last_seen[slot] = observations[slot].copy()
        endings = {"final_obs": last_seen, "final_info": self._infos(over)}
        self._batch.restart(slots)
        observations[slots] = self._batch.observe(slots)
        self._over = np.zeros_like(over)
        return endings | {f"_{name}": over.copy() for name in endings}

    def _infos(self, mask: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        """Gymnasium's convention: `_name` marks the games that have `name`; the rest are blank."""
        infos = self._batch.infos()
        if mask is None:
            mask = np.ones(self.num_envs, np.bool_)
        else:
            for values in infos.values():
                values[~mask] = None if values.dtype == object else 0
        return infos | {f"_{name}": mask.copy() for name in infos}


def _read_mode(mode: object) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(each.value for each in AutoresetMode)
        raise UserError(
            f"autoreset_mode is a gymnasium.vector.AutoresetMode or one of {names}, not {mode!r}"
        ) from None
