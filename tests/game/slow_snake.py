"""Snake written the slow and obvious way, to hold the compiled code against."""

import random
from types import SimpleNamespace

from dqn_snake import Position

STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0)]


def on_board(position, x, y):
    """The cell that (x, y) stands for."""
    return (x % position.width, y % position.height) if position.wrap else (x, y)


def beside(position, cell):
    return [on_board(position, cell[0] + dx, cell[1] + dy) for dx, dy in STEPS]


def cells_of(position):
    """Those that are no wall."""
    board = {(x, y) for x in range(position.width) for y in range(position.height)}
    return board - set(position.walls)


def shortest(position, difference, side):
    ways = [difference - side, difference, difference + side] if position.wrap else [difference]
    return min(ways, key=lambda way: (abs(way), -way))


def play(position, action):
    """The body, the hunger, whether it ate, and the outcome (or None) after an action."""
    body = list(position.body)
    head = beside(position, body[0])[action]
    if head in body[1:2]:
        head = beside(position, body[0])[action ^ 1]
    if head not in cells_of(position):
        return body, position.hunger, False, "wall"
    if head in body[:-1]:
        return body, position.hunger, False, "body"
    if head == position.food:
        body = [head, *body]
        return body, 0, True, "won" if len(body) == len(cells_of(position)) else None
    hunger = position.hunger + 1
    return [head, *body[:-1]], hunger, False, "starved" if hunger >= position.hunger_limit else None


def random_position(seed, width, height, wall_share=0.0, wrap=False, length=None):
    """A tangled snake of any length: it grows at its head, and slips out of dead ends.

    The walls are single cells strewn anywhere, so they may cut parts of the board off.
    """
    rng = random.Random(seed)
    cells = [(x, y) for x in range(width) for y in range(height)]
    walls = rng.sample(cells, round(wall_share * len(cells)))
    empty = SimpleNamespace(width=width, height=height, walls=walls, wrap=wrap)
    board = cells_of(empty)
    body = [rng.choice(sorted(board))]
    length = length or rng.randint(2, min(len(board) - 1, 400))
    for _ in range(20 * length):
        onward = [cell for cell in beside(empty, body[0]) if cell in board]
        if len(body) == length or not onward:
            break
        cell = rng.choice(onward)
        if cell not in body:
            body.insert(0, cell)
        else:
            joint = body.index(cell)
            body[:joint] = reversed(body[:joint])
    food = rng.choice(sorted(board - set(body)))
    hunger = rng.randrange(4 * len(cells))
    return Position(width, height, tuple(body), food, hunger, walls=walls, wrap=wrap)


def level_positions(boards, count):
    """With walls, wrap or both, and among them snakes of one cell."""
    return [
        random_position(seed, *board, wall_share, wrap, length=1 if seed == 0 else None)
        for board in boards
        for wall_share, wrap in ((0.15, False), (0, True), (0.15, True))
        for seed in range(count)
    ]
