"""Runs repeat exactly, survive interruption, and never harm what is there."""

import errno
import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
import torch

import dqn_snake
from dqn_snake import UserError
from dqn_snake.cli import main
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import read_toml, resolve
from dqn_snake.training import recorder
from dqn_snake.training.checkpoint import Checkpoint
from dqn_snake.training.folder import RunFolder
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer
from tests.training.support import FLAGS, SMALL, interrupt_at, results, resume, train


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken")
    train(path)
    return path


def test_a_run_folder_has_its_files_and_another_seed_other_weights(unbroken, tmp_path):
    folder = RunFolder(unbroken)
    assert folder.curves.stat().st_size
    assert [row["moves"] for row in folder.metrics()][49::50] == [2000, 4000]
    assert resolve("classic", read_toml(folder.config)) == resolve("default", SMALL)
    train(tmp_path, seed=1)
    assert results(tmp_path)[0] != results(unbroken)[0]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_one_thread_gives_the_weights_of_two(tmp_path, precision):
    for threads in (1, 2):
        train(tmp_path / str(threads), threads=threads, precision=precision)
    assert results(tmp_path / "1") == results(tmp_path / "2")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_equals_an_unbroken_one(unbroken, tmp_path, monkeypatch, number):
    interrupt_at(monkeypatch, (48, 592, 2512), number)
    with pytest.raises(KeyboardInterrupt, match=r"Saved at move 48.*--resume"):
        train(tmp_path)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            resume(tmp_path)
    resume(tmp_path)
    assert results(tmp_path) == results(unbroken)


# Imports once, then forks a trainer for each line of input, so twenty deaths cost one start-up.
_FORKER = """
import os, sys
from dqn_snake.cli import main
from dqn_snake.evaluation import scoring
from dqn_snake.training import recorder
recorder.curves_png = lambda rows, _: b""
after_round = recorder.Recorder.after_round
def announce(self):
    recorder.Recorder.after_round = after_round
    after_round(self)
    self._await_landing()
    print(os.getpid(), flush=True)
stdout, sys.stdout = sys.stdout, sys.stderr
main(sys.argv[1:])  # loads the kernels
sys.stdout = stdout
recorder.CHECKPOINT_SECONDS = recorder.MODEL_SECONDS = 0
recorder.Recorder.after_round = announce
for line in sys.stdin:
    if not os.fork():
        os._exit(main(line.rstrip("\\n").split("\\t")))
    print("ended", os.wait()[1], flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks after importing PyTorch")
def test_a_run_killed_at_twenty_moments_equals_an_unbroken_one(unbroken, tmp_path_factory):
    tmp_path, warm_up = tmp_path_factory.mktemp("killed"), tmp_path_factory.mktemp("warm-up")
    first = ["train", *FLAGS, "--steps=160", f"--out={warm_up}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    rng, command = random.Random(0), ["train", *FLAGS, "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-c", _FORKER, *first], **pipes) as forker:
        for _ in range(20):
            print(*command, sep="\t", file=forker.stdin, flush=True)
            trainer = int(forker.stdout.readline())
            time.sleep(rng.uniform(0, 0.03))  # it saves after every round, so most land in a write
            os.kill(trainer, signal.SIGKILL)
            assert forker.stdout.readline() == f"ended {signal.SIGKILL.value}\n"
            moves = [row["moves"] for row in RunFolder(tmp_path).metrics()]
            assert moves == [row["moves"] for row in results(unbroken)[1]][: len(moves)]
            command = ["train", "--resume", str(tmp_path)]
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).moves >= 20 * 16
    resume(tmp_path)
    assert results(tmp_path) == results(unbroken)
    assert not list(tmp_path.rglob("*.partial"))


def test_a_fresh_process_gives_the_same_weights(unbroken, tmp_path):
    command = [sys.executable, "-m", "dqn_snake", "train", *FLAGS, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"dqn-snake watch {tmp_path}" in done.stdout
    assert results(tmp_path) == results(unbroken)
    assert RunFolder(tmp_path).curves.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("good_writes", [2, 3, 40])
def test_a_full_disk_stops_the_run_and_it_resumes(unbroken, tmp_path, monkeypatch, good_writes):
    writes = itertools.count()

    def fsync(_):
        if next(writes) >= good_writes:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(UserError, match=r"No space left.*--resume"):
            train(tmp_path)
    assert not list(tmp_path.rglob("*.partial"))
    resume(tmp_path)
    assert results(tmp_path) == results(unbroken)


def test_a_checkpoint_that_fails_to_reach_the_disk_stops_the_run(unbroken, tmp_path, monkeypatch):
    landings = itertools.count()

    def fsync(_):
        if threading.current_thread() is not threading.main_thread() and next(landings) == 30:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        patch.setattr(recorder, "CHECKPOINT_SECONDS", 0)
        with pytest.raises(UserError, match=r"No space left.*--resume"):
            train(tmp_path)
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).moves == 30 * 16
    assert not list(tmp_path.rglob("*.partial"))
    resume(tmp_path)
    assert results(tmp_path) == results(unbroken)


def test_a_folder_that_turns_read_only_stops_the_run_which_is_saved_elsewhere(
    unbroken, tmp_path, monkeypatch, rescues
):
    def lock_the_folder(row):
        """Patched, since root may write anywhere."""
        real_open, real_access = Path.open, os.access

        def refusing(path, mode="r", *words, **options):
            if "w" in mode and tmp_path in path.parents:
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return real_open(path, mode, *words, **options)

        if row["moves"] == 400:
            monkeypatch.setattr(Path, "open", refusing)
            monkeypatch.setattr(os, "access", lambda p, how: p != tmp_path and real_access(p, how))

    with pytest.raises(UserError, match=r"is read-only\. The run is saved at move 448 in"):
        train(tmp_path, callback=lock_the_folder)
    [saved] = rescues.iterdir()
    resume(saved)
    assert results(saved)[:2] == results(unbroken)[:2]


def test_a_file_managers_litter_does_not_fill_a_folder(tmp_path):
    (tmp_path / ".DS_Store").touch()
    assert main(["train", *FLAGS, "--steps", "1.6e2", "--out", str(tmp_path)]) == 0


def test_a_closed_pipe_loses_no_work(tmp_path):
    command = [sys.executable, "-m", "dqn_snake", "train", *FLAGS, "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).finished


def hold_open(monkeypatch, blocked):
    replace = Path.replace

    def windows_replace(self, target):
        if blocked(target.name):
            raise PermissionError(errno.EACCES, "in use by another process")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", windows_replace)
    monkeypatch.setattr(recorder, "_SECONDS_BETWEEN_TRIES", 0)


def test_files_held_open_for_a_while_lose_nothing(unbroken, tmp_path, monkeypatch):
    tries = itertools.count()
    hold_open(monkeypatch, lambda name: name[0] in "m" and next(tries) < 105)
    train(tmp_path)
    assert results(tmp_path) == results(unbroken)


def test_a_checkpoint_held_open_for_a_while_catches_up(tmp_path, monkeypatch):
    tries = itertools.count()
    hold_open(monkeypatch, lambda name: name.startswith("checkpoint") and 0 < next(tries) < 6)
    monkeypatch.setattr(recorder, "CHECKPOINT_SECONDS", 0)
    train(tmp_path, steps=160)
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).finished


def test_a_file_held_open_to_the_end_is_named_and_can_be_made_again(
    unbroken, tmp_path, monkeypatch, capsys
):
    with monkeypatch.context() as patch:
        hold_open(patch, lambda name: name == "metrics.csv")
        train(tmp_path)
    assert "metrics.csv could not be replaced" in capsys.readouterr().err
    resume(tmp_path)
    assert results(tmp_path) == results(unbroken)


def test_training_further_keeps_the_earlier_model_and_resumes_too(tmp_path, monkeypatch):
    for name in ("whole", "broken"):
        train(tmp_path / name, steps=1600)
    folder = RunFolder(tmp_path / "whole")
    first_model, first_rows = folder.model.read_bytes(), folder.metrics()
    assert b"actor/" not in folder.checkpoint.read_bytes()
    with pytest.raises(UserError, match="more than the 1,600 moves"):
        resume(folder.path, steps=800)

    resume(folder.path, steps=3200)
    assert folder.snapshot(1600).read_bytes() == first_model != folder.model.read_bytes()
    assert folder.metrics()[:100] == first_rows
    assert folder.metrics()[100]["learning_rate"] == resolve().learning_rate / 2
    assert (folder.metrics()[-1]["moves"], read_toml(folder.config)["steps"]) == (3200, 3200)

    interrupt_at(monkeypatch, (2000,))
    with pytest.raises(KeyboardInterrupt):
        resume(tmp_path / "broken", steps=3200)
    resume(tmp_path / "broken")
    assert results(tmp_path / "broken") == results(folder.path)


def test_nothing_that_exists_is_overwritten(unbroken, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    before = results(unbroken)
    cases = {
        unbroken: "already holds a run",
        tmp_path: "other files",
        tmp_path / "notes.txt": "is a file",
    }
    for out, cause in cases.items():
        with pytest.raises(UserError, match=cause):
            train(out)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    assert results(unbroken) == before


def test_runs_started_together_get_their_own_folders(tmp_path):
    assert len({RunFolder.new_under(tmp_path, "default").path for _ in range(3)}) == 3


def test_a_second_process_cannot_write_the_folder(unbroken):
    folder = RunFolder(unbroken)
    with folder.locked():
        assert folder.is_training()
        command = [sys.executable, "-m", "dqn_snake", "train", "--resume", unbroken]
        done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "another process is training" in done.stderr) == (2, True)
    assert not folder.is_training()


def test_an_edited_config_or_lost_checkpoint_does_not_change_the_run(tmp_path):
    train(tmp_path, steps=160)
    folder, before = RunFolder(tmp_path), results(tmp_path)
    folder.config.write_text(folder.config.read_text().replace("seed = 0", "seed = 5"))
    with pytest.raises(UserError, match="seed = 5, but the run was trained with 0"):
        resume(tmp_path)
    folder.checkpoint.unlink()
    with pytest.raises(UserError, match=r"checkpoint\.safetensors is missing"):
        resume(tmp_path)
    assert results(tmp_path) == before


def test_divergence_stops_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    after_round = recorder.Recorder.after_round

    def poisoning(self):
        if self.trainer.moves == 160:
            self.trainer.learner.online.output.bias.data[0] = torch.nan
        return after_round(self)

    monkeypatch.setattr(recorder, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(recorder.Recorder, "after_round", poisoning)
    with pytest.raises(UserError, match=r"diverged at move 160.*last good checkpoint"):
        train(tmp_path)
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).moves == 144
    assert dqn_snake.load(tmp_path).moves_trained == 144


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            [
                "--set",
                "replay_size=100000000",
                "--board",
                "64",
                "--preset",
                "classic",
                "--set",
                "observation=grid",
            ],
            "GB of memory",
        ),
        (["--set", "hidden=4096,4096,4096,4096,4096"], "the limit is 50,000,000"),
        (["--set", "gamma"], "KEY=VALUE"),
        (["--device", "mps"], "on a Mac, use cpu"),
        (["--set", "network=conv"], "needs observation grid"),
        (["--preset", "cnn", "--set", "channels=4096,4096"], "the limit is 50,000,000"),
        (["--level", "absent.txt"], "absent.txt"),
        (["--preset", "clasic"], "Did you mean 'classic'"),
        (["--config", "absent.toml"], "cannot read absent.toml"),
        (["--resume", "absent"], "not a run folder"),
        (["--resume", "absent", "--seed", "1"], "takes no --seed"),
        (["--set", "observation=plugin"], "--plugin"),
    ],
)
def test_a_mistake_exits_2_before_any_folder_is_made(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["train", *words]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_flags_beat_the_file_which_beats_the_preset(tmp_path):
    file, out = tmp_path / "c.toml", tmp_path / "run"
    file.write_text("gamma = 0.5\nseed = 1\ndouble = true\nn_step = 2\n")
    words = [
        "--config",
        str(file),
        *FLAGS,
        "--set=n_step=3",
        "--steps=160",
        "--seed=2",
        "--no-double",
    ]
    assert main(["train", *words, "--out", str(out)]) == 0
    config = read_toml(out / "config.toml")
    wanted = {"dueling": True, "gamma": 0.5, "seed": 2, "double": False, "n_step": 3, "steps": 160}
    assert {key: config[key] for key in wanted} == wanted


def test_tensorboard_gets_the_metrics(tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    train(tmp_path, steps=320, tensorboard=True)
    logged = events.EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("loss")
    rows = [row for row in RunFolder(tmp_path).metrics() if row["loss"]]
    assert [event.value for event in logged] == pytest.approx([row["loss"] for row in rows])


def test_memory_is_level_over_ten_buffer_lengths():
    settings = resolve(
        "default",
        {"steps": 600_000, "replay_size": 50_000, "board": 6, "hidden": 8, "batch_size": 64},
        {"games": 384, "optimizer": "adam", "threads": 1},
    )
    trainer, used = Trainer(settings, task_for(settings, Plugin())), []
    for _ in trainer.rounds():
        if trainer.moves > 100_000:
            used.append(psutil.Process().memory_info().rss)
    assert max(used) - used[0] < 20e6  # the moves that passed through take over 200 MB
