"""Prints the leaderboard as Markdown: every agent on the same games of each board."""

import argparse
import sys

from tabulate import tabulate

import dqn_snake
from dqn_snake.evaluation.results import Evaluation


def row(result: Evaluation) -> dict[str, str]:
    low, high = result.win_rate_interval
    moves, interval = result.mean_moves_to_win, result.mean_moves_to_win_interval
    spread = f" ± {interval[1] - moves:,.0f}" if interval else ""
    return {
        "Agent": f"`{result.agent}`",
        "Wins [95%]": f"{result.win_rate:.1%} [{low:.1%}, {high:.1%}]",
        "Moves to win ± 95%": "-" if moves is None else f"{moves:,.0f}{spread}",
        "Mean score": f"{result.mean_score:.1f}",
    }


def rank(result: Evaluation) -> tuple[float, float, float]:
    return -result.win_rate, result.mean_moves_to_win or 0, -result.mean_score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built_in = ["champion", "cell-tree", "cycle", "greedy", "random"]
    parser.add_argument("agents", nargs="*", default=built_in, metavar="AGENT")
    parser.add_argument("--boards", nargs="+", default=["6x6", "10x10", "16x16", "20x20"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    agents = [dqn_snake.load(name) for name in arguments.agents]
    for board in arguments.boards:
        for agent in agents:
            agent.rules_on(board)  # refuse before the others have played
    print(f"{arguments.games:,} games of seed {arguments.seed}, ranked by wins and then by moves.")
    for board in arguments.boards:
        results = [
            dqn_snake.evaluate(agent, board, arguments.games, arguments.seed, progress=True)
            for agent in agents
        ]
        rows = [row(result) for result in sorted(results, key=rank)]
        table = tabulate(rows, headers="keys", tablefmt="github", disable_numparse=True)
        print(f"\n### {board}\n\n{table}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except dqn_snake.UserError as error:
        sys.exit(f"error: {error}")
