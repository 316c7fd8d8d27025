"""How many free cells the snake has stranded.

A path takes the two colours of a checkerboard in turn. So in a pocket of free cells with more of
one colour, the surplus cannot be filled, and it stays behind lap after lap until it meets a surplus
of the other colour. Such cells are what starves a snake near the end.
"""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import bitboard, rules
from dqn_snake.game.bitboard import count
from dqn_snake.game.cell_sets import by_bitboard_size, free_and_even
from dqn_snake.game.compiled import kernel
from dqn_snake.game.rules import Game
from dqn_snake.game.simulator import Games


def stranded_cells(games: Games) -> NDArray[np.int64]:
    """For each game, the surpluses of the regions of free cells that do not touch the tail."""
    stranded = np.zeros(len(games), np.int64)
    for chosen, token in by_bitboard_size(games):
        _count_stranded(games, chosen, token, stranded)
    return stranded


@kernel
def _count_stranded(games: Games, chosen: NDArray, token: NDArray, stranded: NDArray) -> None:
    for i in chosen:
        game: Game = games[i]
        empty = bitboard.no_cells(token, game.width, game.height)
        free, even = free_and_even(game, empty)
        tail = bitboard.with_cell(empty, *rules.segment(game, game.length - 1))
        pockets = free & ~bitboard.flood(tail, free)
        holes = pockets & ~bitboard.neighbours(pockets)  # pockets of one cell need no flood
        stranded[i] = count(holes)
        pockets &= ~holes
        while pockets:
            pocket = bitboard.flood(bitboard.first_cell(pockets), pockets)
            pockets &= ~pocket
            stranded[i] += abs(count(pocket) - 2 * count(pocket & even))
