"""A board's size, and the settings of the rules on it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from dqn_snake.errors import UserError, check_range
from dqn_snake.game import layout
from dqn_snake.game.level import Cell, Level, in_reading_order, place, read_level

MIN_SIDE, MAX_SIDE = 3, 64
# 4,096 foods at this many moves each still fit the simulator's 32-bit clock.
MAX_HUNGER_LIMIT = 500_000
MAX_SEED = 2**63 - 1
USUAL_BOARD, USUAL_START_LENGTH = "16x16", 3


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
    level: Level | None = None
    wrap: bool = False

    @classmethod
    def of(
        cls,
        board: object = None,
        start_length: int = USUAL_START_LENGTH,
        hunger_limit: int | None = None,
        level: object = None,
        wrap: bool = False,
    ) -> Self:
        """With no `board`, a fixed level's own size, and otherwise 16x16.

        `level` is a built-in name, a file, a level's text or a Level; None or "" is the open board.
        """
        chosen = read_level(level)
        size = _board_for(board, chosen)
        limit = 4 * size.cells if hunger_limit is None else hunger_limit
        check_range(f"start_length on {size}", start_length, 2, size.width)
        check_range("hunger_limit", limit, 1, MAX_HUNGER_LIMIT)
        if wrap not in (False, True):
            raise UserError(f"wrap must be true or false, not {wrap!r}")
        rules = cls(size, int(start_length), int(limit), chosen, bool(wrap))
        if chosen and not chosen.random:
            _check_layout(rules)
        return rules

    @property
    def level_spec(self) -> str:
        """The level itself, for storing: `Rules.of` takes it back. Empty on the open board."""
        return self.level.spec if self.level else ""

    @property
    def head(self) -> Cell:
        """Where the head starts. The body lies to its left."""
        if self.level and self.level.head:
            return self.level.head
        return max(self.board.width // 2, self.start_length - 1), self.board.height // 2

    @property
    def walls(self) -> tuple[Cell, ...]:
        """The walls that every game has. Those of `random` are each game's own."""
        return self.level.walls if self.level else ()

    @property
    def pillars(self) -> int:
        """How many 2x2 blocks `random` walls up in each game: one in eight. Else 0."""
        if not (self.level and self.level.random):
            return 0
        across, down, head_x = self.board.width // 2, self.board.height // 2, self.head[0]
        under_snake = min(head_x // 2, across - 1) - (head_x - self.start_length + 1) // 2 + 1
        return min((across * down + 3) // 8, across * down - under_snake)

    @property
    def open_cells(self) -> int:
        """The cells that a win fills. Exact for `random` too, whose games have equally many."""
        return self.board.cells - len(self.walls) - 4 * self.pillars

    @property
    def has_walls(self) -> bool:
        return self.open_cells < self.board.cells

    @property
    def unfillable(self) -> str | None:
        """The reason, if the checkerboard colours rule out a win. None does not promise one."""
        if not self.walls:
            return None
        surplus = layout.colour_surplus(_open_cells(self), self.board, self.wrap)
        if surplus <= 1:
            return None
        return (
            f"Level {self.level} cannot be filled, so it is played for score: a snake takes the "
            f"two colours of a checkerboard in turn, and one colour has {surplus} more free cells."
        )

    def describe(self) -> str:
        """The board, and whatever is not usual: `16x16, level rooms, wrap`."""
        unusual = {
            f"level {self.level}": self.level is not None,
            "wrap": self.wrap,
            f"start length {self.start_length}": self.start_length != USUAL_START_LENGTH,
            f"hunger limit {self.hunger_limit}": self.hunger_limit != 4 * self.board.cells,
        }
        return ", ".join([str(self.board), *(words for words, shown in unusual.items() if shown)])

    __str__ = describe


def _board_for(board: object, level: Level | None) -> Board:
    if level is None or level.size is None:
        return Board.parse(USUAL_BOARD if board is None else board)
    try:
        size = Board.parse(level.size)
    except UserError as error:
        raise UserError(f"level {level}: {error}") from None
    if board is not None and (asked := Board.parse(board)) != size:
        raise UserError(
            f"level {level} is {size}, so it cannot be played on {asked}. "
            "Leave out the board: a level brings its own size"
        )
    return size


def _open_cells(rules: Rules) -> set[Cell]:
    width, height = rules.board
    return {(x, y) for y in range(height) for x in range(width)}.difference(rules.walls)


@lru_cache(maxsize=32)
def _check_layout(rules: Rules) -> None:
    cells, (x, y), name = _open_cells(rules), rules.head, f"level {rules.level}"
    if len(cells) != rules.open_cells:
        raise UserError(f"{name} has a wall off its {rules.board} board")
    for behind in range(rules.start_length):
        if (x - behind, y) in cells:
            continue
        if (x - behind, y) in rules.walls:
            cause = f"{place((x - behind, y))}: a wall blocks the start"
        else:
            cause = f"{place((x, y))}: the start runs off the board"
        raise UserError(
            f"{name}, {cause}. The snake needs {rules.start_length} free cells in a row that end "
            f"at its head, in {place((x, y))}; put @ where the head has that room on its left"
        )
    if len(cells) == rules.start_length:
        raise UserError(f"{name} leaves no free cell for the food")
    if unmet := layout.cut_off(cells, rules.head, rules.board, rules.wrap):
        joined = not layout.cut_off(cells, rules.head, rules.board, wrap=True)
        raise UserError(
            f"{name}, {place(in_reading_order(unmet)[0])}: walls cut this cell off from the start. "
            f"Open a way to it, {'turn on wrap, ' if joined else ''}or wall it up"
        )
