import io
import re
import sys

import pytest

from dqn_snake.cli import main
from dqn_snake.dqn.model_file import encode_model
from tests.viewer.support import recorded, untrained


def share(*words):
    return main(["share", *map(str, words)])


def test_a_whole_16x16_win_is_one_file_under_2_mb(tmp_path, capsys):
    assert share("champion", "--out", tmp_path / "win.html") == 0
    assert "champion: outcome won, score 253" in capsys.readouterr().out
    page = (tmp_path / "win.html").read_text("utf-8")
    assert len(page.encode()) < 2_000_000
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert [link for link in links if not link.startswith(("data:", "#", "?"))] == []


def test_built_in_agents_follow_a_trained_one_and_trained_ones_must_agree(tmp_path, capsys):
    models = [tmp_path / f"{side}.safetensors" for side in (4, 6)]
    for model in models:
        model.write_bytes(encode_model(untrained(board=model.stem), {}))
    assert share("cell-tree", "champion", models[0], "--out", tmp_path / "a.html") == 0
    assert "cell-tree: outcome won, score 13" in capsys.readouterr().out
    assert share(*models, "--out", tmp_path / "b.html") == 2
    assert re.search("plays 4x4.*plays 6x6", capsys.readouterr().err)
    assert share(*models, "--board", "5x5", "--out", tmp_path / "b.html") == 0


def test_a_file_is_replaced_only_when_asked_and_no_output_is_needed(tmp_path, monkeypatch):
    out, closed = tmp_path / "report.html", io.StringIO()
    out.write_bytes(b"precious")
    closed.close()
    monkeypatch.setattr(sys, "stdout", closed)
    monkeypatch.setattr(sys, "stderr", closed)
    assert share("random", "--out", out) == 2 and out.read_bytes() == b"precious"
    assert share("random", "--out", out, "--force") == 0
    assert out.read_bytes().startswith(b"<!doctype html>")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("random --out a.txt", ".html"),
        ("random --out a.html --game -1", "--game"),
        ("greedy cell-tree --out a.html --level rooms", "cell-tree cannot play a level"),
        ("games.jsonl --out a.html --game 1", "from 0 to 0"),
        ("games.jsonl --out a.html --level rooms", "its own board"),
        ("games.jsonl greedy --out a.html", "shown alone"),
        ("random " * 9 + "--out a.html", "at most 8"),
    ],
)
def test_mistakes_are_named_and_write_nothing(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    recorded(tmp_path / "games.jsonl", "greedy", "4x4", 1)
    assert share(*words.split()) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["games.jsonl"]
