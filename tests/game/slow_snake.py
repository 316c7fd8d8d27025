"""Snake written the slow and obvious way, to hold the compiled code against."""

import random

from dqn_snake import Position

STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0)]


def beside(cell):
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS]


def cells_of(position):
    return {(x, y) for x in range(position.width) for y in range(position.height)}


def play(position, action):
    """The body, the hunger, whether it ate, and the outcome (or None) after an action."""
    body = list(position.body)
    head = beside(body[0])[action]
    if head == body[1]:
        head = (2 * body[0][0] - body[1][0], 2 * body[0][1] - body[1][1])
    if head not in cells_of(position):
        return body, position.hunger, False, "wall"
    if head in body[:-1]:
        return body, position.hunger, False, "body"
    if head == position.food:
        body = [head, *body]
        return body, 0, True, "won" if len(body) == len(cells_of(position)) else None
    hunger = position.hunger + 1
    return [head, *body[:-1]], hunger, False, "starved" if hunger >= position.hunger_limit else None


def random_position(seed, width, height):
    """A tangled snake of any length: it grows at its head, and slips out of dead ends."""
    rng = random.Random(seed)
    board = {(x, y) for x in range(width) for y in range(height)}
    body = [rng.choice(sorted(board))]
    length = rng.randint(2, min(len(board) - 1, 400))
    for _ in range(20 * length):
        cell = rng.choice([cell for cell in beside(body[0]) if cell in board])
        if cell not in body:
            body.insert(0, cell)
        else:
            joint = body.index(cell)
            body[:joint] = reversed(body[:joint])
        if len(body) == length:
            break
    food = rng.choice(sorted(board - set(body)))
    return Position(width, height, tuple(body), food, rng.randrange(4 * len(board)))
