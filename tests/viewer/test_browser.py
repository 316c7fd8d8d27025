"""The page in real Chromium."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest

from dqn_snake import load
from dqn_snake.board import Rules
from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.matches import AgentMatch
from dqn_snake.viewer.subjects import Player, open_subject
from tests.viewer.support import Circler, recorded, save_progress, serving, untrained

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE = 60_000  # milliseconds, for a busy machine

try:
    from playwright.sync_api import expect, sync_playwright
except ModuleNotFoundError:
    sync_playwright = None


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and sync_playwright):
        give_up = pytest.fail if os.environ.get("DQN_SNAKE_REQUIRE_BROWSER") else pytest.skip
        give_up("these tests need Playwright, and chromium on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def visit(chromium, servers):
    """Opens a subject's page, paused. A script error or an outside request fails the test."""
    faults, contexts = [], []

    def open_page(subject, device=(), **show):
        subject = Player(load(subject)) if isinstance(subject, str) else subject
        address = f"http://{servers.enter_context(serving(subject, **show))}/"
        options = {"viewport": {"width": 900, "height": 600}, "reduced_motion": "reduce"}
        contexts.append(chromium.new_context(**options | dict(device)))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        expect(page.locator("#speed-text")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def played(agent, board, seed=0):
    """(score, hunger, position) after each move of the game."""
    match, history = AgentMatch(agent, Rules.of(board), seed), []
    while True:
        history.append((match.read("score"), match.read("hunger"), match.position))
        if match.outcome:
            return history
        match.advance()


def expect_figures(page, history, move):
    score, hunger, _ = history[move]
    for name, value in (("moves", move), ("score", score), ("hunger", hunger)):
        expect(page.locator(f"#{name}")).to_have_text(f"{value:,}")


def painted(page, side, places):
    """Whether the canvas is opaque at each place, given in cells."""
    script = """(canvas, [side, places]) => {
        const cell = (canvas.width - 20) / side, pen = canvas.getContext("2d");
        const pixel = (at) => Math.floor(10 + (at + 0.5) * cell);
        return places.map(([x, y]) => pen.getImageData(pixel(x), pixel(y), 1, 1).data[3] === 255);
    }"""
    return page.locator("#board").evaluate(script, [side, places])


def picture(page):
    return page.locator("#board").evaluate("canvas => canvas.toDataURL()")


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


def test_seed_and_board_can_be_changed_and_mistakes_are_explained(visit, servers):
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

    seed = 2**62 + 1  # too large for JavaScript's numbers
    for field, value in (("width", 6), ("height", 4), ("seed", seed)):
        page.fill(f"#{field}", str(value))
    page.click("#next-game")
    expect(page.locator("#seed")).to_have_value(str(seed + 1))
    expect(page.locator("#notice")).to_be_hidden()
    history = played(load("cell-tree"), "6x4", seed + 1)
    expect_figures(page, history, len(history) - 1)

    servers.close()
    expect(page.locator("#notice")).to_contain_text("The command has stopped")


def test_the_networks_numbers_and_sight_are_shown(visit):
    agent = untrained("classic", "16x16")
    page = visit(Player(agent))
    expect(page.locator("#all-moves")).not_to_be_empty()
    page.click("#forward")
    expect(page.locator("#mind")).to_have_attribute("data-move", "1")
    shown = [float(q.replace("\N{MINUS SIGN}", "-")) for q in page.locator(".q").all_inner_texts()]
    position = played(agent, "16x16")[1][2]
    assert shown == pytest.approx(agent.q_values([position])[0], abs=1e-3)
    expect(page.locator("#value-line:visible, .risk:visible, .advantage:visible")).to_have_count(0)

    plain = picture(page)
    page.keyboard.press("o")
    expect(page.locator("#legend")).to_contain_text("Squares")
    assert picture(page) != plain
    page.click("summary")
    expect(page.locator("#input-list dt")).to_have_text(list(agent.observation.input_names))


def test_a_live_run_shows_new_curves_and_weights_and_its_snapshots(visit, tmp_path):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100)
    score = "[data-curve=mean_score] b"
    with folder.locked():
        page = visit(open_subject(str(tmp_path)))
        expect(page.locator("#live")).to_be_visible()
        expect(page.locator(score)).to_have_text("1.0")
        expect(page.locator("#value-line:visible, td.risk:visible")).to_have_count(4)
        save_progress(folder, 100, 200, 300)
        page.keyboard.press("Space")
        expect(page.locator(score)).to_have_text("3.0")
        expect(page.locator("#weights")).to_have_text("Latest weights, after 300 moves")
    expect(page.locator("#live")).to_be_hidden()
    page.locator("#snapshot").press("ArrowLeft")
    expect(page.locator("#weights")).to_have_text("Snapshot after 200 moves")
    expect(page.locator(score)).to_have_text("2.0")


def test_records_open_and_their_names_stay_text(visit, tmp_path):
    agent, path = Circler(), tmp_path / "games.jsonl"
    agent.name = "<img src=x> {score} 蛇"
    recorded(path, agent, "4x4", 2)
    page = visit(open_subject(str(path)))
    expect(page.locator("option").last).to_contain_text(f"2. {agent.name} · score")
    expect(page.locator("#views")).to_be_hidden()
    page.select_option("#records", index=1)
    page.locator("#speed").press("End")
    expect(page.locator("#outcome")).to_contain_text("Starved on move")
    assert page.locator("main img").count() == 0


def test_two_quick_keys_make_two_turns(visit):
    page = visit("greedy", view="race", board="8x8")
    steered = []
    # Everything sent from here on is seen, as the socket's own method is wrapped.
    page.expose_function("note", steered.append)
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (message) {
            const { type, action } = JSON.parse(message);
            if (type === "steer") note("UDLR"[action]);
            send.call(this, message);
        };
        for (const [key, code] of [["a", "KeyA"], ["w", "KeyW"], ["ArrowLeft", "ArrowLeft"]]) {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code, bubbles: true }));
        }
    }""")
    expect(page.locator("#own-lane .banner")).to_have_text("Hit the wall")
    assert "".join(steered) == "ULLLLL"  # the first key was the way back, and counts for nothing
    expect(page.locator("#status")).to_contain_text("The agent wins")
    page.keyboard.press("r")
    expect(page.locator(".moves")).to_have_text(["Move 0", "Move 0"])


def test_the_agent_takes_the_snake_and_gives_it_back(visit):
    moves = len(played(load("cell-tree"), "4x4")) - 1
    page = visit("cell-tree", view="race", board="4x4")
    page.fill("#speed", "20")
    page.keyboard.press("h")
    expect(page.locator("#status")).to_have_text(
        f"A draw, at 13 each. The agent made {moves} of your moves."
    )
    page.fill("#speed", "4")
    page.click("#toggle")
    expect(page.locator("#toggle")).to_have_text("Start")
    page.keyboard.press("h")
    expect(page.locator("#autopilot")).to_be_visible()
    page.keyboard.press("h")
    expect(page.locator("#own-lane .banner")).to_have_text(re.compile("Hit the wall|Bit itself"))


def test_a_phone_in_chinese_fits_and_steers_by_swiping(visit):
    agent = untrained(board="8x8", dueling=True, risk_weight=4.0)
    agent.name = "<b>" + "long" * 30
    page = visit(Player(agent), PHONE | {"locale": "zh-CN", "color_scheme": "dark"}, view="race")

    def overflow():
        return page.evaluate("document.documentElement.scrollWidth") - PHONE["viewport"]["width"]

    expect(page.locator("#rival-name")).to_have_text(agent.name)
    assert overflow() == 0
    box = page.locator("#own-lane canvas").bounding_box()
    touch = page.context.new_cdp_session(page)
    for phase, down in (("touchStart", [30]), ("touchMove", [100]), ("touchEnd", [])):
        points = [{"x": 160, "y": box["y"] + pixels} for pixels in down]
        touch.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})
    expect(page.locator("#own-lane .banner")).to_have_text("撞墙了")
    expect(page.locator("#own-lane .moves")).to_have_text("第 4 步")

    page.click("#language")
    page.click("#to-watch")
    expect(page.locator("#mind .chosen")).to_contain_text(re.compile("Left|Straight|Right"))
    assert overflow() == 0
    expect(page.locator("html")).to_have_css("background-color", "rgb(8, 13, 23)")
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).to_have_css("background-color", "rgb(243, 245, 249)")


def test_the_languages_match_and_the_verdicts_are_fair(visit):
    page = visit("random")
    english, chinese = page.evaluate(
        "Promise.all(['en', 'zh'].map(async (l) => (await import(`./js/text/${l}.js`)).default))"
    )

    def blanks(texts):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in texts.items()}

    assert blanks(english) == blanks(chinese)

    script = """async ([own, rival, move]) => {
        const { Tape } = await import("./js/tape.js");
        const { verdict } = await import("./js/race/verdict.js");
        const tape = ([meals, moves, outcome]) =>
            Object.assign(new Tape({ body: [] }), { meals, moves, outcome });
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
