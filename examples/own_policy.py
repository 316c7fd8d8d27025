"""A policy of your own: step toward the food, but not into a wall or the body.

dqn-snake eval examples/own_policy.py:hungry greedy --games 100
"""

from dqn_snake import Position

STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0)]  # up, down, left, right


def cost(position: Position, action: int) -> tuple[bool, int]:
    (head_x, head_y), (food_x, food_y) = position.body[0], position.food
    x, y = head_x + STEPS[action][0], head_y + STEPS[action][1]
    on_board = 0 <= x < position.width and 0 <= y < position.height
    crashes = not on_board or (x, y) in position.body[:-1]  # the tail moves out of the way
    return crashes, abs(food_x - x) + abs(food_y - y)


def hungry(positions: list[Position]) -> list[int]:
    return [min(range(4), key=lambda action: cost(position, action)) for position in positions]
