"""The boards that training games are played on."""

from dqn_snake.board import MAX_SIDE, Rules
from dqn_snake.settings import Settings

_SMALLEST_SIDE = 4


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
