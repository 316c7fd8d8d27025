"""`dqn-snake play`"""

from argparse import ArgumentParser, Namespace

from dqn_snake.cli.viewing import add_page_options, serve_page


def add_arguments(parser: ArgumentParser) -> None:
    add_page_options(parser, "a run folder, a model file, a built-in name or file.py:name")


def run(arguments: Namespace) -> None:
    serve_page(arguments, "race")
