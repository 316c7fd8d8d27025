"""Refuses a run that this machine cannot do, before anything is written."""

from math import prod

import psutil
import torch
from torch import nn

from dqn_snake.dqn import soap
from dqn_snake.dqn.architecture import Architecture
from dqn_snake.dqn.building import build_network
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.hardware import checked_device, plain_torch, seeded, training_dtype
from dqn_snake.errors import UserError, import_extra
from dqn_snake.game.rules import GAME
from dqn_snake.settings import Settings
from dqn_snake.training.task import Task

MAX_WEIGHTS = 50_000_000
_LIBRARIES = 400_000_000  # bytes that PyTorch and Numba take
_CHECKPOINT_COPIES = 2  # resuming holds the state twice
_LAYERS = {"mlp": "hidden", "conv": "channels or hidden", "plugin": "the plugin's network"}


def check_feasible(settings: Settings, task: Task) -> None:
    dtype = training_dtype(settings.precision, checked_device(settings.device))
    if settings.tensorboard:
        import_extra("tensorboard", "tensorboard")
    layers, inputs = _LAYERS[settings.network], prod(task.shape)
    parameters = list(_outline(settings, task).parameters())
    if (weights := sum(weight.numel() for weight in parameters)) > MAX_WEIGHTS:
        raise UserError(f"{layers} gives {weights:,} weights; the limit is {MAX_WEIGHTS:,}")
    bases = sum(
        soap.state_size(w) for w in parameters if w.ndim > 1 and settings.optimizer == "soap"
    )
    activations = 2 * inputs + 4 * sum(settings.hidden) + 64 * settings.atoms
    if settings.network == "conv":
        activations += 6 * sum(settings.channels) * max(settings.rules.board) ** 2
    kept = {
        "replay_size": settings.replay_size * (inputs * dtype.itemsize + 44),
        "games": settings.games * GAME.itemsize * (3 if settings.rewind else 1),
        layers: 4 * (6 * weights + bases),
    }
    parts = {name: size * _CHECKPOINT_COPIES for name, size in kept.items()}
    parts["batch_size"] = settings.batch_size * 4 * activations
    needed, present = _LIBRARIES + sum(parts.values()), psutil.virtual_memory().total
    if needed > present:
        raise UserError(
            f"this run needs about {needed / 1e9:,.1f} GB of memory, and the machine has "
            f"{present / 1e9:,.1f} GB; lower {max(parts, key=parts.__getitem__)}"
        )


def _outline(settings: Settings, task: Task) -> nn.Module:
    """The network, with no memory behind its weights unless it is a plugin's, which may need it."""
    architecture = Architecture.of(settings, prod(task.shape), choice_count(task.observation))
    with plain_torch(), seeded(0), torch.device("cpu" if task.make_trunk else "meta"):
        return build_network(architecture, task.shape, task.make_trunk)
