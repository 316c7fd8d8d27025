"""`dqn-snake gif`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from dqn_snake.board import MAX_SEED
from dqn_snake.cli.viewing import add_game_options
from dqn_snake.errors import UserError, check_range
from dqn_snake.files import replacing

if TYPE_CHECKING:
    from dqn_snake.viewer.matches import Match

BOARD_PIXELS, LARGEST_DEFAULT_CELL = 384, 48


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "agent",
        metavar="AGENT",
        help="a run folder, a model file, a built-in name, file.py:name, or game records (.jsonl)",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="F.gif", help="where to write")
    add_game_options(parser)
    parser.add_argument(
        "--game",
        type=int,
        default=0,
        metavar="N",
        help="which game of the seed, or of the record file, counting from 0 (default: 0)",
    )
    parser.add_argument(
        "--seconds",
        type=int,
        default=45,
        metavar="N",
        help="a game that would play for longer is sped up (default: %(default)s)",
    )
    parser.add_argument(
        "--cell-size", type=int, metavar="PIXELS", help="default: 24 on 16x16, to suit the board"
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def run(arguments: Namespace) -> None:
    out: Path = arguments.out
    _check(arguments)
    from dqn_snake.viewer.animation import encode
    from dqn_snake.viewer.film import Film

    match = _open_match(arguments)
    board = match.position
    fitting = min(BOARD_PIXELS // max(board.width, board.height), LARGEST_DEFAULT_CELL)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as file:  # opened first, so that an unwritable place fails at once
        print("Playing the game...", file=sys.stderr)
        film = Film(match)
        print(f"Drawing its {film.ending.moves:,} moves...", file=sys.stderr)
        file.writelines(encode(film, arguments.cell_size or fitting, arguments.seconds))
    size = out.stat().st_size
    _, score, moves, outcome = film.ending
    print(f"{out}: {size / 1e6:.2f} MB; outcome {outcome}, score {score}, {moves:,} moves")


def _check(arguments: Namespace) -> None:
    from dqn_snake.game.drawing import MAX_CELL_SIZE

    out: Path = arguments.out
    check_range("--game", arguments.game, 0, MAX_SEED)
    check_range("--seconds", arguments.seconds, 1, 600)
    if arguments.cell_size is not None:
        check_range("--cell-size", arguments.cell_size, 1, MAX_CELL_SIZE)
    if out.suffix.lower() != ".gif" or out.is_dir():
        raise UserError(f"--out must name a file that ends in .gif, not {out}")
    if out.exists() and not arguments.force:
        raise UserError(f"{out} exists. Choose another name, or add --force to replace it.")


def _open_match(arguments: Namespace) -> "Match":
    from dqn_snake.viewer.matches import AgentMatch, RecordedMatch
    from dqn_snake.viewer.subjects import Records, open_subject

    subject = open_subject(arguments.agent, arguments.plugin)
    subject.check(arguments.board, arguments.seed)
    if isinstance(subject, Records):
        check_range(f"--game in {subject.name}", arguments.game, 0, len(subject.games) - 1)
        return RecordedMatch(subject.games[arguments.game])
    agent = subject.agent()
    return AgentMatch(agent, agent.rules_on(arguments.board), arguments.seed, arguments.game)
