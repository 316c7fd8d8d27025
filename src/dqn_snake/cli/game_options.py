"""The flags that choose a kind of game, and the type of a flag that counts things."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from decimal import Decimal

# Commas must group by threes, so that a European 1,5 is not read as 15.
_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d+(_\d+)*)(\.\d*)?([eE]\+?\d{1,2})?")


def add_board_options(parser: ArgumentParser, default: str = "the agent's own") -> None:
    """Add --board, --level and --wrap. Each is None unless it is given."""
    add = parser.add_argument
    add("--board", metavar="WxH", help=f"the board's size (default: {default})")
    add(
        "--level",
        metavar="NAME|FILE.txt",
        help=f"the walls: a built-in level or a level file (default: {default})",
    )
    add(
        "--wrap",
        action=BooleanOptionalAction,
        help=f"a move off one edge enters at the opposite one (default: {default})",
    )


def count(text: str) -> int:
    """A whole number, written as 1000000, 1e6, 1_000_000 or 1,000,000."""
    if _NUMBER.fullmatch(text.strip()):
        number = Decimal(text.replace(",", ""))
        if number == int(number):
            return int(number)
    raise ArgumentTypeError(f"{text!r} is not a whole number, such as 5000, 5,000 or 5e3")
