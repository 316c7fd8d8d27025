"""`dqn-snake train`"""

import argparse
import textwrap
from typing import Any

from dqn_snake.cli.game_options import add_board_options, count
from dqn_snake.errors import UserError
from dqn_snake.settings import PRESETS, Settings, parse_assignment, read_toml
from dqn_snake.settings.reference import settings_help

_COUNTS = ("seed", "steps", "threads")
_SWITCHES = ("double", "dueling", "prioritized", "noisy", "tensorboard")
_SETTING_FLAGS = ("board", "level", "wrap", "device", *_COUNTS, *_SWITCHES)
_ON_RESUME = ("steps", "threads", "device", "tensorboard")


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
    add_board_options(parser, "the preset's")
    for name in _COUNTS:
        add(f"--{name}", metavar="N", type=count, help=_about(name))
    add("--device", metavar="D", help=_about("device"))
    for name in _SWITCHES:
        add(f"--{name}", action=argparse.BooleanOptionalAction, help=_about(name))
    add("--plugin", metavar="FILE.py", help="your own reward, observation, network or loss")
    add("--init", metavar="AGENT", help="start from the weights of a run, a model or a champion")
    add("--out", metavar="DIR", help="the run folder (default: a new one under runs/)")
    add("--resume", metavar="DIR", help="go on from a run's checkpoint; --steps is a new total")


def _about(setting: str) -> str | None:
    return Settings.model_fields[setting].description


def _given(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def run(arguments: argparse.Namespace) -> None:
    flags = _given(arguments, _SETTING_FLAGS)
    if arguments.resume is not None:
        for name in _given(arguments, ("preset", "config", "set", "init", "out")) | flags:
            if name not in _ON_RESUME:
                raise UserError(
                    f"--resume keeps the run's settings and folder, so it takes no --{name}"
                )
    file = read_toml(arguments.config) if arguments.config else {}
    typed = dict(map(parse_assignment, arguments.set or ())) | flags

    from dqn_snake.evaluation.scoring import evaluate
    from dqn_snake.evaluation.table import results_table
    from dqn_snake.training import runs

    if arguments.resume is not None:
        done = runs.go_on(arguments.resume, flags, arguments.plugin)
    else:
        done = runs.start(
            arguments.preset, [file, typed], arguments.out, arguments.plugin, init=arguments.init
        )
    settings = done.settings
    if settings.eval_games:
        print(results_table([evaluate(done.agent, games=settings.eval_games, progress=True)]))
    needs_plugin = "plugin" in (settings.observation, settings.network)
    plugin = f' --plugin "{arguments.plugin}"' if needs_plugin else ""
    print(f"Next, watch it play: dqn-snake watch {done.folder.quoted}{plugin}")
