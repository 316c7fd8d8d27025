"""`dqn-snake compare`: a study over settings and seeds."""

import argparse
from typing import Any

from dqn_snake.cli.game_options import add_board_options, count
from dqn_snake.errors import UserError, suggestion
from dqn_snake.streams import tell

_SETTING_OF_FLAG = {name: name for name in ("steps", "board", "level", "wrap")} | {
    "games": "eval_games"
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="a new folder, or a study to go on with")
    add("--seeds", type=count, metavar="N", help="runs of each variant (default 5)")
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
        action="store_true",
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
    add("--steps", type=count, metavar="N", help="game moves that each run trains for")
    add_board_options(parser, "the preset's")
    add("--games", type=count, metavar="N", help="evaluation games, the same for every run")
    add("--eval-seed", type=count, metavar="N", help="the seed of those games (default 0)")
    add("--plugin", metavar="FILE.py", help="your own reward, observation, network or loss")
    place = parser.add_mutually_exclusive_group().add_argument
    place("--workers", type=count, metavar="N", help="runs at once (default: one for each core)")
    place("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(arguments: argparse.Namespace) -> None:
    from dqn_snake.settings import parse_assignment
    from dqn_snake.studies.comparing import compare
    from dqn_snake.studies.plan import parse_variation

    study = compare(
        arguments.preset,
        arguments.out,
        vary=[parse_variation(text) for text in arguments.vary or ()],
        one_at_a_time=arguments.one_at_a_time,
        variants=[dict(map(parse_assignment, texts)) for texts in arguments.variant or ()],
        seeds=arguments.seeds,
        eval_seed=arguments.eval_seed,
        plugin=arguments.plugin,
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        **_settings(arguments),
    )
    print(study)
    if study.failed:
        tell(f"Failed runs: {study.failed}. The same command tries them again.")
        raise SystemExit(1)


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    from dqn_snake.settings import Settings, parse_assignment

    fixed = dict(map(parse_assignment, arguments.set or ()))
    for key in fixed.keys() - Settings.model_fields.keys():  # or it could pass for an option
        raise UserError(f"unknown setting {key!r}.{suggestion(key, Settings.model_fields)}")
    for flag, key in _SETTING_OF_FLAG.items():
        value = getattr(arguments, flag)
        if value is not None and fixed.setdefault(key, value) != value:
            raise UserError(f"--{flag} and --set {key} disagree; give one of them")
    return fixed
