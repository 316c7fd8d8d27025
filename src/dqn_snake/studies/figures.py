"""The report's figures."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle, product

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, PercentFormatter

from dqn_snake.studies import summary
from dqn_snake.studies.results import VariantResults
from dqn_snake.studies.statistics import Estimate
from dqn_snake.studies.summary import FOOD, WIN_RATE, Finding, Measure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000")
_ENDINGS = {"won": "#009e73", "wall": "#56b4e9", "body": "#d55e00", "starved": "#999999"}
_WIDTH = 9  # inches
STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.solid_capstyle": "butt",  # or a thick bar would reach past its interval
    "text.parse_math": False,  # a variant's name may hold dollar signs
    "svg.hashsalt": "dqn-snake",  # the same data gives the same file
}


@dataclass(frozen=True)
class Picture:
    png: bytes
    svg: bytes


def render(figure: Figure) -> Picture:
    png, svg = BytesIO(), BytesIO()
    figure.savefig(png, format="png", dpi=120)
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return Picture(png.getvalue(), svg.getvalue())


def draw(variants: Sequence[VariantResults], findings: Sequence[Finding]) -> dict[str, Picture]:
    """Every figure by name; none until a run has finished."""
    if not any(variant.runs for variant in variants):
        return {}
    play = summary.measures_of_play(variants)
    with rc_context(STYLE):  # type: ignore[arg-type]
        return {
            "final": render(_final(variants, [f for f in findings if f.measure in play])),
            "curves": render(_curves(variants, [m for m in play if m in (FOOD, WIN_RATE)])),
            "endings": render(_endings([variant for variant in variants if variant.runs])),
            "overestimation": render(_overestimation(variants)),
        }


def draw_band(axes: Axes, curve: dict[int, Estimate], **style: str) -> None:
    """A mean over seeds by moves trained, inside its interval."""
    if curve:
        mean, low, high = np.transpose(list(curve.values()))
        axes.plot(list(curve), mean, marker=".", **style)  # type: ignore[arg-type]
        axes.fill_between(list(curve), low, high, color=style["color"], alpha=0.15, linewidth=0)
    axes.set_xlabel("Moves trained")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))


def _styled(variants: Sequence[VariantResults]) -> Iterator[tuple[VariantResults, dict[str, str]]]:
    looks = cycle(product(("-", "--", ":", "-."), COLOURS))
    for variant, (dashes, colour) in zip(variants, looks, strict=False):
        yield variant, {"color": colour, "linestyle": dashes, "label": variant.name}


def _labels(variants: Sequence[VariantResults]) -> list[str]:
    return [textwrap.fill(variant.name, 28, break_long_words=False) for variant in variants]


def _with_legend(variants: Sequence[VariantResults], height: float) -> Figure:
    columns = 2 if max(len(variant.name) for variant in variants) < 45 else 1
    figure = Figure((_WIDTH, height + 0.22 * len(variants) / columns), layout="constrained")
    lines = [Line2D([], [], **style) for _, style in _styled(variants)]  # type: ignore[arg-type]
    figure.legend(handles=lines, loc="outside lower center", ncols=columns)
    return figure


def _curves(variants: Sequence[VariantResults], measures: Sequence[Measure]) -> Figure:
    figure = _with_legend(variants, 3.8)
    panels = figure.subplots(1, len(measures), squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for variant, style in _styled(variants):
            draw_band(axes, summary.curve(measure, variant), **style)
        axes.set_ylabel(measure.title)
        if measure is WIN_RATE:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _final(variants: Sequence[VariantResults], findings: Sequence[Finding]) -> Figure:
    figure = Figure((_WIDTH, 0.9 + 0.45 * len(variants)), layout="constrained")
    panels = figure.subplots(1, len(findings), sharey=True, squeeze=False)[0]
    for axes, finding in zip(panels, findings, strict=True):
        rows = {row.variant: row for row in finding.rows}
        for place, (variant, style) in enumerate(_styled(variants)):
            if row := rows.get(variant.name):
                colour, (mean, low, high) = style["color"], row.estimate
                axes.plot([low, high], [place, place], color=colour, linewidth=10, alpha=0.25)
                axes.plot(row.values, [place] * len(row.values), ".", color=colour)
                axes.plot(mean, place, "|", color="black", markersize=16)
        axes.set_xlabel(finding.measure.title)
        if finding.measure is WIN_RATE:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    panels[0].set_yticks(range(len(variants)), _labels(variants))
    panels[0].set_ylim(len(variants) - 0.5, -0.5)
    return figure


def _endings(variants: Sequence[VariantResults]) -> Figure:
    figure = Figure((_WIDTH, 1.2 + 0.4 * len(variants)), layout="constrained")
    axes = figure.subplots()
    shares = [summary.ending_shares(variant) for variant in variants]
    left = np.zeros(len(variants))
    for ending, colour in _ENDINGS.items():
        widths = [share.get(ending, 0) for share in shares]
        axes.barh(_labels(variants), widths, left=left, color=colour, label=ending)
        left += widths
    axes.set(xlim=(0, 1), xlabel="Share of games")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=len(_ENDINGS))
    return figure


def _overestimation(variants: Sequence[VariantResults]) -> Figure:
    heads = summary.heads(variants)
    figure = _with_legend(variants, 3.6 * len(heads))
    panels = figure.subplots(len(heads), 2, squeeze=False)
    for (in_training, at_end), head in zip(panels, heads, strict=True):
        for variant, style in _styled(variants):
            draw_band(in_training, summary.curve(summary.overestimation(head), variant), **style)
            ends = [r.final.heads[head] for r in variant.runs.values() if head in r.final.heads]
            earned, predicted = [end.earned for end in ends], [end.predicted for end in ends]
            at_end.plot(earned, predicted, "o", color=style["color"], alpha=0.8)
        in_training.axhline(0, color="grey", linewidth=0.8)
        in_training.set(title=f"The {head} head in training", ylabel="Predicted minus earned")
        limits = (*at_end.get_xlim(), *at_end.get_ylim())
        span = (min(limits), max(limits))
        at_end.plot(span, span, color="grey", linewidth=0.8)
        at_end.set(title="At the end, by seed", xlabel="Earned", ylabel="Predicted")
    return figure
