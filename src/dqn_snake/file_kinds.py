"""Keeps a slip in a file's name from destroying a file of another kind."""

import json
from pathlib import Path
from typing import BinaryIO

from dqn_snake.errors import UserError

_LONGEST_RECORD = 1 << 26  # bytes


def _holds_records(file: BinaryIO) -> bool:
    try:
        first = json.loads(file.readline(_LONGEST_RECORD))
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and {"foods", "moves", "outcome"} <= first.keys()


_KINDS = {
    "records": ("a file of game records", _holds_records),
    "png": ("a PNG picture", lambda file: file.read(4) == b"\x89PNG"),
    "svg": ("an SVG picture", lambda file: b"<svg" in file.read(1024)),
}


def check_replaceable(path: Path, kind: str, force: bool) -> None:
    """Refuse a path that holds something else than `kind`: records, png or svg."""
    if not path.exists():
        return
    if not path.is_file():
        raise UserError(f"{path} is {'a folder' if path.is_dir() else 'not a plain file'}")
    if force or not path.stat().st_size:
        return
    name, matches = _KINDS[kind]
    with path.open("rb") as file:
        if not matches(file):
            raise UserError(
                f"{path} exists, and is not {name}. Choose another name, or replace it with "
                "--force (in Python, force=True)"
            )
