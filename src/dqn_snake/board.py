"""A board's size, and the settings of the rules on it."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from dqn_snake.errors import UserError, check_range

MIN_SIDE, MAX_SIDE = 3, 64
# 4,096 foods at this many moves each still fit the simulator's 32-bit clock.
MAX_HUNGER_LIMIT = 500_000
MAX_SEED = 2**63 - 1


class Board(NamedTuple):
    width: int
    height: int

    @classmethod
    def parse(cls, board: object) -> Self:
        """Read `16x16`, `16X16`, `16×16`, `16` or a (width, height) pair."""
        text = "x".join(map(str, board)) if isinstance(board, tuple) else str(board)
        sides = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", text)
        if not sides:
            raise UserError(f"a board is written WIDTHxHEIGHT, such as 16x16, not {board!r}")
        width, height = int(sides[1]), int(sides[2] or sides[1])
        if not (MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE):
            raise UserError(
                f"each side of a board must be {MIN_SIDE} to {MAX_SIDE}, not {width}x{height}"
            )
        return cls(width, height)

    @property
    def cells(self) -> int:
        return self.width * self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


@dataclass(frozen=True)
class Rules:
    """All that sets one kind of game apart from another. Build it with `Rules.of`."""

    board: Board
    start_length: int
    hunger_limit: int

    @classmethod
    def of(
        cls, board: object = "16x16", start_length: int = 3, hunger_limit: int | None = None
    ) -> Self:
        size = Board.parse(board)
        limit = 4 * size.cells if hunger_limit is None else hunger_limit
        check_range(f"start_length on {size}", start_length, 2, size.width)
        check_range("hunger_limit", limit, 1, MAX_HUNGER_LIMIT)
        return cls(size, int(start_length), int(limit))
