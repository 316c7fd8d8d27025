"""What an evaluation found, kept as sums so that memory does not grow with the games."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from dqn_snake.board import Rules
from dqn_snake.evaluation.playthrough import Played
from dqn_snake.game.rules import OUTCOMES, WON

Interval = tuple[float, float]


@dataclass
class Moments:
    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, values: NDArray[np.int64]) -> None:
        self.count += len(values)
        self.total += int(values.sum())
        self.squares += sum(value * value for value in values.tolist())

    def interval(self) -> Interval | None:
        """Student's 95% interval for the mean. It needs two values."""
        n = self.count
        if n < 2:
            return None
        error = math.sqrt((n * self.squares - self.total**2) / (n * n * (n - 1)))
        reach = float(stdtrit(n - 1, 0.975)) * error
        return max(self.total / n - reach, 0.0), self.total / n + reach


def wilson_interval(successes: int, trials: int) -> Interval:
    """The 95% interval for a rate. It stays sensible at 0% and 100%."""
    z2 = float(ndtri(0.975)) ** 2

    def lower(k: int) -> float:
        return max(
            (k + z2 / 2 - math.sqrt(z2 * (k * (trials - k) / trials + z2 / 4))) / (trials + z2), 0.0
        )

    return lower(successes), 1 - lower(trials - successes)


class Evaluation:
    def __init__(self, agent: str, rules: Rules, seed: int) -> None:
        self.agent, self.rules, self.seed = agent, rules, seed
        self._scores, self._winning_moves = Moments(), Moments()
        lengths = rules.board.cells + 1
        # Indexed by the snake's length: games that ended there, and foods eaten and moves spent.
        self.endings_by_length = {name: np.zeros(lengths, np.int64) for name in OUTCOMES.values()}
        self.foods_by_length, self.moves_by_length = np.zeros((2, lengths), np.int64)

    def add(self, played: Played) -> None:
        self._scores.add(played.scores)
        self._winning_moves.add(played.moves[played.outcomes == WON])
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
        return self._scores.count

    @property
    def outcomes(self) -> dict[str, int]:
        return {name: int(counts.sum()) for name, counts in self.endings_by_length.items()}

    @property
    def mean_score(self) -> float:
        return self._scores.total / self.games

    @property
    def win_rate(self) -> float:
        return self._winning_moves.count / self.games

    @property
    def mean_moves_to_win(self) -> float | None:
        wins = self._winning_moves
        return wins.total / wins.count if wins.count else None

    @property
    def mean_score_interval(self) -> Interval | None:
        interval = self._scores.interval()
        top_score = float(self.rules.board.cells - self.rules.start_length)
        return interval and (interval[0], min(interval[1], top_score))

    @property
    def win_rate_interval(self) -> Interval:
        return wilson_interval(self._winning_moves.count, self.games)

    @property
    def mean_moves_to_win_interval(self) -> Interval | None:
        return self._winning_moves.interval()

    def as_dict(self) -> dict[str, Any]:
        figures = ("mean_score", "win_rate", "mean_moves_to_win")
        names = ("seed", "games", *figures, "outcomes", *(f"{name}_interval" for name in figures))
        return {"agent": self.agent, "board": str(self.rules.board)} | {
            name: getattr(self, name) for name in names
        }

    def __repr__(self) -> str:
        return f"Evaluation({self.as_dict()})"
