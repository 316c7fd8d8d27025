"""checkpoint.safetensors: all the state of a run, so that resuming equals never having stopped."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from dqn_snake.dqn import tensor_file
from dqn_snake.dqn.hardware import plain_torch
from dqn_snake.errors import UserError
from dqn_snake.settings import Settings, validated
from dqn_snake.state import State
from dqn_snake.training.checkpoint_format_1 import state_from_format_1
from dqn_snake.training.folder import Row
from dqn_snake.training.task import Task
from dqn_snake.training.trainer import Trainer

CHECKPOINT_FORMAT = 2
_DAMAGE = (KeyError, TypeError, ValueError, IndexError, AttributeError, RuntimeError)


@dataclass
class History:
    rows: list[Row] = field(default_factory=list)  # metrics.csv is written from these
    seconds: float = 0.0
    core_seconds: float | None = 0.0  # of all threads; None if the run began before this was kept


def encode_checkpoint(trainer: Trainer, history: History) -> list[memoryview]:
    tensors: dict[str, Tensor] = {}
    note = {
        "settings": trainer.settings.model_dump(),
        "observation": _observation_of(trainer.task),
        "plugin": trainer.task.plugin_digest,
        "parent": trainer.parent,
        "moves": trainer.moves,
        "first_move": trainer.schedule.first_move,
        "history": asdict(history),
        "state": _without_arrays(trainer.get_state(), tensors),
    }
    return tensor_file.encode("checkpoint", CHECKPOINT_FORMAT, tensors, note)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: Settings
    moves: int
    history: History
    _note: dict[str, Any]
    _state: State

    @classmethod
    @plain_torch()
    def read(cls, path: Path) -> Self:
        tensors, note = tensor_file.read(path, "checkpoint", CHECKPOINT_FORMAT)
        try:
            settings = validated(note["settings"])
            history = History(**{"core_seconds": None} | note["history"])
            if note["format"] == 1:
                state = state_from_format_1(tensors, note, settings)
            else:
                state = _with_arrays(note["state"], tensors)
            return cls(path, settings, int(note["moves"]), history, note, state)
        except _DAMAGE as error:
            raise UserError(f"{path} has damaged metadata ({error!r})") from None

    @property
    def finished(self) -> bool:
        return self.moves >= self.settings.steps

    @property
    def first_move(self) -> int:
        """Where its schedule began."""
        return self._note["first_move"]

    def restore(self, settings: Settings, task: Task) -> Trainer:
        """`settings` may ask for other steps; past a finished run's, a new schedule begins."""
        note = self._note
        if note.get("observation") != _observation_of(task):
            raise UserError(
                f"the {task.observation.name} observation has changed its version or its number "
                f"of inputs since {self.path} was written"
            )
        if note.get("plugin") not in (None, task.plugin_digest):  # format 1 did not keep it
            raise UserError(
                f"the plugin has changed since {self.path} was written, so this would be another "
                "run. Give the plugin as it was, or start a new run from this one's weights with "
                "--init"
            )
        further = self.finished and settings.steps > self.moves
        try:
            trainer = Trainer(settings, task, self.moves if further else self.first_move)
            trainer.moves, trainer.parent = self.moves, note.get("parent")
            trainer.set_state(self._state)
        except UserError:
            raise
        except _DAMAGE as error:
            raise UserError(f"{self.path} is at odds with its own metadata ({error!r})") from None
        return trainer


def _observation_of(task: Task) -> list[int]:
    return [task.observation.version, int(np.prod(task.shape))]


def _without_arrays(state: State, tensors: dict[str, Tensor], path: str = "") -> State:
    """The state as JSON. Its arrays go into `tensors`, under names such as `actor/games/score`."""
    plain: State = {}
    for key, value in state.items():
        if isinstance(value, dict):
            plain[key] = _without_arrays(value, tensors, f"{path}{key}/")
        elif isinstance(value, Tensor):
            tensors[path + key] = value
        elif isinstance(value, np.ndarray):
            signed = value.view(np.int64) if value.dtype == np.uint64 else value
            tensors[path + key] = torch.from_numpy(np.ascontiguousarray(signed))
        else:
            plain[key] = value
    return plain


def _with_arrays(state: State, tensors: dict[str, Tensor]) -> State:
    for name, tensor in tensors.items():
        *folders, key = name.split("/")
        part = state
        for folder in folders:
            part = part[folder]
        part[key] = tensor
    return state
