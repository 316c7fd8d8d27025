import json
import subprocess
import sys
import threading
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from dqn_snake import Position, UserError, evaluate, load
from dqn_snake.cli import main
from dqn_snake.evaluation import batches
from dqn_snake.evaluation.intervals import wilson_interval
from dqn_snake.evaluation.length_plot import length_figure
from dqn_snake.game.records import read_records, replay
from dqn_snake.progress import Progress

REFEREE = Path(__file__).parents[3] / "shared" / "referee.py"


class Circling:
    def act(self, positions):
        turn_right = {(0, -1): 3, (1, 0): 1, (0, 1): 2, (-1, 0): 0}
        return [turn_right[tuple(np.subtract(*p.body[:2]))] for p in positions]


def test_figures_equal_those_of_the_records_of_every_game(tmp_path):
    result = evaluate("greedy", "5x4", 300, seed=3, record=tmp_path / "games.jsonl")
    records = list(read_records(tmp_path / "games.jsonl"))
    assert [record.game for record in records] == list(range(300))
    scores = [record.score for record in records]
    wins = [len(record.moves) for record in records if record.outcome == "won"]
    assert 0 < len(wins) < 300
    assert (result.mean_score, result.win_rate) == pytest.approx((np.mean(scores), len(wins) / 300))
    assert result.mean_moves_to_win == pytest.approx(np.mean(wins))
    assert result.mean_moves_to_win_interval == pytest.approx(
        stats.ttest_1samp(wins, 0).confidence_interval()
    )
    assert result.outcomes == {k: sum(r.outcome == k for r in records) for k in result.outcomes}
    assert result.foods_by_length.sum() == sum(scores)
    for record in records[:30]:
        assert sum(1 for _ in replay(record)) == len(record.moves) + 1


def test_moves_by_length_add_up_to_the_games():
    result = evaluate("cycle", "4x4", 10)
    assert result.moves_by_length.sum() == result.mean_moves_to_win * 10
    assert result.foods_by_length.tolist() == [0] * 3 + [10] * 13 + [0]


@pytest.mark.parametrize(
    ("wins", "games", "expected"), [(0, 10, (0, 0.2775)), (7, 10, (0.3968, 0.8922))]
)
def test_the_win_rates_interval_is_wilsons(wins, games, expected):
    assert wilson_interval(wins, games) == pytest.approx(expected, abs=1e-4)


def test_a_game_does_not_depend_on_batches_or_threads(tmp_path, monkeypatch):
    evaluate("greedy", 4, 40, record=tmp_path / "a.jsonl", threads=1)
    monkeypatch.setattr(batches, "GAMES_AT_ONCE", 7)
    evaluate("greedy", 4, 40, record=tmp_path / "b.jsonl", threads=3)
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()


def test_a_networks_games_are_shared_out_alike_on_any_number_of_threads():
    agent, alone, shared = load("champion"), BytesIO(), BytesIO()
    evaluate(agent, games=100, hunger_limit=4, record=alone, threads=1)
    together = threading.Barrier(2, timeout=120)  # passed only if two batches are played at once
    met, choose = set(), agent.choose

    def choose_together(games):
        if threading.get_ident() not in met:
            met.add(threading.get_ident())
            together.wait()
        return choose(games)

    agent.choose = choose_together
    evaluate(agent, games=100, hunger_limit=4, record=shared, threads=2)
    assert alone.getvalue() == shared.getvalue()
    assert len(batches.split(1000, agent.rules.board)) == 8


def test_progress_moves_within_one_long_game(monkeypatch):
    seen = []
    monkeypatch.setattr(Progress, "reach", lambda _, done: seen.append(done))
    evaluate(load("cycle").act, 4, 1)
    assert seen == sorted(seen)
    assert (len(set(seen)), seen[-1]) == (13, pytest.approx(12 / 13))


def test_an_evaluation_shows_in_a_notebook_with_its_name_as_text():
    agent = load("random")
    agent.name = "<b>mine</b>"
    shown = evaluate(agent, 4, 3)._repr_html_()
    assert shown.startswith("<table>")
    assert "&lt;b&gt;mine" in shown


def test_on_a_level_the_lengths_end_where_it_is_full():
    result = evaluate("greedy", games=30, level="##..\n....\n....\n....\n")
    assert result.endings_by_length["won"][-1] == result.outcomes["won"] > 0
    assert len(result.foods_by_length) == 14 + 1
    assert result.mean_score_interval[1] <= 14 - 3
    assert length_figure([result]).axes[0].get_xlim() == (0, 14)


def test_a_circling_snake_starves():
    result = evaluate(Circling(), "8x8", 5)
    assert (result.outcomes["starved"], result.mean_moves_to_win) == (5, None)


def test_random_acts_on_the_position_alone():
    positions = [Position(9, 9, ((4, 4), (3, 4)), (0, 0), hunger) for hunger in range(300)]
    actions = load("random").act(positions)
    assert actions == load("random").act(positions[::-1])[::-1]
    assert stats.chisquare(np.bincount(actions, minlength=4)).pvalue > 0.01


@pytest.mark.skipif(not REFEREE.exists(), reason="the independent referee is not here")
@pytest.mark.parametrize("rules", ["--board=5x6", "--board=6x6 --level=random --wrap"])
def test_the_referee_agrees_with_eval(rules, tmp_path, capsys):
    path = str(tmp_path / "games.jsonl")
    words = f"eval random greedy champion {rules} --games=60 --json".split()
    assert main([*words, "--record", path]) == 0
    ours = capsys.readouterr().out.splitlines()
    theirs = subprocess.check_output([sys.executable, REFEREE, path], text=True).splitlines()
    assert len(ours) == 3
    for mine, judged in zip(map(json.loads, ours), map(json.loads, theirs), strict=True):
        for key in ("agent", "games", "mean_score", "win_rate", "mean_moves_to_win"):
            assert mine[key] == pytest.approx(judged[key])
        assert {k: count for k, count in mine["outcomes"].items() if count} == judged["outcomes"]


def test_eval_prints_one_table_and_a_plot(tmp_path, capsys):
    plot = tmp_path / "lengths.png"
    assert main(["eval", "cycle", "random", "--board=4", "--games=9", f"--plot={plot}"]) == 0
    _, _, cycle, random = capsys.readouterr().out.splitlines()
    assert cycle.split()[:4] == ["cycle", "4x4", "9", "13.0"]
    assert random.split()[:3] == ["random", "4x4", "9"]
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["celltree"], "Did you mean 'cell-tree'"),
        (["."], "not a run folder"),
        (["random", "--games=0"], "games must be"),
        (["random", "--games=1000001"], "1,000,000"),
        (["random", "--seed=-1"], "seed must be"),
        (["random", "--board=2x9"], "3 to 64"),
        (["random", "cycle", "--level=rooms"], "cycle"),
        (["random", "--record=model.safetensors"], ".jsonl"),
    ],
)
def test_a_mistake_exits_2_and_leaves_the_old_records(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("old.jsonl").write_text("mine")
    assert main(["eval", "--record=old.jsonl", "--force", *words]) == 2
    printed = capsys.readouterr()
    assert (cause in printed.err, printed.out) == (True, "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "format 3"),
        ({"moves": "UXD"}, "moves"),
        ({"score": 99}, "score 99"),
        ({"foods": [[2, 2]]}, "not on a free cell"),
    ],
)
def test_a_bad_record_is_refused(change, cause, tmp_path):
    path = tmp_path / "games.jsonl"
    evaluate("cycle", 4, 1, record=path)
    line = json.dumps(json.loads(path.read_text()) | change)
    path.write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    with pytest.raises(UserError, match=cause):
        list(replay(next(read_records(path))))


def test_help_and_the_game_load_no_heavy_library():
    code = """
import sys, contextlib, dqn_snake.cli
for command in dqn_snake.cli.COMMANDS:
    with contextlib.suppress(SystemExit):
        dqn_snake.cli.main([command, "--help"])
assert not {"numba", "torch", "matplotlib"} & sys.modules.keys()
dqn_snake.evaluate("random", games=2)
assert "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
