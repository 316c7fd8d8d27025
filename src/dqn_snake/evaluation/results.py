"""What an evaluation found."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.evaluation.intervals import Interval, student_interval, wilson_interval
from dqn_snake.evaluation.playthrough import Played
from dqn_snake.evaluation.table import results_html
from dqn_snake.game.rules import OUTCOMES, WON


class Evaluation:
    def __init__(self, agent: str, rules: Rules, seed: int) -> None:
        self.agent, self.rules, self.seed = agent, rules, seed
        self._scores: list[int] = []
        self._winning_moves: list[int] = []
        lengths = rules.open_cells + 1
        # Indexed by the snake's length: games that ended there, and foods eaten and moves spent.
        self.endings_by_length: dict[str, NDArray[np.int64]] = {
            name: np.zeros(lengths, np.int64) for name in OUTCOMES.values()
        }
        self.foods_by_length, self.moves_by_length = np.zeros((2, lengths), np.int64)

    def add(self, played: Played) -> None:
        self._scores += played.scores.tolist()
        self._winning_moves += played.moves[played.outcomes == WON].tolist()
        first = self.rules.start_length
        for code, name in OUTCOMES.items():
            np.add.at(
                self.endings_by_length[name], first + played.scores[played.outcomes == code], 1
            )
        eaten = played.eaten_at[:, 1:] > 0
        self.foods_by_length[first:-1] += eaten.sum(axis=0)
        self.moves_by_length[first:-1] += (np.diff(played.eaten_at) * eaten).sum(axis=0)

    @property
    def games(self) -> int:
        return len(self._scores)

    @property
    def outcomes(self) -> dict[str, int]:
        return {name: int(counts.sum()) for name, counts in self.endings_by_length.items()}

    @property
    def mean_score(self) -> float:
        return sum(self._scores) / self.games

    @property
    def win_rate(self) -> float:
        return len(self._winning_moves) / self.games

    @property
    def mean_moves_to_win(self) -> float | None:
        wins = self._winning_moves
        return sum(wins) / len(wins) if wins else None

    @property
    def mean_score_interval(self) -> Interval | None:
        return student_interval(self._scores, self.rules.open_cells - self.rules.start_length)

    @property
    def win_rate_interval(self) -> Interval:
        return wilson_interval(len(self._winning_moves), self.games)

    @property
    def mean_moves_to_win_interval(self) -> Interval | None:
        return student_interval(self._winning_moves)

    def as_dict(self) -> dict[str, Any]:
        figures = ("mean_score", "win_rate", "mean_moves_to_win")
        names = ("seed", "games", *figures, "outcomes", *(f"{name}_interval" for name in figures))
        rules = self.rules
        return {
            "agent": self.agent,
            "board": str(rules.board),
            "level": rules.level.name if rules.level else None,
            "wrap": rules.wrap,
            "start_length": rules.start_length,
            "hunger_limit": rules.hunger_limit,
        } | {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return f"Evaluation({self.as_dict()})"

    def _repr_html_(self) -> str:
        return results_html([self])
