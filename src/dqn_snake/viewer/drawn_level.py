"""Makes a level of the walls that were drawn on the page."""

from itertools import product

from dqn_snake.board import Rules
from dqn_snake.errors import UserError
from dqn_snake.game.level import Cell, Level, in_reading_order


def drawn_level(rules: Rules, walls: tuple[Cell, ...]) -> Rules:
    """These rules with these walls, checked as a level file is.

    Walls drawn in mid-game may cover the start, which then moves to the nearest place with room.
    """
    (width, height), (old_x, old_y), walled = rules.board, rules.head, set(walls)
    starts = [
        (x, y)
        for y, x in product(range(height), range(rules.start_length - 1, width))
        if not any((x - behind, y) in walled for behind in range(rules.start_length))
    ]
    if not starts:
        raise UserError(f"a level needs {rules.start_length} free cells in a row, for the start")

    def cost(start: Cell) -> tuple[bool, int]:
        x, y = start
        faces_a_wall = (x + 1, y) in walled or x + 1 == width
        return faces_a_wall and start != rules.head, abs(x - old_x) + abs(y - old_y)

    level = Level((width, height), in_reading_order(walls), min(starts, key=cost), "level.txt")
    return Rules.of(rules.board, rules.start_length, rules.hunger_limit, level, rules.wrap)
