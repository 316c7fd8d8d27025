"""`raw` against a slow version, written from its description in the docs."""

from math import log

import numpy as np
import pytest

from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.rules import PLAYING
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.solvers import Greedy


def slow_raw(p):
    def wrapped(x, y):
        return (x % p.width, y % p.height) if p.wrap else (x, y)

    head, length, cells = p.body[0], len(p.body), p.width * p.height - len(p.walls)
    steps = ((0, -1), (0, 1), (-1, 0), (1, 0))
    [(ax, ay)] = [(x, y) for x, y in steps if wrapped(head[0] - x, head[1] - y) == p.body[1]]
    across, along = (p.width, p.height) if ax == 0 else (p.height, p.width)

    def wait(centre, right, ahead):
        x, y = wrapped(centre[0] + ahead * ax - right * ay, centre[1] + ahead * ay + right * ax)
        if not (0 <= x < p.width and 0 <= y < p.height) or (x, y) in p.walls:
            return None
        return length - p.body.index((x, y)) if (x, y) in p.body else 0

    def offset(start, end):
        dx, dy = end[0] - start[0], end[1] - start[1]
        turned = zip((dy * ax - dx * ay, dx * ax + dy * ay), (across, along), strict=True)
        return [min(d % n, d % n - n, key=abs) if p.wrap else d for d, n in turned]

    def square(radius):
        return [(r, a) for a in range(-radius, radius + 1) for r in range(-radius, radius + 1)]

    inputs = {}
    for prefix, centre, radius in (("", head, 3), ("food_", p.food, 2)):
        for r, a in square(radius):
            moves = wait(centre, r, a)
            inputs[f"{prefix}blocked[{r},{a}]"] = 1 if moves is None else min(moves, 8) / 8
            inputs[f"{prefix}wait[{r},{a}]"] = 1 if moves is None else moves / length
        for r, a in square(2):
            index = length - (wait(centre, r, a) or 0)
            flow = offset(p.body[index], p.body[index - 1]) if 0 < index < length else (0, 0)
            inputs[f"{prefix}flow_right[{r},{a}]"], inputs[f"{prefix}flow_ahead[{r},{a}]"] = flow
    for r, a in square(2):
        block = [wait(head, 3 * r + i, 3 * a + j) for i, j in square(1)]
        inputs[f"map_free[{3 * r},{3 * a}]"] = block.count(0) / 9
        inputs[f"map_wait[{3 * r},{3 * a}]"] = sum(filter(None, block)) / 9 / length

    left, behind = {
        (0, -1): (head[0], p.height - 1 - head[1]),
        (0, 1): (p.width - 1 - head[0], head[1]),
        (-1, 0): (p.height - 1 - head[1], p.width - 1 - head[0]),
        (1, 0): (head[1], head[0]),
    }[ax, ay]
    food, tail = offset(head, p.food), offset(head, p.body[-1])
    for axis, (name, place, side) in enumerate((("right", left, across), ("ahead", behind, along))):
        for thing, d in (("food", food[axis]), ("tail", tail[axis])):
            inputs[f"{thing}_{name}"] = d / max(p.width, p.height)
            inputs[f"{thing}_{name}_sign"] = np.sign(d)
        inputs[f"food_{name}_near"] = food[axis] / (abs(food[axis]) + 2)
        inputs[f"food_{name}_parity"] = food[axis] % 2
        inputs[f"head_{name}"] = 0 if p.wrap else 2 * place / (side - 1) - 1
        inputs[f"head_{name}_parity"] = place % 2
    counts = {"size": cells, "free_cells": cells - length, "length": length}
    for name, count in (counts | {"hunger_moves": p.hunger}).items():
        inputs[name] = log(1 + min(count, 4096)) / log(257)
    shares = {"fill": length / cells, "hunger": p.hunger / p.hunger_limit}
    return inputs | shares | {"free_parity": (cells - length) % 2}


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize(
    ("board", "level"), [("3x4", None), ("7x6", None), ("8x10", "random"), ("64x23", None)]
)
def test_raw_equals_a_slow_version(board, level, wrap):
    raw = OBSERVATIONS["raw"]
    games = simulator.new_games(Rules.of(board, level=level, wrap=wrap), 0, range(2))
    for move in range(400):
        if not len(games := games[games["outcome"] == PLAYING]):
            break
        if move % 23 == 0 or move < 4:
            for row, p in zip(raw.observe(games), simulator.to_positions(games), strict=True):
                found = dict(zip(raw.input_names, row.tolist(), strict=True))
                assert found == pytest.approx(slow_raw(p), abs=1e-6)
                assert raw.bounds[0] <= row.min() <= row.max() <= raw.bounds[1]
        simulator.step(games, Greedy().choose(games))
