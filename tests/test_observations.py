import numpy as np
import pytest
import slow_observations
from slow_snake import random_position

from dqn_snake import Position
from dqn_snake.game.observations import OBSERVATIONS
from dqn_snake.game.simulator import from_positions

# Each size of bitboard, filled to its last row and column, and just past the one below.
BOARDS = [
    (3, 3),
    (4, 4),
    (5, 7),
    (8, 6),
    (16, 3),
    (4, 16),
    (17, 4),
    (5, 32),
    (33, 3),
    (64, 4),
    (3, 64),
]


@pytest.fixture(scope="module")
def positions():
    small = [random_position(seed, *board) for board in BOARDS for seed in range(20)]
    return small + [random_position(seed, side, side) for side in (16, 20) for seed in range(4)]


@pytest.mark.parametrize("name", ["classic", "regions"])
def test_a_mixed_batch_equals_the_slow_version(name, positions):
    observation = OBSERVATIONS[name]
    rows = observation.observe(from_positions(positions))
    for position, row in zip(positions, rows, strict=True):
        expected = dict.fromkeys(observation.input_names, 0) | getattr(slow_observations, name)(
            position
        )
        found = dict(zip(observation.input_names, row.tolist(), strict=True))
        assert found == pytest.approx({k: float(v) for k, v in expected.items()}, abs=2e-5), (
            position
        )
    assert observation.bounds[0] <= rows.min() <= rows.max() <= observation.bounds[1]
    unused = [
        name
        for name, column in zip(observation.input_names, rows.T, strict=True)
        if not column.any()
    ]
    assert unused in ([], ["flow_right[0,-1]"])  # the neck always flows straight ahead


def test_regions_are_the_same_on_a_turned_board(positions):
    def turned(p):
        cells = [(p.height - 1 - y, x) for x, y in (p.food, *p.body)]
        return Position(p.height, p.width, tuple(cells[1:]), cells[0], p.hunger)

    regions = OBSERVATIONS["regions"]
    # Of two largest regions, the first in reading order is the one described.
    fixed = ["largest_imbalance" not in name for name in regions.input_names]
    rows, turned_rows = (
        regions.observe(from_positions(p)) for p in (positions, list(map(turned, positions)))
    )
    np.testing.assert_array_equal(rows[:, fixed], turned_rows[:, fixed])
