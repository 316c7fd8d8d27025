"""checkpoint.safetensors: all the state of a run, so that resuming equals never having stopped."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from dqn_snake.dqn import tensor_file
from dqn_snake.errors import UserError
from dqn_snake.settings import Settings, validated
from dqn_snake.training.actor import Actor
from dqn_snake.training.folder import Row
from dqn_snake.training.tally import Tally
from dqn_snake.training.task import Task
from dqn_snake.training.trainer import Trainer

CHECKPOINT_FORMAT = 1


@dataclass
class History:
    rows: list[Row] = field(default_factory=list)  # metrics.csv is written from these
    seconds: float = 0.0


def encode_checkpoint(trainer: Trainer, history: History) -> list[memoryview]:
    """A finished run keeps no games or replay, which are nearly all of the size."""
    learner = trainer.learner
    tensors = _prefixed("network", learner.network.state_dict())
    tensors |= _prefixed("target", learner.target.state_dict())
    for name, weight in learner.network.named_parameters():
        for optimizer in learner.optimizers:
            tensors |= _prefixed(f"optimizer.{name}", optimizer.state.get(weight, {}))
    if not trainer.finished:
        tensors |= _prefixed("actor", _arrays_of(trainer.actor))
    note = {
        "settings": trainer.settings.model_dump(),
        "observation": [trainer.task.observation.version, trainer.task.inputs],
        "moves": trainer.moves,
        "first_move": trainer.schedule.first_move,
        "updates": learner.updates,
        "history": asdict(history),
        "actor": None if trainer.finished else _numbers_of(trainer.actor),
    }
    return tensor_file.encode("checkpoint", CHECKPOINT_FORMAT, tensors, note)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: Settings
    moves: int
    history: History
    _note: dict[str, Any]
    _tensors: dict[str, Tensor]

    @classmethod
    def read(cls, path: Path) -> Self:
        tensors, note = tensor_file.read(path, "checkpoint", CHECKPOINT_FORMAT)
        try:
            settings, history = validated(note["settings"]), History(**note["history"])
            return cls(path, settings, int(note["moves"]), history, note, tensors)
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(f"{path} has damaged metadata ({error!r})") from None

    @property
    def finished(self) -> bool:
        return self.moves >= self.settings.steps

    def restore(self, settings: Settings, task: Task) -> Trainer:
        """`settings` may ask for other steps; past a finished run's, a new schedule begins."""
        note = self._note
        if note.get("observation") != [task.observation.version, task.inputs]:
            raise UserError(
                f"the {task.observation.name} observation has changed its version or its number "
                f"of inputs since {self.path} was written"
            )
        further = self.finished and settings.steps > self.moves
        try:
            trainer = Trainer(settings, task, self.moves if further else note["first_move"])
            trainer.moves = self.moves
            self._fill(trainer)
        except UserError:
            raise
        except (KeyError, TypeError, ValueError, IndexError, RuntimeError) as error:
            raise UserError(f"{self.path} is at odds with its own metadata ({error!r})") from None
        return trainer

    def _fill(self, trainer: Trainer) -> None:
        learner = trainer.learner
        learner.network.load_state_dict(self._under("network"))
        learner.target.load_state_dict(self._under("target"))
        learner.online.load_state_dict(self._under("network"))
        learner.updates = self._note["updates"]
        names = {weight: name for name, weight in learner.network.named_parameters()}
        for optimizer in learner.optimizers:
            weights = optimizer.param_groups[0]["params"]
            states = {
                i: self._under(f"optimizer.{names[weight]}") for i, weight in enumerate(weights)
            }
            optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
        if not self.finished:
            _set_numbers(trainer.actor, self._note["actor"])
            for name, array in _arrays_of(trainer.actor).items():
                array.copy_(self._tensors[f"actor.{name}"])

    def _under(self, prefix: str) -> dict[str, Tensor]:
        start = f"{prefix}."
        return {k.removeprefix(start): v for k, v in self._tensors.items() if k.startswith(start)}


def _prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def _arrays_of(actor: Actor) -> dict[str, Tensor]:
    """Views of the actor's own memory, for saving from and for loading into."""
    replay = actor.replay
    arrays: dict[str, NDArray | None] = {
        "games": actor.games,
        "bookmarks": actor.bookmarks,
        "rewound": actor.rewound,
        "fatal": replay.fatal,
        "moves": replay.moves,
        "priorities": replay.tree,
    }
    views = {k: torch.from_numpy(v.view(np.uint8)) for k, v in arrays.items() if v is not None}
    return views | {"inputs": replay.inputs[: replay.time + 1]}


def _numbers_of(actor: Actor) -> dict[str, Any]:
    return {
        "generator": actor.generator.bit_generator.state,
        "next_number": actor.next_number,
        "crash_reward": actor.crash_reward,
        "tally": asdict(actor.tally),
        "time": actor.replay.time,
        "top_priority": actor.replay.top_priority,
    }


def _set_numbers(actor: Actor, numbers: dict[str, Any]) -> None:
    actor.generator.bit_generator.state = numbers["generator"]
    actor.next_number, actor.crash_reward = numbers["next_number"], numbers["crash_reward"]
    actor.tally = Tally(**numbers["tally"])
    actor.replay.time, actor.replay.top_priority = numbers["time"], numbers["top_priority"]
