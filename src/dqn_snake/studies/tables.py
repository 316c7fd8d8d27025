"""The report's numbers as flat rows, and as CSV."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from typing import Any

from dqn_snake.studies.results import Measurement, RunResult, VariantResults
from dqn_snake.studies.summary import Finding

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")

Rows = list[dict[str, Any]]


def run_rows(variants: Sequence[VariantResults]) -> Rows:
    return [key | _columns(run.final) | {"seconds": run.seconds} for key, run in _runs(variants)]


def curve_rows(variants: Sequence[VariantResults]) -> Rows:
    return [key | _columns(point) for key, run in _runs(variants) for point in run.curve]


def summary_rows(findings: Sequence[Finding]) -> Rows:
    return [row for finding in findings for row in _summary(finding)]


def as_csv(rows: Iterable[Mapping[str, object]]) -> bytes:
    cells = [{column: _cell(value) for column, value in row.items()} for row in rows]
    text = StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in cells for column in row)))
    writer.writeheader()
    writer.writerows(cells)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_MARKS):
        return f"'{value}"  # or a spreadsheet would run it
    return None if isinstance(value, float) and math.isnan(value) else value


def _runs(variants: Sequence[VariantResults]) -> Iterable[tuple[dict[str, Any], RunResult]]:
    for variant in variants:
        for seed, run in variant.runs.items():
            yield {"variant": variant.name, "seed": seed}, run


def _columns(measurement: Measurement) -> dict[str, object]:
    columns = measurement.model_dump(exclude={"outcomes", "heads"}) | measurement.outcomes
    for head, found in measurement.heads.items():
        columns |= {f"{head}_predicted": found.predicted, f"{head}_earned": found.earned}
    return columns


def _summary(finding: Finding) -> Iterable[dict[str, object]]:
    for row in finding.rows:
        gain = row.gain or (None, None, None)
        yield {
            "measure": finding.measure.key,
            "variant": row.variant,
            "seeds": len(row.values),
            **row.estimate._asdict(),
            **dict(zip(("difference", "difference_low", "difference_high"), gain, strict=True)),
            "verdict": finding.judge(row),
        }
