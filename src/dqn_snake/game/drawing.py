"""Pictures of a position, as pixels or as text.

A picture is a grid of ready-made tiles, one for each cell. The body is narrower than its cells and
fades from head to tail, so its path can be followed even on a full board.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dqn_snake.errors import check_range
from dqn_snake.game.layout import STEPS
from dqn_snake.game.position import Position

Pixels: TypeAlias = NDArray[np.uint8]

MAX_CELL_SIZE = 64
GROUND = (15, 23, 38)
FOOD = (255, 93, 108)
HEAD = (208, 250, 110)
WALL = (84, 98, 124)
_BODY_STOPS = np.array([(150, 235, 100), (45, 212, 191), (59, 140, 246), (134, 98, 244)])
_DOT = (40, 53, 76)
_SHADES = 16

# A cell's links are a bit set: bit i for a neighbour at STEPS[i].
_LINK_SETS = 2 ** len(STEPS)
_EMPTY_TILE, _FOOD_TILE, _WALL_TILE, _HEAD_TILES = range(4)
_BODY_TILES = _HEAD_TILES + _SHADES * _LINK_SETS
_SMALLEST_SHAPED_CELL = 5  # smaller cells are plain squares
_OVERSAMPLING = 4

_ARROWS = dict(zip(STEPS, "^v<>", strict=True))


def draw(position: Position, cell_size: int = 24) -> Pixels:
    """An RGB picture, of shape (height x cell_size, width x cell_size, 3)."""
    return assemble(tiles(cell_size), layout(position))


def ansi(position: Position) -> str:
    """The board in ASCII, which any terminal can print.

    `@` is the head, `*` the food and `#` a wall. The body's arrows point the way to the head.
    Edges that wrap are dotted.
    """
    marks = dict.fromkeys(position.walls, "#") | {position.body[0]: "@"}
    for cell, (dx, dy) in zip(position.body[1:], _backward(position).tolist(), strict=True):
        marks[cell] = _ARROWS[-dx, -dy]
    if position.food:
        marks[position.food] = "*"
    side, top = ":." if position.wrap else "|-"
    edge = f"+{top * (2 * position.width + 1)}+"
    rows = (
        " ".join([side, *(marks.get((x, y), ".") for x in range(position.width)), side])
        for y in range(position.height)
    )
    return "\n".join([edge, *rows, edge])


def layout(position: Position, tints: NDArray[np.float64] | None = None) -> NDArray[np.int64]:
    """For each [y, x], its index into `tiles`.

    `tints` colours each cell of the body, from 0 (green) to 1 (violet), in place of the fade.
    """
    length, links = len(position.body), _links(position)
    if tints is None:
        tints = np.arange(length) / max(length, _SHADES)
    shades = np.minimum(tints * _SHADES, _SHADES - 1).astype(np.int64)
    xs, ys = np.array(position.body).T
    grid = np.full((position.height, position.width), _EMPTY_TILE)
    for x, y in position.walls:
        grid[y, x] = _WALL_TILE
    grid[ys, xs] = _BODY_TILES + shades * _LINK_SETS + links
    grid[ys[0], xs[0]] = _HEAD_TILES + shades[0] * _LINK_SETS + links[0]
    if position.food:
        grid[position.food[1], position.food[0]] = _FOOD_TILE
    return grid


def assemble(tile_set: Pixels, grid: NDArray[np.int64]) -> Pixels:
    """Lay tiles side by side. They may hold RGB colours or a palette's indices."""
    (height, width), (_, size, _, *channels) = grid.shape, tile_set.shape
    return tile_set[grid].swapaxes(1, 2).reshape(height * size, width * size, *channels)


@lru_cache(maxsize=4)
def tiles(cell_size: int) -> Pixels:
    """Every look that a cell can have, in RGB."""
    check_range("the cell size", cell_size, 1, MAX_CELL_SIZE)
    shapes = _Shapes(cell_size)
    ground = np.full((cell_size, cell_size, 3), GROUND, float)
    tubes = [shapes.tube(links) for links in range(_LINK_SETS)]
    stops = np.linspace(0, _SHADES - 1, len(_BODY_STOPS))
    shades = np.transpose([np.interp(range(_SHADES), stops, part) for part in _BODY_STOPS.T])
    looks = [
        _blend(ground, _DOT, shapes.detail(0, 0, 0.06)),
        _blend(ground, FOOD, shapes.disc(0.34)),
        np.full_like(ground, WALL),
    ]
    bodies = np.array([[_blend(ground, shade, tube) for tube in tubes] for shade in shades])
    eyes = np.array([shapes.eyes(links) for links in range(_LINK_SETS)])
    heads = _blend(_blend(bodies, HEAD, shapes.disc(0.45)), GROUND, eyes)
    looks += [*np.concatenate(heads), *np.concatenate(bodies)]
    tile_set = np.rint(looks).astype(np.uint8)
    tile_set.flags.writeable = False  # shared through the cache
    return tile_set


def _backward(position: Position) -> NDArray[np.int64]:
    """The step from each cell of the body to the one behind it."""
    steps = np.diff(position.body, axis=0)
    return np.where(abs(steps) > 1, -np.sign(steps), steps)  # a long one goes round the edge


def _links(position: Position) -> NDArray[np.int64]:
    """For each cell of the body, the neighbours that it joins."""
    backward = _backward(position)
    links = np.zeros(len(position.body), np.int64)
    for bit, step in enumerate(STEPS):
        links[:-1] |= (backward == step).all(axis=1) << bit
        links[1:] |= (-backward == step).all(axis=1) << bit
    return links


def _blend(under: NDArray, colour: NDArray | tuple[int, ...], coverage: NDArray) -> NDArray:
    return under + (np.array(colour) - under) * coverage[..., None]


class _Shapes:
    """How much of each pixel of a tile a shape covers. Lengths are in cells, from the centre."""

    def __init__(self, cell_size: int) -> None:
        self.size = cell_size
        self.plain = cell_size < _SMALLEST_SHAPED_CELL
        samples = cell_size * _OVERSAMPLING
        axis = (np.arange(samples) + 0.5) / samples - 0.5
        self.x, self.y = np.meshgrid(axis, axis)

    def disc(self, radius: float) -> NDArray:
        return self._coverage((np.hypot(self.x, self.y) <= radius) | self.plain)

    def detail(self, x: float, y: float, radius: float) -> NDArray:
        return self._coverage((np.hypot(self.x - x, self.y - y) <= radius) & (not self.plain))

    def tube(self, links: int) -> NDArray:
        # Edges on whole pixels stay sharp, and compress well.
        radius = 0.5 - max(round(0.15 * self.size), 1) / self.size
        inside = (np.hypot(self.x, self.y) <= radius) | self.plain
        for dx, dy in self._linked(links):
            along, across = self.x * dx + self.y * dy, self.x * dy + self.y * dx
            inside |= (along >= 0) & (np.abs(across) <= radius)
        return self._coverage(inside)

    def eyes(self, links: int) -> NDArray:
        eyes = np.zeros((self.size, self.size))
        for dx, dy in self._linked(links)[:1]:
            for side in (-0.19, 0.19):
                eyes += self.detail(side * dy - 0.12 * dx, side * dx - 0.12 * dy, 0.095)
        return eyes

    @staticmethod
    def _linked(links: int) -> list[tuple[int, int]]:
        return [step for bit, step in enumerate(STEPS) if links >> bit & 1]

    def _coverage(self, inside: NDArray[np.bool_]) -> NDArray:
        return inside.reshape(self.size, _OVERSAMPLING, self.size, _OVERSAMPLING).mean(axis=(1, 3))
