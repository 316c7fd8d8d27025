"""Named sets of settings, as differences from the definition's defaults."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dqn_snake.settings.definition import Settings

_DEFAULT: dict[str, Any] = {
    "steps": 15_000_000,
    "threads": 0,
    "eval_games": 100,
    "observation": "regions",
    "reward_win": 20.0,
    "reward_stranded": -0.08,
    "reward_scale": 0.07,
    "hidden": (128, 128),
    "dueling": True,
    "risk_weight": 200.0,
    "risk_bias": -7.0,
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
    "steps": 240_000_000,
    "threads": 1,
    "precision": "auto",
    "hidden": (256, 128, 128),
    "risk_bias": 0.0,
    "n_step": 128,
    "games": 512,
    "moves_per_update": 4,
    "batch_size": 2048,
    "replay_size": 400_000,
    "learning_rate": 6e-4,
    "decay_share": 0.95,
    "epsilon_share": 0.3,
    "rewind": 0.0,
    "board_scales": (0.5, 0.625, 0.625, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.25),
    "curriculum_share": 0.03,
}

_RAINBOW: dict[str, Any] = {
    "double": True,
    "dueling": True,
    "prioritized": True,
    "n_step": 3,
    "noisy": True,
    "atoms": 25,
}

_CNN = _DEFAULT | {
    "board": "10x10",
    "precision": "auto",
    "steps": 3_000_000,
    "observation": "grid",
    "network": "conv",
    "hidden": (128,),
    "reward_stranded": 0.0,
    "reward_scale": 0.15,
    "reward_win": 10.0,
    "risk_weight": 35.0,
    "risk_bias": -4.0,
    "risk_gamma": 0.98,
    "double": False,
    "gamma": 0.985,
    "n_step": 16,
    "action_gap": 0.7,
    "games": 128,
    "moves_per_update": 2,
    "batch_size": 256,
    "replay_size": 50_000,
    "learning_starts": 5_000,
    "learning_rate": 2e-3,
    "value_noise": 0.01,
    "board_scales": (0.6, 0.8, 1.0, 1.0),
    "first_board_scales": (0.6, 0.6, 0.8),
    "curriculum_share": 0.4,
}

_RAW_BOARD = _DEFAULT | {
    "observation": "raw",
    "reward_stranded": 0.0,
    "double": False,
    "n_step": 96,
    "epsilon_end": 0.001,
}

# Little noise, long returns and a late start on the full board keep its lanes: docs/raw-board.md.
_RAW = _RAW_BOARD | {
    "steps": 34_000_000,
    "reward_win": 25.0,
    "reward_scale": 0.1,
    "hidden": (128, 128, 128),
    "risk_weight": 160.0,
    "first_risk_share": 0.125,
    "gamma": 0.994,
    "moves_per_update": 4,
    "replay_size": 400_000,
    "learning_rate": 1.2e-3,
    "decay_share": 0.95,
    "epsilon_start": 0.012,
    "value_noise": 0.01,
    "first_board_scales": (0.25, 0.375, 0.375, 0.5),
    "middle_board_scales": (0.375, 0.5, 0.625, 0.625, 0.625, 0.75),
    "board_scales": (0.625, 0.75, 1.0, 1.0, 1.0, 1.0),
    "first_horizon": 0.22,
    "curriculum_share": 0.62,
    "middle_share": 0.6,
}

# Rounds large enough to keep a GPU, or many cores, busy.
_LARGE_ROUNDS: dict[str, Any] = {
    "games": 2048,
    "moves_per_update": 4,
    "batch_size": 8192,
    "replay_size": 1_200_000,
    "learning_starts": 100_000,
}

_CHAMPION_ANY = _CHAMPION | _LARGE_ROUNDS
_CHAMPION_ANY |= {
    "steps": 160_000_000,
    "threads": 0,
    "precision": "float32",
    "observation": "regions2",
    "hidden": (512, 256, 256),
    "risk_bias": -7.0,
    "double": False,
    "learning_rate": 8e-4,
    "rewind": 0.5,
    "board_mix": "16*16, 3*17x15, 15, 9, 13x11, 21x19, 23, 4*5-9, 4*8-16, 3*14-24, 24-30, "
    "16 wrap, 6-16 wrap, 2*16 random",
    "short_starts": 0.25,
    "curriculum_share": 0.05,
}

_CHAMPION_RAW = _RAW_BOARD | _LARGE_ROUNDS
_CHAMPION_RAW |= {
    "steps": 210_000_000,
    "reward_scale": 0.12,
    "hidden": (384, 256, 192, 192),
    "risk_weight": 80.0,
    "gamma": 0.993,
    "learning_rate": 1e-3,
    "decay_share": 0.9,
    "epsilon_start": 0.02,
    "epsilon_share": 0.4,
    "rewind": 0.6,
    "board_scales": (0.5, 0.625, 0.75, 1.0, 1.0, 1.0, 1.0, 1.25),
    "short_starts": 0.25,
    "curriculum_share": 0.08,
}

PRESETS: dict[str, dict[str, Any]] = {
    "default": _DEFAULT,
    "classic": {},
    "rainbow": _RAINBOW,
    "cnn": _CNN,
    "raw": _RAW,
    "champion": _CHAMPION,
    "champion-any": _CHAMPION_ANY,
    "champion-raw": _CHAMPION_RAW,
}


class Scaling(NamedTuple):
    """How a preset shrinks. One that does also makes fewer moves between a short run's updates."""

    exponent: float  # on a board smaller than its own, steps follow this power of the cells
    risk_share: float  # below this share of its steps, risk_weight falls in proportion
    return_share: float  # below this share, n_step follows the square root of the steps


SCALING = {
    "default": Scaling(1.25, 1.0, 1.0),
    "raw": Scaling(0.75, 0.6, 0.1),
    "cnn": Scaling(1.0, 0.2, 0.1),
}
# What differs on other kinds of board, where the later setting wins. Wrap tends to starve a snake.
FOR_RULES: dict[str, dict[str, dict[str, Any]]] = {
    "default": {"level": {"risk_weight": 60.0}, "wrap": {"risk_weight": 100.0, "n_step": 48}}
}
# Below `return_share` of its steps, a run must learn fast, from fresh moves, more than keep lanes.
FOR_SHORT_RUNS: dict[str, dict[str, Any]] = {
    "raw": {"replay_size": 100_000, "n_step": 48, "decay_share": 0.7, "value_noise": 0.03}
}
QUICK_PRESET_OF = {"champion": "default", "champion-any": "default", "champion-raw": "raw"}


def nearest_preset(values: Mapping[str, Any]) -> str:
    """The preset that a run's stored settings differ least from."""

    def differences(preset: str) -> int:
        usual = Settings(**PRESETS[preset]).model_dump(mode="json")
        return sum(plain(values[key]) != usual[key] for key in usual.keys() & values.keys())

    return min(PRESETS, key=differences)


def plain(value: Any) -> Any:
    """As TOML and JSON hold it."""
    return list(value) if isinstance(value, tuple) else value
