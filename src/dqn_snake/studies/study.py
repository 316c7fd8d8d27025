"""A whole study: train the runs that its folder lacks, then write the report."""

import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from datetime import timedelta

from dqn_snake.board import MAX_SEED
from dqn_snake.errors import check_range
from dqn_snake.studies.cluster import connect, run_on_cluster
from dqn_snake.studies.folder import StudyFolder
from dqn_snake.studies.jobs import Failure
from dqn_snake.studies.orders import Order, PluginFile, fulfil, installed_release
from dqn_snake.studies.plan import Plan, show
from dqn_snake.studies.pool import run_in_pool, usable_cores
from dqn_snake.studies.report import report_files
from dqn_snake.studies.results import Trained, VariantResults

MAX_SEEDS, MAX_WORKERS = 1_000, 60  # Windows waits on at most 63 pipes


def run_study(
    plan: Plan,
    folder: StudyFolder,
    seeds: int,
    *,
    plugin: PluginFile | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[VariantResults]:
    check_range("--seeds", seeds, 1, MAX_SEEDS)
    check_range("the last seed", plan.baseline.seed + seeds - 1, 0, MAX_SEED)
    if workers is None:
        threads = max(variant.settings.threads for variant in plan.variants)
        workers = min(max(usable_cores() // threads, 1), MAX_WORKERS)
    check_range("--workers", workers, 1, MAX_WORKERS)
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(connect(scheduler))
        seeds = stack.enter_context(folder.claimed(plan, seeds))
        variants = [VariantResults(variant.name) for variant in plan.variants]
        orders = []
        for order in _orders(plan, seeds, plugin):
            if result := folder.result(order.variant, order.settings.seed):
                variants[order.variant].runs[order.settings.seed] = result
            else:
                orders.append(order)
        place = f"on {scheduler}" if client else f"{workers} at a time"
        _tell(f"{len(variants)} variants x {seeds} seeds: {len(orders)} runs to train, {place}.")
        outcomes = (
            run_on_cluster(fulfil, orders, client)
            if client
            else run_in_pool(fulfil, orders, workers)
        )
        with closing(outcomes):
            _collect(outcomes, len(orders), variants, folder)
        _write_report(plan, seeds, variants, folder)
    return variants


def _orders(plan: Plan, seeds: int, plugin: PluginFile | None) -> Iterable[Order]:
    """Seed by seed, so that a study cut short has treated its variants alike."""
    release = installed_release()
    for seed in range(plan.baseline.seed, plan.baseline.seed + seeds):
        for index, variant in enumerate(plan.variants):
            settings = variant.settings.model_copy(update={"seed": seed})
            yield Order(index, settings, plan.evaluation_seed, plugin, release)


def _collect(
    outcomes: Iterable[tuple[Order, Trained | Failure]],
    count: int,
    variants: list[VariantResults],
    folder: StudyFolder,
) -> None:
    started = time.monotonic()
    for done, (order, outcome) in enumerate(outcomes, 1):
        variant, seed = variants[order.variant], order.settings.seed
        if isinstance(outcome, Failure):
            variant.failures[seed] = outcome.reason
            news = f"FAILED: {outcome.reason.splitlines()[0]}"
        else:
            folder.store_run(order.variant, seed, outcome)
            variant.runs[seed] = outcome.result
            news = f"{outcome.result.final.mean_score:.1f} food"
        elapsed = timedelta(seconds=round(time.monotonic() - started))
        _tell(f"[{done}/{count}, {elapsed}] {variant.name}, seed {seed}: {news}")
    for variant in variants:  # or the report would depend on which run ended first
        variant.runs = dict(sorted(variant.runs.items()))
        variant.failures = dict(sorted(variant.failures.items()))


def _write_report(
    plan: Plan, seeds: int, variants: list[VariantResults], folder: StudyFolder
) -> None:
    def across_variants(key: str) -> str:
        values = dict.fromkeys(getattr(variant.settings, key) for variant in plan.variants)
        return "; ".join(f"{value:,}" if isinstance(value, int) else value for value in values)

    first = plan.baseline
    setup = {
        "Preset": plan.preset,
        "Board": across_variants("board"),
        "Observation": across_variants("observation"),
        "Moves of training": across_variants("steps"),
        "Training seeds": f"{first.seed} to {first.seed + seeds - 1}",
        "Evaluation": f"{first.eval_games:,} games of seed {plan.evaluation_seed}",
    }
    settings = {key: show(value) for key, value in first}
    for name, content in report_files(variants, setup, settings).items():
        try:
            folder.write(name, content)
        except PermissionError:
            _tell(f"Could not update {folder.path / name}. If it is open, close it and run again.")


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
