"""Where the moves go and where games are lost, by the snake's length."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dqn_snake.evaluation.results import Evaluation

_BINS = 32
_CAUSES = {"wall": "#64748b", "body": "#dc2626", "starved": "#f59e0b"}


def length_figure(results: Sequence[Evaluation]) -> Figure:
    figure = Figure(figsize=(8, 3.4 + 1.3 * len(results)), layout="constrained")
    moves_axes, *loss_axes = figure.subplots(
        1 + len(results), sharex=True, height_ratios=[3] + [1] * len(results)
    )
    cells = max(result.rules.board.cells for result in results)
    width = max(cells // _BINS, 1)
    lines, labels = [], []
    for result, axes in zip(results, loss_axes, strict=True):
        starts = np.arange(0, result.rules.board.cells, width)
        foods = np.add.reduceat(result.foods_by_length, starts)
        moves = np.add.reduceat(result.moves_by_length, starts)
        middles, seen = starts + (width - 1) / 2, foods > 0
        lines += moves_axes.plot(middles[seen], moves[seen] / foods[seen], marker=".")
        labels.append(f"{result.agent} on {result.rules.board}")
        _draw_losses(axes, result, starts, width)
    for text in moves_axes.legend(lines, labels, frameon=False).get_texts():
        text.set_parse_math(False)
    moves_axes.set_title("Moves for each food", loc="left", fontsize=10)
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
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    axes.set_ylim(0, max(stacked.max(), 1) * 1.1)
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    if stacked.any():
        axes.legend(ncols=3, frameon=False, loc="lower right", bbox_to_anchor=(1, 0.92), fontsize=9)
