"""What a network makes of a position: its outputs, and what it sees."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeGuard

from numpy.typing import NDArray

from dqn_snake.game.policy import Agent
from dqn_snake.game.position import Position
from dqn_snake.game.rules import OPPOSITE, TURNS
from dqn_snake.game.simulator import Games, fatal_actions, from_positions, to_positions
from dqn_snake.viewer.sight import sight_of

if TYPE_CHECKING:
    from dqn_snake.dqn.agent import DQNAgent

_DIGITS = 4  # one more than the page shows


def has_network(agent: Agent) -> TypeGuard["DQNAgent"]:
    """Asked without importing PyTorch, which a hand-written agent does not need."""
    return hasattr(agent, "judge") and hasattr(agent, "observation")


def think(agent: "DQNAgent", position: Position) -> dict[str, Any]:
    """One thought, with every named input."""
    games = from_positions([position])
    (thought,) = thoughts(agent, games, agent.choose(games).tolist())
    inputs = zip(agent.observation.input_names, _inputs(agent, games)[0], strict=False)
    return thought | {
        "moves_trained": agent.moves_trained,
        "inputs": [(name, _rounded(value)) for name, value in inputs],
    }


def thoughts(
    agent: "DQNAgent", games: Games, chosen: Sequence[int], with_sight: bool = True
) -> list[dict[str, Any]]:
    """For each game, the thought behind the action that was chosen in it."""
    turned, judgement, fatal = agent.observation.turned, agent.judge(games), fatal_actions(games)

    def number(values: NDArray | None, *index: int) -> float | None:
        return None if values is None else _rounded(values[index])

    results: list[dict[str, Any]] = []
    for i, (heading, length) in enumerate(games[["heading", "length"]].tolist()):
        back = int(OPPOSITE[heading]) if length > 1 else None
        choices = [
            {
                "action": action,
                "chosen": action == chosen[i],
                "back": action == back,
                "fatal": bool(fatal[i, action]),
                "q": number(judgement.q, i, action),
                "advantage": number(judgement.advantage, i, action),
                "risk": number(judgement.risk, i, action),
            }
            for action in (TURNS[heading].tolist() if turned else range(4))
        ]
        direction, value = heading if chosen[i] == back else chosen[i], number(judgement.value, i)
        results.append(
            {"turned": turned, "direction": direction, "value": value, "choices": choices}
        )
    if with_sight:
        sight = sight_of(tuple(agent.observation.input_names), turned)
        seen = zip(
            _inputs(agent, games), to_positions(games), games["heading"].tolist(), strict=True
        )
        for thought, facts in zip(results, seen, strict=True):
            thought["sight"] = sight.marks(*facts)
    return results


def _inputs(agent: "DQNAgent", games: Games) -> list[list[float]]:
    """Each game's named inputs."""
    if not (count := len(agent.observation.input_names)):
        return [[] for _ in games]
    rows = agent.observation.observe(games).reshape(len(games), -1)
    return rows[:, :count].tolist()


def _rounded(number: float) -> float | None:
    """JSON has no NaN or infinity, which a plugin might give."""
    return round(float(number), _DIGITS) if math.isfinite(number) else None
