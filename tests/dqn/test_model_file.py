"""What users stored keeps opening, and a bad file says what is wrong with it."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from dqn_snake import Position, UserError, evaluate, load, train
from dqn_snake.dqn import tensor_file
from dqn_snake.evaluation.agents import MODELS
from dqn_snake.game import simulator
from dqn_snake.game.records import read_records, replay
from dqn_snake.settings import read_toml, resolve, validated
from dqn_snake.training.checkpoint import Checkpoint
from dqn_snake.training.folder import RunFolder

# Written by the first release. Never make them again: add a folder for a new format instead.
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
MODEL = FORMAT_1 / "finished" / "model.safetensors"


@pytest.mark.parametrize(
    "name", ["finished", "interrupted", "classic.safetensors", "grid.safetensors"]
)
def test_a_stored_model_gives_its_stored_q_values(name):
    stored = json.loads((FORMAT_1 / "q-values.json").read_text())[name]
    positions = [Position(**fields) for fields in stored["positions"]]
    np.testing.assert_allclose(load(FORMAT_1 / name).q_values(positions), stored["q"], atol=1e-4)


@pytest.mark.parametrize(("name", "steps"), [("interrupted", None), ("finished", 3200)])
def test_a_stored_run_goes_on(name, steps, tmp_path):
    folder = RunFolder(shutil.copytree(FORMAT_1 / name, tmp_path / name))
    before = folder.metrics()
    agent = train(resume=folder.path, **{"steps": steps} if steps else {})
    assert agent.moves_trained == read_toml(folder.config)["steps"] > before[-1]["moves"]
    assert folder.metrics()[: len(before)] == before


def test_a_stored_config_overrides_all_of_todays_preset():
    folder = RunFolder(FORMAT_1 / "finished")
    stored = Checkpoint.read(folder.checkpoint).settings
    assert resolve("default", read_toml(folder.config)) == stored


def test_resuming_a_finished_run_only_writes_its_files_again(tmp_path):
    folder = RunFolder(shutil.copytree(FORMAT_1 / "finished", tmp_path / "run"))
    folder.metrics_file.unlink()
    assert train(resume=folder.path).moves_trained == 1600
    assert folder.metrics() == RunFolder(FORMAT_1 / "finished").metrics()


def test_stored_records_replay_and_their_seed_gives_the_same_games(tmp_path):
    stored = list(read_records(FORMAT_1 / "games.jsonl"))
    assert all(sum(1 for _ in replay(record)) == len(record.moves) + 1 for record in stored)
    evaluate("cycle", "4x4", len(stored), record=tmp_path / "games.jsonl")
    assert list(read_records(tmp_path / "games.jsonl")) == stored


def altered(weights=None, version=1, **changes):
    tensors, note = tensor_file.read(MODEL, "model", 1)
    return b"".join(tensor_file.encode("model", version, tensors | (weights or {}), note | changes))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "truncated"),
        (lambda: MODEL.read_bytes()[:100], "truncated"),
        (lambda: MODEL.read_bytes()[:-1], "truncated"),
        (lambda: b"my notes on snakes", "not a safetensors file"),
        (lambda: safetensors.torch.save({"w": torch.zeros(2)}), "another program wrote it"),
        (lambda: MODEL.with_name("checkpoint.safetensors").read_bytes(), "checkpoint, not a model"),
        (lambda: altered(version=3), "newer format"),
        (lambda: altered(hidden=[4096] * 8), "at odds with its own metadata"),
        (lambda: altered(risk_weight=0), "at odds with its own metadata: output.bias"),
        (lambda: altered(actions=4), "at odds with its own metadata"),
        (lambda: altered({"extra": torch.zeros(1)}), "extra should be absent"),
        (lambda: altered({"output.bias": torch.full([8], torch.nan)}), "NaN"),
        (lambda: altered(level=str(MODEL)), "damaged metadata: level"),
        (lambda: altered(network="conv"), "does not suit a conv network"),
        (lambda: altered(board="99x99"), "damaged metadata"),
        (lambda: altered(dueling=None), "damaged metadata: dueling"),
        (lambda: altered(observation_version=2), "version 2 of the regions observation"),
        (lambda: altered(observation="plugin"), "--plugin"),
    ],
)
def test_a_bad_model_says_why(content, cause, tmp_path):
    (tmp_path / "bad.safetensors").write_bytes(content())
    with pytest.raises(UserError, match=cause):
        load(tmp_path / "bad.safetensors")


def test_loading_runs_no_code(tmp_path):
    marker, script = tmp_path / "ran", tmp_path / "script.py"
    script.write_text(f"open({str(marker)!r}, 'w')")

    class Touch:
        def __reduce__(self):
            return Path.touch, (marker,)

    for content in (pickle.dumps(Touch()), altered(observation=str(script), plugin=str(script))):
        (tmp_path / "model.safetensors").write_bytes(content)
        with pytest.raises(UserError):
            load(tmp_path)
    assert not marker.exists()


@pytest.mark.parametrize("name", MODELS)
def test_a_shipped_model_wins_and_its_preset_and_recipes_are_its_stages(name):
    agent = load(name)
    assert evaluate(agent, "10x10", 50).win_rate > 0.9
    recipes = sorted((Path(__file__).parents[2] / "recipes").glob(f"{name}-[2-9].toml"))
    for stage, recipe in zip(agent.stages, [{}, *map(read_toml, recipes)], strict=True):
        machine = {key: stage["settings"][key] for key in ("threads", "device", "eval_games")}
        assert validated(stage["settings"]) == resolve(name, recipe, machine)
        assert stage["moves_trained"] >= stage["settings"]["steps"]
    assert agent.track == ("raw board" if name.endswith("raw") else "searched inputs")


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("body", [((6, 6), (5, 6)), ((6, 6),)])
def test_a_shipped_model_eats_from_a_short_start_with_no_hunger_counted(name, body):
    agent, games = load(name), simulator.start_from([Position(12, 12, body, (5, 8))], 0)
    for _ in range(100):
        games["hunger"] = 0
        simulator.step(games, agent.choose(games))
    assert games["score"][0] >= 5


def test_a_model_and_its_run_hold_the_level_itself(tmp_path):
    (file := tmp_path / "maze.txt").write_text("##......\n" + "........\n" * 3)
    tiny = {"steps": 200, "games": 8, "batch_size": 8, "wrap": True}
    train("classic", tmp_path / "run", level=file, callback=lambda row: True, **tiny)
    file.unlink()
    rules = train(resume=tmp_path / "run").rules
    assert (str(rules.board), rules.walls, rules.wrap) == ("8x4", ((0, 0), (1, 0)), True)
    assert load(tmp_path / "run").rules == rules
