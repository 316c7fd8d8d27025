"""Questions that the page asks of an agent."""

from dataclasses import replace

from dqn_snake import load
from dqn_snake.board import Rules
from tests.viewer.browser.support import (
    FOOD,
    WALL,
    cells_of,
    drag_finger,
    expect,
    expect_figures,
    expect_q_values,
    phone,
    played,
    point_of,
)
from tests.viewer.support import wait_until


def test_the_food_is_moved_and_a_move_forced_and_the_real_game_is_kept(visit):
    agent = load("champion")
    history = played(agent, "6x6")
    position = history[20][2]
    page = visit("champion", query="?move=20", board="6x6")
    expect_q_values(page, agent, position)
    free = next(
        (x, y) for x in (0, 5) for y in (0, 5) if (x, y) not in (*position.body, position.food)
    )
    page.click("[data-tool=food]")
    page.mouse.click(*point_of(page, 6, position.body[1]))  # not a free cell, so nothing happens
    page.mouse.click(*point_of(page, 6, free))
    expect(page.locator("#timeline-note")).to_have_text("What if: changed at move 20")
    expect_q_values(page, agent, replace(position, food=free))
    assert cells_of(FOOD, page, 6) == {free}

    page.click("[data-tool=force]")
    expect(page.locator("#forced-moves button:enabled")).to_have_count(3)
    for _ in range(6):  # which is more than any straight line has room for
        page.locator("#forced-moves button").nth(position.heading).click()
    expect(page.locator("#outcome")).to_contain_text("on move 2")

    page.click("#real-game")
    expect_figures(page, history, 20)
    expect_q_values(page, agent, position)
    expect(page.locator("#all-moves")).to_have_text(f"/ {len(history) - 1}")


def test_walls_are_drawn_by_finger_played_round_and_saved(visit, tmp_path):
    agent = load("champion")
    position = played(agent, "8x8")[0][2]
    row = 0 if position.food[1] > 1 else 7
    page = visit("champion", phone(), board="8x8")
    page.tap("[data-tool=walls]")
    page.evaluate("scrollTo(0, 0)")
    drag_finger(page, [point_of(page, 8, (0, row)), point_of(page, 8, (4, row))])
    expect(page.locator("#best-score")).to_have_text("/ 56")
    drag_finger(page, [point_of(page, 8, (4, row))])
    walls = tuple((x, row) for x in range(4))
    expect(page.locator("#best-score")).to_have_text("/ 57")
    expect_q_values(page, agent, replace(position, walls=walls))
    assert cells_of(WALL, page, 8) == set(walls)

    with page.expect_download() as download:
        page.tap("#save-level")
    download.value.save_as(tmp_path / "level.txt")
    assert Rules.of(level=tmp_path / "level.txt").walls == walls

    # The first food is the same, so the what-if is the game that the saved level deals.
    history = played(agent, level=tmp_path / "level.txt")
    page.locator("#speed").fill("9")
    page.tap("#toggle")
    expect_figures(page, history, len(history) - 1)


def test_the_board_can_be_edited_by_key_and_a_solver_says_why_it_cannot_play(visit):
    page = visit("cell-tree", board="6x6")
    head = played(load("cell-tree"), "6x6")[0][2].body[0]
    for tool in ("walls", "food"):
        page.locator(f"[data-tool={tool}]").press("Enter")
        for key in ("ArrowUp", "ArrowUp", "ArrowLeft", "Enter"):
            page.locator("#board").press(key)
        if tool == "walls":
            expect(page.locator("#notice")).to_contain_text("cell-tree cannot play a level")
    wait_until(lambda: cells_of(FOOD, page, 6) == {(head[0] - 1, head[1] - 2)})
    assert not cells_of(WALL, page, 6)
