"""One game that goes on a move at a time, whether an agent plays it or a record holds it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np

from dqn_snake.board import Rules
from dqn_snake.game.drawing import ansi
from dqn_snake.game.playback import Playback
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Cell, Position
from dqn_snake.game.records import GameRecord, replay
from dqn_snake.game.rules import BODY, DX, DY, LETTERS, OPPOSITE, OUTCOMES, WALL
from dqn_snake.game.simulator import (
    Games,
    from_positions,
    new_games,
    start_from,
    step,
    to_positions,
)
from dqn_snake.progress import Progress

_MOVES_BETWEEN_REPORTS = 64


class Match(ABC):
    games: Games  # a batch of one
    last_action: int
    names: dict[str, str]  # who plays, as `name`, and the `seed` and `game` if there are any

    @abstractmethod
    def advance(self) -> None:
        """Make the next move. The game is unfinished."""

    @property
    def can_advance(self) -> bool:
        return not self.outcome

    def play_out(self) -> Iterator[None]:
        """Yields after each move to the end, and shows how full the board is meanwhile."""
        length, label = self.read("length"), f"Playing {self.names['name']}"
        with Progress(label, self.read("open_cells"), length) as progress:
            while self.can_advance:
                self.advance()
                yield
                if self.read("moves") % _MOVES_BETWEEN_REPORTS == 0:
                    progress.describe(f"move {self.read('moves'):,}")
                    progress.reach(self.read("length"))

    @property
    def summary(self) -> str:
        return f"{self.names['name']}: {self.result}"

    @property
    def result(self) -> str:
        return f"outcome {self.outcome}, score {self.read('score')}, {self.read('moves'):,} moves"

    def read(self, field: str) -> int:
        return int(self.games[field][0])

    @property
    def position(self) -> Position:
        return to_positions(self.games)[0]

    @property
    def outcome(self) -> str | None:
        return OUTCOMES.get(self.read("outcome"))

    @property
    def head(self) -> Cell:
        return self.read("head_x"), self.read("head_y")

    @property
    def crash(self) -> Cell | None:
        """The cell that the head ran into, if that ended the game. It may lie past an edge."""
        if self.read("outcome") not in (WALL, BODY):
            return None
        (x, y), way = self.head, self.last_action
        if way == OPPOSITE[self.read("heading")] and self.read("length") > 1:
            way = self.read("heading")
        return x + int(DX[way]), y + int(DY[way])


class AgentMatch(Match):
    def __init__(self, agent: Agent, games: Games, seed: int, number: int) -> None:
        self.agent, self.games = agent, games
        self.names = {"name": agent.name, "seed": str(seed), "game": str(number)}

    @classmethod
    def dealt(cls, agent: Agent, kind: Rules, seed: int, number: int = 0) -> Self:
        """The same game as the one that `eval` plays under this seed and number."""
        return cls(agent, new_games(kind, seed, [number]), seed, number)

    @classmethod
    def taken_up(cls, agent: Agent, position: Position, seed: int, number: int = 0) -> Self:
        """A game from this position on, with that game's food."""
        agent.act([position])  # which refuses a board that the agent cannot play
        return cls(agent, start_from([position], seed, [number]), seed, number)

    def advance(self, action: int | None = None) -> None:
        """Make this move, or else the agent's."""
        self.last_action = int(self.agent.choose(self.games)[0]) if action is None else action
        step(self.games, np.array([self.last_action], np.int64))


class RecordedMatch(Match):
    def __init__(self, record: GameRecord) -> None:
        whole = Playback(record)  # a record that breaks the rules is refused before it is shown
        whole.advance(len(record.moves))
        whole.check_ending()
        self.names = {"name": record.agent, "seed": str(record.seed), "game": str(record.game)}
        self._letters = iter(record.moves)
        self._replay = replay(record)
        self.games = next(self._replay)

    def advance(self) -> None:
        self.games = next(self._replay)
        self.last_action = LETTERS.index(next(self._letters))


class StillMatch(Match):
    """A position that nobody plays on from."""

    def __init__(self, position: Position) -> None:
        self.games, self.names = from_positions([position]), {"name": "Position"}

    def advance(self) -> None:
        raise NotImplementedError

    @property
    def can_advance(self) -> bool:
        return False

    @property
    def summary(self) -> str:
        return ansi(self.position)
