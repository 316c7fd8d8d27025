"""What it takes to play: a policy chooses an action from the position alone."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from dqn_snake.board import Rules
from dqn_snake.errors import UserError
from dqn_snake.game.position import Position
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

    def rules_on(self, board: object = None) -> Rules:
        """The checked rules for a board that the user named, or the agent's own for None."""
        kind = self.rules
        if board is not None and (asked := Rules.of(board)).board != kind.board:
            kind = asked
        self.check(kind)
        return kind

    def act(self, positions: Sequence[Position]) -> list[int]:
        """One action for each position: 0 up, 1 down, 2 left, 3 right."""
        actions: list[int] = []
        for games in self._batches(positions):
            actions += self.choose(games).tolist()
        return actions

    def _batches(self, positions: Sequence[Position]) -> Iterator[Games]:
        if isinstance(positions, Position) or not all(isinstance(p, Position) for p in positions):
            raise UserError("give a list of dqn_snake.Position, even for one position")
        if any(position.food is None for position in positions):
            raise UserError("the snake fills the board, so there is no move to choose")
        for board in {(position.width, position.height) for position in positions}:
            self.check(Rules.of(board))
        for first in range(0, len(positions), _POSITIONS_AT_ONCE):
            yield from_positions(positions[first : first + _POSITIONS_AT_ONCE])
