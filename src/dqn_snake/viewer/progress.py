"""How a run's training has gone, small enough to send every few seconds."""

import csv
import math
from contextlib import suppress

from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.reports import Json
from dqn_snake.viewer.subjects import Run, stamp

CURVES = ("mean_score", "win_rate", "mean_moves_to_win", "loss")
MOST_POINTS = 200

Rows = dict[int, dict[str, str]]  # by the moves trained


def progress(run: Run) -> Json:
    folder = run.folder
    training = folder.is_training()  # asked first: a run that has ended has written all it will
    rows, skipped = _read_rows(folder)
    trained = getattr(run.agent(), "moves_trained", 0)
    return {
        "training": training,
        "edition": run.edition,
        "snapshots": [
            {"moves": moves, "stamp": stamp(path)}
            for moves, path in folder.snapshots()
            # One from beyond the latest weights belongs to training that a resume discarded, and
            # a finished run's last is its model, which has a place on the slider already.
            if moves < trained or (training and moves == trained)
        ],
        "curves": {name: _curve(rows, name) for name in CURVES},
        "skipped_rows": skipped,
    }


def _read_rows(folder: RunFolder) -> tuple[Rows, int]:
    """Also how many were left out: people add their own rows in a spreadsheet."""
    lines: list[dict[str, str]] = []
    with suppress(OSError, csv.Error):
        text = folder.metrics_file.read_text(encoding="utf-8-sig", errors="replace")
        lines += csv.DictReader(text.splitlines())
    rows = {int(moves): line for line in lines if (moves := _number(line.get("moves"))) is not None}
    return dict(sorted(rows.items())), len(lines) - len(rows)


def _number(text: str | None) -> float | None:
    with suppress(ValueError):
        if math.isfinite(number := float(text or "")):
            return number
    return None


def _curve(rows: Rows, name: str) -> list[tuple[int, float]]:
    points = [
        (moves, value)
        for moves, row in rows.items()
        if (value := _number(row.get(name))) is not None
    ]
    stride = len(points) // MOST_POINTS + 1
    return points[:-1:stride] + points[-1:]
