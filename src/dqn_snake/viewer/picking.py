"""Picks the one game that a GIF, a shared page or a notebook shows."""

from collections.abc import Sequence

from dqn_snake.board import MAX_SEED
from dqn_snake.errors import UserError, check_range
from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Position
from dqn_snake.streams import tell
from dqn_snake.viewer.matches import AgentMatch, Match, RecordedMatch, StillMatch
from dqn_snake.viewer.subjects import Deal, Player, Records

MOST_SIDE_BY_SIDE = 8


def pick(subjects: Sequence[Player | Records], deal: Deal, game: int) -> list[Match]:
    """A record's game by its place in the file, or each agent at the same game of a seed."""
    if len(subjects) == 1 and isinstance(records := subjects[0], Records):
        records.check(deal)
        check_range(f"the game in {records.name}", game, 0, len(records.games) - 1)
        return [RecordedMatch(records.games[game])]
    agents = _agents(subjects, game)
    rules = deal.rules_for(agents)
    if rules.unfillable:
        tell(rules.unfillable)
    return [AgentMatch.dealt(agent, rules, deal.seed, game) for agent in agents]


def pick_from(
    position: Position, subjects: Sequence[Player | Records], deal: Deal, game: int
) -> list[Match]:
    """Each agent playing on from a position, with the foods of a seed's game. Or it alone."""
    if deal != Deal(seed=deal.seed):
        raise UserError("a Position has its own board, walls and wrap: leave those options out")
    agents = _agents(subjects, game)
    if not agents or position.food is None:
        return [StillMatch(position)]
    return [AgentMatch.taken_up(agent, position, deal.seed, game) for agent in agents]


def _agents(subjects: Sequence[Player | Records], game: int) -> list[Agent]:
    check_range("the game", game, 0, MAX_SEED)
    agents = [subject.agent() for subject in subjects if isinstance(subject, Player)]
    if len(agents) < len(subjects):
        raise UserError("a game record is shown alone: only agents can play one game side by side")
    if len(agents) > MOST_SIDE_BY_SIDE:
        raise UserError(f"at most {MOST_SIDE_BY_SIDE} agents fit side by side, not {len(agents)}")
    return agents
