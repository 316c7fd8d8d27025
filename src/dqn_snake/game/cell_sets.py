"""A game's cells as bitboards."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import bitboard, rules
from dqn_snake.game.bitboard import Cells
from dqn_snake.game.compiled import inline
from dqn_snake.game.rules import Game
from dqn_snake.game.simulator import Games


def by_bitboard_size(games: Games) -> Iterator[tuple[NDArray[np.int64], NDArray]]:
    """The games that have free cells, grouped by the smallest bitboard that holds them.

    Each group is its places in the batch, and the size token to hand to a kernel.
    """
    waiting = games["food_x"] != rules.NO_FOOD
    longer_side = np.maximum(games["width"], games["height"])
    wraps = games["wrap"] != 0
    for wrap, side in product((False, True), bitboard.SIDES):
        (chosen,) = np.nonzero(waiting & (wraps == wrap) & (longer_side <= side))
        if len(chosen):
            yield chosen, bitboard.size_token(side, wrap)
            waiting[chosen] = False
            if not waiting.any():
                return


@inline
def free_and_even(game: Game, empty: Cells) -> tuple[Cells, Cells]:
    """The free cells, and the board's cells of one checkerboard colour."""
    board = bitboard.rectangle(empty, game.width, game.height)
    left_behind = bitboard.at_most(empty, game.entered, game.height, game.clock - game.length)
    return board & left_behind, bitboard.even_cells(board)
