import os
import re

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from dqn_snake import Position, UserError
from dqn_snake.board import Board, Rules
from dqn_snake.game import simulator
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.rules import DX, DY, PLAYING, WON
from dqn_snake.plugins.loading import Plugin, load_plugin
from dqn_snake.plugins.snapshot import Snapshot
from dqn_snake.plugins.user_policy import as_agent, load_policy
from dqn_snake.solvers import Greedy

POSITION = Position(6, 6, ((2, 2), (1, 2)), (4, 4))


@pytest.fixture
def write(tmp_path):
    def write(code, name="mine.py"):
        (tmp_path / name).write_text(f"import numpy as np\n{code}\n", encoding="utf-8-sig")
        return tmp_path / name

    return write


def mixed_games(count=10):
    kinds = Rules.of("4x4", hunger_limit=8), Rules.of("6x3")
    return np.concatenate([simulator.new_games(kind, 0, range(count)) for kind in kinds])


def test_no_file_changes_nothing():
    assert load_plugin(None) == Plugin(observation=None, step=None)


def test_a_plugin_can_restate_the_built_in_rewards(write):
    plugin = load_plugin(write("def reward(m): return 1.0 * m.ate - m.died + 7 * m.won"))
    assert plugin.name == "mine.py" and plugin.observation is None
    ours, theirs = mixed_games(30), mixed_games(30)
    random, outcomes = np.random.default_rng(0), set()
    while len(ours):
        slips = random.random(len(ours)) < 0.03
        actions = np.where(slips, random.integers(4, size=len(ours)), Greedy().choose(ours))
        np.testing.assert_array_equal(plugin.step(theirs, actions), Rewards(win=7)(ours, actions))
        outcomes |= set(ours["outcome"].tolist())
        ours, theirs = (games[games["outcome"] == PLAYING] for games in (ours, theirs))
    assert outcomes == set(range(WON + 1))


def test_a_snapshot_agrees_with_the_positions_even_after_the_move():
    games = mixed_games(3)
    while len(games):
        snapshot, positions = Snapshot(games), simulator.to_positions(games)
        simulator.step(games, Greedy().choose(games))
        assert snapshot.positions() == positions
        assert Snapshot(games).positions() == simulator.to_positions(games)
        for i, position in enumerate(positions):
            (x, y), body = position.body[0], position.body
            assert (snapshot.tail_x[i], snapshot.tail_y[i]) == body[-1]
            assert [snapshot.cells()[i, y, x] for x, y in body] == list(range(len(body), 0, -1))
            assert (snapshot.cells()[i] == 0).sum() == position.width * position.height - len(body)
            for dx, dy in zip(DX, DY, strict=True):
                inside = 0 <= x + dx < position.width and 0 <= y + dy < position.height
                assert snapshot.blocked(dx, dy)[i] == (not inside or (x + dx, y + dy) in body)
        games = games[games["outcome"] == PLAYING]


@pytest.mark.filterwarnings("error")
def test_a_plugin_works_in_the_environment(write):
    path = write(
        "VERSION = 3\n"
        "def observe(g): return np.column_stack([g.head_x, g.head_y])\n"
        "def reward(m): return 10 * (m.after.head_x - m.before.head_x)"
    )
    observation = load_plugin(path).observation
    assert (observation.name, observation.version) == ("plugin", 3)
    assert observation.shape(Board(9, 9)) == (2,)
    env = gymnasium.make("dqn_snake:Snake-v0", plugin=path)
    check_env(env.unwrapped)
    env.reset(seed=0)
    seen, reward, *_ = env.step(3)
    assert (seen.tolist(), reward) == ([9, 8], 10)
    for clash in ({"observation": "grid"}, {"rewards": {"food": 2}}):
        with pytest.raises(UserError, match="leave out"):
            gymnasium.make("dqn_snake:Snake-v0", plugin=path, **clash)


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def reward(m:\n", 2, "SyntaxError"),
        ("\nimport no_such_module", 3, "ModuleNotFoundError"),
        ("raise SystemExit", 2, "SystemExit"),
        ("def reward(m):\n    return m.eaten", 3, "no attribute 'eaten'"),
        ("def f():\n    np.ones(-1)\ndef reward(m):\n    return f()", 3, "ValueError"),
        ("def reward(a, b): pass", 2, "missing 1 required"),
        ("def reward(m): pass", 2, "returned None"),
        ("def reward(m): return 1.0", 2, "one number for each game"),
        ("def reward(m): return m.ate[:, None]", 2, "not (20, 1)"),
        ("def reward(m): return m.ate * np.nan", 2, "NaN"),
        ("def reward(m): return m.ate + 1e300", 2, "infinity"),
        ("def reward(m): return ['1'] * len(m)", 2, "array of numbers"),
        ("def observe(g): return g.length", 2, "one row of numbers"),
        ("def observe(g): return [g.head_x, g.head_y]", 2, "not (2, 3)"),
        ("def observe(g): return [[1, np.nan]] * len(g)", 2, "in column 1"),
        ("def observe(g): return g.cells().reshape(len(g), -1)", 2, "keep to one board"),
    ],
)
def test_a_plugins_fault_points_at_its_line(write, code, line, message):
    with pytest.raises(UserError, match=rf"mine\.py, line {line}: .*{re.escape(message)}"):
        plugin = load_plugin(write(code))
        if plugin.step:
            plugin.step(mixed_games(), np.zeros(20, np.int64))
        else:
            plugin.observation.shape(Board(4, 4))
            plugin.observation.shape(Board(6, 6))


def test_a_file_that_is_no_plugin_is_refused(write, tmp_path):
    for path, message in (
        (tmp_path / "absent.py", "no Python file"),
        (write("", "notes.txt"), "must end in .py"),
        (write("def rewards(m): pass", "a.py"), "none of reward"),
        (write("reward = 1", "b.py"), "must be a function"),
        (write("VERSION = 'a'\ndef observe(g): pass", "c.py"), "VERSION"),
    ):
        with pytest.raises(UserError, match=message):
            load_plugin(path)


@pytest.mark.parametrize(
    "code",
    [
        "def mine(ps): return [p.food[0] - 1 for p in ps]",
        "def mine(ps): return (3 for p in ps)",
        "class mine:\n    def act(self, ps): return np.full(len(ps), 3, np.uint8)",
        "import dataclasses\n@dataclasses.dataclass\nclass P:\n    way: 'int'\n"
        "    def act(self, ps): return [self.way] * len(ps)\nmine = P(np.int64(3))",
        "from beside_mine import WAY\nmine = lambda ps: [WAY] * len(ps)",
    ],
)
def test_a_policy_may_be_a_function_a_class_or_an_object(write, code):
    write("WAY = 3", "beside_mine.py")
    agent = load_policy(f"{write(code, 'random.py')}:mine")
    assert agent.act([POSITION] * 2) == [3, 3] and not agent.thread_safe


def test_a_path_may_hold_a_colon(write):
    name = "mine.py" if os.name == "nt" else r"C:\agents\mine.py"
    reference = f"{write('def up(ps): return [0]', name)}:up"
    assert reference.count(":") == 2 and load_policy(reference).act([POSITION]) == [0]


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def mine(ps):\n    return 1 / 0", 3, "ZeroDivisionError"),
        ("def mine(ps):\n    yield ps[5]", 3, "IndexError"),
        ("class mine:\n    def __init__(self, size): pass", 3, "'size'"),
        ("class mine:\n    def act(self, ps): return [4]", 3, "not 4"),
        ("def mine(ps): return [-1]", 2, "not -1"),
        ("def mine(ps): return np.array([1.5])", 2, "not 1.5"),
        ("def mine(ps): return [True]", 2, "not True"),
        ("def mine(ps): return ['up']", 2, "not 'up'"),
        ("def mine(ps): return np.int64(2)", 2, "a list of actions"),
        ("def mine(ps): pass", 2, "not None"),
        ("def mine(ps): return [0, 0]", 2, "1, not 2"),
    ],
)
def test_a_policys_fault_points_at_its_line(write, code, line, message):
    with pytest.raises(UserError, match=rf"mine\.py, line {line}: .*{re.escape(message)}"):
        load_policy(f"{write(code)}:mine").act([POSITION])


def test_a_wrong_reference_is_explained(write):
    path = write("speed = 3\ndef careful(ps): pass")
    for name, message in ((":carefull", "'careful'"), (":speed", "not a policy"), ("", "py:NAME")):
        with pytest.raises(UserError, match=message):
            load_policy(f"{path}{name}")


def test_an_agent_passes_through():
    agent = Greedy()
    assert as_agent(agent) is agent
