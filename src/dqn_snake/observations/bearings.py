"""Where the head and the food stand on the board, and whether its sides are odd.

A snake that fills an odd board must treat some edge or corner unlike the others, and a window
cannot tell it in time which kind of board it is on. All is turned so that the snake faces up.
"""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import DX, Game
from dqn_snake.game.simulator import Games
from dqn_snake.observations.places import turned
from dqn_snake.observations.scales import soft

BEARINGS = np.dtype(
    [
        (name, np.float32)
        for name in (
            *("across_odd", "along_odd", "both_odd", "wrap", "walled"),
            # 1 / (1 + the cells between the head and that edge), or 0 with wrap.
            *("left_edge", "right_edge", "front_edge", "back_edge"),
            # As +1 or -1, since a dense network is slow to learn the product of two parities.
            *("right_edge_parity", "front_edge_parity", "head_colour"),
            *("food_left_parity", "food_back_parity", "food_colour", "food_at_corner"),
        )
    ]
)


@inline
def _from_corner(game: Game, x: int, y: int, across: int, along: int) -> tuple[int, int]:
    """The cells between (x, y) and the left edge, and the back edge."""
    right, ahead = turned(game, 2 * x - game.width + 1, 2 * y - game.height + 1)
    return (across - 1 + right) // 2, (along - 1 + ahead) // 2


@inline
def _sign(count: int) -> int:
    return 1 - 2 * (count & 1)


@kernel
def describe_bearings(games: Games, rows: NDArray) -> None:
    for i in range(len(games)):
        game: Game = games[i]
        if game.food_x == rules.NO_FOOD:
            continue
        row, upright, edges = rows[i], DX[game.heading] == 0, 1 - game.wrap
        across, along = (game.width, game.height) if upright else (game.height, game.width)
        row.across_odd, row.along_odd, row.both_odd = across & 1, along & 1, across & along & 1
        row.wrap, row.walled = game.wrap, game.open_cells < across * along

        left, back = _from_corner(game, game.head_x, game.head_y, across, along)
        right, front = across - 1 - left, along - 1 - back
        row.left_edge, row.right_edge = edges / (1 + left), edges / (1 + right)
        row.front_edge, row.back_edge = edges / (1 + front), edges / (1 + back)
        row.right_edge_parity, row.front_edge_parity = _sign(right), _sign(front)
        row.head_colour = _sign(left + back)

        left, back = _from_corner(game, game.food_x, game.food_y, across, along)
        row.food_left_parity, row.food_back_parity = _sign(left), _sign(back)
        row.food_colour = _sign(left + back)
        to_corner = min(left, across - 1 - left) + min(back, along - 1 - back)
        row.food_at_corner = edges * (1 - soft(to_corner, 1))
