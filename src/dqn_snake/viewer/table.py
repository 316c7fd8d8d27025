"""An agent's game in one tab, a what-if that branches off it, and the person's copy for a race."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dqn_snake.errors import UserError
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Cell, Position
from dqn_snake.viewer.drawn_level import drawn_level
from dqn_snake.viewer.matches import AgentMatch
from dqn_snake.viewer.menus import Menus
from dqn_snake.viewer.reports import Json, Stretch, opening, play_on
from dqn_snake.viewer.requests import AtPosition, Fork, More, Start, Think
from dqn_snake.viewer.subjects import Player, Run
from dqn_snake.viewer.thoughts import has_network, think


class _Author(NamedTuple):
    """A set of weights and its first move, so that each move is explained by its real author."""

    first_move: int
    agent: Agent
    edition: int | None  # of a run's latest weights


class Table:
    def __init__(self, player: Player, menus: Menus, asked: Start) -> None:
        built_in = menus.built_in(asked)
        snapshot = None if built_in or asked.snapshot is None else player.snapshot(asked.snapshot)
        agent = built_in or snapshot or player.agent()
        self._run = player if isinstance(player, Run) and not (built_in or snapshot) else None
        self._rules, self._seed = menus.rules(asked, agent), menus.seed(asked)
        self._match = AgentMatch.dealt(agent, self._rules, self._seed)
        self._own = AgentMatch.dealt(agent, self._rules, self._seed)
        self._branch: AgentMatch | None = None
        self._authors = [_Author(0, agent, self._run.edition if self._run else None)]
        self.opening = opening(self._match) | {
            "name": (built_in or player).name,
            "choice": menus.choice(asked.agent, self._rules, self._seed),
            "sized_by_level": bool(self._rules.level and self._rules.level.size),
            "warning": self._rules.unfillable,
            "of_run": isinstance(player, Run) and not built_in,
            "snapshot": asked.snapshot if snapshot else None,
        }

    def play_on(self, asked: More) -> Json:
        if asked.branch and self._branch:
            return play_on(self._branch, asked.count)
        self._take_up_new_weights()
        return play_on(self._match, asked.count)

    def steer(self, action: int | None) -> Json:
        stretch = Stretch(self._own)
        if not self._own.outcome:
            self._own.advance(action)
            stretch.note_move()
        return stretch.report()

    def think(self, asked: Think) -> Json:
        _, agent, edition = self._author_of(asked.move)
        if not has_network(agent):
            raise UserError(f"{agent.name} has no network")
        return think(agent, self._position(asked)) | {"edition": edition}

    def fork(self, asked: Fork) -> Json:
        agent, position = self._author_of(asked.since).agent, self._position(asked)
        branch = AgentMatch.taken_up(agent, position, self._seed)
        # Each food is drawn by the score, so a change that alters nothing gives the same game.
        branch.games["score"], branch.games["moves"] = asked.score, asked.move
        stretch = Stretch(branch)
        if asked.action is not None:
            branch.advance(asked.action)
            stretch.note_move()
        self._branch = branch
        return stretch.report()

    def write_level(self, walls: tuple[Cell, ...]) -> Json:
        rules = drawn_level(self._rules, walls)
        return {"text": rules.level_spec, "warning": rules.unfillable}

    def _position(self, asked: AtPosition) -> Position:
        fields = asked.model_dump(include={"body", "food", "hunger", "walls"})
        return replace(self._match.position, **fields)

    def _author_of(self, move: int) -> _Author:
        place = bisect_right(self._authors, move, key=lambda author: author.first_move)
        return self._authors[place - 1]

    def _take_up_new_weights(self) -> None:
        if self._run and (agent := self._run.agent()) is not self._match.agent:
            with suppress(UserError):  # another run in the same folder may not suit this board
                agent.check(self._rules)
                self._match.agent = self._own.agent = agent
                self._authors.append(_Author(self._match.read("moves"), agent, self._run.edition))
