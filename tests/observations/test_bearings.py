"""`regions2` is `regions` and the bearings, which a slow version finds by walking to the edges."""

import numpy as np
import pytest

from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.rules import DX, DY, PLAYING
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.solvers import Greedy


def slow_bearings(p):
    def cells_to_edge(cell, dx, dy):
        ahead = [(cell[0] + dx * i, cell[1] + dy * i) for i in range(1, 64)]
        return sum(0 <= x < p.width and 0 <= y < p.height for x, y in ahead)

    ax, ay = DX[p.heading], DY[p.heading]
    ways = {"left": (ay, -ax), "right": (-ay, ax), "front": (ax, ay), "back": (-ax, -ay)}
    head, food = (
        {k: cells_to_edge(c, *way) for k, way in ways.items()} for c in (p.body[0], p.food)
    )
    across, along = head["left"] + 1 + head["right"], head["back"] + 1 + head["front"]
    corners = [(x, y) for x in (0, p.width - 1) for y in (0, p.height - 1)]
    to_corner = min(abs(x - p.food[0]) + abs(y - p.food[1]) for x, y in corners)
    return {
        "across_odd": across % 2,
        "along_odd": along % 2,
        "both_odd": p.width * p.height % 2,
        "wrap": int(p.wrap),
        "walled": int(bool(p.walls)),
        **{f"{way}_edge": 0 if p.wrap else 1 / (1 + cells) for way, cells in head.items()},
        "right_edge_parity": (-1) ** head["right"],
        "front_edge_parity": (-1) ** head["front"],
        "head_colour": (-1) ** (head["left"] + head["back"]),
        "food_left_parity": (-1) ** food["left"],
        "food_back_parity": (-1) ** food["back"],
        "food_colour": (-1) ** (food["left"] + food["back"]),
        "food_at_corner": 0 if p.wrap else 1 / (1 + to_corner),
    }


@pytest.mark.parametrize(
    "rules", [Rules.of("7x5"), Rules.of("6x9", wrap=True), Rules.of("8x8", level="random")], ids=str
)
def test_the_bearings_equal_a_slow_version(rules):
    observation, games = OBSERVATIONS["regions2"], simulator.new_games(rules, 0, range(6))
    for _ in range(40):
        simulator.step(games, Greedy().choose(games))
        games = games[games["outcome"] == PLAYING]
        rows = observation.observe(games)
        for row, position in zip(rows, simulator.to_positions(games), strict=True):
            named, slow = (
                dict(zip(observation.input_names, row, strict=True)),
                slow_bearings(position),
            )
            assert list(named)[-len(slow) :] == list(slow)
            assert {name: named[name] for name in slow} == pytest.approx(slow)
        regions = OBSERVATIONS["regions"]
        shared = [regions.input_names.index(name) for name in observation.input_names[: -len(slow)]]
        np.testing.assert_array_equal(rows[:, : len(shared)], regions.observe(games)[:, shared])
