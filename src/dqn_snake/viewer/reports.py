"""A match as the page needs it: how it opens, and then what each move changed."""

import time
from typing import Any, TypeAlias

from dqn_snake.errors import UserError
from dqn_snake.game.rules import NO_FOOD
from dqn_snake.viewer.matches import AgentMatch, Match
from dqn_snake.viewer.thoughts import has_network

Json: TypeAlias = dict[str, Any]

# A tab's requests are answered in turn, and a key press must not wait behind a long stretch.
SECONDS_PER_STRETCH = 0.025


def opening(match: Match) -> Json:
    agent = match.agent if isinstance(match, AgentMatch) else None
    return vars(match.position) | {
        "heading": match.read("heading"),
        "by_agent": agent is not None,
        "network": agent is not None and has_network(agent),
    }


class Stretch:
    """Collects what happens over some moves of a match."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._heads: list[tuple[int, int]] = []
        self._meals: list[Json] = []

    def note_move(self) -> None:
        match = self._match
        if not match.crash:
            self._heads.append(match.head)
        if match.read("ate"):
            food = match.read("food_x"), match.read("food_y")
            next_food = None if NO_FOOD in food else food
            self._meals.append({"move": match.read("moves"), "next_food": next_food})

    def report(self) -> Json:
        match = self._match
        return {
            "heads": self._heads,
            "meals": self._meals,
            "moves": match.read("moves"),
            "heading": match.read("heading"),
            "outcome": match.outcome,
            "crash": match.crash,
        }


def play_on(match: Match, most_moves: int) -> Json:
    """Play up to this many moves; fewer if the agent is slow, but at least one."""
    stretch, deadline = Stretch(match), time.perf_counter() + SECONDS_PER_STRETCH
    for _ in range(most_moves):
        if match.outcome:
            break
        try:
            match.advance()
        except UserError as fault:  # the moves so far show the position that caused it
            return stretch.report() | {"fault": str(fault)}
        stretch.note_move()
        if time.perf_counter() > deadline:
            break
    return stretch.report()
