"""Evaluations as a table, for the terminal or a notebook."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tabulate import tabulate

from dqn_snake.evaluation.intervals import Interval

if TYPE_CHECKING:
    from dqn_snake.evaluation.results import Evaluation


def results_table(results: Sequence["Evaluation"]) -> str:
    return tabulate(_rows(results), headers="keys", disable_numparse=True)


def results_html(results: Sequence["Evaluation"]) -> str:
    """Escaped, and with no colours of its own, so that it takes the notebook's theme."""
    return str(tabulate(_rows(results), headers="keys", tablefmt="html", disable_numparse=True))


def _rows(results: Sequence["Evaluation"]) -> list[dict[str, object]]:
    return [
        {
            "agent": result.agent,
            "board": result.rules.describe(),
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


def _figure(value: float | None, interval: Interval | None, style: str) -> str:
    if value is None:
        return "-"
    text = format(value, style)
    return f"{text} [{interval[0]:{style}}, {interval[1]:{style}}]" if interval else text
