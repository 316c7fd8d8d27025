"""From runs to findings: each measure by variant, against the baseline, and in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Literal

from dqn_snake.studies.results import Measurement, VariantResults
from dqn_snake.studies.statistics import MIN_SEEDS, Estimate, bootstrap_mean, difference

BETTER, WORSE, OPPOSITE, UNCLEAR = "better", "worse", "errs the other way", "no clear difference"
_RELATIONS = {BETTER: "is better than", WORSE: "is worse than", OPPOSITE: f"{OPPOSITE} from"}


@dataclass(frozen=True)
class Measure:
    key: str  # its name in the CSV files
    title: str
    read: Callable[[Measurement], float | None]  # None where it does not apply
    style: str  # a format specification
    best: Literal["highest", "lowest", "nearest zero"] = "highest"

    def mean(self, estimate: Estimate, sign: str = "") -> str:
        return format(estimate.mean, sign + self.style)

    def interval(self, estimate: Estimate, sign: str = "") -> str:
        low, high = (format(end, sign + self.style) for end in (estimate.low, estimate.high))
        return f"({low} to {high})" if estimate.has_interval else ""

    def show(self, estimate: Estimate, sign: str = "") -> str:
        return f"{self.mean(estimate, sign)} {self.interval(estimate, sign)}".rstrip()


FOOD = Measure("mean_score", "Food eaten", attrgetter("mean_score"), ".2f")
WIN_RATE = Measure("win_rate", "Win rate", attrgetter("win_rate"), ".1%")
MOVES_TO_WIN = Measure(
    "mean_moves_to_win", "Moves to win", attrgetter("mean_moves_to_win"), ",.0f", "lowest"
)


def overestimation(head: str) -> Measure:
    title = f"Overestimation, {head} head"
    return Measure(f"{head}_overestimation", title, partial(_excess, head), ".4f", "nearest zero")


def _excess(head: str, measurement: Measurement) -> float | None:
    found = measurement.heads.get(head)
    return None if found is None else found.predicted - found.earned


@dataclass(frozen=True)
class Row:
    variant: str
    values: list[float]  # one for each seed
    estimate: Estimate
    gain: Estimate | None  # over the baseline; None for the baseline itself, or without one


@dataclass(frozen=True)
class Finding:
    measure: Measure
    baseline: str
    rows: list[Row]  # of the variants that the measure applies to

    def judge(self, row: Row) -> str | None:
        """How a variant stands against the baseline. None if there are too few seeds to say."""
        if not (row.gain and row.gain.has_interval):
            return None
        if not row.gain.excludes_zero:
            return UNCLEAR
        if self.measure.best == "nearest zero":
            mine, base = row.estimate.mean, self.rows[0].estimate.mean
            if mine * base < 0:  # that they differ does not show which lies nearer
                return OPPOSITE
            return BETTER if abs(mine) < abs(base) else WORSE
        return BETTER if (row.gain.mean > 0) == (self.measure.best == "highest") else WORSE

    @property
    def clear(self) -> list[Row]:
        return [row for row in self.rows if self.judge(row) in _RELATIONS]

    @property
    def unclear(self) -> list[Row]:
        return [row for row in self.rows if self.judge(row) == UNCLEAR]

    def relation(self, row: Row) -> str:
        """The words between a clearly different variant's name and the baseline's."""
        return _RELATIONS[str(self.judge(row))]

    @property
    def verdict(self) -> str:
        title, baseline = self.measure.title, self.baseline
        sentences = [
            f"{row.variant} {self.relation(row)} {baseline}: {self.measure.show(row.gain, '+')}"
            for row in self.clear
            if row.gain
        ]
        if unclear := [row.variant for row in self.unclear]:
            start = "No" if sentences else "no"
            sentences.append(f"{start} clear difference from {baseline} for {_either(unclear)}")
        if not sentences:
            return (
                f"{title}: no verdict, which needs {MIN_SEEDS} seeds with a value, "
                f"both for {baseline} and for another variant."
            )
        return f"{title}: {'. '.join(sentences)}."


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def heads(variants: Sequence[VariantResults]) -> list[str]:
    runs = (run for variant in variants for run in variant.runs.values())
    return list(dict.fromkeys(head for run in runs for head in run.final.heads))


def measures_of_play(variants: Sequence[VariantResults]) -> list[Measure]:
    any_win = any(run.final.win_rate for variant in variants for run in variant.runs.values())
    return [FOOD, WIN_RATE, MOVES_TO_WIN] if any_win else [FOOD]


def findings(variants: Sequence[VariantResults]) -> list[Finding]:
    """One finding for each measure, food first. The first variant is the baseline."""
    measures = [*measures_of_play(variants), *map(overestimation, heads(variants))]
    return [find(measure, variants) for measure in measures]


def find(measure: Measure, variants: Sequence[VariantResults]) -> Finding:
    samples = [_values(measure, [run.final for run in v.runs.values()]) for v in variants]
    rows = []
    for index, (variant, values) in enumerate(zip(variants, samples, strict=True)):
        if values:
            compared = index > 0 and samples[0]
            gain = difference(values, samples[0], len(variants) - 1) if compared else None
            rows.append(Row(variant.name, values, bootstrap_mean(values), gain))
    return Finding(measure, variants[0].name, rows)


def curve(measure: Measure, variant: VariantResults) -> dict[int, Estimate]:
    """The measure over seeds, by moves trained."""
    by_moves: dict[int, list[Measurement]] = {}
    for run in variant.runs.values():
        for point in run.curve:
            by_moves.setdefault(point.moves, []).append(point)
    samples = {moves: _values(measure, points) for moves, points in sorted(by_moves.items())}
    return {moves: bootstrap_mean(values) for moves, values in samples.items() if values}


def ending_shares(variant: VariantResults) -> dict[str, float]:
    """The share of all the variant's final games that ended in each way."""
    totals: dict[str, int] = {}
    for run in variant.runs.values():
        for outcome, count in run.final.outcomes.items():
            totals[outcome] = totals.get(outcome, 0) + count
    return {outcome: count / sum(totals.values()) for outcome, count in totals.items()}


def _values(measure: Measure, measurements: Sequence[Measurement]) -> list[float]:
    return [value for value in map(measure.read, measurements) if value is not None]
