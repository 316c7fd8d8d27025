"""A run's metrics against its moves: curves.png, and the same picture in a notebook."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dqn_snake.training.folder import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS = {
    "mean_score": "Mean score",
    "win_rate": "Win rate",
    "mean_moves_to_win": "Moves to win",
    "loss": "Loss",
}


@dataclass(frozen=True)
class Curves:
    rows: list[Row] = field(repr=False)  # of metrics.csv
    board: str

    def _repr_png_(self) -> bytes:
        return curves_png(self.rows, self.board)

    def _repr_html_(self) -> str:
        picture = b64encode(self._repr_png_()).decode()
        return f'<img alt="Training curves" src="data:image/png;base64,{picture}">'


def curves_png(rows: Sequence[Row], board: str) -> bytes:
    # Here, since loading an agent must not wait for Matplotlib.
    from matplotlib.figure import Figure

    from dqn_snake.figure_style import figure_style

    with figure_style():
        figure = Figure(figsize=(9, 5.5))
        figure.suptitle(f"Training games on {board}, exploration included")
        figure.subplots_adjust(0.08, 0.1, 0.97, 0.88, 0.22, 0.25)
        panels = figure.subplots(2, 2, sharex=True)
        for axes, column in zip(panels.flat, _PANELS, strict=True):
            _draw_panel(axes, rows, column)
        for axes in panels[-1]:
            axes.set_xlabel("Million moves")
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=100)
    return image.getvalue()


def _draw_panel(axes: "Axes", rows: Sequence[Row], column: str) -> None:
    points = [((row["moves"] or 0) / 1e6, row[column]) for row in rows if row[column] is not None]
    axes.set_title(_PANELS[column], loc="left", fontsize=10)
    axes.grid(alpha=0.3)
    if points:
        axes.plot(*zip(*points, strict=True), color="#15803d", marker=".", markersize=3)
    else:
        axes.text(0.5, 0.5, "none yet", ha="center", color="grey", transform=axes.transAxes)
        axes.set_yticks([])
    if column == "win_rate":
        axes.set_ylim(-0.03, 1.03)
    if column == "loss" and any(loss and loss > 0 for _, loss in points):
        axes.set_yscale("log")
