import re
import runpy
import sys
from pathlib import Path

from dqn_snake import load

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "leaderboard.py"


def test_it_states_its_protocol_and_tracks_and_skips_who_cannot_play(monkeypatch, capsys):
    words = ["--boards", "6x6", "--level", "random", "--wrap", "--games", "3"]
    monkeypatch.setattr(sys, "argv", ["leaderboard.py", *words])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    out = capsys.readouterr().out
    assert "games 0 to 2 of seed 2027" in out
    assert "### 6x6, level random, wrap" in out
    cells = [[cell.strip(" `") for cell in line.split("|")] for line in out.splitlines()]
    rows = {row[1]: row[2:4] for row in cells if len(row) > 1}
    champion = load("champion")
    moves = champion.moves_trained + champion.provenance["parent"]["moves_trained"]
    assert rows["champion"] == ["searched inputs", f"{moves:,}"]
    assert re.search(r"`champion` .* \d+ min and a GPU ", out)
    assert rows["greedy"] == rows["inputs-rule"] == ["hand-written", "-"]
    assert "Cannot play it: `cell-tree`, `cycle`." in out
