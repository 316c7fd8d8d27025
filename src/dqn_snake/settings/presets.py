"""Named sets of settings, as differences from the definition's defaults."""

from typing import Any

_DEFAULT: dict[str, Any] = {
    "steps": 15_000_000,
    "threads": 2,
    "precision": "auto",
    "eval_games": 100,
    "observation": "regions",
    "reward_win": 20.0,
    "reward_stranded": -0.08,
    "reward_scale": 0.07,
    "hidden": (128, 128),
    "dueling": True,
    "risk_weight": 200.0,
    "double": True,
    "gamma": 0.997,
    "risk_gamma": 0.99,
    "n_step": 24,
    "action_gap": 0.9,
    "target_interval": 25,
    "mask_fatal": True,
    "games": 384,
    "moves_per_update": 3,
    "batch_size": 1024,
    "replay_size": 200_000,
    "learning_starts": 20_000,
    "optimizer": "soap",
    "learning_rate": 1.5e-3,
    "decay_share": 0.7,
    "epsilon_start": 0.03,
    "epsilon_end": 0.003,
    "epsilon_share": 1.0,
    "epsilon_spread": 100.0,
    "value_noise": 0.03,
    "rewind": 0.75,
    "board_scales": (0.5, 0.625, 1.0, 1.0, 1.0),
    "first_board_scales": (0.375, 0.5, 0.625),
    "first_horizon": 0.3,
    "curriculum_share": 0.25,
}

_CHAMPION = _DEFAULT | {
    "steps": 150_000_000,
    "threads": 1,
    "hidden": (256, 128, 128),
    "risk_weight": 250.0,
    "games": 512,
    "moves_per_update": 4,
    "batch_size": 2048,
    "replay_size": 400_000,
    "learning_rate": 1.2e-3,
    "decay_share": 0.8,
    "board_scales": (0.5, 0.625, 0.625, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.25),
    "curriculum_share": 0.05,
}

PRESETS: dict[str, dict[str, Any]] = {"default": _DEFAULT, "classic": {}, "champion": _CHAMPION}
