"""Every setting of a run, and the presets."""

from dqn_snake.settings.definition import Settings
from dqn_snake.settings.presets import PRESETS
from dqn_snake.settings.reading import parse_assignment, read_toml, resolve, to_toml, validated

__all__ = [
    "PRESETS",
    "Settings",
    "parse_assignment",
    "read_toml",
    "resolve",
    "to_toml",
    "validated",
]
