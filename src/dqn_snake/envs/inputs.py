"""Observations as programs outside this package receive them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.errors import UserError
from dqn_snake.game.position import Position
from dqn_snake.game.simulator import Games, from_positions
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.plugins.loading import Plugin, load_plugin

HEADINGS = ("heading_up", "heading_down", "heading_left", "heading_right")
_ONE_HOT = np.eye(len(HEADINGS), dtype=np.float32)
_POSITIONS_AT_ONCE = 1024
PluginSource: TypeAlias = Any  # a loaded Plugin, or whatever `load_plugin` takes


def as_plugin(plugin: PluginSource) -> Plugin:
    return plugin if isinstance(plugin, Plugin) else load_plugin(plugin)


def choose_observation(name: str | None, plugin: Plugin) -> Observation:
    """The named observation; with no name, the plugin's if it has one, else the classic."""
    if plugin.observation is not None:
        if name not in (None, plugin.observation.name):
            raise UserError(f"{plugin.name} defines observe, so leave out observation={name!r}")
        return plugin.observation
    if name is not None and name not in OBSERVATIONS:
        raise UserError(
            f"observation must be one of {', '.join(OBSERVATIONS)}, not {name!r}. "
            "For your own, give plugin= a file that defines observe."
        )
    return OBSERVATIONS[name or "classic"]


@dataclass(frozen=True)
class _WithHeading:
    turned: Observation

    def __call__(self, games: Games) -> NDArray[np.float32]:
        return np.hstack((self.turned.observe(games), _ONE_HOT[games["heading"]]))

    def shape(self, board: Board) -> tuple[int, ...]:
        return (self.turned.shape(board)[0] + len(HEADINGS),)


def for_four_actions(observation: Observation) -> Observation:
    """A turned observation hides which way is up, so this appends the heading to it."""
    if not observation.turned:
        return observation
    with_heading = _WithHeading(observation)
    return replace(
        observation,
        observe=with_heading,
        shape=with_heading.shape,
        input_names=observation.input_names + HEADINGS,
        turned=False,
    )


def observe(
    positions: Sequence[Position],
    observation: str | None = None,
    plugin: PluginSource = None,
) -> NDArray[np.float32]:
    """One row for each position: what the environment would show, and an ONNX file takes."""
    if not (isinstance(positions, Sequence) and positions):
        raise UserError("give a list of one or more dqn_snake.Position")
    if not all(isinstance(position, Position) for position in positions):
        raise UserError("give a list of dqn_snake.Position")
    rows_of = for_four_actions(choose_observation(observation, as_plugin(plugin))).observe
    parts = [
        rows_of(from_positions(positions[first : first + _POSITIONS_AT_ONCE]))
        for first in range(0, len(positions), _POSITIONS_AT_ONCE)
    ]
    return np.concatenate(parts)
