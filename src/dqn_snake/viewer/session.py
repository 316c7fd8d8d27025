"""One browser tab's games. A session lives as long as its tab's socket."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from dqn_snake.board import MAX_SIDE, MIN_SIDE
from dqn_snake.errors import UserError, check_range
from dqn_snake.viewer.matches import Match, RecordedMatch
from dqn_snake.viewer.menus import Menus
from dqn_snake.viewer.progress import progress
from dqn_snake.viewer.reports import Json, opening, play_on
from dqn_snake.viewer.requests import (
    Describe,
    Fork,
    More,
    Progress,
    Request,
    Start,
    Steer,
    Think,
    WriteLevel,
)
from dqn_snake.viewer.subjects import Deal, Player, Records, Run
from dqn_snake.viewer.table import Table


@dataclass(frozen=True)
class Show:
    """What every tab opens with."""

    subject: Player | Records
    view: Literal["watch", "race"] = "watch"
    deal: Deal = Deal()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        self.subject.check(self.deal)
        if self.view == "race" and isinstance(self.subject, Records):
            raise UserError(f"{self.subject.name} holds finished games: watch it, or race an agent")

    def describe(self) -> Json:
        subject = self.subject
        if isinstance(subject, Records):
            records = [
                {"agent": game.agent, "score": game.score, "outcome": game.outcome}
                for game in subject.games
            ]
            return {"name": subject.name, "view": "watch", "records": records}
        return {
            "name": subject.name,
            "view": self.view,
            "run": isinstance(subject, Run),
            "sides": (MIN_SIDE, MAX_SIDE),
        }


class Session:
    def __init__(self, show: Show) -> None:
        self._show = show
        self._recorded: Match | None = None
        self._table: Table | None = None

    def answer(self, request: Request) -> Json:
        subject = self._show.subject
        match request:
            case Describe() if isinstance(subject, Records):
                return self._show.describe()
            case Describe():
                return self._show.describe() | self._menus.describe()
            case Start() if isinstance(subject, Records):
                check_range("record", request.record, 0, len(subject.games) - 1)
                self._recorded = RecordedMatch(subject.games[request.record])
                return opening(self._recorded)
            case Start() if isinstance(subject, Player):
                self._table = Table(subject, self._menus, request)
                return self._table.opening
            case More() if self._recorded:
                return play_on(self._recorded, request.count)
            case More() if self._table:
                return self._table.play_on(request)
            case Steer() if self._table:
                return self._table.steer(request.action)
            case Think() if self._table:
                return self._table.think(request)
            case Fork() if self._table:
                return self._table.fork(request)
            case WriteLevel() if self._table:
                return self._table.write_level(request.walls)
            case Progress() if isinstance(subject, Run):
                return progress(subject)
        raise UserError(f"there is nothing to answer '{request.type}' with")

    @cached_property
    def _menus(self) -> Menus:
        """Made for each tab, since a run's folder may come to hold a run on another board."""
        subject, deal = self._show.subject, self._show.deal
        assert isinstance(subject, Player)
        return Menus(subject.name, deal.rules_for([subject.agent()]), deal.seed)
