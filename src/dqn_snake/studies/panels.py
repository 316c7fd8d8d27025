"""The report's charts. Each panel fits a phone's screen alone, and several make a figure."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from dqn_snake.figure_style import COLOURS, literal
from dqn_snake.studies import summary
from dqn_snake.studies.results import VariantResults
from dqn_snake.studies.statistics import Estimate
from dqn_snake.studies.summary import FOOD, WIN_RATE, Finding, Measure

PANEL_WIDTH = 4.2  # inches
_CURVE_HEIGHT, _LINE_HEIGHT = 3.0, 0.19
_LINE_LETTERS = 46
_ENDINGS = {"won": "#009e73", "wall": "#56b4e9", "body": "#d55e00", "starved": "#999999"}

Variants = Sequence[VariantResults]
Curves = Sequence[dict[int, Estimate]]  # by variant


class Key(NamedTuple):
    """An entry of a legend."""

    label: str
    colour: str
    dashes: str  # Matplotlib's name for them, or "patch" for a filled area


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Axes], None]


@dataclass(frozen=True)
class Chart:
    panels: list[Panel]
    height: float  # of one panel, in inches
    legend: list[Key]
    columns: int = 2


def charts(variants: Variants, findings: Sequence[Finding]) -> dict[str, Chart]:
    """Every chart by name; none until a run has finished."""
    finished = [variant for variant in variants if variant.runs]
    if not finished:
        return {}
    play, keys = summary.measures_of_play(variants), _keys(variants)
    final = [
        Panel(finding.measure.title, partial(_final, variants, finding))
        for finding in findings
        if finding.measure in play
    ]
    curves = [
        Panel(measure.title, partial(_curves, keys, _over_seeds(measure, variants), measure))
        for measure in play
        if measure in (FOOD, WIN_RATE)
    ]
    endings = [Panel("Share of games", partial(_endings, finished))]
    ending_keys = [Key(ending, colour, "patch") for ending, colour in _ENDINGS.items()]
    return {
        "final": Chart(final, _rows_height(variants), [], len(final)),
        "curves": Chart(curves, _CURVE_HEIGHT, keys),
        "endings": Chart(endings, _rows_height(finished), ending_keys),
        "overestimation": Chart(list(_overestimation(variants)), _CURVE_HEIGHT, keys),
    }


def draw_band(axes: Axes, curve: dict[int, Estimate], **style: str) -> None:
    """A mean over seeds by moves trained, inside its interval."""
    if curve:
        mean, low, high = np.transpose(list(curve.values()))
        axes.plot(list(curve), mean, marker=".", **style)  # type: ignore[arg-type]
        axes.fill_between(list(curve), low, high, color=style["color"], alpha=0.15, linewidth=0)
    axes.set_xlabel("Moves trained")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))


def wrapped(name: str, letters: int = _LINE_LETTERS) -> list[str]:
    """A name as lines, broken at a space or after a comma where it can be."""
    if any(unicodedata.east_asian_width(letter) in "WF" for letter in name):
        letters = letters * 3 // 5
    lines = re.findall(rf"(\S.{{0,{letters - 1}}})(?:(?<=,)| |$)|(\S{{{letters}}})", name)
    return [literal(whole or cut) for whole, cut in lines]


def _keys(variants: Variants) -> list[Key]:
    looks = cycle(product(("solid", "dashed", "dotted", "dashdot"), COLOURS))
    return [
        Key(v.name, colour, dashes) for v, (dashes, colour) in zip(variants, looks, strict=False)
    ]


def _rows_height(variants: Variants) -> float:
    return 0.7 + _LINE_HEIGHT * sum(len(wrapped(variant.name)) + 1.4 for variant in variants)


def _name_rows(axes: Axes, variants: Variants) -> list[float]:
    """Write each name over its row, where it has the whole width. Gives the rows' places."""
    places, top = [], 0.0
    for variant in variants:
        lines = wrapped(variant.name)
        for number, line in enumerate(lines):
            place = axes.get_yaxis_transform()
            axes.text(0, top + number + 0.6, line, va="center", transform=place, in_layout=False)
        places.append(top + len(lines) + 0.6)
        top += len(lines) + 1.4
    axes.set(ylim=(top, 0), yticks=[])
    axes.spines["left"].set_visible(False)
    return places


def _final(variants: Variants, finding: Finding, axes: Axes) -> None:
    rows = {row.variant: row for row in finding.rows}
    for key, place in zip(_keys(variants), _name_rows(axes, variants), strict=True):
        if row := rows.get(key.label):
            mean, low, high = row.estimate
            axes.axhline(place, color="grey", linewidth=0.5, alpha=0.4)
            axes.plot([low, high], [place, place], color=key.colour, linewidth=10, alpha=0.25)
            axes.plot(row.values, [place] * len(row.values), ".", color=key.colour)
            axes.plot(mean, place, "|", color="black", markersize=13)
    axes.grid(axis="x", alpha=0.25)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if finding.measure is WIN_RATE:
        axes.xaxis.set_major_formatter(PercentFormatter(1))


def _endings(variants: Variants, axes: Axes) -> None:
    places, left = _name_rows(axes, variants), np.zeros(len(variants))
    shares = [summary.ending_shares(variant) for variant in variants]
    for ending, colour in _ENDINGS.items():
        widths = [share.get(ending, 0) for share in shares]
        axes.barh(places, widths, 0.9, left, color=colour)
        left += widths
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _over_seeds(measure: Measure, variants: Variants) -> Curves:
    return [summary.curve(measure, variant) for variant in variants]


def _curves(keys: Sequence[Key], curves: Curves, measure: Measure, axes: Axes) -> None:
    for key, curve in zip(keys, curves, strict=True):
        draw_band(axes, curve, color=key.colour, linestyle=key.dashes)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if measure is WIN_RATE:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if measure.best == "nearest zero":
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set_ylabel("Predicted minus earned")


def _overestimation(variants: Variants) -> Iterator[Panel]:
    for head in summary.heads(variants):
        measure = summary.overestimation(head)
        in_training = partial(_curves, _keys(variants), _over_seeds(measure, variants), measure)
        yield Panel(f"The {head} head in training", in_training)
        yield Panel(f"The {head} head at the end, by seed", partial(_calibration, variants, head))


def _calibration(variants: Variants, head: str, axes: Axes) -> None:
    for variant, key in zip(variants, _keys(variants), strict=True):
        ends = [run.final.heads[head] for run in variant.runs.values() if head in run.final.heads]
        earned, predicted = [end.earned for end in ends], [end.predicted for end in ends]
        axes.plot(earned, predicted, "o", color=key.colour, alpha=0.8)
    limits = (*axes.get_xlim(), *axes.get_ylim())
    span = (min(limits), max(limits))
    axes.plot(span, span, color="grey", linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.set(xlabel="Earned", ylabel="Predicted")
