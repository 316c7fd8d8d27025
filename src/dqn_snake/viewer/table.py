"""An agent's game in one tab, and the person's copy of it for a race."""

from bisect import bisect_right
from dataclasses import replace

from dqn_snake.errors import UserError
from dqn_snake.game.policy import Agent
from dqn_snake.viewer.matches import AgentMatch
from dqn_snake.viewer.reports import Json, Stretch
from dqn_snake.viewer.requests import Start, Think
from dqn_snake.viewer.subjects import Player
from dqn_snake.viewer.thoughts import has_network, think


class Table:
    def __init__(self, player: Player, choice: Start) -> None:
        self._player, self._follows_latest = player, choice.snapshot is None
        agent = player.agent(choice.snapshot)
        kind = agent.rules_on(choice.board)
        self.match = AgentMatch(agent, kind, choice.seed)
        self._own = AgentMatch(agent, kind, choice.seed)
        # Each set of weights with its first move, so that a move is explained by its real author.
        self._authors: list[tuple[int, Agent]] = [(0, agent)]

    def take_up_new_weights(self) -> None:
        if self._follows_latest and (agent := self._player.agent()) is not self.match.agent:
            self.match.agent = self._own.agent = agent
            self._authors.append((self.match.read("moves"), agent))

    def steer(self, action: int | None) -> Json:
        stretch = Stretch(self._own)
        if not self._own.outcome:
            self._own.advance(action)
            stretch.note_move()
        return stretch.report()

    def think(self, asked: Think) -> Json:
        place = bisect_right(self._authors, asked.move, key=lambda author: author[0])
        _, agent = self._authors[place - 1]
        if not has_network(agent):
            raise UserError(f"{agent.name} has no network")
        position = self.match.position
        return think(
            agent, replace(position, body=asked.body, food=asked.food, hunger=asked.hunger)
        )
