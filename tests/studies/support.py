"""Studies with made-up results."""

from datetime import date
from functools import cache
from pathlib import Path

from dqn_snake.studies.plan import make_plan
from dqn_snake.studies.report import report_files
from dqn_snake.studies.results import Calibration, Measurement, RunResult, VariantResults
from dqn_snake.studies.study import Study


def variant(name, scores, wins=0, heads=("food",)):
    def measured(moves, score):
        return Measurement(
            moves=moves,
            mean_score=score,
            win_rate=wins / 10,
            mean_moves_to_win=100 * score if wins else None,
            outcomes={"won": wins, "wall": 1, "body": 9 - wins, "starved": 0},
            heads={head: Calibration(predicted=score / 10, earned=1) for head in heads},
        )

    def run(score):
        curve = [measured(100_000, score / 2), measured(7_000_000, score)]
        return RunResult(curve=curve, final=curve[-1], seconds=1)

    return VariantResults(name, dict(enumerate(map(run, scores))))


def study_of(*variants):
    return Study(Path("runs/wider-layers"), date(2026, 3, 14), make_plan(), 3, list(variants))


HOSTILE = (
    '=1+<script>alert("$x^$")</script> board_scales=[0.5,0.625,0.625,1,1,1,1,1,1,1.25] rewind=0.5'
)
VARIANTS = [
    variant("plain", [10, 11, 12]),
    variant(HOSTILE, [20, 21, 22], wins=4, heads=("food", "risk")),
    VariantResults("broken", failures={0: "it <b>fell</b> over\nin detail"}),
    VariantResults("level=" + "迷宫" * 20),
]


@cache
def sample_report():
    """Drawn once for all the tests, since it takes seconds."""
    return report_files(study_of(*VARIANTS))
