"""The main paths, in Firefox."""

import pytest

from dqn_snake import load
from dqn_snake.viewer.notebook import show
from dqn_snake.viewer.subjects import Player, open_subject
from tests.viewer.browser.firefox import running
from tests.viewer.browser.support import find_browser, played
from tests.viewer.support import recorded, serving, wait_until


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = find_browser("firefox-esr", "firefox")
    with running(program, tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


def expect_best_q(firefox, position):
    best = float(load("champion").q_values([position]).max())
    shown = "Number(document.querySelector('.chosen .q').textContent.replace('\\u2212', '-'))"
    wait_until(lambda: firefox.evaluate(shown) == pytest.approx(best, abs=1e-3))


def test_watching_asking_racing_and_going_back(firefox):
    history = played(load("champion"), "6x6", seed=1)
    with serving(Player(load("champion")), board="6x6") as host:
        firefox.open(f"http://{host}/?seed=1")
        firefox.expect("#all-moves", f"/ {len(history) - 1}")
        firefox.press("Right", "Right", "o")
        firefox.expect("#moves", "2")
        expect_best_q(firefox, history[2][2])

        assert (0, 0) not in (*history[2][2].body, history[2][2].food)
        firefox.click("[data-tool=walls]")
        firefox.click("#board", 0.1, 0.1)
        firefox.expect("#best-score", "/ 32")

        firefox.click("#to-race")
        firefox.expect(".race #seed", "1")
        firefox.press("Up")
        firefox.expect("#own-lane .banner", "Hit the wall")
        firefox.evaluate("history.back()")
        firefox.expect("#all-moves", f"/ {len(history) - 1}")
        firefox.press("n")
        firefox.expect(".watch #seed", "2")
        assert firefox.evaluate("document.getElementById('notice').hidden")
    firefox.expect(
        "#notice-text", "The command has stopped. Start it again, then reload this page."
    )


def test_the_menu_of_records_leaves_the_keys_to_the_game(firefox, tmp_path):
    records = recorded(tmp_path / "games.jsonl", "greedy", "4x4", 3)
    with serving(open_subject(str(tmp_path / "games.jsonl"))) as host:
        firefox.open(f"http://{host}/?game=1")
        firefox.expect("#all-moves", f"/ {len(records[1].moves)}")
        firefox.evaluate("document.getElementById('records').focus()")
        firefox.press("Right")
        firefox.expect("#moves", "1")
        firefox.expect("#records", "1")


def test_a_shared_file(firefox, tmp_path):
    history = played(load("champion"), "6x6", level="random", wrap=True)
    show("champion", board="6x6", level="random", wrap=True).save(tmp_path / "game.html")
    firefox.open((tmp_path / "game.html").as_uri())
    firefox.expect("#all-moves", f"/ {len(history) - 1}")
    firefox.press("End", "Left")
    firefox.expect("#moves", str(len(history) - 2))
    expect_best_q(firefox, history[-2][2])
    firefox.click("#language")
    firefox.expect("#speed-text", "每秒 15 步")
