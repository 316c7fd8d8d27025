"""Where the moves go and where games are lost, by the snake's length."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dqn_snake.evaluation.results import Evaluation
from dqn_snake.figure_style import figure_style, literal

_BINS = 32
_CAUSES = {"wall": "#64748b", "body": "#dc2626", "starved": "#f59e0b"}


def length_plot(results: Sequence[Evaluation], kind: str) -> bytes:
    """The figure as a file of this kind: png or svg."""
    picture = BytesIO()
    with figure_style():
        length_figure(results).savefig(picture, format=kind, dpi=100)
    return picture.getvalue()


def length_figure(results: Sequence[Evaluation]) -> Figure:
    """Of evaluations on the same games."""
    figure = Figure(figsize=(8, 3.4 + 1.3 * len(results)), layout="constrained")
    moves_axes, *loss_axes = figure.subplots(
        1 + len(results), sharex=True, height_ratios=[3] + [1] * len(results)
    )
    rules = results[0].rules
    cells = rules.open_cells  # the length that wins
    width = max(cells // _BINS, 1)
    starts = np.arange(0, cells, width)
    # The last bin may be cut short, and the first holds no length below the start's.
    middles = (np.maximum(starts, rules.start_length) + np.minimum(starts + width, cells) - 1) / 2
    lines = []
    for result, axes in zip(results, loss_axes, strict=True):
        foods = np.add.reduceat(result.foods_by_length, starts)
        moves = np.add.reduceat(result.moves_by_length, starts)
        seen = foods > 0
        lines += moves_axes.plot(middles[seen], moves[seen] / foods[seen], marker=".")
        _draw_losses(axes, result, starts, width)
    moves_axes.legend(lines, [literal(result.agent) for result in results])
    moves_axes.set_title(
        literal(f"Moves for each food, on {rules.describe()}"), loc="left", fontsize=10
    )
    moves_axes.set(xlim=(0, cells), ylim=(0, None))
    moves_axes.grid(alpha=0.3)
    loss_axes[-1].set_xlabel("Length of the snake")
    return figure


def _draw_losses(axes: Axes, result: Evaluation, starts: np.ndarray, width: int) -> None:
    stacked = np.zeros(len(starts))
    for cause, colour in _CAUSES.items():
        counts = np.add.reduceat(result.endings_by_length[cause], starts)
        if counts.any():
            axes.bar(starts, counts, width, stacked, align="edge", color=colour, label=cause)
            stacked += counts
    title = f"{result.agent}: {stacked.sum():,.0f} of {result.games:,} games lost"
    axes.set_title(literal(title), loc="left", fontsize=10)
    axes.set_ylim(0, max(stacked.max(), 1) * 1.1)
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    if stacked.any():
        axes.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 0.92), fontsize=9)
