import json
import sys

import numpy as np
import onnx
import onnxruntime
import pytest

import dqn_snake
from dqn_snake.board import Rules
from dqn_snake.cli import main
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.envs import observe
from dqn_snake.game import simulator
from dqn_snake.plugins.loading import load_plugin
from dqn_snake.settings import Settings
from dqn_snake.solvers import CellTree
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

PLUGIN = """
from torch import nn
def network(shape):
    return nn.Sequential(nn.Conv2d(4, 2, 3), nn.BatchNorm2d(2), nn.Dropout(), nn.Flatten())
"""


def save_model(folder, observation, **changes):
    (folder / "mine.py").write_text(PLUGIN)
    plugin = load_plugin(folder / "mine.py" if changes.get("network") == "plugin" else None)
    settings = Settings(observation=observation, hidden=(32, 16), games=1, replay_size=2, **changes)
    agent = Trainer(settings, task_for(settings, plugin)).agent()
    (folder / "model.safetensors").write_bytes(encode_model(agent))
    return str(folder / "model.safetensors")


@pytest.fixture(scope="module")
def positions():
    games, seen = simulator.new_games(Rules.of(), 0, range(2)), []
    for move in range(3500):
        simulator.step(games, CellTree().choose(games))
        if move % 7 == 0:
            seen += simulator.to_positions(games)
    return seen


@pytest.mark.parametrize(
    ("observation", "switches"),
    [
        ("classic", {}),
        ("raw", {"dueling": True, "risk_weight": 4.0, "noisy": True, "atoms": 5}),
        ("grid", {"network": "conv", "channels": (4, 4), "dueling": True}),
        ("grid", {"network": "plugin"}),
    ],
)
def test_onnxruntime_gives_our_q_values(tmp_path, positions, observation, switches):
    model, out = save_model(tmp_path, observation, **switches), tmp_path / "new" / "snake.onnx"
    assert main(["export", model, "--out", str(out), "--plugin", str(tmp_path / "mine.py")]) == 0
    assert list(out.parent.iterdir()) == [out]
    assert b"network.py" not in out.read_bytes()
    session = onnxruntime.InferenceSession(out)
    notes = session.get_modelmeta().custom_metadata_map
    inputs = observe(positions, notes["observation"])
    assert len(json.loads(notes["input_names"])) == inputs.shape[1] * (observation != "grid")
    assert onnx.load(out).ir_version == 8  # onnxruntime 1.17 refuses 10
    ours = dqn_snake.load(model, tmp_path / "mine.py").q_values(positions)
    assert np.ptp(ours, axis=1).mean() > 0.01
    for count in (1000, 1):
        [theirs] = session.run(["q"], {"inputs": inputs[:count]})
        np.testing.assert_allclose(theirs, ours[:count], atol=2e-5)


def test_refusals_name_their_cause_and_touch_no_file(tmp_path, capsys, monkeypatch):
    model, taken = save_model(tmp_path, "classic"), tmp_path / "taken.onnx"
    taken.write_text("mine")
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    for words, message in (
        ([model, "--out", model], "ends in .onnx"),
        ([model, "--out", str(taken)], "--force"),
        (["greedy", "--out", str(taken), "--force"], "no network"),
        ([model, "--out", str(taken), "--force"], 'pip install ".[onnx]"'),
    ):
        assert main(["export", *words]) == 2
        assert message in capsys.readouterr().err
    assert taken.read_text() == "mine"
