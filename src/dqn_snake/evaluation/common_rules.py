"""The one set of rules under which several agents play, so that they play the same games."""

from collections.abc import Sequence

from dqn_snake.board import Rules
from dqn_snake.errors import UserError
from dqn_snake.evaluation.agents import BUILT_IN
from dqn_snake.game.level import read_level
from dqn_snake.game.policy import Agent

# Each part of the rules, as its flag names it. An earlier part often brings a later one with it.
_PARTS = {
    "board": lambda rules: rules.board,
    "level": lambda rules: rules.level,
    "wrap": lambda rules: rules.wrap,
    "start-length": lambda rules: rules.start_length,
    "hunger-limit": lambda rules: rules.hunger_limit,
}


def common_rules(
    agents: Sequence[Agent],
    board: object = None,
    level: object = None,
    wrap: bool | None = None,
    start_length: int | None = None,
    hunger_limit: int | None = None,
) -> Rules:
    """The trained agents' own rules, with the parts that the user chose. The others follow."""
    leaders = [agent for agent in agents if _has_own_rules(agent)] or agents[:1]
    chosen = read_level(level)
    if board is None and chosen:
        board = chosen.size
    wanted = []
    for agent in leaders:
        # A chosen level comes last, since it may fit only the chosen start length.
        own = agent.rules_on(board, None if level is None else "none", wrap)
        wanted.append(
            Rules.of(
                own.board,
                own.start_length if start_length is None else start_length,
                own.hunger_limit if hunger_limit is None else hunger_limit,
                own.level if level is None else chosen,
                own.wrap,
            )
        )
    if any(rules != wanted[0] for rules in wanted):
        raise _disagreement(leaders, wanted)
    for agent in agents:
        agent.check(wanted[0])
    return wanted[0]


def _has_own_rules(agent: Agent) -> bool:
    trained = hasattr(agent, "moves_trained") or agent.rules != Agent.rules
    return trained and agent.name not in BUILT_IN


def _disagreement(agents: Sequence[Agent], wanted: Sequence[Rules]) -> UserError:
    flags = [
        "--wrap or --no-wrap" if name == "wrap" else f"--{name}"
        for name, read in _PARTS.items()
        if any(read(rules) != read(wanted[0]) for rules in wanted)
    ]
    if all(rules.hunger_limit == Rules.of(rules.board).hunger_limit for rules in wanted):
        flags = [flag for flag in flags if flag != "--hunger-limit"]  # it follows the board
    own = (f"{a.name} plays {rules.describe()}" for a, rules in zip(agents, wanted, strict=True))
    return UserError(
        f"one table needs the same games, but {'; '.join(own)}. Choose with {' and '.join(flags)}"
    )
