from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from dqn_snake import Position, UserError
from dqn_snake.game.drawing import FOOD, GROUND, HEAD, WALL, ansi, draw

HOOK = Position(5, 3, body=((1, 0), (2, 0), (2, 1), (1, 1), (0, 1)), food=(4, 2))


@pytest.mark.parametrize("size", [1, 4, 5, 9, 24])
def test_each_cell_shows_what_is_on_it(size):
    picture = draw(HOOK, size)
    assert picture.shape == (3 * size, 5 * size, 3) and picture.dtype == np.uint8
    cells = picture.reshape(3, size, 5, size, 3).swapaxes(1, 2).reshape(3, 5, -1, 3)
    assert np.argwhere((cells == HEAD).all(-1).any(-1)).tolist() == [[0, 1]]
    assert np.argwhere((cells == FOOD).all(-1).any(-1)).tolist() == [[2, 4]]
    lit = {(x, y) for y, x in np.argwhere(cells.max(axis=(2, 3)) > 150).tolist()}
    assert lit == {*HOOK.body, HOOK.food}


def test_touching_cells_are_joined_only_along_the_body():
    picture = draw(HOOK, 20)
    assert tuple(picture[20, 30]) == GROUND  # between (1, 0) and (1, 1)
    assert tuple(picture[20, 50]) != GROUND  # between (2, 0) and (2, 1)


def test_a_full_board_has_no_food():
    body = ((0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (1, 2), (2, 2))
    won = Position(3, 3, body=body, food=None)
    assert not (draw(won, 8) == FOOD).all(-1).any()
    assert "*" not in ansi(won)


def test_pictures_share_no_memory():
    first = draw(HOOK, 1)
    first[:] = 0
    assert draw(HOOK, 1).any()


def test_text_shows_the_path():
    assert ansi(HOOK).splitlines() == [
        "+-----------+",
        "| . @ < . . |",
        "| > > ^ . . |",
        "| . . . . * |",
        "+-----------+",
    ]


def test_walls_are_drawn_and_the_body_goes_round_the_edge():
    position = Position(4, 3, ((0, 2), (0, 0), (3, 0)), (2, 2), walls=[(1, 1)], wrap=True)
    assert ansi(position).splitlines()[1:-1] == [": ^ . . > :", ": . # . . :", ": @ . * . :"]
    picture = draw(position, 20)
    assert (picture[20:40, 20:40] == WALL).all()
    for y, x in ((10, 0), (10, 79), (0, 10), (59, 10)):
        assert tuple(picture[y, x]) != GROUND
    assert tuple(picture[10, 19]) == tuple(picture[10, 60]) == GROUND


def test_a_lone_head_is_drawn():
    position = Position(3, 3, ((1, 1),), (0, 0))
    assert tuple(draw(position, 20)[30, 30]) == HEAD and "@" in ansi(position)


@pytest.mark.parametrize("size", [0, 65, 2.5])
def test_bad_cell_sizes_are_refused(size):
    with pytest.raises(UserError, match="cell size"):
        draw(HOOK, size)


def test_a_position_shows_itself_in_a_notebook():
    position = Position(8, 4, ((2, 2), (1, 2)), (5, 0), walls=[(0, 0)])
    shown = Image.open(BytesIO(position._repr_png_()))
    assert (np.asarray(shown) == draw(position, 32)).all()
