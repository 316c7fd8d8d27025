import pickle

import numpy as np
import pytest

from dqn_snake import Position, UserError
from dqn_snake.board import Board
from dqn_snake.game.pockets import stranded_cells
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.simulator import fatal_actions, from_positions, to_positions
from dqn_snake.observations import OBSERVATIONS, grid
from tests.game.slow_snake import beside, cells_of, level_positions, random_position
from tests.observations import slow_observations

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
    large = [random_position(seed, side, side) for side in (16, 20) for seed in range(4)]
    lone = [random_position(seed, 5, 4, length=1) for seed in range(10)]
    return small + large + lone + level_positions(BOARDS, 6) + level_positions([(16, 16)], 2)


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
        walls = [(p.height - 1 - y, x) for x, y in p.walls]
        return Position(p.height, p.width, cells[1:], cells[0], p.hunger, None, walls, p.wrap)

    # A lone head has no heading to turn, and an odd side with wrap no checkerboard.
    positions = [
        p for p in positions if len(p.body) > 1 and not (p.wrap and (p.width | p.height) & 1)
    ]
    regions = OBSERVATIONS["regions"]
    # Of two largest regions, the first in reading order is the one described.
    fixed = ["largest_imbalance" not in name for name in regions.input_names]
    rows, turned_rows = (
        regions.observe(from_positions(p)) for p in (positions, list(map(turned, positions)))
    )
    np.testing.assert_array_equal(rows[:, fixed], turned_rows[:, fixed])


def test_stranded_cells_and_their_reward_equal_the_slow_version(positions):
    games = from_positions(positions)
    rewards = Rewards(0, 0, 0, 0, stranded=-0.5)(games, fatal_actions(games).argmin(axis=1))
    counts = []
    for p, reward in zip(to_positions(games), rewards, strict=True):
        free = cells_of(p) - set(p.body)
        regions = {frozenset(slow_observations.connected(p, cell, free)) for cell in free}
        pockets = [region for region in regions if not region & set(beside(p, p.body[-1]))]
        counts.append(sum(abs(sum((-1) ** sum(cell) for cell in pocket)) for pocket in pockets))
        assert reward == pytest.approx(-0.5 * min(counts[-1], 6) * len(p.body) / len(cells_of(p)))
    assert stranded_cells(games).tolist() == counts
    assert max(counts) > 1


def test_the_grid_equals_the_slow_version_alone_and_padded_with_walls(positions):
    chosen = [p for p in positions if p.width <= 17 and p.height <= 16]
    observation = grid.padded(Board(17, 16))
    rows = observation.observe(from_positions(chosen))
    assert rows.shape[1:] == observation.shape(Board(3, 3))
    for p, planes in zip(chosen, rows.reshape(-1, 4, 16, 17), strict=True):
        alone = grid.GRID.observe(from_positions([p])).reshape(4, p.height, p.width)
        np.testing.assert_allclose(alone, slow_observations.grid(p), atol=1e-6)
        np.testing.assert_array_equal(planes[:, : p.height, : p.width], alone)
        assert (planes[grid.BODY] == -1).sum() == 17 * 16 - len(cells_of(p))
    with pytest.raises(UserError, match="up to 17x16"):
        observation.observe(from_positions(positions))


@pytest.mark.parametrize("observation", [*OBSERVATIONS.values(), grid.padded(Board(9, 9))])
def test_an_observation_pickles(observation):
    assert pickle.loads(pickle.dumps(observation)) == observation
