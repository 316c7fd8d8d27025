import json
import runpy
import sys
from pathlib import Path

import pytest

import dqn_snake
from dqn_snake.cli import main
from dqn_snake.dqn.hardware import torch_threads

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def run_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run_script(path, *words):
        monkeypatch.setattr(sys, "argv", [str(path), *words])
        with torch_threads(1):
            runpy.run_path(str(path), run_name="__main__")
        return capsys.readouterr().out

    return run_script


def mean_score(capsys, *words):
    capsys.readouterr()
    assert main(["eval", *map(str, words), "--games", "20", "--json"]) == 0
    return json.loads(capsys.readouterr().out)["mean_score"]


def test_own_policy(capsys):
    assert mean_score(capsys, EXAMPLES / "own_policy.py:hungry") > 15


@pytest.mark.parametrize("name", ["own_reward.py", "own_inputs.py"])
def test_an_agent_learns_with_a_plugin(tmp_path, capsys, name):
    run, plugin = tmp_path / "run", EXAMPLES / name
    dqn_snake.train("classic", run, plugin=plugin, steps=200_000, target_interval=20)
    assert mean_score(capsys, run, "--plugin", plugin) > 5
    needs_it = name == "own_inputs.py"
    assert main(["eval", str(run), "--games", "1"]) == (2 if needs_it else 0)
    assert ("--plugin" in capsys.readouterr().err) == needs_it


def test_own_game_loop(run_script):
    assert "256 of 256" in run_script(EXAMPLES / "own_game_loop.py", "cell-tree")


def test_ppo(run_script, capsys):
    run_script(EXAMPLES / "ppo.py", "20000")
    assert mean_score(capsys, EXAMPLES / "ppo.py:Trained") > 1
    with pytest.raises(SystemExit, match="exists"):
        run_script(EXAMPLES / "ppo.py")


def test_the_leaderboard_ranks_by_wins_and_then_by_moves(run_script):
    agents = ["random", "cycle", "cell-tree"]
    page = run_script(
        ROOT / "benchmarks/leaderboard.py", *agents, "--boards", "6x6", "--games", "9"
    )
    assert page.split("`")[1::2] == agents[::-1]
