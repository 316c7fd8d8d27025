"""The race view."""

import json
import math
import re

import pytest

from dqn_snake import load
from dqn_snake.viewer.subjects import Player
from tests.viewer.browser.support import (
    WALL,
    cells_of,
    drag_finger,
    expect,
    expect_in_window,
    phone,
    played,
    until,
)
from tests.viewer.support import untrained


def note_moves(page):
    """A list that collects the person's moves, as letters."""
    moves = []

    def note(frame):
        if (request := json.loads(frame))["type"] == "steer":
            moves.append("UDLR"[request["action"]])

    page.on("websocket", lambda socket: socket.on("framesent", note))
    page.reload()
    expect(page.locator("#toggle")).not_to_be_empty()
    return moves


def press_at_once(page, *codes):
    """With no time between them, not even for the server to answer."""
    script = """(codes) => codes.forEach((code) => {
        const key = code.replace("Key", "");
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code, bubbles: true }));
    })"""
    page.evaluate(script, codes)


def test_no_quick_key_is_lost_and_a_late_one_leaves_the_verdict(visit):
    page = visit("greedy", view="race", board="8x8")
    moves = note_moves(page)
    page.locator("#speed").evaluate("slider => slider.value = 20")
    press_at_once(page, "KeyA", "KeyW", "ArrowLeft")
    expect(page.locator("#own-lane .banner")).to_have_text("Hit the wall")
    assert "".join(moves) == "ULLLLL"  # the first key was the way back, and counts for nothing
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_contain_text("The agent wins")
    expect(page.locator("#toggle")).to_be_disabled()

    moves.clear()
    press_at_once(page, "KeyR", "ArrowUp")
    expect(page.locator("#own-lane .moves")).to_have_text("Move 5")
    assert "".join(moves) == "UUUUU"


def test_the_agent_takes_the_snake_and_gives_it_back(visit):
    moves = len(played(load("cell-tree"), "4x4")) - 1
    page = visit("cell-tree", view="race", board="4x4")
    page.fill("#speed", "20")
    page.keyboard.press("h")
    expect(page.locator("#status")).to_have_text(
        f"A draw, at 13 each. The agent made {moves} of your moves."
    )
    page.fill("#speed", "4")
    page.click("#again")
    expect(page.locator("#toggle")).to_have_text("Start")
    page.keyboard.press("h")
    expect(page.locator("#hand-over")).to_have_text("Take back")
    page.keyboard.press("h")
    expect(page.locator("#own-lane .banner")).to_have_text(re.compile("Hit the wall|Bit itself"))


def test_start_races_on_the_values_that_were_typed(visit):
    page = visit("greedy", view="race", level="random")
    for field, value in (("seed", 7), ("width", 8), ("height", 8)):
        page.fill(f"#{field}", str(value))
    page.locator("#toggle").dispatch_event("click")  # as a finger does, which leaves the focus
    expect(page.locator("#own-lane .banner")).to_have_text("Hit the wall")
    walls = set(played(load("greedy"), "8x8", 7, level="random")[0][2].walls)
    assert [cells_of(WALL, page, 8, f"#{lane}-lane canvas") for lane in ("own", "rival")] == [
        walls
    ] * 2


def test_a_race_stops_with_the_command(visit, servers):
    page = visit("cell-tree", view="race", board="8x8")
    page.keyboard.press("h")
    expect(page.locator("#toggle")).to_have_text("Pause")
    servers.close()
    expect(page.locator("#status")).to_have_text("This race cannot go on.")
    expect(page.locator("#toggle:disabled, #hand-over:disabled, #lanes.halted")).to_have_count(3)


def test_the_race_fits_every_phone_and_scrolling_does_not_start_it(visit):
    agent = untrained(board="8x8")
    agent.name = "<b>" + "long" * 30
    page = visit(Player(agent), phone(locale="zh-CN"), view="race")
    expect(page.locator("#rival-lane .name")).to_have_text(agent.name)
    for width, height in ((320, 640), (375, 553), (667, 375), (390, 720)):
        page.set_viewport_size({"width": width, "height": height})
        expect_in_window(page, "#own-lane", "#rival-lane", "#toggle", "#again", "#status")
        assert page.evaluate("document.documentElement.scrollHeight") <= height
        assert page.locator("#own-lane canvas").bounding_box()["width"] > 200

    page.tap("#options")
    expect(page.locator("#lanes")).not_to_have_class(re.compile("steerable"))
    scrolled = page.evaluate("scrollY")
    drag_finger(page, [(200, y) for y in range(100, 300, 40)])
    until(page, f"scrollY < {scrolled}")
    expect(page.locator("#toggle")).to_have_text("开始")


@pytest.mark.parametrize(
    ("path", "turns"),
    [
        # A thumb sets off upward, and has bent to the left by the end of its arc.
        ([(90 * math.cos(n / 8) - 90, -90 * math.sin(n / 8)) for n in range(13)], "U"),
        ([(0, -y) for y in range(0, 61, 12)] + [(-x, -60) for x in range(12, 73, 12)], "UL"),
    ],
    ids=["arc", "corner"],
)
def test_a_drag_turns_again_only_at_a_corner(visit, path, turns):
    page = visit("greedy", phone(), view="race", board="12x12")
    moves = note_moves(page)
    page.locator("#speed").evaluate("slider => slider.value = 1")
    drag_finger(page, [(250 + x, 500 + y) for x, y in path])
    page.locator("#speed").evaluate("slider => slider.value = 20")
    expect(page.locator("#own-lane .banner")).to_have_text("Hit the wall")
    assert "".join(dict.fromkeys(moves)) == turns


def test_the_verdicts_are_fair(visit):
    page = visit("random")
    script = """async ([own, rival, move]) => {
        const { Tape } = await import("./js/tape.js");
        const { verdict } = await import("./js/race/verdict.js");
        const tape = ([meals, moves, outcome]) =>
            Object.assign(new Tape({ body: [], hunger: 0 }), { meals, moves, outcome });
        return verdict(tape(own), tape(rival), move)?.key ?? null;
    }"""
    for own, rival, move, result in [
        (([2], 9, None), ([], 3, "wall"), 9, None),
        (([2], 9, "wall"), ([], 3, "wall"), 9, "youWin"),
        (([2], 9, "wall"), ([3, 4], 30, None), 9, "youLose"),
        (([2], 9, "wall"), ([3, 20], 30, None), 19, None),
        (([2], 9, "wall"), ([3, 20], 30, None), 20, "overtaken"),
        (([2, 9], 9, "won"), ([3, 20], 20, "won"), 9, "youWinSooner"),
        (([2, 9], 9, "won"), ([3, 8], 8, "won"), 9, "youLoseSooner"),
        (([2], 9, "body"), ([3], 30, "starved"), 30, "draw"),
    ]:
        assert page.evaluate(script, [own, rival, move]) == result
