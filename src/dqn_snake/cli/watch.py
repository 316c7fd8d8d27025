"""`dqn-snake watch`"""

from argparse import ArgumentParser, Namespace

from dqn_snake.cli.viewing import SUBJECT_HELP, add_page_options, serve_page


def add_arguments(parser: ArgumentParser) -> None:
    add_page_options(parser, SUBJECT_HELP)


def run(arguments: Namespace) -> None:
    serve_page(arguments, "watch")
