"""A Deep Q-Network that teaches itself Snake."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import gymnasium

from dqn_snake.errors import UserError
from dqn_snake.game.position import Position

if TYPE_CHECKING:
    from dqn_snake.envs.transitions import transitions
    from dqn_snake.evaluation.agents import load
    from dqn_snake.evaluation.scoring import evaluate
    from dqn_snake.game.records import read_records
    from dqn_snake.studies.comparing import compare
    from dqn_snake.training.runs import train
    from dqn_snake.viewer.notebook import show

__version__ = version("dqn-snake")
__all__ = [
    "Position",
    "UserError",
    "compare",
    "evaluate",
    "load",
    "read_records",
    "show",
    "train",
    "transitions",
]

gymnasium.register(
    "Snake-v0",
    entry_point="dqn_snake.envs:SnakeEnv",
    vector_entry_point="dqn_snake.envs:SnakeVectorEnv",
)

# These load Numba or PyTorch, which `--help` must not wait for.
_LATE = {
    "compare": "studies.comparing",
    "evaluate": "evaluation.scoring",
    "load": "evaluation.agents",
    "read_records": "game.records",
    "show": "viewer.notebook",
    "train": "training.runs",
    "transitions": "envs.transitions",
}


def __getattr__(name: str) -> Any:
    if name in _LATE:
        return getattr(import_module(f"dqn_snake.{_LATE[name]}"), name)
    if name == "tabular":
        return import_module("dqn_snake.tabular")
    raise AttributeError(f"module 'dqn_snake' has no attribute {name!r}")


def __dir__() -> list[str]:
    """So that a notebook's Tab key offers the late names too."""
    return [*__all__, "__version__", "tabular"]
