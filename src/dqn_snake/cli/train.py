"""`dqn-snake train`"""

import argparse
import textwrap
from typing import Any

from dqn_snake.errors import UserError
from dqn_snake.settings import PRESETS, Settings, parse_assignment, read_toml
from dqn_snake.settings.reference import settings_help

_VALUE_FLAGS = {"board": "WxH", "seed": "N", "steps": "N", "threads": "N", "device": "D"}
_SWITCHES = ("double", "dueling", "prioritized", "tensorboard")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = (
        "settings for --set and --config, with the default preset's values\n"
        "(the preset comes first, then the file, then flags):\n"
        + textwrap.indent(settings_help(), "  ")
    )
    add = parser.add_argument
    add("--preset", metavar="P", help=f"{', '.join(PRESETS)} (default: default)")
    add("--config", metavar="F.toml", help="a file of settings, such as a run's config.toml")
    add("--set", action="append", metavar="KEY=VALUE", help="any setting; may be repeated")
    for name, metavar in _VALUE_FLAGS.items():
        add(f"--{name}", metavar=metavar, type=int if metavar == "N" else str, help=_about(name))
    for name in _SWITCHES:
        add(f"--{name}", action=argparse.BooleanOptionalAction, help=_about(name))
    add("--plugin", metavar="FILE.py", help="your own reward or observation")
    add("--out", metavar="DIR", help="the run folder (default: a new one under runs/)")
    add("--resume", metavar="DIR", help="go on from a run's checkpoint; --steps is a new total")


def _about(setting: str) -> str | None:
    return Settings.model_fields[setting].description


def _chosen(arguments: argparse.Namespace) -> dict[str, Any]:
    chosen = read_toml(arguments.config) if arguments.config else {}
    chosen |= dict(map(parse_assignment, arguments.set or ()))
    flags = {name: getattr(arguments, name) for name in (*_VALUE_FLAGS, *_SWITCHES)}
    return chosen | {name: value for name, value in flags.items() if value is not None}


def run(arguments: argparse.Namespace) -> None:
    if arguments.resume is not None:
        for name in ("preset", "config", "set", "out", *_VALUE_FLAGS, *_SWITCHES):
            if name != "steps" and getattr(arguments, name) is not None:
                raise UserError(
                    f"--resume keeps the run's settings and folder, so it takes no --{name}"
                )
    chosen = _chosen(arguments)

    from dqn_snake.cli.table import results_table
    from dqn_snake.evaluation.scoring import evaluate
    from dqn_snake.training import runs

    if arguments.resume is not None:
        done = runs.resume(arguments.resume, arguments.steps, arguments.plugin)
    else:
        done = runs.start(arguments.preset or "default", chosen, arguments.out, arguments.plugin)
    settings = done.settings
    if settings.eval_games:
        result = evaluate(
            done.agent, games=settings.eval_games, threads=settings.threads, progress=True
        )
        print(results_table([result]))
    plugin = f' --plugin "{arguments.plugin}"' if settings.observation == "plugin" else ""
    print(f"Next, watch it play: dqn-snake watch {done.folder.quoted}{plugin}")
