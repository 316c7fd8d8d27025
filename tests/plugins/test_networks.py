"""A plugin's network and loss, in a file or as functions."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn

import dqn_snake
from dqn_snake import Position, UserError
from dqn_snake.cli import main
from dqn_snake.plugins.fingerprint import fingerprint
from dqn_snake.plugins.loading import load_plugin
from tests.training.conftest import quick_curves  # noqa: F401
from tests.training.support import FLAGS, results, resume, train

POSITION = Position(6, 6, ((2, 2), (1, 2)), (4, 4))
PLUGIN = """
from torch import nn

class Mean(nn.Module):
    def forward(self, planes):
        return planes.mean(dim=(2, 3))

def network(shape):
    layers = nn.Conv2d(shape[0], 4, 3), nn.BatchNorm2d(4), nn.ReLU(), Mean(), nn.Dropout(0.2)
    return nn.Sequential(*layers)

def loss(q, y):
    return (q - y).abs()

def reward(move):
    return 1.0 * move.ate - move.died
"""


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    return tmp_path / "mine.py"


def test_such_a_model_trains_resumes_and_plays_in_another_process(plugin, tmp_path):
    common = {"preset": "cnn", "plugin": plugin, "steps": 640}
    first = train(tmp_path / "b", callback=lambda row: True, **common).network.state_dict()
    resume(tmp_path / "b", plugin=plugin, callback=lambda row: row["moves"] >= 320)
    resume(tmp_path / "b", plugin=plugin)
    agent = train(tmp_path / "a", threads=1, **common)
    assert results(tmp_path / "a", plugin) == results(tmp_path / "b", plugin)
    last = dqn_snake.load(tmp_path / "a", plugin).network.state_dict()
    assert "trunk.module.1.running_mean" in last
    assert not any(torch.equal(first[key], last[key]) for key in last)
    assert dqn_snake.evaluate(agent, "9x7", 3).games == 3

    with pytest.raises(UserError, match="plugin's network: give that file"):
        dqn_snake.load(tmp_path / "a")
    plugin.write_text(PLUGIN.replace("4, 3)", "4, 1)"))
    with pytest.raises(UserError, match=r"does not fit the network of mine\.py: trunk\.module\.0"):
        dqn_snake.load(tmp_path / "a", plugin)

    code = "import pickle, sys; a, p = pickle.load(sys.stdin.buffer); print(a.q_values([p]))"
    sent = pickle.dumps((agent, POSITION))
    done = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, check=True)
    assert done.stdout.decode().strip() == str(agent.q_values([POSITION]))


def test_a_plugins_loss_is_the_one_that_is_learned(tmp_path):
    train(tmp_path / "own", "classic", steps=320, loss=lambda q, y: (q - y) ** 2)
    train(tmp_path / "squared", "classic", steps=320)
    train(tmp_path / "huber", "classic", steps=320, loss="huber")
    assert results(tmp_path / "own") == results(tmp_path / "squared") != results(tmp_path / "huber")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def network(shape): return 3", "a torch.nn.Module, not int"),
        ("def network(shape): return nn.Linear(5, 5)", "inputs of shape (2, 352), raised Runt"),
        ("def network(shape): return nn.Flatten(0)", "(2, features), not (704,)"),
        ("def network(shape): return nn.LSTM(352, 4)", "not tuple"),
        ("def loss(q, y): return nn.functional.mse_loss(q, y)", 'reduction="none"'),
        ("def loss(q, y): return y", "no gradient"),
        ("def reward(move): return move.ate[:, None]", "one number for each game"),
        ("def reward(m): return m.ate[:, None] if m.died.any() else m.ate", "one number for"),
        ("def observe(g): return g.length[:, None]\nINPUT_NAMES = ['a', 'b']", "has 2 names"),
    ],
)
def test_a_mistake_is_refused_and_leaves_no_folder(plugin, tmp_path, capsys, code, cause):
    plugin.write_text(f"from torch import nn\n{code}")
    assert main(["train", *FLAGS, "--plugin", str(plugin), "--out", str(tmp_path / "run")]) == 2
    message = capsys.readouterr().err
    assert "mine.py, line 2" in message and cause in message
    assert not (tmp_path / "run").exists()


def test_a_changed_plugin_does_not_resume(plugin, tmp_path):
    train(tmp_path / "run", "cnn", plugin=plugin, callback=lambda row: True)
    plugin.write_text(PLUGIN.replace("1.0 * move.ate", "-1.0 * move.ate"))
    with pytest.raises(UserError, match="the plugin has changed"):
        resume(tmp_path / "run", plugin=plugin)


def test_functions_need_no_file(tmp_path):
    def parts(bonus):
        return {
            "reward": lambda move: bonus * move.ate,
            "observe": lambda games: np.column_stack([games.head_x, games.food_x]),
            "network": lambda shape: nn.LazyLinear(4),
        }

    train(tmp_path, steps=320, callback=lambda row: row["moves"] >= 160, **parts(1.0))
    with pytest.raises(UserError, match="the plugin has changed"):
        resume(tmp_path, **parts(2.0))
    with pytest.raises(UserError, match="comes from a plugin"):
        resume(tmp_path)
    agent = resume(tmp_path, **parts(1.0))
    loaded = dqn_snake.load(tmp_path, plugin=parts(1.0))
    np.testing.assert_array_equal(loaded.q_values([POSITION]), agent.q_values([POSITION]))
    assert loaded.track is None


CELL = """
SCALE, unused = 2, 0
class Net(dict):
    def forward(self): return 5
def helper(x): return x in {"a", "b"} and [SCALE * y for y in x]
def reward(move, bonus=1): return helper(move) + Net()
"""


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("SCALE,", "\n# a comment\nSCALE,", True),
        ("2, 0", "2, 1", True),
        ("2, 0", "3, 0", False),
        ("return 5", "return 6", False),
        ("SCALE * y", "SCALE + y", False),
        ("bonus=1", "bonus=2", False),
    ],
)
def test_a_fingerprint_follows_what_a_function_does(old, new, same):
    prints = []
    for number, cell in enumerate((CELL, CELL.replace(old, new))):
        names = {"__name__": "__main__"}
        exec(compile(cell, f"cell-{number}", "exec"), names)
        prints.append(fingerprint({"reward": names["reward"]}))
    assert (prints[0] == prints[1]) == same


def test_a_plugin_names_its_inputs():
    parts = {"observe": lambda games: games.length[:, None], "INPUT_NAMES": ["length"]}
    assert load_plugin(parts).observation.input_names == ("length",)
    with pytest.raises(UserError, match="Did you mean 'reward'"):
        load_plugin({"rewards": print})
