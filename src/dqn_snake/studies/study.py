"""A study's results, as `compare` returns them."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from dqn_snake.studies import tables
from dqn_snake.studies.plan import Plan
from dqn_snake.studies.report import PAGE, notebook_html
from dqn_snake.studies.results import VariantResults
from dqn_snake.studies.summary import Finding, findings


@dataclass(repr=False)
class Study:
    path: Path
    begun: date
    plan: Plan
    seeds: int
    variants: list[VariantResults]  # the first is the baseline

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def report(self) -> Path:
        return self.path / PAGE

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.variants)

    @property
    def rows(self) -> tables.Rows:
        """One for each run, at its end."""
        return tables.run_rows(self.variants)

    @property
    def curves(self) -> tables.Rows:
        """One for each point of each run's learning curve."""
        return tables.curve_rows(self.variants)

    @property
    def summary(self) -> tables.Rows:
        """One for each measure and variant."""
        return tables.summary_rows(self.findings)

    @property
    def failed(self) -> int:
        return sum(len(variant.failures) for variant in self.variants)

    @property
    def setup(self) -> dict[str, str]:
        """The few facts that a reader needs first."""
        first, every = self.plan.baseline, [variant.settings for variant in self.plan.variants]
        runs = [run for variant in self.variants for run in variant.runs.values()]
        facts: dict[str, list[str]] = {
            "Preset": [self.plan.preset],
            "Game": [variant.rules.describe() for variant in self.plan.variants],
            "Observation": [settings.observation for settings in every],
            "Moves of training": [f"{settings.steps:,}" for settings in every],
            "Training seeds": [f"{first.seed} to {first.seed + self.seeds - 1}"],
            "Evaluation": [f"{first.eval_games:,} games of seed {self.plan.evaluation_seed}"],
            "Trained by release": [run.release for run in runs],
        }
        return {name: "\n".join(dict.fromkeys(values)) for name, values in facts.items() if values}

    @property
    def settings(self) -> dict[str, str]:
        """The baseline's, as they are typed."""
        return {key: self.plan.variants[0].show(key) for key, _ in self.plan.baseline}

    def __repr__(self) -> str:
        food = self.findings[0]
        scores = [f"{row.variant}: {food.measure.show(row.estimate)} food" for row in food.rows]
        verdicts = [finding.verdict for finding in self.findings]
        return "\n".join([*scores, "", *verdicts, f"Report: {self.report}"])

    def _repr_html_(self) -> str:
        return notebook_html(self)
