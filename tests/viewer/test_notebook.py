import html
import subprocess
import sys

import pytest

from dqn_snake import Position, UserError, load
from dqn_snake.viewer.notebook import show
from tests.viewer.support import recorded

POSITION = Position(4, 4, ((1, 1), (0, 1)), (3, 3))


def test_an_agent_is_shown_by_name_or_as_an_object_in_a_sandbox():
    shown = show("greedy", board="4x4", seed=2, game=1)
    assert shown.page == show(load("greedy"), board=(4, 4), seed=2, game=1).page
    assert shown.page != show("greedy", board="4x4", seed=2).page
    frame = shown._repr_html_()
    assert frame.startswith('<iframe sandbox="allow-scripts" ') and frame.count("<") == 2
    assert shown.page in html.unescape(frame)


def test_a_record_is_shown_alone_from_a_list_or_from_its_file(tmp_path):
    records = recorded(tmp_path / "games.jsonl", "greedy", "4x4", 2)
    ways = show(records[1]), show(records, game=1), show(tmp_path / "games.jsonl", game=1)
    assert len({shown.page for shown in ways}) == 1
    assert f"score {records[1].score}, {len(records[1].moves)} moves" in repr(ways[0])


def test_agents_and_plain_functions_play_on_from_a_position():
    def upward(positions):
        return [0] * len(positions)

    first, second = repr(show(POSITION, [upward, "cell-tree"])).splitlines()
    assert first == "upward: outcome wall, score 0, 2 moves"
    assert second.startswith("cell-tree: outcome won, score 14")
    assert "@" in repr(show(POSITION))


@pytest.mark.parametrize(
    ("subjects", "options", "cause"),
    [
        ((), {}, "give show an agent"),
        ((7,), {}, "not a policy"),
        ((POSITION, POSITION), {}, "one Position"),
        ((POSITION, "greedy"), {"board": "8x8"}, "its own board"),
        ((Position(5, 5, ((1, 1), (0, 1)), (3, 3)), "cell-tree"), {}, "5x5"),
        (("greedy",), {"seed": -1}, "seed"),
    ],
)
def test_mistakes_are_named(subjects, options, cause):
    with pytest.raises(UserError, match=cause):
        show(*subjects, **options)


def test_importing_it_loads_nothing_heavy():
    heavy = "{'numba', 'torch', 'starlette'}"
    script = f"import sys, dqn_snake.viewer.notebook; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
