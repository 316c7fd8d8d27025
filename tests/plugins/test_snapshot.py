import numpy as np

from dqn_snake.game import simulator
from dqn_snake.plugins.snapshot import Snapshot
from dqn_snake.solvers import Greedy
from tests.game import slow_snake
from tests.observations.slow_observations import manhattan


def test_a_snapshot_shows_walls_and_wrap_even_after_the_move():
    positions = slow_snake.level_positions([(3, 4), (6, 5)], 6)
    games = simulator.from_positions(positions)
    snapshot = Snapshot(games)
    simulator.step(games, Greedy().choose(games))
    assert snapshot.positions() == positions
    for i, p in enumerate(positions):
        (x, y), cells = p.body[0], slow_snake.cells_of(p)
        assert {(x, y) for y, x in np.argwhere(~snapshot.walls()[i]).tolist()} == cells
        assert (snapshot.wrap[i], snapshot.open_cells[i]) == (p.wrap, len(cells))
        assert [snapshot.cells()[i, y, x] for x, y in p.body] == list(range(len(p.body), 0, -1))
        assert snapshot.food_distance[i] == manhattan(p, p.body[0], p.food)
        assert snapshot.food_dx[i] == slow_snake.shortest(p, p.food[0] - x, p.width)
        assert snapshot.food_dy[i] == slow_snake.shortest(p, p.food[1] - y, p.height)
        for dx, dy in [*slow_snake.STEPS, (-7, 2), (2, 9)]:
            free = slow_snake.on_board(p, x + dx, y + dy) in cells - set(p.body)
            assert snapshot.blocked(dx, dy)[i] != free
