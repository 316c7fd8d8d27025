"""The options that `watch`, `play` and `gif` share."""

from argparse import ArgumentParser, Namespace
from typing import Literal

DEFAULT_PORT = 8642


def add_game_options(parser: ArgumentParser) -> None:
    parser.add_argument("--board", metavar="WxH", help="default: the agent's own board")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--plugin", metavar="FILE.py", help="the file with the observation that the agent needs"
    )


def add_page_options(parser: ArgumentParser, agent_help: str) -> None:
    parser.add_argument(
        "agent",
        nargs="?",
        default="champion",
        metavar="AGENT",
        help=f"{agent_help} (default: champion)",
    )
    add_game_options(parser)
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="on 127.0.0.1; if it is taken, a free one is used (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def serve_page(arguments: Namespace, view: Literal["watch", "race"]) -> None:
    from dqn_snake.viewer.server import serve
    from dqn_snake.viewer.session import Show
    from dqn_snake.viewer.subjects import open_subject

    subject = open_subject(arguments.agent, arguments.plugin)
    show = Show(subject, view, arguments.board, arguments.seed)
    serve(show, arguments.port, open_browser=not arguments.no_browser)
