"""How a run's training has gone, small enough to send every few seconds."""

import math

from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.reports import Json

CURVES = ("mean_score", "win_rate", "mean_moves_to_win", "loss")
MOST_POINTS = 200


def progress(folder: RunFolder) -> Json:
    rows, training = folder.metrics(), folder.is_training()
    # A finished run's last snapshot is its model, which has a place on the slider already.
    final = rows[-1]["moves"] if rows and not training else None
    return {
        "training": training,
        "snapshots": [moves for moves, _ in folder.snapshots() if moves != final],
        "curves": {name: _curve(rows, name) for name in CURVES},
    }


def _curve(rows: list[dict[str, float | None]], name: str) -> list[tuple[float | None, float]]:
    points = [
        (row["moves"], value)
        for row in rows
        if (value := row.get(name)) is not None and math.isfinite(value)
    ]
    stride = len(points) // MOST_POINTS + 1
    return points[:-1:stride] + points[-1:]
