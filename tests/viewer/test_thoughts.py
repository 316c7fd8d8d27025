import pytest

from dqn_snake import Position, load
from dqn_snake.board import Rules
from dqn_snake.game.layout import STEPS
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.viewer.matches import AgentMatch
from dqn_snake.viewer.thoughts import think
from tests.viewer.support import coarse_map_agent, untrained

WINDOWED = [name for name, seen in OBSERVATIONS.items() if "blocked[0,1]" in seen.input_names]


@pytest.fixture(scope="module")
def positions():
    """Every few moves of one game, which heads in all four directions."""
    match, seen = AgentMatch.dealt(load("greedy"), Rules.of("9x7"), seed=1), []
    while not match.outcome:
        seen.append(match.position)
        match.advance()
    assert len({(p.body[0][0] - p.body[1][0], p.body[0][1] - p.body[1][1]) for p in seen[::3]}) == 4
    return seen[::3]


@pytest.mark.parametrize("observation", WINDOWED)
def test_the_overlay_marks_exactly_the_body(observation, positions):
    agent = untrained(observation)
    for position in positions:
        cells = think(agent, position)["sight"]["cells"]
        assert len(cells) >= 9
        for x, y, blocked in cells:
            assert (blocked > 0) == ((x, y) in position.body)


@pytest.mark.parametrize("observation", WINDOWED)
def test_the_overlay_marks_walls_and_looks_round_edges_that_wrap(observation):
    position = Position(12, 12, ((0, 0), (11, 0)), (6, 6), walls=((0, 11), (2, 0)), wrap=True)
    cells = think(untrained(observation), position)["sight"]["cells"]
    assert {(x, y) for x, y, blocked in cells if blocked} == {(11, 0), *position.walls}
    assert (11, 11, 0) in cells


def test_a_coarse_map_is_turned_back_and_keeps_the_blocks_that_touch_the_board():
    heading_down = Position(9, 9, ((2, 4), (2, 3)), (8, 8))
    blocks = think(coarse_map_agent("9x9"), heading_down)["sight"]["blocks"]
    assert blocks == [(x, y, x >= 2) for x in (-1, 2, 5, 8) for y in (1, 4, 7)]


def test_room_is_shown_on_the_cells_that_are_safe_to_enter(positions):
    agent = untrained("regions")
    for position in positions:
        x, y = position.body[0]
        beside = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} - set(position.body[:-1])
        safe = {(x, y) for x, y in beside if 0 <= x < 9 and 0 <= y < 7}
        steps = [STEPS[way] for way, _ in think(agent, position)["sight"]["room"]]
        assert {(x + dx, y + dy) for dx, dy in steps} == safe
        choices = think(agent, position)["choices"]
        assert {STEPS[c["action"]] for c in choices if not c["fatal"]} == set(steps)


@pytest.mark.parametrize(("observation", "count"), [("classic", 4), ("regions", 3), ("grid", 4)])
def test_the_table_holds_the_networks_own_values(observation, count, positions):
    agent = untrained(observation, "9x7", dueling=True, risk_weight=2.0)
    for position in positions[:10]:
        thought, q = think(agent, position), agent.q_values([position])[0]
        assert len(thought["choices"]) == count
        assert [c["action"] for c in thought["choices"] if c["chosen"]] == agent.act([position])
        for choice in thought["choices"]:
            parts = thought["value"] + choice["advantage"] - 2 * choice["risk"]
            assert [q[choice["action"]], parts] == pytest.approx([choice["q"]] * 2, abs=3e-4)
