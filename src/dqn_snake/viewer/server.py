"""Serves the page on this machine until Ctrl-C."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from dqn_snake.errors import check_range
from dqn_snake.viewer.app import build_app
from dqn_snake.viewer.guard import LOOPBACK
from dqn_snake.viewer.session import Show

_LARGEST_MESSAGE = 2**17  # bytes; the longest snake, or as many walls, takes a quarter of it


def serve(show: Show, port: int, open_browser: bool) -> None:
    with listen(port) as listener, suppress(KeyboardInterrupt):
        server = build_server(show, listener)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(address, flush=True)
        print("Ctrl-C stops the server.", file=sys.stderr)
        if open_browser:
            # On a thread, since some browsers return only when they are closed.
            threading.Thread(target=open_in_browser, args=[address], daemon=True).start()
        server.run([listener])


def listen(port: int) -> socket.socket:
    """Listen on this port if it can be had, and on any free one if not."""
    check_range("the port", port, 0, 65_535)
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        print(f"Port {port} is taken or not allowed, so another is used.", file=sys.stderr)
        return socket.create_server((LOOPBACK, 0))


def build_server(show: Show, listener: socket.socket) -> uvicorn.Server:
    config = uvicorn.Config(
        build_app(show, listener.getsockname()[1]),
        lifespan="off",
        log_config=None,
        log_level="error",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        ws_max_size=_LARGEST_MESSAGE,
        ws_per_message_deflate=False,
    )
    return uvicorn.Server(config)


def open_in_browser(address: str) -> None:
    # With no display, Python would start a text browser that takes over the terminal.
    headless = sys.platform == "linux" and not any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
    with suppress(webbrowser.Error, OSError):
        if not headless and webbrowser.open(address):
            return
    print(f"No browser was found. Open {address} yourself.", file=sys.stderr)
