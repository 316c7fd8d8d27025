"""What a run's agent sees and earns: the built-in choices, or a plugin's."""

import math
from typing import NamedTuple

from dqn_snake.errors import UserError
from dqn_snake.game.rewards import RewardedStep, Rewards
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import Settings
from dqn_snake.training.schedule import scaled_rules


class Task(NamedTuple):
    observation: Observation
    step: RewardedStep
    inputs: int


def plugin_settings(plugin: Plugin) -> dict[str, str]:
    """The settings that record a plugin's part, so that the run never goes on without it."""
    parts = {"observation": plugin.observation, "reward": plugin.step}
    return {key: "plugin" for key, part in parts.items() if part is not None}


def task_for(settings: Settings, plugin: Plugin) -> Task:
    supplied = plugin_settings(plugin)
    for key in ("observation", "reward"):
        if getattr(settings, key) == "plugin" and key not in supplied:
            raise UserError(f"this run's {key} comes from a plugin: give that file with --plugin")
        if getattr(settings, key) != "plugin" and key in supplied:
            raise UserError(f"{plugin.name} has its own {key}, and this run was begun without it")
    observation = plugin.observation or OBSERVATIONS[settings.observation]
    step = plugin.step or Rewards(
        settings.reward_food,
        settings.reward_death,
        settings.reward_win,
        settings.reward_move,
        settings.reward_stranded,
    )
    for scale in (
        {*settings.board_scales, *settings.first_board_scales} if plugin.observation else ()
    ):
        observation.shape(scaled_rules(settings, scale).board)  # it refuses to change its size
    return Task(observation, step, math.prod(observation.shape(settings.rules.board)))
