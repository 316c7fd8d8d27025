"""The watch view."""

import re
from itertools import pairwise

import pytest

from dqn_snake import load
from dqn_snake.game.level import read_level
from dqn_snake.game.policy import Agent
from dqn_snake.viewer.subjects import Player
from tests.viewer.browser.support import (
    WALL,
    cells_of,
    expect,
    expect_figures,
    expect_in_window,
    expect_q_values,
    painted,
    phone,
    picture,
    played,
    until,
)
from tests.viewer.support import coarse_map_agent, untrained, wait_until


class Climber(Agent):
    name = "climber"

    def choose(self, games):
        return games["moves"].astype("int64") * 0


def test_stepping_scrubbing_and_playing_follow_the_real_game(visit):
    history = played(load("cell-tree"), "6x6", seed=4)
    last = len(history) - 1
    page = visit("cell-tree", board="6x6", seed=4)
    expect(page.locator("#all-moves")).to_have_text(f"/ {last}")
    for key, move in (("ArrowRight", 1), ("Shift+ArrowRight", 101), ("ArrowLeft", 100)):
        page.keyboard.press(key)
        expect_figures(page, history, move)

    page.keyboard.press("End")
    expect(page.locator("#outcome")).to_have_text(f"Filled the board on move {last}")
    body = history[last][2].body
    edges = [((x, y), (x + dx, y + dy)) for x, y in body[2:-2] for dx, dy in ((1, 0), (0, 1))]
    edges = [edge for edge in edges if edge[1] in body[2:-2]]
    joined = [abs(body.index(a) - body.index(b)) == 1 for a, b in edges]
    assert painted(page, 6, [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2] for a, b in edges]) == joined

    page.locator("#scrubber").fill("37")
    expect_figures(page, history, 37)
    expect(page.locator("#outcome")).to_be_empty()
    page.locator("#speed").press("Home")
    expect(page.locator("#speed-text")).to_have_text("1 move/s")
    page.locator("#speed").press("End")
    page.keyboard.press("Space")
    expect_figures(page, history, last)


def test_seed_and_board_can_be_changed_and_mistakes_are_explained(visit):
    page = visit("cell-tree")
    moves = len(played(load("cell-tree"), "16x16")) - 1
    expect(page.locator("#all-moves")).to_have_text(f"/ {moves:,}")
    page.locator("#speed").press("End")
    expect(page.locator("#speed-text")).to_have_text(f"{(moves + 5) // 10} moves/s")

    page.fill("#width", "5")
    page.fill("#height", "5")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("5x5")
    expect(page.locator("#best-score")).to_have_text("/ 253")
    expect(page.locator("#width")).to_have_value("16")  # the form tells of the game on the board
    page.click("#language")
    expect(page.locator("#notice")).to_contain_text("宽和高都必须是偶数")

    seed = 2**62 + 1  # too large for JavaScript's numbers
    for field, value in (("width", 6), ("height", 4), ("seed", seed)):
        page.fill(f"#{field}", str(value))
    page.click("#next-game")
    expect(page.locator("#seed")).to_have_value(str(seed + 1))
    expect(page.locator("#notice")).to_be_hidden()
    history = played(load("cell-tree"), "6x4", seed + 1)
    expect_figures(page, history, len(history) - 1)


def test_the_page_keeps_its_place_over_a_reload_and_between_views(visit):
    page = visit("cell-tree", board="4x4")
    for field, value in (("width", 10), ("height", 10), ("seed", 7)):
        page.fill(f"#{field}", str(value))
    page.keyboard.press("Enter")
    history = played(load("cell-tree"), "10x10", seed=7)
    expect(page.locator("#all-moves")).to_have_text(f"/ {len(history) - 1:,}")
    page.locator("#scrubber").fill("321")
    expect(page).to_have_url(re.compile("move=321"))
    page.reload()
    expect_figures(page, history, 321)
    for view in ("race", "watch"):
        page.click(f"#to-{view}")
        expect(page.locator(f".{view} #seed")).to_have_value("7")
        expect(page.locator("#height")).to_have_value("10")


def test_an_address_that_cannot_be_played_gives_way_to_the_commands_game(visit):
    page = visit("greedy", query="?level=../rooms.txt&seed=3", board="6x6")
    expect(page.locator("#notice")).to_contain_text("no built-in level '../rooms.txt'")
    expect(page.locator("#seed")).to_have_value("0")
    assert "level" not in page.url


def test_back_from_the_browsers_cache_gives_a_live_page(visit):
    page = visit("greedy", view="race", board="6x6", seed=2)
    page.evaluate("addEventListener('pageshow', (e) => (sessionStorage.cached = e.persisted))")
    page.click("#to-watch")
    expect(page.locator("#all-moves")).not_to_be_empty()
    with page.expect_event("load"):
        page.evaluate("history.back()")
    expect(page.locator("#toggle")).to_have_text("Start")
    assert page.evaluate("sessionStorage.cached") == "true"
    page.keyboard.press("ArrowUp")
    expect(page.locator("#own-lane .banner")).to_have_text("Hit the wall")
    expect(page.locator("#notice")).to_be_hidden()


def test_once_the_command_stops_no_old_thought_passes_for_a_new_one(visit, servers):
    page = visit("champion", board="6x6")
    expect(page.locator("#all-moves")).not_to_be_empty()
    page.click("#forward")
    expect(page.locator("#mind")).to_have_attribute("data-move", "1")
    plain = picture(page)
    page.click("#back")
    page.keyboard.press("o")
    expect(page.locator("#mind")).to_have_attribute("data-move", "0")
    servers.close()
    expect(page.locator("#notice")).to_contain_text("The command has stopped")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#mind")).to_contain_text("no values for this move", use_inner_text=True)
    expect(page.locator(".q")).to_have_count(0)
    assert picture(page) == plain
    expect(page.locator("#game-card[inert], #what-if[inert]")).to_have_count(2)


def test_the_networks_numbers_and_sight_are_shown(visit):
    agent = untrained("classic", "16x16")
    page = visit(Player(agent))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#mind")).to_have_attribute("data-move", "1")
    expect_q_values(page, agent, played(agent, "16x16")[1][2])
    expect(page.locator("#mind :is([data-when=value], [data-when=risk]):visible")).to_have_count(0)
    expect(page.locator(".remark", has_text="goes straight on")).to_have_count(1)
    expect(page.locator("#explanation")).to_contain_text("the way back", use_inner_text=True)

    plain = picture(page)
    page.keyboard.press("o")
    expect(page.locator("#legend li:visible .sample")).to_have_class(
        ["sample cells", "sample targets", "sample choice"]
    )
    assert picture(page) != plain
    page.click(".inputs summary")
    expect(page.locator(".input-list dt")).to_have_text(list(agent.observation.input_names))


def test_a_fatal_move_is_named_and_leaves_the_other_bars_their_scale(visit):
    agent = load("champion")
    positions = [position for *_, position in played(agent, "6x6")[:-1]]
    ranked = [sorted(set(q.tolist())) for q in agent.q_values(positions)]
    move = next(i for i, q in enumerate(ranked) if q[0] < -50 and 0.1 < q[1] < 0.9 * q[-1])
    page = visit("champion", query=f"?move={move}", board="6x6")
    expect(page.locator("#mind")).to_have_attribute("data-move", str(move))
    expect(page.locator("tbody .remark", has_text="crashes")).to_have_count(1)
    shares = page.locator("tbody .gauge").evaluate_all(
        "bars => bars.map((bar) => Number(bar.style.getPropertyValue('--share')))"
    )
    assert sorted(shares) == pytest.approx([0, ranked[move][1] / ranked[move][2], 1], abs=0.01)
    explanation = page.locator("#explanation").inner_text()
    assert all(words in explanation for words in ("own turns", "penalty for risk", "dying", "mean"))


@pytest.mark.parametrize("size", [(390, 720), (844, 390)])
def test_a_phone_holds_the_board_its_controls_and_its_legend(visit, size):
    page = visit(
        Player(untrained(board="16x16")), phone(*size, locale="zh-CN", color_scheme="dark")
    )
    page.evaluate("""() => {
        const pens = CanvasRenderingContext2D.prototype, fill = pens.fillText;
        pens.fillText = function (...words) {
            const size = parseFloat(this.font.match(/[\\d.]+px/)) * this.getTransform().a;
            window.labelPixels = size / devicePixelRatio;
            fill.apply(this, words);
        };
    }""")
    page.tap("#overlay")
    expect(page.locator("#legend li:visible .sample")).to_have_count(4)
    expect(page.locator("#legend li:has(.choice)")).to_have_text("它选择的下一步")
    until(page, "window.labelPixels >= 11")
    expect_in_window(page, "#board", "#transport", ".legend")
    expect(page.locator("html")).to_have_css("background-color", "rgb(8, 13, 23)")


def test_the_blocks_of_a_coarse_map_are_drawn_and_explained(visit):
    page = visit(Player(coarse_map_agent("12x12")))
    plain = picture(page)
    page.keyboard.press("o")
    expect(page.locator("#legend li:visible").first).to_contain_text("3×3 blocks")
    wait_until(lambda: picture(page) != plain)


def test_the_ending_does_not_hide_a_crash_at_the_top(visit):
    page = visit(Player(Climber()), board="6x6")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#outcome")).to_have_text("Hit the wall on move 4")
    board, banner = (page.locator(part).bounding_box() for part in ("#board", "#outcome"))
    assert banner["y"] >= board["y"] + board["height"]
    expect(page.locator("#board-key li:visible").last).to_contain_text("Crash")


def test_the_menus_offer_levels_wrap_and_other_agents(visit):
    page = visit("cell-tree", board="6x6")
    page.select_option("#level", "rooms")
    expect(page.locator("#notice")).to_contain_text("cell-tree cannot play a level")
    expect(page.locator("#level")).to_have_value("none")
    page.select_option("#agent", "greedy")
    expect(page.locator("#agent-name")).to_have_text("greedy")
    page.select_option("#level", "rooms")
    expect(page.locator("#width")).to_be_disabled()
    expect(page.locator("#best-score")).to_have_text(f"/ {253 - len(read_level('rooms').walls)}")
    assert cells_of(WALL, page, 16) == set(read_level("rooms").walls)


def test_a_snake_is_drawn_across_edges_that_wrap(visit):
    history = played(load("greedy"), "6x6", wrap=True)

    def jumps(body):
        return [(a, b) for a, b in pairwise(body) if abs(a[0] - b[0]) + abs(a[1] - b[1]) > 1]

    move = next(i for i, (*_, at) in enumerate(history) if len(jumps(at.body[1:-2])) > 1)
    page = visit("greedy", query=f"?move={move}", board="6x6", wrap=True)
    expect_figures(page, history, move)
    position, cells = history[move][2], [(x, y) for x in range(6) for y in range(6)]
    drawn = painted(page, 6, [(x + 0.1, y + 0.1) for x, y in cells])
    assert drawn == [cell in (*position.body, position.food) for cell in cells]
    for (x, y), (far_x, far_y) in jumps(position.body[1:-2]):
        assert painted(page, 6, [(x - (far_x - x) * 0.09, y - (far_y - y) * 0.09)]) == [True]
    expect(page.locator("#board-key [data-when=wrap]")).to_be_visible()
