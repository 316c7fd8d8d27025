"""What changes in the course of a run, as a function of the moves made."""

from dataclasses import dataclass
from typing import NamedTuple

from dqn_snake.dqn.replay import Discounting
from dqn_snake.settings import Settings

# Training a finished run further starts again from these shares of the first values.
FURTHER_LEARNING_RATE, FURTHER_EPSILON = 0.5, 0.1


class Hyperparameters(NamedTuple):
    learning_rate: float
    epsilon: float
    importance: float
    discounting: Discounting
    risk_weight: float
    grown: float  # the curriculum's boards: 0 is the first, 1 the middle and 2 the last


def _ramp(progress: float, share: float) -> float:
    return min(progress / share, 1.0) if share else 1.0


@dataclass(frozen=True)
class Schedule:
    settings: Settings
    first_move: int = 0  # above 0 when a finished run is trained further

    def at(self, moves: int) -> Hyperparameters:
        s, further = self.settings, self.first_move > 0
        progress = min((moves - self.first_move) / (s.steps - self.first_move), 1.0)
        learning_rate = s.learning_rate * (FURTHER_LEARNING_RATE if further else 1)
        first_epsilon = s.epsilon_start - s.epsilon_end
        first_epsilon *= FURTHER_EPSILON if further else 1
        grown = 2.0 if further else self._grown(progress)
        reach = s.first_horizon ** (1 - min(grown, 1))
        undecayed = _ramp(1 - progress, s.decay_share)
        # A rough risk head, fully trusted, keeps the snake from its food and so from the endgame.
        risk_share = 1.0 if further or progress == 1 else s.first_risk_share**undecayed
        return Hyperparameters(
            learning_rate=learning_rate * undecayed,
            epsilon=s.epsilon_end + first_epsilon * (1 - _ramp(progress, s.epsilon_share)),
            importance=s.importance_start + (1 - s.importance_start) * progress,
            discounting=Discounting(
                n_step=s.n_step,
                gamma=max(0.0, 1 - (1 - s.gamma) / reach),
                risk_gamma=s.risk_gamma,
                # A shorter horizon sums fewer rewards; this keeps Q the same size throughout.
                reward_scale=s.reward_scale / reach,
            ),
            risk_weight=s.risk_weight * risk_share,
            grown=grown,
        )

    def _grown(self, progress: float) -> float:
        """Two ramps of one length, with a stay between them. With no stay, one ramp is all."""
        whole, middle = self.settings.curriculum_share, self.settings.middle_share
        if progress >= whole:
            return 2.0
        if not middle:
            return progress / whole
        ramp = whole * (1 - middle) / 2
        return _ramp(progress, ramp) + 1 - _ramp(whole - progress, ramp)
