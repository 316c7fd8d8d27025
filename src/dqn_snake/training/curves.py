"""curves.png: a run's metrics against its moves."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure

from dqn_snake.training.folder import Row

_PANELS = {
    "mean_score": "Mean score",
    "win_rate": "Win rate",
    "mean_moves_to_win": "Moves to win",
    "loss": "Loss",
}


def curves_png(rows: Sequence[Row], board: str) -> bytes:
    figure = Figure(figsize=(9, 5.5))
    figure.suptitle(f"Training games on {board}, exploration included")
    figure.subplots_adjust(0.08, 0.1, 0.97, 0.88, 0.22, 0.25)
    panels = figure.subplots(2, 2, sharex=True)
    for axes, (column, title) in zip(panels.flat, _PANELS.items(), strict=True):
        points = [
            ((row["moves"] or 0) / 1e6, row[column]) for row in rows if row[column] is not None
        ]
        axes.set_title(title, loc="left", fontsize=10)
        axes.grid(alpha=0.3)
        if points:
            axes.plot(*zip(*points, strict=True), color="#15803d", marker=".", markersize=3)
        else:
            axes.text(0.5, 0.5, "none yet", ha="center", color="grey", transform=axes.transAxes)
            axes.set_yticks([])
        if column == "win_rate":
            axes.set_ylim(-0.03, 1.03)
        if column == "loss" and points:
            axes.set_yscale("log")
    for axes in panels[-1]:
        axes.set_xlabel("Million moves")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return image.getvalue()
