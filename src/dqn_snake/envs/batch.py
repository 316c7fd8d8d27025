"""The games behind an environment, and the options that the single and the vector one share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.envs.inputs import PluginSource, as_plugin, choose_observation, for_four_actions
from dqn_snake.envs.rewards import choose_step
from dqn_snake.errors import UserError, check_range, suggestion
from dqn_snake.game import drawing, simulator
from dqn_snake.game.position import Position
from dqn_snake.game.rules import OUTCOMES, PLAYING, TURNS
from dqn_snake.game.simulator import MAX_GAMES, Purpose

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 15}
_OUTCOME_NAMES = np.array(
    [OUTCOMES.get(outcome, "playing") for outcome in range(max(OUTCOMES) + 1)], object
)


class Batch:
    def __init__(
        self,
        count: int,
        *,
        board: object = None,
        start_length: int = 3,
        hunger_limit: int | None = None,
        level: object = None,
        wrap: bool = False,
        rewards: Mapping[str, float] | None = None,
        observation: str | None = None,
        plugin: PluginSource = None,
        relative_actions: bool = False,
        render_mode: str | None = None,
        cell_size: int = 24,
    ) -> None:
        check_range("num_envs", count, 1, MAX_GAMES)
        check_range("cell_size", cell_size, 1, drawing.MAX_CELL_SIZE)
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UserError(f"render_mode must be rgb_array or ansi, not {render_mode!r}")
        loaded = as_plugin(plugin)
        self._step = choose_step(rewards, loaded)
        self.rules = Rules.of(board, start_length, hunger_limit, level, wrap)
        chosen = choose_observation(observation, loaded)
        self._observation = chosen if relative_actions else for_four_actions(chosen)
        self._relative, self._cell_size = relative_actions, cell_size
        self.render_mode = render_mode
        self.observation_space = spaces.Box(
            *chosen.bounds_on(self.rules), self._observation.shape(self.rules.board), np.float32
        )
        self._choices = 3 if relative_actions else 4
        self.action_space: spaces.Discrete = spaces.Discrete(self._choices)
        self.games = simulator.new_games(self.rules, 0, range(count), Purpose.TRAINING)
        self._next_game = np.zeros(count, np.int64)

    def seed(self, slot: int, generator: np.random.Generator) -> None:
        self._next_game[slot] = generator.integers(2**62)

    def restart(self, slots: NDArray[np.int64], positions: Sequence[Position] = ()) -> None:
        """Start each place's next game, from its position if given. `eval` plays none of them."""
        numbers = self._next_game[slots]
        if positions:
            self.games[slots] = simulator.start_from(positions, 0, numbers, Purpose.TRAINING)
        else:
            simulator.restart(self.games, slots, self.rules, 0, numbers, Purpose.TRAINING)
        self._next_game[slots] += 1

    def check_start(self, position: object) -> None:
        """A position may bring other rules, as long as its observations fit the space."""
        if not isinstance(position, Position):
            raise UserError(f"the position option takes a dqn_snake.Position, not {position!r}")
        if position.food is None:
            raise UserError("the snake fills the board, so no game goes on from this position")
        seen, board = self._observation, Board(position.width, position.height)
        if board != self.rules.board and seen.shape(board) != self.observation_space.shape:
            raise UserError(
                f"the {seen.name} observation has the board's size, {self.rules.board}, "
                f"and the position is on {board}"
            )
        if position.walls and seen.bounds_with_walls and not self.rules.has_walls:
            raise UserError(
                f"this {seen.name} observation's space has no value for a wall. "
                "To play from a position with walls, make the environment with a level"
            )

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

    def observe(self, slots: NDArray[np.int64] | None = None) -> NDArray[np.float32]:
        return self._observation.observe(self.games if slots is None else self.games[slots])

    def ended(self) -> NDArray[np.bool_]:
        return self.games["outcome"] != PLAYING

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that does not crash, or for all if they all do."""
        return (~simulator.fatal_moves(self.games, self._relative)).view(np.int8)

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


def reset_options(options: object, *known: str) -> Mapping[str, Any]:
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise UserError(f"reset's options are a dict with any of {', '.join(known)}")
    for name in options:
        if name not in known:
            raise UserError(
                f"reset has no option {name!r}, only {' and '.join(known)}."
                f"{suggestion(str(name), known)}"
            )
    return options
