"""One game that goes on a move at a time, whether an agent plays it or a record holds it."""

from abc import ABC, abstractmethod

import numpy as np

from dqn_snake.board import Rules
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Cell, Position
from dqn_snake.game.records import GameRecord, replay
from dqn_snake.game.rules import BODY, DX, DY, LETTERS, OPPOSITE, OUTCOMES, WALL
from dqn_snake.game.simulator import Games, new_games, step, to_positions


class Match(ABC):
    games: Games  # a batch of one
    last_action: int

    @abstractmethod
    def advance(self) -> None:
        """Make the next move. The game is unfinished."""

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
        """The cell that the head ran into, if that ended the game."""
        if self.read("outcome") not in (WALL, BODY):
            return None
        (x, y), way = self.head, real_direction(self.games, self.last_action)
        return x + int(DX[way]), y + int(DY[way])


class AgentMatch(Match):
    """The same game as the one that `eval` plays under this seed and number."""

    def __init__(self, agent: Agent, kind: Rules, seed: int, number: int = 0) -> None:
        self.agent = agent
        self.games = new_games(kind, seed, [number])

    def advance(self, action: int | None = None) -> None:
        """Make this move, or else the agent's."""
        self.last_action = int(self.agent.choose(self.games)[0]) if action is None else action
        step(self.games, np.array([self.last_action], np.int64))


class RecordedMatch(Match):
    def __init__(self, record: GameRecord) -> None:
        for _ in replay(record):  # a record that breaks the rules is refused before it is shown
            pass
        self._letters = iter(record.moves)
        self._replay = replay(record)
        self.games = next(self._replay)

    def advance(self) -> None:
        self.games = next(self._replay)
        self.last_action = LETTERS.index(next(self._letters))


def real_direction(games: Games, action: int) -> int:
    heading = int(games["heading"][0])
    return heading if action == OPPOSITE[heading] else action
