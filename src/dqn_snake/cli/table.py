"""Evaluations as a table for the terminal."""

from collections.abc import Sequence

from tabulate import tabulate

from dqn_snake.evaluation.results import Evaluation, Interval


def _figure(value: float | None, interval: Interval | None, style: str) -> str:
    if value is None:
        return "-"
    text = format(value, style)
    return f"{text} [{interval[0]:{style}}, {interval[1]:{style}}]" if interval else text


def results_table(results: Sequence[Evaluation]) -> str:
    rows = [
        {
            "agent": result.agent,
            "board": str(result.rules.board),
            "games": result.games,
            "score [95%]": _figure(result.mean_score, result.mean_score_interval, ".1f"),
            "wins [95%]": _figure(result.win_rate, result.win_rate_interval, ".2%"),
            "moves to win [95%]": _figure(
                result.mean_moves_to_win, result.mean_moves_to_win_interval, ".0f"
            ),
            **result.outcomes,
        }
        for result in results
    ]
    return tabulate(rows, headers="keys", disable_numparse=True)
