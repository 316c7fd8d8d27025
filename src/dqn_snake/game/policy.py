"""What it takes to play: a policy chooses an action from the position alone."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Protocol

import numpy as np

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game.level import Level, read_level
from dqn_snake.game.position import Position
from dqn_snake.game.rules import PLAYING
from dqn_snake.game.simulator import Actions, Games, from_positions

_POSITIONS_AT_ONCE = 1024


class Policy(Protocol):
    def act(self, positions: Sequence[Position]) -> Sequence[int]:
        """One action for each position: 0 up, 1 down, 2 left, 3 right."""
        ...


class Agent(ABC):
    """A policy that reads the simulator's batch directly, which is much faster."""

    name: str
    rules: Rules = Rules.of()  # the game that it plays when the user names none
    thread_safe: bool = True

    @abstractmethod
    def choose(self, games: Games) -> Actions:
        """One action for each game. Every game is unfinished, and passed `check`."""

    def check(self, kind: Rules) -> None:  # noqa: B027
        """Raise a UserError that says why, if the agent cannot play this kind of game."""

    def playing(self) -> AbstractContextManager[None]:
        """Wraps a long series of `choose` calls on one thread, so that set-up is done once."""
        return nullcontext()

    def rules_on(
        self, board: object = None, level: object = None, wrap: bool | None = None
    ) -> Rules:
        """The checked rules for what the user named. None keeps the agent's own.

        A level of "none" or "" is the open board. Another size of board than its own drops the
        agent's start length, hunger limit and fixed level, which were chosen for its size.
        """
        own = self.rules
        chosen = own.level if level is None else read_level(level)
        if board is None:
            board = chosen.size if chosen and chosen.size else own.board
        elif level is None and chosen and chosen.size not in (None, Board.parse(board)):
            chosen = None
        wrap = own.wrap if wrap is None else wrap
        if Board.parse(board) == own.board:
            kind = Rules.of(board, own.start_length, own.hunger_limit, chosen, wrap)
        else:
            kind = Rules.of(board, level=chosen, wrap=wrap)
        self.check(kind)
        return kind

    def act(self, positions: Sequence[Position]) -> list[int]:
        """One action for each position: 0 up, 1 down, 2 left, 3 right. A won position gets 0."""
        actions: list[int] = []
        for games in self._batches(positions):
            chosen, playing = np.zeros(len(games), np.int64), games["outcome"] == PLAYING
            if playing.any():
                chosen[playing] = self.choose(games if playing.all() else games[playing])
            actions += chosen.tolist()
        return actions

    def _batches(self, positions: Sequence[Position]) -> Iterator[Games]:
        """The positions as checked games. Some may be won."""
        if isinstance(positions, Position) or not all(isinstance(p, Position) for p in positions):
            raise UserError("give a list of dqn_snake.Position, even for one position")
        for size, walls, wrap in {((p.width, p.height), p.walls, p.wrap) for p in positions}:
            # Not through Rules.of: a game under way needs no room to start in.
            level = Level(size, walls) if walls else None
            self.check(replace(Rules.of(size, wrap=wrap), level=level))
        for first in range(0, len(positions), _POSITIONS_AT_ONCE):
            yield from_positions(positions[first : first + _POSITIONS_AT_ONCE])
