"""The boards that training games are played on."""

import math
from dataclasses import replace

import numpy as np

from dqn_snake.board import MAX_SIDE, Rules
from dqn_snake.settings import Settings
from dqn_snake.settings.board_mix import BoardKind, parse_mix

_SMALLEST_SIDE = 4
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1, unrelated to a slot's epsilon


class Curriculum:
    """A slot keeps its place in a mix of boards, so the mix counts moves and not games."""

    def __init__(self, settings: Settings) -> None:
        def scaled(scales: tuple[float, ...]) -> list[list[Rules]]:
            return [[training_rules(settings, scale)] for scale in scales]

        last = [_every_rules(settings, kind) for kind in parse_mix(settings.board_mix)]
        last = last or scaled(settings.board_scales)
        middle = scaled(settings.middle_board_scales) if settings.middle_share else last
        self.settings, self.mixes = settings, [scaled(settings.first_board_scales), middle, last]

    def next_rules(self, slot: int, grown: float, generator: np.random.Generator) -> Rules:
        """With `grown` at 1.25, a quarter of the slots have left mix 1 for mix 2."""
        mix = self.mixes[math.ceil(grown - slot * _GOLDEN % 1)]
        options = mix[slot % len(mix)]
        rules = options[generator.integers(len(options)) if len(options) > 1 else 0]
        if self.settings.short_starts and generator.random() < self.settings.short_starts:
            return replace(rules, start_length=int(generator.integers(1, rules.start_length)))
        return rules


def _every_rules(settings: Settings, kind: BoardKind) -> list[Rules]:
    level, hunger_limit = "random" if kind.pillars else None, settings.hunger_limit or None
    return [
        Rules.of((width, height), min(settings.start_length, width), hunger_limit, level, kind.wrap)
        for width in kind.widths
        for height in kind.heights
    ]


def training_rules(settings: Settings, scale: float) -> Rules:
    """A training game's rules, with `scale` times the sides. Odd sides stay odd, even ones even.

    A level has one size, so boards of another get random pillars in its place.
    """

    def side(full: int, least: int) -> int:
        scaled = full + 2 * round(full * (scale - 1) / 2)
        while scaled < min(least, full):
            scaled += 2
        return min(scaled, MAX_SIDE - full % 2)

    rules = settings.rules
    width, height = rules.board
    board = side(width, max(_SMALLEST_SIDE, settings.start_length)), side(height, _SMALLEST_SIDE)
    # Padding a smaller board's planes would put its wrapped edges in the wrong place.
    if board == rules.board or (settings.wrap and settings.observation == "grid"):
        return rules
    level = "random" if rules.level else None
    return Rules.of(board, rules.start_length, settings.hunger_limit or None, level, rules.wrap)
