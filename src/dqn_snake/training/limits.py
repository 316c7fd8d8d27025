"""Refuses a run that this machine cannot do, before anything is written."""

import psutil

from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.hardware import checked_device, training_dtype
from dqn_snake.dqn.learner import architecture_for
from dqn_snake.errors import UserError, import_extra
from dqn_snake.game.rules import GAME
from dqn_snake.settings import Settings
from dqn_snake.training.task import Task

MAX_WEIGHTS = 50_000_000
_LIBRARIES = 400_000_000  # bytes that PyTorch and Numba take
_CHECKPOINT_COPIES = 2  # resuming holds the state twice


def check_feasible(settings: Settings, task: Task) -> None:
    dtype = training_dtype(settings.precision, checked_device(settings.device))
    if settings.tensorboard:
        import_extra("tensorboard", "tensorboard")
    weights = architecture_for(settings, task.inputs, choice_count(task.observation)).weights
    if weights > MAX_WEIGHTS:
        raise UserError(
            f"hidden gives a network of {weights:,} weights; the limit is {MAX_WEIGHTS:,}"
        )
    parts = {
        "replay_size": settings.replay_size
        * (task.inputs * dtype.itemsize + 44)
        * _CHECKPOINT_COPIES,
        "games": settings.games
        * GAME.itemsize
        * (3 if settings.rewind else 1)
        * _CHECKPOINT_COPIES,
        "hidden": weights * 4 * (4 * _CHECKPOINT_COPIES + settings.threads),
        "batch_size": settings.batch_size * 4 * (2 * task.inputs + 4 * sum(settings.hidden)),
    }
    needed, present = _LIBRARIES + sum(parts.values()), psutil.virtual_memory().total
    if needed > present:
        raise UserError(
            f"this run needs about {needed / 1e9:,.1f} GB of memory, and the machine has "
            f"{present / 1e9:,.1f} GB; lower {max(parts, key=parts.__getitem__)}"
        )
