"""Trains the runs that a study's folder lacks, then writes the report."""

import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from datetime import timedelta

from dqn_snake.board import MAX_SEED
from dqn_snake.cores import usable_cores
from dqn_snake.errors import check_range
from dqn_snake.files import FileInUse
from dqn_snake.progress import Progress
from dqn_snake.streams import tell
from dqn_snake.studies.cluster import connect, run_on_cluster
from dqn_snake.studies.folder import StudyFolder
from dqn_snake.studies.jobs import Failure
from dqn_snake.studies.plan import Plan
from dqn_snake.studies.pool import run_in_pool
from dqn_snake.studies.report import report_files
from dqn_snake.studies.results import FinishedRun, VariantResults
from dqn_snake.studies.spec import PluginFile, PluginFunctions, RunSpec, execute, installed_release
from dqn_snake.studies.study import Study

MAX_SEEDS, MAX_WORKERS = 1_000, 60


def run_study(
    plan: Plan,
    folder: StudyFolder,
    seeds: int,
    plugin: PluginFile | PluginFunctions,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Study:
    check_range("--seeds", seeds, 1, MAX_SEEDS)
    check_range("the last seed", plan.baseline.seed + seeds - 1, 0, MAX_SEED)
    if workers is None:
        threads = max(variant.settings.thread_count for variant in plan.variants)
        workers = min(max(usable_cores() // threads, 1), MAX_WORKERS)
    check_range("--workers", workers, 1, MAX_WORKERS)
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(connect(scheduler))
        begun = stack.enter_context(folder.claimed(plan, seeds))
        variants = [VariantResults(variant.name) for variant in plan.variants]
        missing = []
        for spec in _specs(plan, seeds, plugin):
            if result := folder.result(spec.variant, spec.settings.seed):
                variants[spec.variant].runs[spec.settings.seed] = result
            else:
                missing.append(spec)
        if others := folder.count_runs() - sum(len(variant.runs) for variant in variants):
            tell(f"{others} stored runs of later seeds are kept, but left out of the report.")
        with Progress("Study", len(missing), shown=progress) as bar:
            place = f"on {scheduler}" if client else f"{workers} at a time"
            bar.log(
                f"{len(variants)} variants x {seeds} seeds: {len(missing)} runs to train, {place}."
            )
            outcomes = (
                run_on_cluster(execute, missing, client, bar.reach)
                if client
                else run_in_pool(execute, missing, workers, bar.reach)
            )
            with closing(outcomes):
                _collect(outcomes, len(missing), variants, folder, bar)
        study = Study(folder.path, begun, plan, seeds, variants)
        _write_report(study, folder)
    return study


def _specs(plan: Plan, seeds: int, plugin: PluginFile | PluginFunctions) -> Iterable[RunSpec]:
    """Seed by seed, so that a study cut short has treated its variants alike."""
    release = installed_release()
    for seed in range(plan.baseline.seed, plan.baseline.seed + seeds):
        for index, variant in enumerate(plan.variants):
            settings = variant.settings.model_copy(update={"seed": seed})
            yield RunSpec(index, settings, plan.evaluation_seed, plugin, release)


def _collect(
    outcomes: Iterable[tuple[RunSpec, FinishedRun | Failure]],
    count: int,
    variants: list[VariantResults],
    folder: StudyFolder,
    bar: Progress,
) -> None:
    started = time.monotonic()
    for done, (spec, outcome) in enumerate(outcomes, 1):
        variant, seed = variants[spec.variant], spec.settings.seed
        if isinstance(outcome, Failure):
            variant.failures[seed] = outcome.reason
            news = f"FAILED: {outcome.reason.splitlines()[0]}"
        else:
            folder.store_run(spec.variant, seed, outcome)
            variant.runs[seed] = outcome.result
            news = f"{outcome.result.final.mean_score:.1f} food"
        elapsed = timedelta(seconds=round(time.monotonic() - started))
        bar.log(f"[{done}/{count}, {elapsed}] {variant.name}, seed {seed}: {news}")
        bar.describe(f"{done} of {count} runs")
    for variant in variants:  # or the report would depend on which run ended first
        variant.runs = dict(sorted(variant.runs.items()))
        variant.failures = dict(sorted(variant.failures.items()))


def _write_report(study: Study, folder: StudyFolder) -> None:
    for name, content in report_files(study).items():
        try:
            folder.write(name, content)
        except FileInUse as error:
            tell(f"Could not update {error.filename}: {error.strerror}. Close it and run again.")
