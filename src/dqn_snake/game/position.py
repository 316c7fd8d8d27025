"""One moment of one game, as plain Python values."""

import operator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from dqn_snake.board import Rules
from dqn_snake.errors import UserError, check_range

Cell = tuple[int, int]


@dataclass(frozen=True)
class Position:
    """All that a policy may know. A cell is (x, y) from the top left; `body` is head first.

    `hunger` counts the moves since the last food, and `hunger_limit` defaults to 4 x cells.
    `food` is None only when the snake fills the board.
    """

    width: int
    height: int
    body: tuple[Cell, ...]
    food: Cell | None
    hunger: int = 0
    hunger_limit: int | None = None

    def __post_init__(self) -> None:
        rules = Rules.of((self.width, self.height), hunger_limit=self.hunger_limit)
        check_range("hunger", self.hunger, 0, rules.hunger_limit)
        vars(self).update(rules.board._asdict(), hunger_limit=rules.hunger_limit)
        body = tuple(self._cell("body cell", cell) for cell in self.body)
        if len(body) < 2:
            raise UserError("the body needs at least two cells, head first")
        if len(set(body)) < len(body):
            raise UserError("the body lists a cell twice")
        for (x, y), (next_x, next_y) in pairwise(body):
            if abs(x - next_x) + abs(y - next_y) != 1:
                raise UserError(f"body cells {(x, y)} and {(next_x, next_y)} are not neighbours")
        won = self.food is None and len(body) == rules.board.cells
        food = None if won else self._cell("food", self.food)
        if food in body:
            raise UserError(f"the food {food} lies under the body")
        vars(self).update(body=body, food=food)

    def _cell(self, name: str, cell: Any) -> Cell:
        try:
            x, y = map(operator.index, cell)
        except (TypeError, ValueError):
            raise UserError(f"the {name} must be two whole numbers (x, y), not {cell!r}") from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise UserError(f"the {name} {(x, y)} is off the {self.width}x{self.height} board")
        return x, y

    @classmethod
    def unchecked(cls, **fields: Any) -> Self:
        """For the simulator's own positions, where checking would cost more than the move."""
        position = object.__new__(cls)
        vars(position).update(fields)
        return position
