"""A Deep Q-Network that teaches itself Snake."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

from dqn_snake.errors import UserError
from dqn_snake.game.position import Position

if TYPE_CHECKING:
    from dqn_snake.evaluation.agents import load
    from dqn_snake.evaluation.scoring import evaluate
    from dqn_snake.training.runs import train

__all__ = ["Position", "UserError", "evaluate", "load", "train"]

gymnasium.register(
    "Snake-v0",
    entry_point="dqn_snake.envs:SnakeEnv",
    vector_entry_point="dqn_snake.envs:SnakeVectorEnv",
)

# These load Numba or PyTorch, which `--help` must not wait for.
_LATE = {"load": "evaluation.agents", "evaluate": "evaluation.scoring", "train": "training.runs"}


def __getattr__(name: str) -> Any:
    if name in _LATE:
        return getattr(import_module(f"dqn_snake.{_LATE[name]}"), name)
    if name == "tabular":
        return import_module("dqn_snake.tabular")
    raise AttributeError(f"module 'dqn_snake' has no attribute {name!r}")
