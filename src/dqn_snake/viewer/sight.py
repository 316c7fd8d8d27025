"""A network's inputs, laid back on the board.

Inputs are recognised by name, so a plugin's observation is drawn if it names them the same way.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from dqn_snake.game.layout import STEPS
from dqn_snake.game.position import Cell, Position
from dqn_snake.game.rules import TURNS

_WINDOW_CELL = re.compile(r"(\w+)\[(-?\d+), ?(-?\d+)\]")
_TURN_NAMES = ("left", "straight", "right")
_BLOCK_REACH = 1  # cells from the middle of a block of the map to its edge


class Sight:
    """Knows which inputs of an observation can be drawn, and where."""

    def __init__(self, names: tuple[str, ...], turned: bool) -> None:
        self._turned = turned
        self._columns = {name: column for column, name in enumerate(names)}
        self._windows: dict[str, list[tuple[Cell, int]]] = {}
        for name, column in self._columns.items():
            if parts := _WINDOW_CELL.fullmatch(name):
                offset = int(parts[2]), int(parts[3])
                self._windows.setdefault(parts[1], []).append((offset, column))
        for window in self._windows.values():
            # Round a small board that wraps, a cell is seen twice. The nearer look comes last.
            window.sort(key=lambda entry: -abs(entry[0][0]) - abs(entry[0][1]))
        places = [name for name in names if not _WINDOW_CELL.fullmatch(name)]
        self._knows = [any(n.startswith(what) for n in places) for what in ("food_", "tail_")]

    def marks(self, row: Sequence[float], position: Position, heading: int) -> dict[str, Any]:
        head, places = position.body[0], (position.food, position.body[-1])
        # Where the two windows overlap, the head's is the one that matters now.
        cells = dict(self._place("food_blocked", position.food or head, position, heading))
        cells |= self._place("blocked", head, position, heading)
        cells.pop(head, None)
        blocks = dict(self._place("map_free", head, position, heading, _BLOCK_REACH))
        return {
            "head": head,
            "cells": [(*cell, _share(row[cells[cell]])) for cell in sorted(cells)],
            "blocks": [(*cell, _share(row[blocks[cell]])) for cell in sorted(blocks)],
            "targets": [cell for cell, known in zip(places, self._knows, strict=True) if known],
            "has_room": "straight.reachable_share" in self._columns,
            "room": list(self._room(row, heading)),
        }

    def _place(
        self, name: str, centre: Cell, position: Position, heading: int, reach: int = 0
    ) -> Iterator[tuple[Cell, int]]:
        """The cell and the column of each input `name[A,B]` that touches the board."""
        width, height, (ahead_x, ahead_y) = position.width, position.height, STEPS[heading]
        for (a, b), column in self._windows.get(name, ()):
            turned = b * ahead_x - a * ahead_y, b * ahead_y + a * ahead_x  # from (right, ahead)
            dx, dy = turned if self._turned else (a, b)
            x, y = centre[0] + dx, centre[1] + dy
            if not position.wrap:
                if -reach <= x < width + reach and -reach <= y < height + reach:
                    yield (x, y), column
            elif not reach or (
                2 * abs(dx) < width and 2 * abs(dy) < height
            ):  # blocks would pile up
                yield (x % width, y % height), column

    def _room(self, row: Sequence[float], heading: int) -> Iterator[tuple[int, float]]:
        """Each safe way, and the share of the free cells that it keeps in reach."""
        for turn, way in zip(_TURN_NAMES, TURNS[heading].tolist(), strict=True):
            share, survives = (
                self._columns.get(f"{turn}.{f}") for f in ("reachable_share", "survives")
            )
            if share is not None and (survives is None or row[survives]):
                yield way, _share(row[share])


sight_of = lru_cache(maxsize=8)(Sight)


def _share(value: float) -> float:
    """A plugin's input may be any number."""
    return round(min(max(value, 0), 1), 2) if math.isfinite(value) else 0
