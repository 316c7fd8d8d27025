"""Learning happens, in seconds."""

import pytest
import torch

from dqn_snake import evaluate, load, train
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import resolve
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer
from tests.training import support

QUICK = {
    "games": 64,
    "batch_size": 128,
    "target_interval": 10,
    "gamma": 0.8,
    "hidden": 64,
    "learning_rate": 5e-3,
}


@pytest.mark.parametrize(
    ("preset", "changes", "least"),
    [
        ("classic", {"steps": 400_000}, 10),
        ("rainbow", {"steps": 60_000, "board": 6} | QUICK, 5),
        ("default", {"steps": 100_000, "board": 6}, 20),  # classic gets to about 15
        ("cnn", {"steps": 40_000, "board": 4, "channels": 8, "hidden": 32}, 5),
    ],
)
def test_a_preset_learns_to_eat(preset, changes, least):
    settings = resolve(preset, changes, {"threads": 1})
    trainer = Trainer(settings, task_for(settings, Plugin()))
    assert evaluate(trainer.agent(), games=20).mean_score < 1.5
    for _ in trainer.rounds():
        pass
    assert evaluate(trainer.agent(), games=20).mean_score > least


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_run_gives_a_model_that_plays_on_the_cpu(tmp_path):
    train(out=tmp_path, device="cuda", board=6, steps=500_000, prioritized=True)
    assert evaluate(load(tmp_path), games=20).mean_score > 15


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_run_resumes_exactly_on_other_threads(tmp_path):
    preset, changes = "default", {"device": "cuda", "steps": 1200}
    support.train(tmp_path / "whole", preset, threads=1, **changes)
    stop = lambda row: row["moves"] >= 640  # noqa: E731
    support.train(tmp_path / "broken", preset, threads=3, callback=stop, **changes)
    support.resume(tmp_path / "broken")
    assert support.results(tmp_path / "broken") == support.results(tmp_path / "whole")
