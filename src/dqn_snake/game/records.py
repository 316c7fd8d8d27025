"""Game records: one finished game on each line of a JSON Lines file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dqn_snake.board import Rules
from dqn_snake.errors import UserError
from dqn_snake.game import simulator
from dqn_snake.game.rules import LETTERS, OUTCOMES, PLAYING
from dqn_snake.game.simulator import Games

RECORD_FORMAT = 1


class GameRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = RECORD_FORMAT
    agent: str
    seed: int
    game: int
    width: int
    height: int
    start_length: int
    hunger_limit: int
    foods: list[tuple[int, int]]  # every food placed, in order
    moves: str = Field(pattern=f"^[{LETTERS}]+$")
    score: int
    outcome: Literal["won", "wall", "body", "starved"]

    @property
    def rules(self) -> Rules:
        return Rules.of((self.width, self.height), self.start_length, self.hunger_limit)

    def to_line(self) -> bytes:
        return json.dumps(self.model_dump(), separators=(",", ":")).encode() + b"\n"


def read_records(path: str | Path) -> Iterator[GameRecord]:
    try:
        with Path(path).open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, f"{path}, line {number}")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text, so it holds no game records") from None


def _parse(line: str, place: str) -> GameRecord:
    try:
        fields = json.loads(line)
        if isinstance(fields, dict) and fields.get("format", RECORD_FORMAT) != RECORD_FORMAT:
            raise UserError(
                f"{place} has format {fields['format']!r}, and this release reads "
                f"{RECORD_FORMAT}; upgrade DQN-Snake"
            )
        return GameRecord.model_validate(fields)
    except json.JSONDecodeError as error:
        raise UserError(f"{place} is not a game record: bad JSON ({error.msg})") from None
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "the line"
        raise UserError(f"{place} is not a game record: {field}: {problem['msg']}") from None


def replay(record: GameRecord) -> Iterator[Games]:
    """The game at its start and after each move, as one batch of one that changes in place.

    The food comes from the record, not from its seed, so other programs' records play too.
    """
    games = simulator.new_games(record.rules, 0, [0])
    game, foods = games[0], iter(record.foods)

    def foul(reason: str) -> UserError:
        return UserError(f"game {record.game} breaks the rules at move {game['moves']}: {reason}")

    def place_food() -> None:
        x, y = next(foods, (-1, -1))
        on_board = 0 <= x < record.width and 0 <= y < record.height
        if not on_board or game["entered"][y, x] > game["clock"] - game["length"]:
            raise foul("its next food is missing or not on a free cell")
        game["food_x"], game["food_y"] = x, y

    place_food()
    yield games
    for letter in record.moves:
        if game["outcome"] != PLAYING:
            raise foul("its moves go on after the end")
        simulator.step(games, np.array([LETTERS.index(letter)], np.int64))
        if game["ate"] and game["outcome"] == PLAYING:
            place_food()
        yield games
    if (game["score"], OUTCOMES.get(game["outcome"])) != (record.score, record.outcome):
        raise foul(f"its moves do not end as {record.outcome} with score {record.score}")
