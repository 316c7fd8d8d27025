import json
import sys

import numpy as np
import onnxruntime
import pytest
import torch

import dqn_snake
from dqn_snake.board import Rules
from dqn_snake.cli import main
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.dqn.network import Architecture, QNetwork
from dqn_snake.envs import observe
from dqn_snake.game import simulator
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.solvers import CellTree


def save_model(folder, observation_name, **switches):
    observation, rules = OBSERVATIONS[observation_name], Rules.of()
    torch.manual_seed(0)
    inputs, actions = observation.shape(rules.board)[0], choice_count(observation)
    network = QNetwork(Architecture(inputs, actions, (32, 16), **switches))
    path = folder / "model.safetensors"
    path.write_bytes(encode_model(DQNAgent(network, observation, rules), {}))
    return str(path)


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
    [("classic", {}), ("regions", {"dueling": True, "risk_weight": 4.0})],
)
def test_onnxruntime_gives_our_q_values(tmp_path, positions, observation, switches):
    model, out = save_model(tmp_path, observation, **switches), tmp_path / "new" / "snake.onnx"
    assert main(["export", model, "--out", str(out)]) == 0
    assert list(out.parent.iterdir()) == [out]
    assert b"network.py" not in out.read_bytes()
    session = onnxruntime.InferenceSession(out)
    notes = session.get_modelmeta().custom_metadata_map
    inputs = observe(positions, notes["observation"])
    assert inputs.shape == (1000, len(json.loads(notes["input_names"])))
    ours = dqn_snake.load(model).q_values(positions)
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
