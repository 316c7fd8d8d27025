"""A resumed run is the unbroken one, on every path of the learner and from every format."""

import shutil
from pathlib import Path

import pytest
import torch

from dqn_snake import UserError, load
from dqn_snake.cli import main
from dqn_snake.dqn import tensor_file
from dqn_snake.settings import read_toml, resolve
from dqn_snake.training.checkpoint import Checkpoint
from dqn_snake.training.folder import RunFolder
from tests.training.support import results, resume, train

# Written by release 0.3.0, with the files that it ended on when it resumed them itself.
RELEASED = Path(__file__).parents[1] / "fixtures" / "config-2"


def stop_at(moves):
    return lambda row: row["moves"] >= moves


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("default", {}),
        ("default", {"level": "random", "wrap": True, "board": 8, "observation": "raw"}),
        ("raw", {"level": "random", "wrap": True, "board": 8}),
        ("classic", {"rewind": 0}),
        ("rainbow", {"prioritized": True}),
        ("cnn", {"channels": 4, "noisy": True, "atoms": 5}),
    ],
)
def test_a_run_stopped_on_two_threads_ends_as_an_unbroken_one_on_one(tmp_path, preset, changes):
    changes = {"steps": 1200, "replay_size": 400, "prioritized": False} | changes
    train(tmp_path / "whole", preset, threads=1, **changes)
    stopped = train(tmp_path / "broken", preset, threads=2, callback=stop_at(640), **changes)
    assert stopped.moves_trained == 640
    resume(tmp_path / "broken")
    assert results(tmp_path / "broken") == results(tmp_path / "whole")


@pytest.mark.parametrize("name", ["default", "classic"])
def test_an_unfinished_run_of_format_1_ends_where_its_release_ended(tmp_path, name):
    folder = RunFolder(shutil.copytree(RELEASED / name, tmp_path / name))
    assert resolve("cnn", read_toml(folder.config)) == Checkpoint.read(folder.checkpoint).settings
    before = load(folder.path).network.state_dict()
    resume(folder.path, callback=stop_at(440))  # by way of today's format
    assert tensor_file.read(folder.checkpoint, "checkpoint", 2)[1]["format"] == 2
    ours = resume(folder.path).network.state_dict()
    theirs = load(RELEASED / f"{name}-at-the-end.safetensors").network.state_dict()
    assert max((theirs[key] - before[key]).abs().max() for key in theirs) > 2e-3
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    rows = folder.metrics()
    folder.metrics_file = RELEASED / f"{name}-at-the-end.csv"
    for ours_row, theirs_row in zip(rows, folder.metrics(), strict=True):
        rounded = {"seconds": 0, "loss": pytest.approx(theirs_row["loss"] or 0, rel=1e-3)}
        assert ours_row | {"seconds": 0, "loss": ours_row["loss"] or 0} == theirs_row | rounded


def test_a_run_killed_between_its_first_two_files_goes_on(tmp_path):
    train(tmp_path, steps=320, callback=stop_at(1))
    RunFolder(tmp_path).config.unlink()
    assert resume(tmp_path).moves_trained == read_toml(RunFolder(tmp_path).config)["steps"] == 320


def test_snapshots_of_training_that_was_lost_are_dropped(tmp_path):
    folder = RunFolder(tmp_path)
    train(tmp_path, callback=stop_at(320))
    shutil.copy(folder.model, folder.snapshot(2800))
    resume(tmp_path, steps=480)
    assert folder.snapshots()[-1][0] == 480


def test_too_few_more_steps_to_learn_from_are_refused(tmp_path):
    before = train(tmp_path, steps=320).network.output.weight
    with pytest.raises(UserError, match=r"nothing would be learned.*more than 432"):
        resume(tmp_path, steps=432)
    assert not torch.equal(resume(tmp_path, steps=433).network.output.weight, before)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_gpu_run_goes_on_without_one(tmp_path, capsys):
    folder = RunFolder(tmp_path)
    train(tmp_path, steps=320, callback=stop_at(160))
    folder.config.write_text(folder.config.read_text().replace('"cpu"', '"cuda"'))
    assert main(["train", "--resume", str(tmp_path)]) == 2
    assert "--device cpu" in capsys.readouterr().err
    assert main(["train", "--resume", str(tmp_path), "--device", "cpu"]) == 0
    assert Checkpoint.read(folder.checkpoint).finished
