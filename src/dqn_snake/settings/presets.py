"""Named sets of settings, as differences from the definition's defaults."""

from typing import Any

_DEFAULT: dict[str, Any] = {
    "steps": 20_000_000,
    "threads": 2,
    "precision": "auto",
    "observation": "regions",
    "reward_win": 20.0,
    "reward_scale": 0.07,
    "hidden": (128, 128),
    "layer_norm": True,
    "dueling": True,
    "risk_weight": 4.0,
    "double": True,
    "gamma": 0.997,
    "n_step": 3,
    "target_interval": 25,
    "optimizer": "soap",
    "mask_fatal": True,
    "games": 1024,
    "batch_size": 1024,
    "replay_size": 262_144,
    "learning_starts": 16_384,
    "learning_rate": 1e-3,
    "decay_share": 0.6,
    "epsilon_start": 0.05,
    "epsilon_end": 0.0,
    "epsilon_share": 1.0,
    "epsilon_spread": 100.0,
    "value_noise": 0.002,
    "board_scales": (0.625, 0.75, 1.0, 1.0),
    "first_board_scales": (0.375, 0.375, 0.5, 0.625),
    "first_horizon": 0.2,
    "curriculum_share": 0.4,
}

PRESETS: dict[str, dict[str, Any]] = {"default": _DEFAULT, "classic": {}}
