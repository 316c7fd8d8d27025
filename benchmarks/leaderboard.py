"""Prints the leaderboard as Markdown: every agent on the same games of each board."""

import argparse
import sys
from importlib.metadata import version

from tabulate import tabulate

from dqn_snake import UserError
from dqn_snake.board import Rules
from dqn_snake.cli.game_options import count
from dqn_snake.evaluation.agents import BUILT_IN, load
from dqn_snake.evaluation.results import Evaluation
from dqn_snake.evaluation.scoring import score
from dqn_snake.game.policy import Agent

BOARDS = ["6x6", "10x10", "16x16", "20x20"]
PROTOCOL = """\
**Protocol.** DQN-Snake {release}. Every agent plays games 0 to {last:,} of seed {seed}, each to its
end, on {games}. The snake starts at length 3, and starves after 4 x width x height moves without
food. A learned agent plays the best move of one forward pass. Brackets hold Wilson's 95% interval,
and ± is Student's. Agents are ranked by wins, then by moves to win."""


def track(agent: Agent) -> str:
    if not hasattr(agent, "moves_trained"):
        return "hand-written" if agent.name in BUILT_IN else "own code"
    return agent.track or "own inputs or rewards"


def training(agent: Agent) -> dict[str, str]:
    """Over all its runs, if it began with another's weights."""
    if not hasattr(agent, "moves_trained"):
        return {"Training moves": "-", "Core time": "-"}
    runs = agent.stages
    seconds = [run.get("core_seconds") for run in runs]
    time = "unknown" if None in seconds else f"{sum(seconds) / 60:,.0f} min"
    devices = {(run.get("settings") or {}).get("device", "cpu") for run in runs}
    gpu = "" if devices == {"cpu"} else " and a GPU"
    moves = sum(run["moves_trained"] for run in runs)
    return {"Training moves": f"{moves:,}", "Core time": time + gpu}


def row(agent: Agent, result: Evaluation) -> dict[str, str]:
    low, high = result.win_rate_interval
    moves, interval = result.mean_moves_to_win, result.mean_moves_to_win_interval
    spread = f" ± {interval[1] - moves:,.0f}" if interval else ""
    return {
        "Agent": f"`{agent.name}`",
        "Track": track(agent),
        **training(agent),
        "Wins [95%]": f"{result.win_rate:.1%} [{low:.1%}, {high:.1%}]",
        "Moves to win": "-" if moves is None else f"{moves:,.0f}{spread}",
        "Mean score": f"{result.mean_score:.1f}",
    }


def rank(result: Evaluation) -> tuple[float, float, float]:
    return -result.win_rate, result.mean_moves_to_win or 0, -result.mean_score


def section(agents: list[Agent], rules: Rules, games: int, seed: int) -> str:
    results, unable = {}, []
    for agent in agents:
        try:
            agent.check(rules)
        except UserError:
            unable.append(f"`{agent.name}`")
        else:
            results[agent] = score(agent, rules, games, seed, progress=True)
    rows = [row(agent, results[agent]) for agent in sorted(results, key=lambda a: rank(results[a]))]
    parts = [
        f"### {rules.describe()}",
        tabulate(rows, headers="keys", tablefmt="github", disable_numparse=True),
        rules.unfillable,
        unable and f"Cannot play it: {', '.join(unable)}.",
    ]
    return "\n\n".join(part for part in parts if part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("agents", nargs="*", default=BUILT_IN, metavar="AGENT", help="default: the built-in ones")
    add("--boards", nargs="+", metavar="WxH", help=f"default: {' '.join(BOARDS)}, or a level's own")
    add("--level", metavar="NAME|FILE.txt")
    add("--wrap", action="store_true")
    add("--games", type=count, default=1000)
    add("--seed", type=count, default=2027)
    arguments = parser.parse_args()
    agents = [load(name) for name in arguments.agents]
    kinds = [
        Rules.of(board, level=arguments.level, wrap=arguments.wrap)
        for board in arguments.boards or ([None] if arguments.level else BOARDS)
    ]
    print(
        PROTOCOL.format(
            release=version("dqn-snake"),
            last=arguments.games - 1,
            seed=arguments.seed,
            games="; ".join(rules.describe() for rules in kinds),
        )
    )
    for rules in kinds:
        print(f"\n{section(agents, rules, arguments.games, arguments.seed)}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
