"""Inputs of your own: is each neighbouring cell blocked, and which way is the food?

dqn-snake train --preset classic --plugin examples/own_inputs.py --out runs/mine
dqn-snake eval runs/mine --plugin examples/own_inputs.py
"""

import numpy as np

VERSION = 1  # raise it when the inputs change meaning, and older models will refuse them


def observe(games):
    """Each field is a NumPy array with one entry for each game."""
    blocked = [games.blocked(dx, dy) for dx, dy in [(0, -1), (0, 1), (-1, 0), (1, 0)]]
    food = [np.sign(games.food_x - games.head_x), np.sign(games.food_y - games.head_y)]
    return np.column_stack(blocked + food)
