"""The errors that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from numbers import Integral
from types import ModuleType


class UserError(ValueError):
    """A mistake in what the user gave. The command line prints the message and exits 2."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, if `word` looks like a slip for a known one."""
    nearest = get_close_matches(word, list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def check_range(name: str, value: object, lowest: int, highest: int) -> None:
    if not (isinstance(value, Integral) and lowest <= int(value) <= highest):
        raise UserError(
            f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}"
        )


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an optional extra, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise UserError(
            f'{error.name} is not installed. In the DQN-Snake folder, run: pip install ".[{extra}]"'
        ) from error
