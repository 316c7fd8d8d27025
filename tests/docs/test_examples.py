import json
import re
import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch

import dqn_snake
from dqn_snake.cli import main
from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.settings import Settings
from tests.docs.support import EXAMPLES, ROOT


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


@pytest.mark.parametrize("name", ["own_reward.py", "own_inputs.py", "own_network.py"])
def test_an_agent_learns_with_a_plugin(tmp_path, capsys, name):
    run, plugin = tmp_path / "run", EXAMPLES / name
    dqn_snake.train("classic", run, plugin=plugin, steps=64_000, games=128, target_interval=20)
    assert mean_score(capsys, run, "--plugin", plugin) > 5
    needs_it = name != "own_reward.py"
    assert main(["eval", str(run), "--games", "1"]) == (2 if needs_it else 0)
    assert ("--plugin" in capsys.readouterr().err) == needs_it


def test_the_own_loss_is_log_cosh_and_does_not_overflow():
    loss = runpy.run_path(str(EXAMPLES / "own_network.py"))["loss"]
    errors = torch.tensor([-1000.0, -2.0, 0.0, 0.5])
    expected = [1000 - np.log(2), *np.log(np.cosh([-2, 0, 0.5]))]
    assert loss(errors + 3, torch.full((4,), 3.0)).tolist() == pytest.approx(expected, abs=1e-4)


def test_cartpole_is_solved(run_script):
    assert float(re.findall(r"mean ([\d.]+)", run_script(EXAMPLES / "cartpole.py", "0"))[0]) >= 475


class Treadmill(gymnasium.Env):
    """One state, which pays 1 for each move."""

    observation_space = gymnasium.spaces.Box(0, 1, (1,))
    action_space = gymnasium.spaces.Discrete(1)

    def __init__(self, terminates):
        self.terminates = terminates

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.ones(1, np.float32), {}

    def step(self, action):
        return np.ones(1, np.float32), 1.0, self.terminates, not self.terminates, {}


@pytest.mark.parametrize(("terminates", "worth"), [(True, 1), (False, 1 / (1 - 0.5))])
def test_the_loop_looks_past_a_truncation_but_not_past_a_termination(terminates, worth):
    """Learning from the restarting steps, which pay 0, would lower both values."""
    example = runpy.run_path(str(EXAMPLES / "cartpole.py"))
    spec = gymnasium.envs.registration.EnvSpec("Treadmill", lambda: Treadmill(terminates))
    small = {"steps": 400, "games": 2, "batch_size": 16, "learning_starts": 0}
    with torch_threads(1):
        network = example["dqn"](spec, Settings(**small, gamma=0.5, target_interval=5))
    q = example["q_values"](network, np.ones((1, 1), np.float32))
    assert q.item() == pytest.approx(worth, abs=0.05)


def test_optuna_prunes_a_run_that_is_saved_all_the_same(tmp_path, monkeypatch):
    import optuna

    monkeypatch.chdir(tmp_path)
    objective = runpy.run_path(str(EXAMPLES / "optuna_search.py"))["objective"]
    study = optuna.create_study(pruner=optuna.pruners.ThresholdPruner(lower=100))
    study.optimize(lambda trial: objective(trial, steps=100_000), 1)
    [trial], [run] = study.trials, Path("runs").iterdir()
    assert trial.state == optuna.trial.TrialState.PRUNED
    assert dqn_snake.load(run).moves_trained == trial.last_step < 100_000


def test_the_optuna_search_names_its_best_run(run_script):
    printed = run_script(EXAMPLES / "optuna_search.py", "1", "6400")
    [run] = Path("runs").iterdir()
    assert f"The best is {run}," in printed


def test_imitation(run_script):
    printed = run_script(EXAMPLES / "imitation.py", "10", "200")
    teacher, pupil = map(float, re.findall(r"\d+\.\d", printed))
    assert 5 < pupil < teacher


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
