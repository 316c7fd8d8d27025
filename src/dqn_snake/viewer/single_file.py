"""The page and its games as one HTML file, which needs no server or network.

The modules go in as they are. An import map stands in for the files that they name.
"""

import base64
import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from dqn_snake.viewer.archive import archive
from dqn_snake.viewer.matches import Match

PAGE = Path(__file__).with_name("page")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"
)
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
_ENTRY = '<script type="module" src="js/main.js"></script>'


def single_file(matches: Sequence[Match]) -> str:
    """Plays each match to its end."""
    games = [archive(match) for match in matches]
    modules = sorted(path.relative_to(PAGE).as_posix() for path in PAGE.glob("js/**/*.js"))
    scripts = (
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _script('type="importmap"', {"imports": {name: _module(name) for name in modules}}),
        _script('type="application/json" id="shared"', {"games": games}),
        '<script type="module">import "js/main.js";</script>',
    )
    page = _STYLE_SHEET.sub(lambda link: f"<style>\n{_read(link[1])}</style>", _read("index.html"))
    page = page.replace('"icon.svg"', f'"{_data_url("image/svg+xml", _read("icon.svg"))}"')
    return page.replace(_ENTRY, "\n  ".join(scripts))  # last, since it brings the users' names


def _read(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _module(name: str) -> str:
    """A module in a data URL has no folder, so its imports must name their files in full."""
    folder = posixpath.dirname(name)
    source = _IMPORT.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), _read(name))
    return _data_url("text/javascript", source)


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


def _script(attributes: str, value: object) -> str:
    """With no `<` in it, no name can end the script."""
    text = json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")
    return f"<script {attributes}>{text}</script>"
