"""`dqn_snake.show`: a game inside a notebook's cell, with no server."""

import html
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dqn_snake.errors import UserError
from dqn_snake.files import write_whole
from dqn_snake.game.position import Position

if TYPE_CHECKING:
    from dqn_snake.plugins.loading import PluginSource
    from dqn_snake.viewer.subjects import Player, Records

_STILL_HEIGHT, _HEIGHT, _SIDE_BY_SIDE_HEIGHT = 430, 660, 740  # pixels


class Shown:
    """Plays when it is a cell's last line, or is given to `IPython.display.display`."""

    def __init__(self, page: str, summary: str, height: int) -> None:
        self.page, self._summary, self._height = page, summary, height

    def save(self, path: str | Path) -> None:
        """Write the page that `dqn-snake share` would."""
        file = Path(path).expanduser()
        if file.suffix.lower() not in (".html", ".htm"):
            raise UserError(f"a page is saved in a file that ends in .html, not {path}")
        write_whole(file, self.page.encode())

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        """The sandbox keeps the page's keys, styles and scripts apart from the notebook's."""
        style = f"width:100%;max-width:1000px;height:{self._height}px;border:0;border-radius:12px"
        return (
            f'<iframe sandbox="allow-scripts" title="DQN-Snake" style="{style}" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


def show(
    *subjects: object,
    board: object = None,
    level: object = None,
    wrap: bool | None = None,
    seed: int = 0,
    game: int = 0,
    plugin: "PluginSource" = None,
) -> Shown:
    """Play a game inline, in Jupyter or Colab.

    Give an agent (an object, a built-in name or a path), or several to see them side by side; a
    GameRecord, a list of them or their file; or a Position, alone or with agents that play on
    from it. `game` picks one of the seed's games, or of the records, counting from 0.
    """
    from dqn_snake.viewer.picking import pick, pick_from
    from dqn_snake.viewer.single_file import single_file
    from dqn_snake.viewer.subjects import Deal

    given = list(_flattened(subjects))
    positions = [each for each in given if isinstance(each, Position)]
    others = _open([each for each in given if not isinstance(each, Position)], plugin)
    if not (positions or others):
        raise UserError('give show an agent, a record or a Position, as in show("champion")')
    if len(positions) > 1:
        raise UserError(f"show takes one Position at a time, not {len(positions)}")
    deal = Deal(board, level, wrap, seed)
    matches = pick_from(positions[0], others, deal, game) if positions else pick(others, deal, game)
    page = single_file(matches)
    height = _SIDE_BY_SIDE_HEIGHT if len(matches) > 1 else _HEIGHT if others else _STILL_HEIGHT
    return Shown(page, "\n".join(match.summary for match in matches), height)


def _flattened(subjects: tuple[object, ...]) -> Iterator[object]:
    for subject in subjects:
        yield from subject if isinstance(subject, list | tuple | Iterator) else [subject]


def _open(given: list[object], plugin: "PluginSource") -> list["Player | Records"]:
    from dqn_snake.game.records import GameRecord
    from dqn_snake.plugins.user_policy import as_agent
    from dqn_snake.viewer.subjects import Player, Records, open_subject

    records = [each for each in given if isinstance(each, GameRecord)]
    subjects: list[Player | Records] = [Records("the records", records)] if records else []
    for each in given:
        if isinstance(each, str | os.PathLike):
            subjects.append(open_subject(each if isinstance(each, str) else Path(each), plugin))
        elif not isinstance(each, GameRecord):
            subjects.append(Player(as_agent(each)))
    return subjects
