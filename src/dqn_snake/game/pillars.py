"""Level `random`: walls of 2x2 blocks, drawn from each game's stream."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import bitboard, rules
from dqn_snake.game.bitboard import Cells
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import Game

_BLOCKS = bitboard.size_token(32)  # a bit for each block of the largest board
_PILLAR_DRAWS = -2  # keys the draws apart from the foods', whose keys are the scores
_MOST_DRAWS = 100_000


def add_pillars(games: NDArray, slots: NDArray[np.int64], count: int) -> None:
    """Raise this many pillars in each of these games, which have just started."""
    _add_pillars(games, slots, count, _BLOCKS)


@kernel
def _add_pillars(games: NDArray, slots: NDArray, count: int, token: NDArray) -> None:
    for slot in slots:
        game: Game = games[slot]
        across, down = game.width // 2, game.height // 2
        empty = bitboard.no_cells(token, across, down)
        free = bitboard.rectangle(empty, across, down)
        start = _under_snake(game, empty) & free
        # An odd side leaves a strip of cells outside the blocks, which must not be cut off.
        inner = bitboard.rectangle(empty, across - game.width % 2, down - game.height % 2)
        by_strip = free & ~inner
        key, left = rules.mix(game.stream, _PILLAR_DRAWS), count
        for draw in range(_MOST_DRAWS):
            if left == 0:
                break
            block = np.int64(rules.mix(key, draw) % np.uint64(across * down))
            x, y = block % across, block // across
            pillar = bitboard.only(empty, x, y)
            rest = free & ~pillar
            if not pillar & free & ~start or rest & ~bitboard.flood(start, rest):
                continue
            if by_strip and not rest & by_strip:
                continue
            free, left = rest, left - 1
            for corner in range(4):
                rules.add_wall(game, 2 * x + corner % 2, 2 * y + corner // 2)
        rules.place_food(game)


@inline
def _under_snake(game: Game, blocks: Cells) -> Cells:
    for index in range(game.length):
        x, y = rules.segment(game, index)
        blocks = bitboard.with_cell(blocks, x // 2, y // 2)
    return blocks
