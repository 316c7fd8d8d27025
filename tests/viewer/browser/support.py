"""Ways to read and to touch the page."""

import os
import shutil

import pytest

from dqn_snake.viewer.matches import AgentMatch
from tests.viewer.support import wait_until

try:
    from playwright.sync_api import expect, sync_playwright
except ModuleNotFoundError:
    expect = sync_playwright = None

PATIENCE = 60_000  # milliseconds, for a busy machine
FOOD, WALL = [244, 69, 90, 255], [102, 116, 140, 255]  # on the canvas, in light mode


def find_browser(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    if not (program and sync_playwright):
        give_up = pytest.fail if os.environ.get("DQN_SNAKE_REQUIRE_BROWSER") else pytest.skip
        give_up(f"these tests need Playwright, and {names[0]} on the PATH")
    return program


def phone(width=390, height=720, **more):
    size = {"width": width, "height": height}
    return {"viewport": size, "has_touch": True, "is_mobile": True, **more}


def played(agent, board=None, seed=0, **rules):
    """(score, hunger, position) after each move of the game."""
    return history_of(AgentMatch.dealt(agent, agent.rules_on(board, **rules), seed))


def history_of(match):
    history = []
    while True:
        history.append((match.read("score"), match.read("hunger"), match.position))
        if match.outcome:
            return history
        match.advance()


def expect_figures(page, history, move):
    score, hunger, _ = history[move]
    for name, value in (("moves", move), ("score", score), ("hunger", hunger)):
        expect(page.locator(f"#{name}")).to_have_text(f"{value:,}")


def expect_q_values(page, agent, position):
    """Waits until the table holds the agent's own values of the position."""
    arrows = {0: 0, 180: 1, 270: 2, 90: 3}
    q = agent.q_values([position])[0].tolist()
    script = """([q, arrows]) => {
        const rows = [...document.querySelectorAll(".mind:not([hidden]) tbody tr")];
        return rows.length >= 3 && rows.every((row) => {
            const action = arrows[parseInt(row.querySelector("svg").style.rotate)];
            const shown = Number(row.querySelector(".q").textContent.replace("\\u2212", "-"));
            return Math.abs(shown - q[action]) < 1e-3;
        });
    }"""
    until(page, script, [q, {str(degrees): action for degrees, action in arrows.items()}])


def until(page, script, argument=None):
    """Playwright's own `wait_for_function` needs eval, which the page's policy forbids."""
    wait_until(lambda: page.evaluate(script, argument))


def colours(page, side, places, canvas="#board"):
    """The canvas's RGBA at each place, given in cells of a square board."""
    script = """(canvas, [side, places]) => {
        const cell = (canvas.width - 20) / side, pen = canvas.getContext("2d");
        const pixel = (at) => Math.floor(10 + (at + 0.5) * cell);
        const all = pen.getImageData(0, 0, canvas.width, canvas.width).data;
        const start = ([x, y]) => 4 * (pixel(y) * canvas.width + pixel(x));
        return places.map((place) => [...all.slice(start(place), start(place) + 4)]);
    }"""
    return page.locator(canvas).evaluate(script, [side, [list(place) for place in places]])


def painted(page, side, places):
    return [alpha == 255 for *_, alpha in colours(page, side, places)]


def cells_of(colour, page, side, canvas="#board"):
    cells = [(x, y) for y in range(side) for x in range(side)]
    found = colours(page, side, [(x + 0.1, y + 0.1) for x, y in cells], canvas)
    return {cell for cell, each in zip(cells, found, strict=True) if each == colour}


def picture(page):
    return page.locator("#board").evaluate("canvas => canvas.toDataURL()")


def point_of(page, side, cell):
    """Where a cell's middle lies in the window."""
    box = page.locator("#board").bounding_box()
    size = (box["width"] - 20) / side
    return box["x"] + 10 + (cell[0] + 0.5) * size, box["y"] + 10 + (cell[1] + 0.5) * size


def drag_finger(page, points):
    touch = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(points):
        phase = "touchMove" if index else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_in_window(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
