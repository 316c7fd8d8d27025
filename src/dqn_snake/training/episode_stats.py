"""Running sums behind a row of metrics."""

from dataclasses import dataclass

from numpy.typing import NDArray

from dqn_snake.game.rules import WON


@dataclass
class EpisodeStats:
    games: int = 0
    score: int = 0
    wins: int = 0
    moves_in_wins: int = 0
    updates: int = 0
    loss: float = 0.0

    def add_games(self, scores: NDArray, moves: NDArray, outcomes: NDArray) -> None:
        won = outcomes == WON
        self.games += len(scores)
        self.score += int(scores.sum())
        self.wins += int(won.sum())
        self.moves_in_wins += int(moves[won].sum())

    def add_loss(self, loss: float) -> None:
        self.updates += 1
        self.loss += loss

    def means(self) -> dict[str, float | None]:
        def mean(total: float, count: int) -> float | None:
            return total / count if count else None

        return {
            "games": self.games,
            "mean_score": mean(self.score, self.games),
            "win_rate": mean(self.wins, self.games),
            "mean_moves_to_win": mean(self.moves_in_wins, self.wins),
            "loss": mean(self.loss, self.updates),
        }
