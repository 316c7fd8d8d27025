"""Rewards as programs outside this package ask for them."""

import math
from collections.abc import Mapping
from dataclasses import fields
from numbers import Real

from dqn_snake.errors import UserError
from dqn_snake.game.rewards import RewardedStep, Rewards
from dqn_snake.plugins.loading import Plugin


def choose_step(rewards: Mapping[str, float] | None, plugin: Plugin) -> RewardedStep:
    """The plugin's reward if it has one, else the built-in one with these values."""
    if rewards is None:
        return plugin.step or Rewards()
    if plugin.step is not None:
        raise UserError(f"{plugin.name} defines reward, so leave out rewards=")
    names = [field.name for field in fields(Rewards)]
    if not isinstance(rewards, Mapping) or not set(rewards) <= set(names):
        raise UserError(f"rewards is a dict with any of {', '.join(names)}, not {rewards!r}")
    for name, value in rewards.items():
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise UserError(f"the {name} reward must be a finite number, not {value!r}")
    return Rewards(**rewards)
