"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from dqn_snake.envs.batch import METADATA, Batch, reset_options
from dqn_snake.game.position import Position
from dqn_snake.game.simulator import to_positions

_ONLY_GAME = np.array([0])


class SnakeEnv(gymnasium.Env):
    """It takes the options of `Batch`. Every ending is a termination, starving too."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self._batch = Batch(1, render_mode=render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space
        self._seeded = self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        position = reset_options(options, "position").get("position")
        if position is not None:
            self._batch.check_start(position)
        super().reset(seed=seed)
        if seed is not None or not self._seeded:
            self._batch.seed(0, self.np_random)
        self._batch.restart(_ONLY_GAME, [position] if position else [])
        self._seeded = self._playing = True
        return self._batch.observe()[0], self._info()

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise ResetNeeded("no game is in play: call reset() first")
        reward = self._batch.step(np.ravel(action))[0]
        self._playing = not self._batch.ended()[0]
        return self._batch.observe()[0], float(reward), not self._playing, False, self._info()

    def render(self) -> Any:
        frames = self._batch.render()
        return frames and frames[0]

    def position(self) -> Position:
        """The game as any agent's `act` takes it."""
        return to_positions(self._batch.games)[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib's MaskablePPO looks for."""
        return self._batch.action_masks()[0].astype(bool)

    def _info(self) -> dict[str, Any]:
        info = {name: values[0] for name, values in self._batch.infos().items()}
        return info | {"score": int(info["score"])}
