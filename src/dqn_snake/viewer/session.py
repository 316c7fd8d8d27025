"""One browser tab's games. A session lives as long as its tab's socket."""

from dataclasses import dataclass
from typing import Literal

from dqn_snake.board import MAX_SIDE, MIN_SIDE
from dqn_snake.errors import UserError, check_range
from dqn_snake.viewer.matches import Match, RecordedMatch
from dqn_snake.viewer.progress import progress
from dqn_snake.viewer.reports import Json, opening, play_on
from dqn_snake.viewer.requests import Describe, More, Progress, Request, Start, Steer, Think
from dqn_snake.viewer.subjects import Player, Records, Run
from dqn_snake.viewer.table import Table
from dqn_snake.viewer.thoughts import has_network


@dataclass(frozen=True)
class Show:
    """What every tab opens with."""

    subject: Player | Records
    view: Literal["watch", "race"] = "watch"
    board: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        self.subject.check(self.board, self.seed)
        if self.view == "race" and isinstance(self.subject, Records):
            raise UserError(f"{self.subject.name} holds finished games: watch it, or race an agent")

    def describe(self) -> Json:
        subject = self.subject
        if isinstance(subject, Records):
            records = [
                {"agent": game.agent, "score": game.score, "outcome": game.outcome}
                for game in subject.games
            ]
            return {"name": subject.name, "view": "watch", "network": False, "records": records}
        agent = subject.agent()
        return {
            "name": subject.name,
            "view": self.view,
            "network": has_network(agent),
            "run": isinstance(subject, Run),
            "seed": str(self.seed),
            "sides": (MIN_SIDE, MAX_SIDE),
            **agent.rules_on(self.board).board._asdict(),
        }


class Session:
    def __init__(self, show: Show) -> None:
        self._show = show
        self._match: Match | None = None
        self._table: Table | None = None

    def answer(self, request: Request) -> Json:
        subject = self._show.subject
        match request:
            case Describe():
                return self._show.describe()
            case Start() if isinstance(subject, Records):
                check_range("record", request.record, 0, len(subject.games) - 1)
                self._match = RecordedMatch(subject.games[request.record])
                return opening(self._match) | {"record": request.record}
            case Start() if isinstance(subject, Player):
                self._table = Table(subject, request)
                self._match = self._table.match
                return opening(self._match) | {"seed": str(request.seed)}
            case More() if self._match:
                if self._table:
                    self._table.take_up_new_weights()
                return play_on(self._match, request.count)
            case Steer() if self._table:
                return self._table.steer(request.action)
            case Think() if self._table:
                return self._table.think(request)
            case Progress() if isinstance(subject, Run):
                return progress(subject.folder)
        raise UserError(f"there is nothing to answer '{request.type}' with")
