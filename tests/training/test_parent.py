import pytest
import torch

from dqn_snake import Position, UserError, evaluate, load
from dqn_snake import train as real_train
from dqn_snake.cli import main
from dqn_snake.settings import read_toml
from tests.training.support import resume, train

TINY = {"steps": 320, "games": 8, "batch_size": 16, "replay_size": 2000, "progress": False}


def test_a_run_begins_with_the_champions_weights_and_says_so(tmp_path):
    champion = load("champion")
    agent = real_train(out=tmp_path, init="champion", board=9, callback=lambda _: True, **TINY)
    assert torch.equal(agent.network.trunk[0].weight, champion.network.trunk[0].weight)
    assert "the weights of 'champion'" in (tmp_path / "config.toml").read_text()
    assert read_toml(tmp_path / "config.toml")["curriculum_share"] == 0
    resume(tmp_path)
    child = load(tmp_path)
    assert not torch.equal(child.network.trunk[0].weight, champion.network.trunk[0].weight)
    parent = child.provenance["parent"]
    assert (parent["agent"], parent["moves_trained"]) == ("champion", champion.moves_trained)
    assert (str(child.rules), child.track) == ("9x9", "searched inputs")
    assert evaluate(child, games=5).mean_score > 10


def test_added_inputs_change_no_q_value_at_first(tmp_path):
    parent, wider = train(tmp_path / "a", steps=320), TINY | {"observation": "regions2"}
    child = real_train(out=tmp_path / "b", init=parent, callback=lambda _: True, **wider)
    assert child.observation.name == "regions2"
    positions = [Position(7, 5, ((3, 2), (2, 2)), (0, 0))]
    torch.testing.assert_close(child.q_values(positions), parent.q_values(positions))


@pytest.mark.parametrize(
    ("name", "preset", "observation"),
    [
        ("champion", "default", "regions2"),
        ("champion-any", None, "regions2"),
        ("champion-raw", None, "raw"),
    ],
)
def test_each_champion_can_be_a_parent_on_its_own_track(name, preset, observation, tmp_path):
    child = real_train(preset, tmp_path, init=name, callback=lambda _: True, **TINY)
    assert (child.observation.name, child.track) == (observation, load(name).track)


def test_a_child_has_its_parents_preset_board_and_track(tmp_path):
    parent = train(tmp_path / "a", "classic", steps=320, wrap=True, reward_stranded=-1)
    child = real_train(out=tmp_path / "b", init=parent, reward_food=2, **TINY)
    settings = child.provenance["settings"]
    assert (settings["optimizer"], settings["reward_stranded"]) == ("adam", 0)
    assert (child.rules, child.track) == (parent.rules, "searched inputs")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["champion", "--preset", "classic"], "of regions2 (version 1), and this run has classic"),
        (["champion", "--set", "hidden=64"], "trunk.0.weight is 256x368 there and 64x368 here"),
        (["champion", "--no-dueling"], "It has dueling = True"),
        (["champion", "--set", "risk_weight=0"], "It has risk_weight"),
        (["cell-tree"], "no weights"),
        (["absent"], "no agent"),
    ],
)
def test_what_does_not_fit_is_named(words, cause, tmp_path, capsys):
    assert main(["train", "--out", str(tmp_path / "run"), "--init", *words]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_only_a_convolutional_parent_takes_the_grid_of_another_board(tmp_path):
    train(tmp_path / "conv", "cnn", steps=320, channels=4)
    assert real_train(out=tmp_path / "a", init=tmp_path / "conv", board="8x5", **TINY)
    train(tmp_path / "dense", "classic", steps=320, observation="grid")
    with pytest.raises(UserError, match="144 inputs on 6x6, and this run has 160"):
        real_train(out=tmp_path / "b", init=tmp_path / "dense", board="8x5", **TINY)
