"""Real Chromium, for the page's tests."""

from contextlib import ExitStack
from functools import cache, partial

import pytest

from dqn_snake import load
from dqn_snake.viewer.subjects import Player
from tests.viewer.browser.support import PATIENCE, expect, find_browser, sync_playwright
from tests.viewer.support import serving

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    # The address bar's pop-ups are pages too. This replaces Playwright's list, hence the rest.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "PaintHolding,Translate,MediaRouter,OptimizationHints",
    "--disable-gpu",  # or it would emulate one, at several times the cost
    "--no-first-run",
)


@pytest.fixture(scope="package")
def chromium():
    program = find_browser("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=QUIET,
            ignore_default_args=["--disable-back-forward-cache"],  # people's browsers have it on
        )
        yield browser
        browser.close()


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="package")
def window(chromium):
    """One for each kind of device, since a new window costs more than most tests do."""
    return cache(partial(chromium.new_context, reduced_motion="reduce"))


@pytest.fixture
def open_page(window):
    """Opens an address, with games paused. A script error or an outside request fails the test."""
    faults, pages = [], []

    def note(line):
        # The browser asks for the icon whenever it likes, even after a server has stopped.
        if line.type == "error" and not line.location["url"].endswith("/icon.svg"):
            faults.append(line.text)

    def open_at(address, device=()):
        options = dict(device)
        size = options.pop("viewport", {"width": 900, "height": 600})
        colour_scheme = options.pop("color_scheme", "light")
        page, own = window(**options).new_page(), (address.partition("?")[0], "data:")
        pages.append(page)
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=colour_scheme)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", note)
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_at
    for page in pages:
        page.evaluate("localStorage.clear()")
        page.close()
    assert faults == []


@pytest.fixture
def visit(servers, open_page):
    """Serves a subject, and opens its page."""

    def serve_and_open(subject, device=(), query="", **show):
        subject = Player(load(subject)) if isinstance(subject, str) else subject
        page = open_page(
            f"http://{servers.enter_context(serving(subject, **show))}/{query}", device
        )
        expect(page.locator("#speed-text")).not_to_be_empty()
        return page

    return serve_and_open
