"""`dqn-snake share`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dqn_snake.cli.viewing import SUBJECT_HELP, add_file_options, check_out, pick_matches
from dqn_snake.files import replacing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "agents",
        nargs="+",
        metavar="AGENT",
        help=f"{SUBJECT_HELP}; several agents play the same game side by side",
    )
    add_file_options(parser, "F.html")


def run(arguments: Namespace) -> None:
    out: Path = arguments.out.expanduser()
    check_out(out, (".html", ".htm"), arguments.force)
    from dqn_snake.viewer.single_file import single_file

    matches = pick_matches(arguments.agents, arguments)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as file:  # opened first, so that an unwritable place fails at once
        file.write(single_file(matches).encode())
    print(f"{out}: {out.stat().st_size / 1e6:.2f} MB", *(m.summary for m in matches), sep="\n")
