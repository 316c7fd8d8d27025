"""An agent of ours plays a Snake game that knows nothing of this package.

python examples/own_game_loop.py [AGENT]
"""

import random
import sys

import dqn_snake

SIDE = 16
CELLS = [(x, y) for y in range(SIDE) for x in range(SIDE)]
STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0)]  # up, down, left, right

agent = dqn_snake.load(sys.argv[1] if len(sys.argv) > 1 else "champion")
dice = random.Random(0)
body, food, hunger = [(8, 8), (7, 8), (6, 8)], (3, 5), 0

while hunger < 4 * len(CELLS):
    [action] = agent.act([dqn_snake.Position(SIDE, SIDE, tuple(body), food, hunger)])
    (x, y), (dx, dy) = body[0], STEPS[action]
    head = (x + dx, y + dy)
    if head == body[1]:  # choosing the way back means straight on
        head = (x - dx, y - dy)
    if not (0 <= head[0] < SIDE and 0 <= head[1] < SIDE) or head in body[:-1]:
        break
    body.insert(0, head)
    if head != food:
        body.pop()
        hunger += 1
    elif len(body) < len(CELLS):
        food, hunger = dice.choice([cell for cell in CELLS if cell not in body]), 0
    else:
        break

print(f"The snake filled {len(body)} of {len(CELLS)} cells.")
