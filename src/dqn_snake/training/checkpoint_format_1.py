"""Reads the state of a checkpoint of format 1, which kept games and moves as raw memory."""

from typing import Any

import numpy as np
from torch import Tensor

from dqn_snake.settings import Settings
from dqn_snake.state import State

# The layouts as they were then. They must never follow today's.
_COUNTERS = (
    *("width", "height", "hunger_limit", "head_x", "head_y", "heading", "food_x", "food_y"),
    *("length", "score", "hunger", "moves", "outcome", "ate", "clock", "start_length"),
)
_GAME = np.dtype(
    [
        ("stream", "<u8"),
        *((name, "<i4") for name in _COUNTERS),
        ("entered", "<i4", (64, 64)),
        ("trail", "i1", (4096, 2)),
    ],
    align=True,
)
_MOVE = np.dtype(
    [("reward", "<f4"), ("action", "i1"), ("ending", "i1"), ("random", "?")], align=True
)


def state_from_format_1(
    tensors: dict[str, Tensor], note: dict[str, Any], settings: Settings
) -> State:
    def under(prefix: str) -> dict[str, Tensor]:
        start = f"{prefix}."
        return {k.removeprefix(start): v for k, v in tensors.items() if k.startswith(start)}

    def fields(memory: Tensor, layout: np.dtype) -> dict[str, np.ndarray]:
        records = memory.numpy().view(layout)
        return {name: records[name] for name in layout.names or ()}

    online, arrays, numbers = under("network"), under("actor"), note["actor"]
    optimizers = {name: found for name in online if (found := under(f"optimizer.{name}"))}
    learner = {"online": online, "target": under("target"), "optimizers": optimizers}
    state: State = {"learner": learner | {"updates": note["updates"]}}
    if numbers is None:
        return state
    state["actor"] = {
        "games": fields(arrays["games"], _GAME),
        "rewinder": {
            "rewound": arrays["rewound"].bool(),
            "bookmarks": {
                str(turn): fields(games, _GAME)
                for turn, games in enumerate(arrays.get("bookmarks", ()))
            },
        },
        "stats": numbers["tally"],
    } | {key: numbers[key] for key in ("generator", "next_number", "crash_reward")}
    state["replay"] = {
        "inputs": arrays["inputs"],
        "fatal": arrays["fatal"][..., : None if settings.mask_fatal else 0].bool(),
        "moves": fields(arrays["moves"], _MOVE),
        "priorities": arrays["priorities"].numpy().view("<f8"),
        "time": numbers["time"],
        "top_priority": numbers["top_priority"],
    }
    return state
