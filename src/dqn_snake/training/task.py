"""What a run's agent sees, earns and learns with: the built-in choices, or a plugin's."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dqn_snake.errors import UserError
from dqn_snake.game import simulator
from dqn_snake.game.rewards import RewardedStep, Rewards
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.observations.shapes import input_shape
from dqn_snake.plugins.loading import Plugin
from dqn_snake.plugins.user_code import UserFunction
from dqn_snake.settings import Settings
from dqn_snake.training.curriculum import training_rules

if TYPE_CHECKING:
    from dqn_snake.dqn.losses import Loss

PLUGIN_SETTINGS = ("observation", "reward", "network", "loss")


class Task(NamedTuple):
    observation: Observation
    step: RewardedStep
    shape: tuple[int, ...]  # of one observation, as the network takes it
    make_trunk: UserFunction | None = None
    loss: "Loss | None" = None
    plugin_digest: str | None = None


def plugin_settings(plugin: Plugin) -> dict[str, str]:
    """The settings that record a plugin's part, so that the run never goes on without it."""
    parts = (plugin.observation, plugin.step, plugin.network, plugin.loss)
    return {key: "plugin" for key, part in zip(PLUGIN_SETTINGS, parts, strict=True) if part}


def task_for(settings: Settings, plugin: Plugin) -> Task:
    """Each part of a plugin is tried once here, so that a mistake is refused before any work."""
    supplied = plugin_settings(plugin)
    for key in PLUGIN_SETTINGS:
        if getattr(settings, key) == "plugin" and key not in supplied:
            raise UserError(
                f"this run's {key} comes from a plugin: give that file with --plugin "
                "(in Python, the same plugin= or function)"
            )
        if getattr(settings, key) != "plugin" and key in supplied:
            raise UserError(f"{plugin.name} has its own {key}, and this run was begun without it")
    observation = plugin.observation or OBSERVATIONS[settings.observation]
    if plugin.observation:
        for scale in settings.every_board_scale:
            observation.shape(training_rules(settings, scale).board)  # it refuses to change size
    if plugin.step:
        for count in (2, 3):
            plugin.step(simulator.new_games(settings.rules, 0, range(count)), np.arange(count))
    step = plugin.step or Rewards(
        settings.reward_food,
        settings.reward_death,
        settings.reward_win,
        settings.reward_move,
        settings.reward_stranded,
    )
    shape = input_shape(settings.network, observation, settings.rules.board)
    task = Task(observation, step, shape, plugin.network, None, plugin.digest)
    return _with_torch_parts(task, plugin) if plugin.network or plugin.loss else task


def _with_torch_parts(task: Task, plugin: Plugin) -> Task:
    # Here, so that the command of a study without them need not load PyTorch.
    from dqn_snake.dqn.user_parts import UserLoss, UserTrunk

    if plugin.network:
        UserTrunk.check(plugin.network, task.shape)
    return task._replace(loss=UserLoss.checked(plugin.loss) if plugin.loss else None)
