"""What a layout of walls allows: whether its open cells connect, and could all be filled."""

from collections.abc import Iterator, Set

from dqn_snake.game.level import Cell

STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0))  # of the four actions
Size = tuple[int, int]


def neighbours(cell: Cell, size: Size, wrap: bool) -> Iterator[Cell]:
    """Where each action leads. Without wrap, that may be off the board."""
    for dx, dy in STEPS:
        x, y = cell[0] + dx, cell[1] + dy
        yield (x % size[0], y % size[1]) if wrap else (x, y)


def cut_off(cells: Set[Cell], start: Cell, size: Size, wrap: bool) -> set[Cell]:
    """Those of the cells that no path through them joins to `start`."""
    unmet, front = set(cells) - {start}, [start]
    while front:
        met = unmet.intersection(neighbours(front.pop(), size, wrap))
        unmet -= met
        front += met
    return unmet


def colour_surplus(cells: Set[Cell], size: Size, wrap: bool) -> int:
    """How many more of the cells have one checkerboard colour than the other.

    It is 0 where a step can keep its colour, as across an odd side with wrap: a path then need
    not take the colours in turn, so their counts prove nothing.
    """
    for cell in cells:
        for other in neighbours(cell, size, wrap):
            if other in cells and (sum(cell) + sum(other)) % 2 == 0:
                return 0
    return abs(sum(1 if sum(cell) % 2 else -1 for cell in cells))
