"""`dqn-snake watch`"""

from argparse import ArgumentParser, Namespace

from dqn_snake.cli.viewing import add_page_options, serve_page


def add_arguments(parser: ArgumentParser) -> None:
    add_page_options(
        parser,
        "a run folder, a model file, a built-in name, file.py:name, or game records (.jsonl)",
    )


def run(arguments: Namespace) -> None:
    serve_page(arguments, "watch")
