"""A level: where the walls stand and where the snake starts.

Its text has one row a line: `#` is a wall, `.` is free, and `@` is the head's start.
"""

import json
import os
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from dqn_snake.errors import UserError, suggestion

Cell = tuple[int, int]

NAMED_LEVELS = ("pillars", "bars", "rooms")
BUILT_IN_LEVELS = ("random", *NAMED_LEVELS)
MAX_FILE_BYTES = 65_536  # several times the largest board, in any encoding
_WALL, _FREE, _HEAD = "#.@"


@dataclass(frozen=True)
class Level:
    """Two levels are equal if their layouts are. `Rules.of` checks that one can be played."""

    size: tuple[int, int] | None  # None for `random`, which fits any board
    walls: tuple[Cell, ...] = ()  # in reading order
    head: Cell | None = None  # None starts the snake where the open board does
    name: str = field(default="custom", compare=False)

    @property
    def random(self) -> bool:
        return self.size is None

    @property
    def spec(self) -> str:
        """The level itself as a string, which `read_level` turns back without any file."""
        return "random" if self.size is None else level_text(*self.size, self.walls, self.head)

    def __str__(self) -> str:
        return self.name


RANDOM = Level(None, name="random")


def read_level(level: object) -> Level | None:
    """From a built-in name, a file's path, a level's text or a Level. None is the open board."""
    if level is None or isinstance(level, Level):
        return level
    if isinstance(level, os.PathLike):
        return _from_file(os.fspath(level))
    if not isinstance(level, str):
        raise UserError(f"a level is a name, a file or the level's text, not {level!r}")
    if level in ("", "none"):
        return None
    if level == "random":
        return RANDOM
    if level in NAMED_LEVELS:
        return _named_level(level)
    if "\n" in level or "\r" in level:
        return _recognised(_parse(level, "custom", "the level"))
    return _from_file(level)


def fixed_level(width: int, height: int, walls: Iterable[Cell], head: Cell | None = None) -> Level:
    """The level with these walls, under a built-in one's name if it is the same."""
    return _recognised(Level((width, height), in_reading_order(walls), head))


def level_text(width: int, height: int, walls: Iterable[Cell], head: Cell | None = None) -> str:
    """What a level file with these walls holds."""
    rows = [[_FREE] * width for _ in range(height)]
    for x, y in walls:
        rows[y][x] = _WALL
    if head is not None:
        rows[head[1]][head[0]] = _HEAD
    return "".join("".join(row) + "\n" for row in rows)


def in_reading_order(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple(sorted(set(cells), key=lambda cell: cell[::-1]))


def place(cell: Cell) -> str:
    """A cell as an editor counts it, from 1."""
    return f"row {cell[1] + 1}, column {cell[0] + 1}"


@cache
def _named_level(name: str) -> Level:
    text = (Path(__file__).parent / "levels" / f"{name}.txt").read_text("utf-8")
    return _parse(text, name, name)


def _recognised(level: Level) -> Level:
    return next((named for named in map(_named_level, NAMED_LEVELS) if named == level), level)


def _from_file(name: str) -> Level:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on an unknown user)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        raise UserError(
            f"there is no level {name!r}. Give a level file or one of "
            f"{', '.join(BUILT_IN_LEVELS)}.{suggestion(name, BUILT_IN_LEVELS)}"
        ) from None
    except OSError as error:
        raise UserError(f"the level {name} cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{name} is too large for a level: over {MAX_FILE_BYTES:,} bytes")
    text = data.decode(json.detect_encoding(data), errors="replace")
    level = _recognised(_parse(text, "custom", name))
    if level.name in NAMED_LEVELS:
        return level
    # A table must not pass this file off as a built-in level.
    return replace(level, name=path.name if path.stem in BUILT_IN_LEVELS else path.stem)


@lru_cache(maxsize=32)
def _parse(text: str, name: str, source: str) -> Level:
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").splitlines() if line.strip()]
    rows = textwrap.dedent("\n".join(lines)).splitlines()
    if not rows:
        raise UserError(f"{source} is empty: a level has one row a line, of # . and @")
    width = len(rows[0])
    walls: list[Cell] = []
    head = None
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark == _WALL:
                walls.append((x, y))
            elif mark == _HEAD and head is None:
                head = x, y
            elif mark == _HEAD:
                raise UserError(f"{source}, {place((x, y))}: a second @, but a snake has one head")
            elif mark != _FREE:
                raise UserError(
                    f"{source}, {place((x, y))}: unknown character {mark!a}. "
                    "Use # for a wall, . for a free cell and @ for the head"
                )
        if len(row) != width:
            raise UserError(
                f"{source}, {place((min(len(row), width), y))}: this row has {len(row)} cells, "
                f"but the first has {width}"
            )
    return Level((width, len(rows)), tuple(walls), head, name)
