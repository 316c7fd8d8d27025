"""`dqn-snake gif`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dqn_snake.cli.viewing import SUBJECT_HELP, add_file_options, check_out, pick_matches
from dqn_snake.errors import check_range
from dqn_snake.files import replacing

BOARD_PIXELS, LARGEST_DEFAULT_CELL = 384, 48


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help=SUBJECT_HELP)
    add_file_options(parser, "F.gif")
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


def run(arguments: Namespace) -> None:
    from dqn_snake.game.drawing import MAX_CELL_SIZE

    out: Path = arguments.out.expanduser()
    check_range("--seconds", arguments.seconds, 1, 600)
    if arguments.cell_size is not None:
        check_range("--cell-size", arguments.cell_size, 1, MAX_CELL_SIZE)
    check_out(out, (".gif",), arguments.force)
    from dqn_snake.viewer.animation import encode
    from dqn_snake.viewer.film import Film

    (match,) = pick_matches([arguments.agent], arguments)
    board = match.position
    fitting = min(BOARD_PIXELS // max(board.width, board.height), LARGEST_DEFAULT_CELL)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as file:  # opened first, so that an unwritable place fails at once
        file.writelines(encode(Film(match), arguments.cell_size or fitting, arguments.seconds))
    print(f"{out}: {out.stat().st_size / 1e6:.2f} MB; {match.result}")
