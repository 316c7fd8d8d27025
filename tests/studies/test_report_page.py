"""The report in real Chromium: on a phone, in the dark and on paper."""

import io
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from dqn_snake.figure_style import figure_style
from dqn_snake.studies import figures, panels, summary
from tests.studies.support import VARIANTS, sample_report

QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync")
OVERFLOWING = """[...document.querySelectorAll("body *")]
    .filter((part) => part.getBoundingClientRect().right > innerWidth
        || (part.clientWidth && part.scrollWidth > part.clientWidth + 1))
    .map((part) => part.outerHTML.slice(0, 80))"""


def needed(*programs):
    if not (found := next(filter(None, map(shutil.which, programs)), None)):
        give_up = pytest.fail if os.environ.get("DQN_SNAKE_REQUIRE_BROWSER") else pytest.skip
        give_up(f"this test needs {programs[0]} on the PATH")
    return found


@pytest.fixture(scope="module")
def page():
    program = needed("chromium", "chromium-browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": 390, "height": 720})
        page.set_default_timeout(120_000)
        page.set_content(sample_report()["report.html"].decode())
        yield page
        browser.close()


def test_on_a_phone_nothing_is_off_screen_or_tiny(page):
    page.emulate_media(media="screen", color_scheme="light")
    assert page.evaluate(OVERFLOWING) == []
    assert page.locator("header").inner_text().split()[::6] == ["wider-layers", "2026-03-14"]
    assert "better: +10.00" in page.locator("table").first.inner_text()
    widths = page.evaluate("[...document.querySelectorAll('.light')].map((image) => image.width)")
    # The charts' text is 10 points high, in a panel of PANEL_WIDTH inches.
    assert min(widths) * 10 / (72 * panels.PANEL_WIDTH) >= 11


def test_in_dark_mode_the_page_and_its_charts_are_light_on_dark(page):
    page.emulate_media(media="screen", color_scheme="dark")
    for part in (".verdict", "img:visible"):
        picture = Image.open(io.BytesIO(page.locator(part).first.screenshot()))
        shades = np.asarray(picture.convert("L"))
        assert np.median(shades) < 60 and shades.max() > 200


def test_on_a4_every_number_and_setting_is_printed_and_no_heading_ends_a_sheet(page):
    page.emulate_media(media="print", color_scheme="dark")
    command = [needed("pdftotext"), "-layout", "-", "-"]
    text = subprocess.check_output(command, input=page.pdf(format="A4")).decode()
    for finding in summary.findings(VARIANTS):
        for row in finding.rows:
            assert finding.measure.interval(row.estimate) in text
        for row in finding.clear:  # in the verdict, and in a table's last column
            assert text.count(finding.measure.interval(row.gain, "+")) >= 2
    assert re.search(r"target_interval +100", text)
    headings = page.locator("h2").all_inner_texts()
    for sheet in filter(str.strip, text.split("\f")):
        last = sheet.strip().splitlines()[-1].strip()
        assert last not in headings and not last.startswith("Variant")
    assert page.locator("img:visible").count() == page.locator(".light:visible").count() == 10


def test_long_names_stay_inside_a_chart_and_apart():
    with figure_style():
        figure = figures.whole(panels.charts(VARIANTS, summary.findings(VARIANTS))["final"])
        figure.draw_without_rendering()
        for axes in figure.axes:
            boxes = [text.get_window_extent() for text in axes.texts]
            assert len(boxes) > len(VARIANTS)
            assert all(box.x1 <= axes.bbox.x1 and box.count_overlaps(boxes) == 1 for box in boxes)
