"""Chooses the moments of a game that an animation shows."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from dqn_snake.game.position import Position
from dqn_snake.viewer.matches import Match

_LOGGED = ("head_x", "head_y", "food_x", "food_y", "length")


class Still(NamedTuple):
    position: Position
    score: int
    moves: int
    outcome: str | None


class Film:
    """A match played to its end, at a few bytes for each move."""

    def __init__(self, match: Match) -> None:
        self._start = match.position
        log = array("h", map(match.read, _LOGGED))
        for _ in match.play_out():
            log.extend(map(match.read, _LOGGED))
        self._log = np.frombuffer(log, [(field, np.int16) for field in _LOGGED])
        self.ending = Still(match.position, match.read("score"), match.read("moves"), match.outcome)

    def stills(self, most: int) -> Iterator[Still]:
        """The start, the end and moments between: this many at most."""
        heads = np.column_stack([self._log["head_x"], self._log["head_y"]])
        trail = np.vstack([self._start.body[:0:-1], heads])
        start_length = len(self._start.body)
        cells = self._start.width * self._start.height - len(self._start.walls)
        for move in chosen_moves(self._log["length"][:-1], cells, most - 1).tolist():
            _, _, food_x, food_y, length = self._log[move].tolist()
            body = trail[start_length + move - length : start_length + move][::-1]
            fields = {"body": tuple(map(tuple, body.tolist())), "food": (food_x, food_y)}
            position = Position.unchecked(**vars(self._start) | fields)
            yield Still(position, length - start_length, move, None)
        yield self.ending


def chosen_moves(lengths: NDArray[np.int16], cells: int, most: int) -> NDArray[np.intp]:
    """Which moves to show, given the snake's length at each.

    The eye loses a snake that jumps a large part of its own length, so the moves skipped grow
    with the length. They shrink again for the last few free cells, which are the climax.
    """
    if len(lengths) <= most:
        return np.arange(len(lengths))

    haste = np.minimum(lengths, 2 * (cells - lengths))

    def frames_per_move(unhurried: float) -> NDArray[np.float64]:
        return np.minimum(unhurried / haste, 1)

    unhurried = brentq(lambda limit: frames_per_move(limit).sum() - most, 0, haste.max())
    clock = np.cumsum(frames_per_move(unhurried))
    return np.unique(np.searchsorted(clock, np.arange(most), side="right"))
