"""The report's numbers as CSV."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

from dqn_snake.studies.results import Measurement, VariantResults
from dqn_snake.studies.summary import Finding

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def tables(variants: Sequence[VariantResults], findings: Sequence[Finding]) -> dict[str, bytes]:
    runs = [
        ({"variant": variant.name, "seed": seed}, run)
        for variant in variants
        for seed, run in variant.runs.items()
    ]
    return {
        "summary": as_csv(row for finding in findings for row in _summary(finding)),
        "runs": as_csv(key | _columns(run.final) | {"seconds": run.seconds} for key, run in runs),
        "curves": as_csv(key | _columns(point) for key, run in runs for point in run.curve),
    }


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
        }
