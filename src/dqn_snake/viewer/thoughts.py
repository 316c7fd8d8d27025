"""What a network makes of one position: its outputs, and its inputs laid back on the board.

Inputs are recognised by name, so a plugin's observation is drawn if it names them the same way.
"""

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeGuard

from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Cell, Position
from dqn_snake.game.rules import DX, DY, TURNS
from dqn_snake.game.simulator import from_positions
from dqn_snake.viewer.matches import real_direction
from dqn_snake.viewer.reports import Json

if TYPE_CHECKING:
    from dqn_snake.dqn.agent import DQNAgent

_WINDOW_CELL = re.compile(r"(\w+)\[(-?\d+),(-?\d+)\]")
_TURN_NAMES = ("left", "straight", "right")


def has_network(agent: Agent) -> TypeGuard["DQNAgent"]:
    """Asked without importing PyTorch, which a hand-written agent does not need."""
    return hasattr(agent, "judge") and hasattr(agent, "observation")


def think(agent: "DQNAgent", position: Position) -> Json:
    games, observation = from_positions([position]), agent.observation
    heading = int(games["heading"][0])
    judgement, chosen = agent.judge(games), int(agent.choose(games)[0])
    names = observation.input_names
    inputs = dict(zip(names, observation.observe(games).ravel().tolist(), strict=False))
    columns = {"q": judgement.q, "advantage": judgement.advantage, "risk": judgement.risk}
    choices = [
        {"action": action, "chosen": action == chosen}
        | {name: None if of is None else finite(of[0, action]) for name, of in columns.items()}
        for action in (TURNS[heading].tolist() if observation.turned else range(4))
    ]
    return {
        "moves_trained": agent.moves_trained,
        "turned": observation.turned,
        "direction": real_direction(games, chosen),
        "value": None if judgement.value is None else finite(judgement.value[0]),
        "choices": choices,
        "inputs": [(name, finite(value)) for name, value in inputs.items()],
        "sight": sight(inputs, position, heading, observation.turned),
    }


def sight(inputs: dict[str, float], position: Position, heading: int, turned: bool) -> Json:
    head = position.body[0]
    # Where the two windows overlap, the head's is the one that matters now.
    cells = {
        _shifted(centre, _unturned(offset, heading) if turned else offset): finite(blocked)
        for name, centre in (("food_blocked", position.food or head), ("blocked", head))
        for offset, blocked in _window(inputs, name)
    }
    places = {"food_": position.food, "tail_": position.body[-1]}
    room = [
        (*_shifted(head, _step(way)), finite(inputs[f"{turn}.reachable_share"]))
        for turn, way in zip(_TURN_NAMES, TURNS[heading], strict=True)
        if f"{turn}.reachable_share" in inputs and inputs.get(f"{turn}.survives", 1)
    ]
    return {
        "head": head,
        "cells": [
            (x, y, blocked)
            for (x, y), blocked in cells.items()
            if 0 <= x < position.width and 0 <= y < position.height and (x, y) != head
        ],
        "targets": [
            cell for start, cell in places.items() if any(n.startswith(start) for n in inputs)
        ],
        "room": room,
    }


def finite(number: float) -> float | None:
    """JSON has no NaN or infinity, which a plugin's observation might give."""
    return float(number) if math.isfinite(number) else None


def _window(inputs: dict[str, float], name: str) -> Iterator[tuple[Cell, float]]:
    """The offset and the value of each input called `name[A,B]`."""
    for full_name, value in inputs.items():
        if (parts := _WINDOW_CELL.fullmatch(full_name)) and parts[1] == name:
            yield (int(parts[2]), int(parts[3])), value


def _step(action: int) -> Cell:
    return int(DX[action]), int(DY[action])


def _shifted(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def _unturned(offset: Cell, heading: int) -> Cell:
    """(right, ahead) as the snake sees it, to (dx, dy) on the board."""
    (right, ahead), (ahead_x, ahead_y) = offset, _step(heading)
    return ahead * ahead_x - right * ahead_y, ahead * ahead_y + right * ahead_x
