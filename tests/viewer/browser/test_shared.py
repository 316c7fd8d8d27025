"""The single file, from disk and inside a notebook's frame."""

import pytest

from dqn_snake import Position, load
from dqn_snake.cli import main
from dqn_snake.viewer.archive import CHUNK_MOVES
from dqn_snake.viewer.notebook import show
from tests.viewer.browser.support import (
    FOOD,
    WALL,
    cells_of,
    expect,
    expect_figures,
    expect_in_window,
    expect_q_values,
    phone,
    picture,
    played,
)
from tests.viewer.support import Circler, recorded, wait_until


@pytest.fixture
def shared(open_page, tmp_path):
    def share_and_open(*words, device=()):
        assert main(["share", *map(str, words), "--out", str(tmp_path / "game.html")]) == 0
        return open_page((tmp_path / "game.html").as_uri(), device)

    return share_and_open


def test_a_shared_game_plays_from_disk_with_each_moves_values(shared):
    agent = load("champion")
    history = played(agent, "8x8", seed=3)
    page = shared("champion", "--board", "8x8", "--seed", "3")
    expect(page.locator("#all-moves")).to_have_text(f"/ {len(history) - 1}")
    expect(page.locator("#caption")).to_have_text("8×8 · game 0 of seed 3")
    for move in (1, CHUNK_MOVES - 1, CHUNK_MOVES, len(history) - 2):
        page.locator("#scrubber").fill(str(move))
        expect_figures(page, history, move)
        expect(page.locator("#mind")).to_have_attribute("data-move", str(move))
        expect_q_values(page, agent, history[move][2])
    plain = picture(page)
    page.keyboard.press("o")
    wait_until(lambda: picture(page) != plain)
    page.click("#language")
    page.keyboard.press("Space")
    expect(page.locator("#outcome")).to_contain_text("填满棋盘")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(8, 13, 23)")
    expect(page.locator(":is(#views, #what-if, #game-card):visible")).to_have_count(0)


def test_agents_play_one_game_side_by_side_on_a_phone(shared):
    histories = [played(load(name), "6x6", wrap=True) for name in ("champion", "random")]
    page = shared("champion", "random", "--board", "6x6", "--wrap", device=phone())
    expect(page.locator(".name")).to_have_text(["champion", "random"])
    page.locator("#scrubber").fill("9")
    expect_q_values(page, load("champion"), histories[0][9][2])
    page.locator("#scrubber").press("End")
    expect(page.locator(".score")).to_have_text([str(history[-1][0]) for history in histories])
    expect(page.locator(".lane .banner:empty")).to_have_count(0)
    expect_in_window(page, ".lane >> nth=0", ".lane >> nth=1", "#transport")


def test_the_name_in_a_shared_record_stays_text(shared, tmp_path):
    agent = Circler()
    agent.name = '</script><!-- <img src="icon.svg"> &amp; \\1 {score} 蛇'
    recorded(tmp_path / "games.jsonl", agent, "4x4", 2)
    page = shared(tmp_path / "games.jsonl", "--game", "1")
    expect(page.locator("#agent-name")).to_have_text(agent.name)
    expect(page.locator("#caption")).to_contain_text("game 1 of seed 0")
    assert page.locator("img").count() == 1  # the page's own icon


def test_games_and_positions_play_in_a_notebooks_frames(open_page, tmp_path):
    agent = load("champion")
    position = Position(6, 6, ((2, 2), (1, 2)), (4, 4), hunger=7, walls=((0, 0), (1, 0)))
    outputs = [
        show(position),
        show(position, agent),
        show(Position(6, 6, ((2, 2),), (4, 4)), agent),
    ]
    notebook = tmp_path / "notebook.html"
    notebook.write_text("".join(shown._repr_html_() for shown in outputs), encoding="utf-8")
    page = open_page(notebook.as_uri(), {"viewport": {"width": 800, "height": 1900}})
    still, playing, lone_head = page.main_frame.child_frames
    expect(still.locator("#hunger")).to_have_text("7")
    expect(still.locator("#transport")).to_be_hidden()
    assert (cells_of(WALL, still, 6), cells_of(FOOD, still, 6)) == ({(0, 0), (1, 0)}, {(4, 4)})
    expect_q_values(playing, agent, position)
    for part in ("#board", "#transport", "#mind table"):
        box = playing.locator(part).evaluate("part => part.getBoundingClientRect().bottom")
        assert box <= playing.evaluate("innerHeight")
    lone_head.locator("#scrubber").press("End")
    expect(lone_head.locator("#outcome")).not_to_be_empty()
