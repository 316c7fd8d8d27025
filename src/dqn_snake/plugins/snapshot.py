"""What a plugin sees of the games: NumPy arrays with one entry for each game."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dqn_snake.game.compiled import kernel
from dqn_snake.game.position import Position
from dqn_snake.game.rules import NO_FOOD, TRAIL, WALL_STAMP
from dqn_snake.game.simulator import MOMENT, Games, to_positions

OFF_BOARD = -1  # in `cells`; a wall holds the same


class Snapshot:
    """A batch of games at one moment. It holds what a Position holds, and no history.

    A full copy would cost more than the move, so the methods read the body from the simulator's
    trail. They hold good for one more move, and until a game restarts.
    """

    def __init__(self, games: Games) -> None:
        def copied(field: str) -> NDArray[np.int64]:
            return games[field].astype(np.int64)

        self._games, self._moment = games, {field: copied(field) for field in MOMENT}
        self._clock = self._moment["clock"]
        self.wrap, self.open_cells = games["wrap"] != 0, copied("open_cells")
        self.width, self.height = copied("width"), copied("height")
        self.head_x, self.head_y = copied("head_x"), copied("head_y")
        self.heading, self.length = copied("heading"), copied("length")
        self.hunger, self.hunger_limit = copied("hunger"), copied("hunger_limit")
        full = games["food_x"] == NO_FOOD
        self.food_x = np.where(full, self.head_x, games["food_x"])
        self.food_y = np.where(full, self.head_y, games["food_y"])
        self.food_dx = self._shortest(self.food_x - self.head_x, self.width)
        self.food_dy = self._shortest(self.food_y - self.head_y, self.height)
        self.food_distance = abs(self.food_dx) + abs(self.food_dy)
        tails = games["trail"][np.arange(len(games)), (self._clock - self.length + 1) % TRAIL]
        self.tail_x, self.tail_y = tails.T.astype(np.int64)
        self._cells: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self._clock)

    def cells(self) -> NDArray[np.int32]:
        """[game, y, x]: 0 if free, 1 at the tail, up to `length` at the head, and -1 at a wall.

        Where boards differ in size, the cells outside a smaller one count as walls.
        """
        if self._cells is None:
            shape = len(self), self.height.max(), self.width.max()
            self._cells = np.full(shape, OFF_BOARD, np.int32)
            _paint(self._games, self._clock, self.length, self._cells)
            self._cells.flags.writeable = False
        return self._cells

    def walls(self) -> NDArray[np.bool_]:
        """[game, y, x], in the shape of `cells`."""
        return self.cells() == OFF_BOARD

    def blocked(self, dx: ArrayLike, dy: ArrayLike) -> NDArray[np.bool_]:
        """Is the cell this far from the head a wall or the body?"""
        x, y = self.head_x + np.asarray(dx), self.head_y + np.asarray(dy)
        x, y = np.where(self.wrap, x % self.width, x), np.where(self.wrap, y % self.height, y)
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return ~inside | (self.cells()[np.arange(len(self)), y * inside, x * inside] != 0)

    def positions(self) -> list[Position]:
        """The games one by one, as plain Python values. Far slower than the arrays."""
        return to_positions(self._games, self._moment)

    def _shortest(self, difference: NDArray, side: NDArray) -> NDArray[np.int64]:
        """Round the edge, where wrap makes that shorter. A tie is positive."""
        behind = (side - 1) // 2
        return np.where(self.wrap, (difference + behind) % side - behind, difference)


@dataclass(frozen=True)
class Move:
    """One move in each game of a batch."""

    before: Snapshot
    after: Snapshot  # a crash leaves the body where it was
    action: NDArray[np.int64]
    ate: NDArray[np.bool_]
    died: NDArray[np.bool_]  # by wall, body or hunger
    starved: NDArray[np.bool_]
    won: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.action)


@kernel
def _paint(games: Games, clocks: NDArray, lengths: NDArray, cells: NDArray) -> None:
    for i in range(len(games)):
        game = games[i]
        for y in range(game.height):
            for x in range(game.width):
                cells[i, y, x] = OFF_BOARD if game.entered[y, x] == WALL_STAMP else 0
        for behind in range(lengths[i]):
            slot = (clocks[i] - behind) & (TRAIL - 1)
            cells[i, game.trail[slot, 1], game.trail[slot, 0]] = lengths[i] - behind
