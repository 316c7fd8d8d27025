"""A reward of your own: the usual one, plus a little for each step toward the food.

dqn-snake train --preset classic --plugin examples/own_reward.py
"""


def reward(move):
    """Each field is a NumPy array with one entry for each game."""
    closer = move.before.food_distance - move.after.food_distance
    closer[move.ate] = 0  # `after` already shows the next food
    return 1.0 * move.ate - 1.0 * move.died + 0.02 * closer
