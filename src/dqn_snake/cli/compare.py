"""`dqn-snake compare`: a study over settings and seeds."""

import argparse
import sys
from typing import TYPE_CHECKING

from dqn_snake.errors import UserError

if TYPE_CHECKING:
    from dqn_snake.plugins.loading import Plugin
    from dqn_snake.studies.plan import Plan

DEFAULT_SEEDS = 5
_SETTING_OF_FLAG = {"steps": "steps", "board": "board", "games": "eval_games"}
_PLAN_FLAGS = ("preset", "vary", "one_at_a_time", "variant", "set", "eval_seed", *_SETTING_OF_FLAG)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="a new folder, or a study to go on with")
    add("--seeds", type=int, metavar="N", help=f"runs of each variant (default {DEFAULT_SEEDS})")
    add("--preset", metavar="P", help="the settings to start from (default classic)")
    add(
        "--vary",
        action="append",
        metavar="KEY=A,B",
        help="try each value, in every combination with the other --vary; the first values are "
        "the baseline (default: plain, Double, Dueling and both)",
    )
    add(
        "--one-at-a-time",
        action="store_const",
        const=True,
        help="make the preset the baseline, and try each value of --vary alone",
    )
    add(
        "--variant",
        action="append",
        nargs="+",
        metavar="KEY=VALUE",
        help="one more variant: the baseline with these settings changed together",
    )
    add("--set", action="append", metavar="KEY=VALUE", help="change a setting in every variant")
    add("--steps", type=int, metavar="N", help="game moves that each run trains for")
    add("--board", metavar="WxH", help="the board to train and evaluate on")
    add("--games", type=int, metavar="N", help="evaluation games, the same for every run")
    add("--eval-seed", type=int, metavar="N", help="the seed of those games (default 0)")
    add("--plugin", metavar="FILE.py", help="your own reward or observation")
    place = parser.add_mutually_exclusive_group().add_argument
    place("--workers", type=int, metavar="N", help="runs at once (default: one for each core)")
    place("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(arguments: argparse.Namespace) -> None:
    from dqn_snake.plugins.loading import load_plugin
    from dqn_snake.studies.folder import StudyFolder
    from dqn_snake.studies.orders import PluginFile
    from dqn_snake.studies.report import PAGE
    from dqn_snake.studies.study import run_study
    from dqn_snake.studies.summary import findings
    from dqn_snake.training.task import task_for

    folder = StudyFolder(arguments.out)
    stored = folder.manifest()
    plugin = load_plugin(arguments.plugin)
    file = None if arguments.plugin is None else PluginFile.read(arguments.plugin)
    described = any(getattr(arguments, flag) is not None for flag in _PLAN_FLAGS)
    plan = stored.plan if stored and not described else _plan(arguments, plugin)
    plan = plan.model_copy(update={"plugin_digest": file.digest if file else None})
    for variant in plan.variants:
        task_for(variant.settings, plugin)  # what would fail every run is refused at once
    seeds = arguments.seeds
    if seeds is None:
        seeds = stored.seeds if stored else DEFAULT_SEEDS
    try:
        variants = run_study(
            plan,
            folder,
            seeds,
            plugin=file,
            workers=arguments.workers,
            scheduler=arguments.scheduler,
        )
    except KeyboardInterrupt:
        message = "Interrupted. The finished runs are kept, and the same command goes on from them."
        raise KeyboardInterrupt(message) from None

    found = findings(variants)
    for row in found[0].rows:
        print(f"{row.variant}: {found[0].measure.show(row.estimate)} food")
    print("", *(finding.verdict for finding in found), f"Report: {folder.path / PAGE}", sep="\n")
    if failed := sum(len(variant.failures) for variant in variants):
        print(f"Failed runs: {failed}. The same command tries them again.", file=sys.stderr)
        raise SystemExit(1)


def _plan(arguments: argparse.Namespace, plugin: "Plugin") -> "Plan":
    from dqn_snake.settings import parse_assignment
    from dqn_snake.studies.plan import make_plan, parse_variation
    from dqn_snake.training.task import plugin_settings

    fixed = plugin_settings(plugin) | dict(map(parse_assignment, arguments.set or ()))
    for flag, key in _SETTING_OF_FLAG.items():
        if (value := getattr(arguments, flag)) is not None and fixed.setdefault(
            key, value
        ) != value:
            raise UserError(f"--{flag} and --set {key} disagree; give one of them")
    return make_plan(
        "classic" if arguments.preset is None else arguments.preset,
        fixed,
        [parse_variation(text) for text in arguments.vary or ()],
        one_at_a_time=bool(arguments.one_at_a_time),
        extra=[dict(map(parse_assignment, texts)) for texts in arguments.variant or ()],
        evaluation_seed=arguments.eval_seed or 0,
    )
