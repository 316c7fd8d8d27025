import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from dqn_snake import load, progress
from dqn_snake.board import Rules
from dqn_snake.cli import main
from dqn_snake.game.drawing import FOOD, HEAD, WALL
from dqn_snake.viewer.film import Film, chosen_moves
from dqn_snake.viewer.matches import AgentMatch
from tests.viewer.support import Circler, recorded


def gif(agent, out, *options):
    return main(["gif", str(agent), "--out", str(out), *options])


def cells(frame, width, height, size):
    """The colour at the middle of each [y, x], for a board that fills the picture's width."""
    pixels = np.asarray(frame.convert("RGB")).astype(int)
    margin = (frame.width - width * size) // 2
    board = pixels[-margin - height * size : -margin, margin:-margin]
    return board[size // 2 :: size, size // 2 :: size]


def test_a_whole_16x16_win_is_under_3_mb(tmp_path, capsys):
    assert gif("cell-tree", tmp_path / "win.gif") == 0
    assert "won, score 253" in capsys.readouterr().out
    assert (tmp_path / "win.gif").stat().st_size < 3_000_000
    with Image.open(tmp_path / "win.gif") as animation:
        assert animation.info["loop"] == 0 and animation.n_frames > 1000
        animation.seek(animation.n_frames - 1)
        assert (cells(animation, 16, 16, 24).max(axis=-1) > 150).all()


def test_each_decoded_frame_shows_its_move(tmp_path):
    assert gif("greedy", tmp_path / "game.gif", "--board", "7x3", "--seed", "3") == 0
    match = AgentMatch.dealt(load("greedy"), Rules.of("7x3"), seed=3)
    with Image.open(tmp_path / "game.gif") as animation:
        for frame in ImageSequence.Iterator(animation):
            colours, position = cells(frame, 7, 3, 48), match.position
            found = [
                {(x, y) for y, x in np.argwhere(mask).tolist()}
                for mask in (
                    np.abs(colours - HEAD).max(axis=-1) < 20,
                    np.abs(colours - FOOD).max(axis=-1) < 20,
                    colours.max(axis=-1) > 150,
                )
            ]
            food = {position.food} - {None}
            assert found == [{position.body[0]}, food, {*position.body, *food}]
            if not match.outcome:
                match.advance()
        assert match.outcome and animation.n_frames == match.read("moves") + 1


def test_a_record_gives_the_same_animation_as_its_agent(tmp_path):
    recorded(tmp_path / "games.jsonl", "greedy", "4x4", 3)
    gif(tmp_path / "games.jsonl", tmp_path / "a.gif", "--game", "2")
    gif("greedy", tmp_path / "b.gif", "--game", "2", "--board", "4x4")
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_walls_and_wrap_are_drawn_as_in_the_record(tmp_path):
    (record,) = recorded(tmp_path / "games.jsonl", "greedy", "8x8", 1, level="random", wrap=True)
    quick = ["--seconds", "2"]
    gif(tmp_path / "games.jsonl", tmp_path / "a.gif", *quick)
    gif("greedy", tmp_path / "b.gif", "--board", "8x8", "--level", "random", "--wrap", *quick)
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()
    with Image.open(tmp_path / "a.gif") as animation:
        for frame in ImageSequence.Iterator(animation):
            walls = np.argwhere(np.abs(cells(frame, 8, 8, 48) - WALL).max(axis=-1) < 12)
            assert {(x, y) for y, x in walls.tolist()} == set(record.walls)


def test_playing_and_drawing_both_show_progress(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(progress._Lines, "seconds_between", 0)
    assert gif("cell-tree", tmp_path / "a.gif", "--board", "6x6", "--seconds", "1") == 0
    told = capsys.readouterr().err
    assert "Playing cell-tree" in told and "move 64" in told and "Drawing" in told


def test_a_circling_snake_starves():
    assert Film(AgentMatch.dealt(Circler(), Rules.of("8x8"), seed=0)).ending.outcome == "starved"


@given(st.lists(st.integers(2, 255), min_size=1, max_size=300), st.integers(1, 100))
def test_the_chosen_moves_start_at_the_start_and_fit(lengths, most):
    moves = chosen_moves(np.array(sorted(lengths), np.int16), 256, most)
    assert moves[0] == 0 and moves[-1] < len(lengths) and (np.diff(moves) > 0).all()
    assert min(most, len(lengths)) - 1 <= len(moves) <= most


def test_a_file_is_replaced_only_when_asked(tmp_path, capsys):
    out = tmp_path / "mine.gif"
    out.write_bytes(b"precious")
    assert gif("random", out) == 2
    assert "--force" in capsys.readouterr().err and out.read_bytes() == b"precious"
    assert gif("random", out, "--force", "--board", "3x3") == 0
    assert out.read_bytes().startswith(b"GIF89a")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.mp4", [], ".gif"),
        ("a.gif", ["--seconds", "0"], "--seconds"),
        ("a.gif", ["--cell-size", "0"], "--cell-size"),
        ("a.gif", ["--game", "-1"], "--game"),
        ("a.gif", ["--board", "2x2"], "3 to 64"),
    ],
)
def test_mistakes_are_named_and_write_nothing(name, options, cause, tmp_path, capsys):
    assert gif("random", tmp_path / name, *options) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
