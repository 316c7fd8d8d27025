"""Game records: one finished game on each line of a JSON Lines file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dqn_snake.board import Rules
from dqn_snake.errors import UserError
from dqn_snake.game.level import Cell, fixed_level
from dqn_snake.game.playback import Playback
from dqn_snake.game.position import Position
from dqn_snake.game.rules import LETTERS
from dqn_snake.game.simulator import Games

OPEN_FORMAT, LEVEL_FORMAT = 1, 2
_LEVEL_KEYS = ("walls", "wrap", "head")  # what format 2 adds
Outcome = Literal["won", "wall", "body", "starved"]


class GameRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = OPEN_FORMAT
    agent: str
    seed: int
    game: int
    width: int
    height: int
    start_length: int
    hunger_limit: int
    walls: tuple[Cell, ...] = ()
    wrap: bool = False
    head: Cell | None = None  # its start
    foods: list[Cell]  # every food placed, in order
    moves: str = Field(pattern=f"^[{LETTERS}]+$")
    score: int
    outcome: Outcome

    @classmethod
    def played(
        cls,
        start: Position,
        *,
        agent: str,
        seed: int,
        game: int,
        foods: list[Cell],
        moves: str,
        score: int,
        outcome: str,
    ) -> Self:
        """The record of a game that the simulator played from `start`, so nothing is checked."""
        length, head = len(start.body), start.body[0]
        usual_head = Rules.of((start.width, start.height), length).head
        on_level = bool(start.walls) or start.wrap or head != usual_head
        return cls.model_construct(
            format=LEVEL_FORMAT if on_level else OPEN_FORMAT,
            agent=agent,
            seed=seed,
            game=game,
            width=start.width,
            height=start.height,
            start_length=length,
            hunger_limit=start.hunger_limit,
            walls=start.walls,
            wrap=start.wrap,
            head=head if on_level else None,
            foods=foods,
            moves=moves,
            score=score,
            outcome=outcome,
        )

    @property
    def rules(self) -> Rules:
        """A game of level `random` gets the walls that it was dealt, as a fixed level."""
        basics = (self.width, self.height), self.start_length, self.hunger_limit
        without_level = Rules.of(*basics, wrap=self.wrap)
        head = None if self.head == without_level.head else self.head
        if not self.walls and head is None:
            return without_level
        return Rules.of(*basics, fixed_level(self.width, self.height, self.walls, head), self.wrap)

    def to_line(self) -> bytes:
        fields = self.model_dump(exclude=set(_LEVEL_KEYS if self.format == OPEN_FORMAT else ()))
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def read_records(path: str | Path) -> Iterator[GameRecord]:
    """The records of a file, one at a time."""
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{path}, line {number}")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text, so it holds no game records") from None


def _parse(line: str, place: str) -> GameRecord:
    try:
        fields = json.loads(line)
        if isinstance(fields, dict):
            _check_format(fields, place)
        return GameRecord.model_validate(fields)
    except json.JSONDecodeError as error:
        raise UserError(f"{place} is not a game record: bad JSON ({error.msg})") from None
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "the line"
        raise UserError(f"{place} is not a game record: {field}: {problem['msg']}") from None


def _check_format(fields: dict[str, object], place: str) -> None:
    version = fields.get("format", OPEN_FORMAT)
    if version not in (OPEN_FORMAT, LEVEL_FORMAT):
        raise UserError(
            f"{place} has format {version!r}, and this release reads "
            f"{OPEN_FORMAT} and {LEVEL_FORMAT}; upgrade DQN-Snake"
        )
    for key in _LEVEL_KEYS:
        if version == LEVEL_FORMAT and key not in fields:
            raise UserError(f"{place} is not a game record: format {LEVEL_FORMAT} needs {key}")
        if version == OPEN_FORMAT:
            fields.pop(key, None)  # like any other key that the format does not define


def replay(record: GameRecord) -> Iterator[Games]:
    """The game at its start and after each move, as one batch of one that changes in place.

    The food comes from the record, not from its seed, so other programs' records play too.
    """
    playback = Playback(record)
    yield playback.games
    for _ in record.moves:
        playback.advance(1)
        yield playback.games
    playback.check_ending()
