import pytest

from dqn_snake import load
from dqn_snake.board import Rules
from dqn_snake.viewer.matches import AgentMatch
from dqn_snake.viewer.thoughts import think
from tests.viewer.support import untrained


@pytest.fixture(scope="module")
def positions():
    """Every few moves of one game, which heads in all four directions."""
    match, seen = AgentMatch(load("greedy"), Rules.of("9x7"), seed=1), []
    while not match.outcome:
        seen.append(match.position)
        match.advance()
    assert len({(p.body[0][0] - p.body[1][0], p.body[0][1] - p.body[1][1]) for p in seen[::3]}) == 4
    return seen[::3]


@pytest.mark.parametrize("observation", ["classic", "regions"])
def test_the_overlay_marks_exactly_the_body(observation, positions):
    agent = untrained(observation)
    for position in positions:
        cells = think(agent, position)["sight"]["cells"]
        assert len(cells) >= 9
        for x, y, blocked in cells:
            assert (blocked > 0) == ((x, y) in position.body)


def test_room_is_shown_on_the_cells_that_are_safe_to_enter(positions):
    agent = untrained("regions")
    for position in positions:
        x, y = position.body[0]
        beside = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} - set(position.body[:-1])
        safe = {(x, y) for x, y in beside if 0 <= x < 9 and 0 <= y < 7}
        assert {(x, y) for x, y, _ in think(agent, position)["sight"]["room"]} == safe


@pytest.mark.parametrize(("observation", "count"), [("classic", 4), ("regions", 3), ("grid", 4)])
def test_the_table_holds_the_networks_own_values(observation, count, positions):
    agent = untrained(observation, "9x7", dueling=True, risk_weight=2.0)
    for position in positions[:10]:
        thought, q = think(agent, position), agent.q_values([position])[0]
        assert len(thought["choices"]) == count
        assert [c["action"] for c in thought["choices"] if c["chosen"]] == agent.act([position])
        for choice in thought["choices"]:
            parts = thought["value"] + choice["advantage"] - 2 * choice["risk"]
            assert (
                choice["q"] == pytest.approx(q[choice["action"]]) == pytest.approx(parts, abs=1e-5)
            )
