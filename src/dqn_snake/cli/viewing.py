"""The options that `watch`, `play`, `gif` and `share` have in common."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dqn_snake.board import MAX_SEED
from dqn_snake.cli.game_options import add_board_options
from dqn_snake.errors import UserError, check_range
from dqn_snake.streams import tell

if TYPE_CHECKING:
    from dqn_snake.viewer.matches import Match
    from dqn_snake.viewer.subjects import Deal

DEFAULT_PORT = 8642
SUBJECT_HELP = "a run folder, a model file, a built-in name, file.py:name, or game records (.jsonl)"


def _add_game_options(parser: ArgumentParser) -> None:
    add_board_options(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--plugin", metavar="FILE.py", help="the file with the inputs or network of the agent"
    )


def add_page_options(parser: ArgumentParser, agent_help: str) -> None:
    parser.add_argument(
        "agent",
        nargs="?",
        metavar="AGENT",
        help=f"{agent_help} (default: champion; with an odd side, walls or wrap, champion-any)",
    )
    _add_game_options(parser)
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="on 127.0.0.1; if it is taken, a free one is used (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def add_file_options(parser: ArgumentParser, example: str) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar=example, help="where to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    _add_game_options(parser)
    parser.add_argument(
        "--game",
        type=int,
        default=0,
        metavar="N",
        help="which game of the seed, or of the record file, counting from 0 (default: 0)",
    )


def check_out(out: Path, suffixes: Sequence[str], force: bool) -> None:
    if out.suffix.lower() not in suffixes or out.is_dir():
        raise UserError(f"--out must name a file that ends in {suffixes[0]}, not {out}")
    if out.exists() and not force:
        raise UserError(f"{out} exists. Choose another name, or add --force to replace it.")


def pick_matches(names: Sequence[str], arguments: Namespace) -> list["Match"]:
    from dqn_snake.viewer.picking import pick
    from dqn_snake.viewer.subjects import open_subject

    check_range("--game", arguments.game, 0, MAX_SEED)
    subjects = [open_subject(name, arguments.plugin) for name in names]
    return pick(subjects, _deal(arguments), arguments.game)


def serve_page(arguments: Namespace, view: Literal["watch", "race"]) -> None:
    from dqn_snake.viewer.server import serve
    from dqn_snake.viewer.session import Show
    from dqn_snake.viewer.subjects import Player, open_subject
    from dqn_snake.viewer.waiting import wait_for_run

    deal = _deal(arguments)
    name = deal.champion() if arguments.agent is None else arguments.agent
    wait_for_run(name)
    subject = open_subject(name, arguments.plugin)
    show = Show(subject, view, deal)
    if isinstance(subject, Player) and (warning := deal.rules_for([subject.agent()]).unfillable):
        tell(warning)
    serve(show, arguments.port, open_browser=not arguments.no_browser)


def _deal(arguments: Namespace) -> "Deal":
    from dqn_snake.game.level import read_level
    from dqn_snake.viewer.subjects import Deal

    # A level file is read here and never again, so it may go while the page is open.
    level = None if arguments.level is None else read_level(arguments.level) or "none"
    return Deal(arguments.board, level, arguments.wrap, arguments.seed)
