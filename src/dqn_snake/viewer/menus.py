"""The agents and levels that the page offers, and what a choice among them stands for.

A name from the page is only ever looked up here, so it can never be taken for a path.
"""

from functools import cache

from dqn_snake.board import MAX_SEED, Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.evaluation.agents import BUILT_IN, load
from dqn_snake.game.level import BUILT_IN_LEVELS, read_level
from dqn_snake.game.policy import Agent
from dqn_snake.viewer.reports import Json
from dqn_snake.viewer.requests import Start

GIVEN = "given"  # the command line's own agent or level


class Menus:
    def __init__(self, agent_name: str, rules: Rules, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self._agents = {GIVEN: agent_name} | {name: name for name in BUILT_IN if name != agent_name}
        self._levels = {name: read_level(name) for name in ("none", *BUILT_IN_LEVELS)}
        if rules.level not in self._levels.values():
            self._levels[GIVEN] = rules.level

    def describe(self) -> Json:
        return {
            "agents": list(self._agents.items()),
            "levels": [(name, str(level)) for name, level in self._levels.items()],
            "choice": self.choice(GIVEN, self._rules, self._seed),
        }

    def choice(self, agent: str | None, rules: Rules, seed: int) -> dict[str, str]:
        """A game as the page's form and address hold it."""
        return {
            "agent": agent if agent in self._agents else GIVEN,
            "level": next(name for name, level in self._levels.items() if level == rules.level),
            "wrap": str(int(rules.wrap)),
            "seed": str(seed),
            "board": str(rules.board),
        }

    def built_in(self, asked: Start) -> Agent | None:
        """The agent that was asked for, or None for the command line's."""
        if asked.agent in (None, GIVEN):
            return None
        if asked.agent not in BUILT_IN:
            raise UserError(f"there is no built-in agent {asked.agent!r}")
        return _built_in(asked.agent)

    def rules(self, asked: Start, agent: Agent) -> Rules:
        if asked.level is not None and asked.level not in self._levels:
            raise UserError(f"there is no built-in level {asked.level!r}")
        level = self._rules.level if asked.level is None else self._levels[asked.level]
        board = level.size if level and level.size else asked.board or self._rules.board
        wrap = self._rules.wrap if asked.wrap is None else asked.wrap
        return agent.rules_on(board, level or "none", wrap)

    def seed(self, asked: Start) -> int:
        text = str(self._seed if asked.seed is None else asked.seed)
        check_range("seed", int(text) if text.isdecimal() and len(text) < 99 else text, 0, MAX_SEED)
        return int(text)


_built_in = cache(load)
