"""The games behind an environment, and the options that the single and the vector one share."""

import math
from collections.abc import Mapping
from dataclasses import fields
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from dqn_snake.board import Rules
from dqn_snake.envs.inputs import choose_observation, for_four_actions
from dqn_snake.errors import UserError, check_range
from dqn_snake.game import drawing, simulator
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.rules import OUTCOMES, PLAYING, TURNS
from dqn_snake.game.simulator import MAX_GAMES, Purpose
from dqn_snake.plugins.loading import load_plugin

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 15}
_OUTCOME_NAMES = np.array(
    [OUTCOMES.get(outcome, "playing") for outcome in range(max(OUTCOMES) + 1)], object
)


class Batch:
    def __init__(
        self,
        count: int,
        *,
        board: object = "16x16",
        start_length: int = 3,
        hunger_limit: int | None = None,
        rewards: Mapping[str, float] | None = None,
        observation: str | None = None,
        plugin: str | Path | None = None,
        relative_actions: bool = False,
        render_mode: str | None = None,
        cell_size: int = 24,
    ) -> None:
        check_range("num_envs", count, 1, MAX_GAMES)
        check_range("cell_size", cell_size, 1, drawing.MAX_CELL_SIZE)
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UserError(f"render_mode must be rgb_array or ansi, not {render_mode!r}")
        loaded = load_plugin(plugin)
        if loaded.step is not None and rewards is not None:
            raise UserError(f"{loaded.name} defines reward, so leave out rewards=")
        self.rules = Rules.of(board, start_length, hunger_limit)
        self._step = loaded.step or _read_rewards({} if rewards is None else rewards)
        chosen = choose_observation(observation, loaded)
        self._observation = chosen if relative_actions else for_four_actions(chosen)
        self._relative, self._cell_size = relative_actions, cell_size
        self.render_mode = render_mode
        self.observation_space = spaces.Box(
            *chosen.bounds, self._observation.shape(self.rules.board), np.float32
        )
        self._choices = 3 if relative_actions else 4
        self.action_space: spaces.Discrete = spaces.Discrete(self._choices)
        self.games = simulator.new_games(self.rules, 0, range(count), Purpose.TRAINING)
        self._next_game = np.zeros(count, np.int64)

    def seed(self, slot: int, generator: np.random.Generator) -> None:
        self._next_game[slot] = generator.integers(2**62)

    def restart(self, slots: NDArray[np.int64]) -> None:
        """Start each place's next game. None of them is one that `eval` plays."""
        numbers = self._next_game[slots]
        simulator.restart(self.games, slots, self.rules, 0, numbers, Purpose.TRAINING)
        self._next_game[slots] += 1

    def step(self, actions: ArrayLike) -> NDArray[np.float32]:
        chosen = np.asarray(actions)
        if chosen.shape != self.games.shape:
            raise UserError(
                f"give one action for each game: shape {self.games.shape}, not {chosen.shape}"
            )
        if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= self._choices:
            raise UserError(f"an action is a whole number, 0 to {self._choices - 1}, not {chosen}")
        moves = TURNS[self.games["heading"], chosen] if self._relative else chosen
        return self._step(self.games, moves.astype(np.int64))

    def observe(self) -> NDArray[np.float32]:
        return self._observation.observe(self.games)

    def ended(self) -> NDArray[np.bool_]:
        return self.games["outcome"] != PLAYING

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that does not crash, or for all if they all do."""
        fatal = simulator.fatal_actions(self.games)
        # Four flags read as one word: several times faster than `all` along so short an axis.
        fatal[fatal.view(np.uint32)[:, 0] == 0x01010101] = False
        if self._relative:
            fatal = np.take_along_axis(fatal, TURNS[self.games["heading"]], axis=1)
        return (~fatal).view(np.int8)

    def infos(self) -> dict[str, NDArray]:
        return {
            "score": self.games["score"].astype(np.int64),
            "outcome": _OUTCOME_NAMES[self.games["outcome"]],
            "action_mask": self.action_masks(),
        }

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        positions = simulator.to_positions(self.games)
        if self.render_mode == "ansi":
            return tuple(drawing.ansi(position) for position in positions)
        return tuple(drawing.draw(position, self._cell_size) for position in positions)


def _read_rewards(rewards: Mapping[str, float]) -> Rewards:
    names = [field.name for field in fields(Rewards)]
    if not isinstance(rewards, Mapping) or not set(rewards) <= set(names):
        raise UserError(f"rewards is a dict with any of {', '.join(names)}, not {rewards!r}")
    for name, value in rewards.items():
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise UserError(f"the {name} reward must be a finite number, not {value!r}")
    return Rewards(**rewards)
