"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`.

Command modules import Numba, PyTorch and the like inside `run`, so that `--help` is quick.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from dqn_snake.errors import UserError
from dqn_snake.files import explain
from dqn_snake.streams import safe_streams, tell

COMMANDS = {
    "train": "train an agent, evaluate it and write a run folder",
    "eval": "score agents on the same games",
    "watch": "watch an agent, a run or a game record in the browser",
    "play": "race an agent in the browser",
    "gif": "write one game as an animation",
    "share": "write games as one page that opens anywhere",
    "compare": "run a study over settings and seeds, with a report",
    "solve": "find the exact values of a tiny board, beside Q-learning's and DQN's",
    "export": "write a network as ONNX, for other runtimes",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dqn-snake", description="A Deep Q-Network that teaches itself Snake."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"dqn_snake.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    with safe_streams() as output:
        code = _run(list(sys.argv[1:] if argv is None else argv))
    if output.failure and not code:
        tell(f"dqn-snake: error: the work is done, but printing failed: {output.failure.strerror}")
        return 2
    return code


def _run(words: list[str]) -> int:
    try:
        arguments = _parser(words[0] if words else None).parse_args(words)
        from dqn_snake.cli.compiling import announce_compilation

        with announce_compilation():
            arguments.run(arguments)
    except (UserError, OSError) as error:
        tell(f"dqn-snake: error: {explain(error) if isinstance(error, OSError) else error}")
        return 2
    except KeyboardInterrupt as interrupt:
        tell(str(interrupt) or "Interrupted.")
        return 130
    return 0
