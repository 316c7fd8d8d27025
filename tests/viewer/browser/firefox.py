"""Drives a stock Firefox over WebDriver BiDi, which Playwright's own protocol cannot."""

import json
import subprocess
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

from tests.viewer.support import wait_until

KEYS = {"Up": "\ue013", "Left": "\ue012", "Right": "\ue014", "End": "\ue010", "Enter": "\ue006"}
_PREFERENCES = {
    "ui.prefersReducedMotion": 1,  # so that games open paused
    "intl.accept_languages": "en",
    "network.proxy.type": 0,
    "network.dns.disabled": True,  # its background services have nowhere to go
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._count = socket, 0
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **parameters):
        self._count += 1
        self._socket.send(json.dumps({"id": self._count, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv(timeout=120))).get("id") != self._count:
            pass
        if reply["type"] == "error":
            raise RuntimeError(reply["message"])
        return reply["result"]

    def open(self, address):
        self._call("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, expression):
        """None if it throws, as it may while a page is loading."""
        with suppress(RuntimeError):
            reply = self._call(
                "script.evaluate",
                expression=f"JSON.stringify({expression})",
                target={"context": self._tab},
                awaitPromise=False,
            )
            return json.loads(reply.get("result", {}).get("value", "null"))

    def expect(self, selector, text):
        found = f"document.querySelector({selector!r})"
        wait_until(lambda: self.evaluate(f"{found}.value ?? {found}.textContent") == text)

    def press(self, *keys):
        strokes = [
            {"type": phase, "value": KEYS.get(key, key)}
            for key in keys
            for phase in ("keyDown", "keyUp")
        ]
        self._act({"type": "key", "id": "keys", "actions": strokes})

    def click(self, selector, across=0.5, down=0.5):
        found = f"document.querySelector({selector!r})"
        self.evaluate(f"{found}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{found}.getBoundingClientRect()")
        x, y = int(box["x"] + across * box["width"]), int(box["y"] + down * box["height"])
        presses = [{"type": phase, "button": 0} for phase in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        self._act({"type": "pointer", "id": "mouse", "actions": moves})

    def _act(self, actions):
        self._call("input.performActions", context=self._tab, actions=[actions])


@contextmanager
def running(program, profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--remote-debugging-port", "0"], **quiet) as process:
        try:
            note = profile / "WebDriverBiDiServer.json"
            wait_until(lambda: note.exists() and note.read_text().strip().endswith("}"), 120)
            port = json.loads(note.read_text())["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
