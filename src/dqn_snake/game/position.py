"""One moment of one game, as plain Python values."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from typing import Any, Self

from dqn_snake.board import Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.game.layout import neighbours
from dqn_snake.game.level import Cell, in_reading_order

__all__ = ["Cell", "Position"]


@dataclass(frozen=True)
class Position:
    """All that a policy may know. A cell is (x, y) from the top left; `body` is head first.

    `hunger` counts the moves since the last food, and `hunger_limit` defaults to 4 x cells.
    `food` is None only when the snake fills the board. `walls` lists the wall cells, and with
    `wrap` a move off one edge enters at the opposite one.
    """

    width: int
    height: int
    body: tuple[Cell, ...]
    food: Cell | None
    hunger: int = 0
    hunger_limit: int | None = None
    walls: tuple[Cell, ...] = ()
    wrap: bool = False

    def __post_init__(self) -> None:
        rules = Rules.of((self.width, self.height), hunger_limit=self.hunger_limit, wrap=self.wrap)
        check_range("hunger", self.hunger, 0, rules.hunger_limit)
        vars(self).update(rules.board._asdict(), hunger_limit=rules.hunger_limit, wrap=rules.wrap)
        body = self._cells("body cell", self.body)
        walls = in_reading_order(self._cells("wall", self.walls))
        if not body:
            raise UserError("the body needs at least one cell, its head")
        if len(set(body)) < len(body):
            raise UserError("the body lists a cell twice")
        for cell, following in pairwise(body):
            if following not in self._beside(cell):
                raise UserError(f"body cells {cell} and {following} are not neighbours")
        won = self.food is None and len(body) + len(walls) == rules.board.cells
        food = None if won else self._cell("food", self.food)
        if food in body:
            raise UserError(f"the food {food} lies under the body")
        if walled := set(walls) & {food, *body}:
            raise UserError(f"the wall {min(walled)} lies under the body or the food")
        vars(self).update(body=body, food=food, walls=walls)

    @property
    def heading(self) -> int:
        """The action that goes straight on. A lone head faces the open cell nearest the food."""
        if len(self.body) > 1:
            return self._beside(self.body[1]).index(self.body[0])
        food_x, food_y = self.food or self.body[0]

        def cost(cell: Cell) -> tuple[bool, int]:
            dx, dy = abs(food_x - cell[0]), abs(food_y - cell[1])
            if self.wrap:
                dx, dy = min(dx, self.width - dx), min(dy, self.height - dy)
            inside = 0 <= cell[0] < self.width and 0 <= cell[1] < self.height
            return not inside or cell in self.walls, dx + dy

        costs = [cost(cell) for cell in self._beside(self.body[0])]
        return costs.index(min(costs))

    def _repr_png_(self) -> bytes:
        """For a notebook."""
        from PIL import Image

        from dqn_snake.game.drawing import draw  # which imports this module

        cell_size = min(384 // max(self.width, self.height), 32)
        Image.fromarray(draw(self, cell_size)).save(picture := BytesIO(), "PNG")
        return picture.getvalue()

    def _beside(self, cell: Cell) -> list[Cell]:
        return list(neighbours(cell, (self.width, self.height), self.wrap))

    def _cells(self, name: str, cells: Any) -> tuple[Cell, ...]:
        if not isinstance(cells, Iterable):
            raise UserError(f"give each {name} as (x, y) in a list, not {cells!r}")
        return tuple(self._cell(name, cell) for cell in cells)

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
