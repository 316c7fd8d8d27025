"""What every command shares: its printing, and its numbers."""

import errno
import io
import os
import subprocess
import sys
from argparse import ArgumentTypeError

import pytest

from dqn_snake.cli import main
from dqn_snake.cli.game_options import count
from dqn_snake.game.records import read_records


def closed():
    (stream := io.StringIO()).close()
    return stream


class FullDisk(io.StringIO):
    def write(self, _):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Runs `eval --record` on an agent with a Chinese name. Gives the exit code."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "小蛇.py").write_text("def up(positions): return [0] * len(positions)")

    def run():
        code = main(["eval", "小蛇.py:up", "--games=3", "--record=games.jsonl"])
        assert [game.agent for game in read_records("games.jsonl")] == ["小蛇.py:up"] * 3
        return code

    return run


@pytest.mark.parametrize("stream", [None, closed()])
def test_closed_streams_lose_no_work(record, monkeypatch, stream):
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", stream)
    assert record() == 0


def test_what_the_encoding_lacks_is_escaped(record, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert record() == 0
    assert rb"\u5c0f\u86c7.py:up" in sys.stdout.buffer.getvalue()


def test_results_lost_to_a_full_disk_are_not_passed_over(record, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdout", FullDisk())
    assert record() == 2
    assert "No space left" in capsys.readouterr().err


def test_training_into_a_closed_pipe_saves_the_run_and_exits_0(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    words = "train --preset classic --board 4 --steps 1000 --set eval_games=2 --out run"
    command = [sys.executable, "-m", "dqn_snake", *words.split()]
    with os.fdopen(writer, "wb") as pipe:
        assert subprocess.run(command, stdout=pipe, stderr=pipe, cwd=tmp_path).returncode == 0
    assert (tmp_path / "run" / "model.safetensors").exists()


@pytest.mark.parametrize("text", ["1500000", "1.5e6", "15E5", "1_500_000", "1,500,000"])
def test_a_count_may_be_written_in_the_usual_ways(text):
    assert count(text) == 1_500_000


@pytest.mark.parametrize("text", ["1.5", "1,5", "1e-1", "1e999999", "nan", "inf", "", "ten"])
def test_a_count_is_a_whole_number(text):
    with pytest.raises(ArgumentTypeError):
        count(text)
