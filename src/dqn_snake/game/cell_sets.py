"""A game's cells as bitboards."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import bitboard, rules
from dqn_snake.game.bitboard import SIDES, Cells
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import Game
from dqn_snake.game.simulator import Games

_TOKENS = [bitboard.size_token(side, wrap) for wrap in (False, True) for side in SIDES]


def by_bitboard_size(games: Games) -> Iterator[tuple[NDArray[np.int64], NDArray]]:
    """The games that have free cells, grouped by the smallest bitboard that holds them.

    Each group is its places in the batch, and the size token to hand to a kernel.
    """
    places, counts = (
        np.empty((len(_TOKENS), len(games)), np.int64),
        np.zeros(len(_TOKENS), np.int64),
    )
    _group(games, places, counts)
    for group, count in enumerate(counts.tolist()):
        if count:
            yield places[group, :count], _TOKENS[group]


@kernel
def _group(games: Games, places: NDArray[np.int64], counts: NDArray[np.int64]) -> None:
    for i in range(len(games)):
        game: Game = games[i]
        if game.food_x != rules.NO_FOOD:
            group = len(SIDES) * game.wrap
            for side in SIDES:
                group += max(game.width, game.height) > side
            places[group, counts[group]] = i
            counts[group] += 1


@inline
def free_and_even(game: Game, empty: Cells) -> tuple[Cells, Cells]:
    """The free cells, and the board's cells of one checkerboard colour."""
    board = bitboard.rectangle(empty, game.width, game.height)
    left_behind = bitboard.at_most(empty, game.entered, game.height, game.clock - game.length)
    return board & left_behind, bitboard.even_cells(board)
