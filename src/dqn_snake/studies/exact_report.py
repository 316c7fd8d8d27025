"""The figure and tables of `solve`."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from dqn_snake.figure_style import COLOURS, figure_style
from dqn_snake.studies.exact import Distance, Solution
from dqn_snake.studies.figures import render
from dqn_snake.studies.panels import draw_band
from dqn_snake.studies.statistics import Estimate, bootstrap_mean
from dqn_snake.studies.tables import as_csv

FILES = ("approach.png", "approach.svg", "approach.csv", "values.csv")

Runs = Sequence[Mapping[int, Distance]]  # of one method, by seed


def over_seeds(runs: Runs, field: str, moves: int) -> Estimate:
    return bootstrap_mean([getattr(run[moves], field) for run in runs])


def report_files(solution: Solution, methods: Mapping[str, Runs]) -> dict[str, bytes]:
    with figure_style():
        picture = render(_figure(solution, methods))
    approach = as_csv(
        {"method": method, "seed": seed, "moves": moves, **distance._asdict()}
        for method, runs in methods.items()
        for seed, run in enumerate(runs)
        for moves, distance in run.items()
    )
    values = as_csv(
        {"body": str(body), "food": str(food)}
        | dict(zip(("up", "down", "left", "right"), solution.q[number].tolist(), strict=True))
        for (body, food), number in solution.snake.numbers.items()
    )
    return dict(zip(FILES, (picture.png, picture.svg, approach, values), strict=True))


def _figure(solution: Solution, methods: Mapping[str, Runs]) -> Figure:
    figure = Figure((9, 3.8), layout="constrained")
    error, bias = figure.subplots(1, 2)
    for (method, runs), colour in zip(methods.items(), COLOURS, strict=False):
        for axes, field in ((error, "error"), (bias, "bias")):
            curve = {moves: over_seeds(runs, field, moves) for moves in runs[0]}
            draw_band(axes, curve, color=colour, label=method)
    error.set(title="Error: mean of |Q - Q*|", yscale="log")
    error.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    error.yaxis.set_minor_formatter("")
    error.yaxis.set_major_formatter("{x:g}")
    error.legend()
    # Every method starts far below the answer; a linear axis would hide how they end.
    bias.set_yscale("symlog", linthresh=0.1)
    bias.set(title="Bias: mean of max Q - max Q*", ylabel="linear within 0.1, logarithmic beyond")
    bias.yaxis.set_major_formatter("{x:g}")
    bias.axhline(0, color="grey", linewidth=0.8)
    snake = solution.snake
    figure.suptitle(
        f"Snake on {snake.board}: {len(snake.numbers):,} states, gamma {solution.gamma}"
    )
    return figure
