"""The page on a run folder that changes under it."""

import shutil
from contextlib import nullcontext

import pytest

from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.subjects import open_subject
from tests.viewer.browser.support import expect, expect_in_window
from tests.viewer.support import save_progress


def test_a_live_run_shows_new_curves_and_weights_and_its_snapshots(visit, tmp_path):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100)
    score = "[data-curve=mean_score] b"
    with folder.locked():
        page = visit(open_subject(str(tmp_path)))
        expect(page.locator("#live")).to_be_visible()
        expect(page.locator(score)).to_have_text("1.0")
        expect(page.locator(".value:visible, td.risk:visible")).to_have_count(4)
        save_progress(folder, 100, 200, 300)
        page.keyboard.press("Space")
        expect(page.locator(score)).to_have_text("3.0")
        expect(page.locator("#weights")).to_have_text("Latest weights, after 300 moves")
    expect(page.locator("#live")).to_be_hidden()
    page.locator("#snapshot").press("ArrowLeft")
    expect(page.locator("#weights")).to_have_text("Snapshot after 200 moves")
    expect(page.locator(score)).to_have_text("2.0")


@pytest.mark.parametrize("seen_training", [True, False])
def test_a_run_that_goes_on_after_the_game_has_ended_plays_again(visit, tmp_path, seen_training):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100)
    page = visit(open_subject(str(tmp_path)))
    expect(page.locator("#all-moves")).not_to_be_empty()
    page.keyboard.press("End")
    expect(page.locator("#outcome")).not_to_be_empty()
    with folder.locked() if seen_training else nullcontext():
        save_progress(folder, 100, 200)
        expect(page.locator("#seed")).not_to_have_value("0")
        expect(page.locator("#weights")).to_have_text("Latest weights, after 200 moves")


def test_a_paused_game_stays_but_its_weights_are_no_longer_called_the_latest(visit, tmp_path):
    save_progress(RunFolder(tmp_path), 100)
    page = visit(open_subject(str(tmp_path)))
    expect(page.locator("#weights")).to_have_text("Latest weights, after 100 moves")
    save_progress(RunFolder(tmp_path), 100, 200)
    expect(page.locator("#weights")).to_have_text("Earlier weights, after 100 moves")
    page.click("#use-latest")
    expect(page.locator("#weights")).to_have_text("Latest weights, after 200 moves")
    expect(page.locator("#seed")).to_have_value("0")


def test_a_laptop_shows_the_curves_despite_a_foreign_row_and_a_new_run(visit, tmp_path):
    folder = RunFolder(tmp_path)
    save_progress(folder, 100, 200, 2400)
    with folder.metrics_file.open("a") as file:
        file.write("average,,,25.1,,,,,\n")
    laptop = {"viewport": {"width": 1366, "height": 650}}
    page = visit(open_subject(str(tmp_path)), laptop, query="?snapshot=200")
    expect(page.locator("#weights")).to_have_text("Snapshot after 200 moves")
    expect(page.locator("#skipped")).to_contain_text("left out: 1")
    expect(page.locator("[data-curve=mean_score] :is(.top, .bottom)")).to_have_text(["25", "0"])
    expect(page.locator("#training")).to_contain_text("some moves are random")
    expect_in_window(page, "#board", "#transport", "#training")

    shutil.rmtree(folder.snapshot(200).parent)
    save_progress(folder, 50, 70)
    page.click("#apply")
    expect(page.locator("#weights")).to_have_text("Latest weights, after 70 moves")
    expect(page.locator("#snapshot")).to_have_attribute("max", "1")
    expect(page.locator("#snapshot")).to_have_value("1")
    expect(page.locator("#notice")).to_be_hidden()
