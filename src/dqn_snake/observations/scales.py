"""Squeezes counts of cells and moves toward the range -1 to 1, alike on every board."""

import numpy as np

from dqn_snake.game.compiled import inline

_LARGEST = 4096
_LOGS = (np.log1p(np.arange(_LARGEST + 1)) / np.log1p(256)).astype(np.float32)


@inline
def log_scale(count: int) -> float:
    """0 for 0, 1 for 256, and 1.5 for 4,096 or more."""
    return _LOGS[min(count, _LARGEST)]


@inline
def signed_log_scale(count: int) -> float:
    return log_scale(count) if count >= 0 else -log_scale(-count)


@inline
def soft(value: float, half: float) -> float:
    """Steep near 0, a half at `half`, and never past 1."""
    return value / (abs(value) + half)
