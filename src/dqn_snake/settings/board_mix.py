"""The setting `board_mix`: kinds of board as text, such as `3*16x16, 5-9, 6-8x12 wrap`."""

import re
from typing import Any, NamedTuple

from dqn_snake.board import MAX_SIDE, MIN_SIDE

_SIDES = r"(\d{1,3})(?:-(\d{1,3}))?"
_ENTRY = re.compile(
    rf"(?:([1-9]\d?) ?\* ?)?{_SIDES}(?: ?[x×] ?{_SIDES})?((?: (?:wrap|random))*)", re.IGNORECASE
)


class BoardKind(NamedTuple):
    """Each game draws its width and its height from these."""

    widths: range
    heights: range
    wrap: bool
    pillars: bool  # level `random`


def as_text(value: Any) -> Any:
    """`--set` and TOML turn `8, 10` into a list and `8` into a number."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value) if type(value) is int else value


def parse_mix(text: str) -> list[BoardKind]:
    """Each kind as many times as its count says."""
    kinds = []
    for entry in filter(None, (" ".join(entry.split()) for entry in text.split(","))):
        if not (found := _ENTRY.fullmatch(entry)):
            raise ValueError(
                f"board_mix has {entry!r}, but its entries are like 16x16, 5-9, 3*10 or 6-8x12 wrap"
            )
        widths = _span(found[2], found[3], entry)
        heights = _span(found[4], found[5], entry) if found[4] else widths
        words = found[6].lower().split()
        kind = BoardKind(widths, heights, "wrap" in words, "random" in words)
        kinds += [kind] * int(found[1] or 1)
    return kinds


def _span(least: str, most: str | None, entry: str) -> range:
    if not MIN_SIDE <= int(least) <= int(most or least) <= MAX_SIDE:
        raise ValueError(f"board_mix has {entry!r}, but sides run up from {MIN_SIDE} to {MAX_SIDE}")
    return range(int(least), int(most or least) + 1)
