"""What a run of a study leaves behind."""

from dataclasses import dataclass, field

from pydantic import BaseModel

CURVE_GAMES = 50  # at most, for each point of a learning curve


class Calibration(BaseModel):
    """One head's mean prediction for the moves played, and the mean return that followed them."""

    predicted: float
    earned: float


class Measurement(BaseModel):
    """Greedy play on the evaluation games, after `moves` of training."""

    moves: int
    mean_score: float
    win_rate: float
    mean_moves_to_win: float | None
    outcomes: dict[str, int]
    heads: dict[str, Calibration]


class RunResult(BaseModel):
    curve: list[Measurement]
    final: Measurement
    seconds: float
    release: str = "0.3 or earlier"  # of DQN-Snake, which trained it


@dataclass(frozen=True)
class FinishedRun:
    result: RunResult
    model: bytes  # a model file


@dataclass
class VariantResults:
    """One variant's runs by seed, and for each run that failed, why."""

    name: str
    runs: dict[int, RunResult] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
