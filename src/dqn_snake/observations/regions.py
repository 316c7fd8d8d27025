"""The default preset's inputs: the snake's surroundings, and flood fills after each move.

All is turned so that the snake faces up: `right` and `ahead` replace x and y. A wall cell looks
like a cell beyond the edge. With wrap, windows, offsets and floods go round the edges, and the
head counts as standing in the middle of the board. `regions2` adds the `bearings`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import MAX_SIDE
from dqn_snake.game import bitboard, rules
from dqn_snake.game.bitboard import Cells
from dqn_snake.game.cell_sets import by_bitboard_size, free_and_even
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import DX, DY, Game
from dqn_snake.game.simulator import Games
from dqn_snake.observations import after_move
from dqn_snake.observations.after_move import HORIZON, MOVE
from dqn_snake.observations.base import FixedShape, Observation
from dqn_snake.observations.bearings import BEARINGS, describe_bearings
from dqn_snake.observations.places import PLACES, describe_places, turned
from dqn_snake.observations.scales import soft


def _window(radius: int) -> NDArray[np.int64]:
    """(right, ahead) of the cells round a centre, in reading order."""
    span = range(-radius, radius + 1)
    return np.array([(right, -down) for down in span for right in span if right or down])


def _offsets(window: NDArray[np.int64]) -> NDArray[np.int64]:
    """A window's cells as (dx, dy) on the board, for each heading."""
    return np.array([window @ [[-y, x], [x, y]] for x, y in zip(DX, DY, strict=True)])


HEAD_WINDOW, NEAR_WINDOW, FOOD_WINDOW = _window(3), _window(2), _window(2)
_HEAD_OFFSETS, _NEAR_OFFSETS, _FOOD_OFFSETS = map(_offsets, (HEAD_WINDOW, NEAR_WINDOW, FOOD_WINDOW))
_LAST = MAX_SIDE - 1  # as a mask, it keeps a cell off the board inside the game's arrays
PARTS = 8  # of the body, from the tail to the head
# How blocked a body cell counts if it will be free by the time that the head can be there.
GONE_IN_TIME = np.float32(0.3)

_VIEW = np.dtype(
    [
        ("blocked", np.float32, len(HEAD_WINDOW)),
        ("wait", np.float32, len(HEAD_WINDOW)),
        ("flow_right", np.float32, len(NEAR_WINDOW)),
        ("flow_ahead", np.float32, len(NEAR_WINDOW)),
        ("food_blocked", np.float32, len(FOOD_WINDOW)),
        ("food_wait", np.float32, len(FOOD_WINDOW)),
        ("part_perimeter", np.float32, PARTS),
        ("part_exposure", np.float32, PARTS),
        ("part_union", np.float32, PARTS - 1),
        *((name, np.float32) for name in PLACES),
    ]
)
_ROW = np.dtype([("view", _VIEW), ("moves", MOVE, 3)])
_ROW2 = np.dtype([("view", _VIEW), ("moves", MOVE, 3), ("bearings", BEARINGS)])


def _input_names() -> Iterator[str]:
    for name, window in (
        ("blocked", HEAD_WINDOW),
        ("wait", HEAD_WINDOW),
        ("flow_right", NEAR_WINDOW),
        ("flow_ahead", NEAR_WINDOW),
        ("food_blocked", FOOD_WINDOW),
        ("food_wait", FOOD_WINDOW),
    ):
        yield from (f"{name}[{right},{ahead}]" for right, ahead in window)
    for name in ("part_perimeter", "part_exposure", "part_union"):
        yield from (f"{name}[{part}]" for part in range(_VIEW[name].shape[0]))
    yield from PLACES
    for turn in ("left", "straight", "right"):
        yield from (f"{turn}.{fact}" for fact in after_move.FACTS)


@inline
def _round_edge(place: int, side: int) -> int:
    """For a place at most one side off the board, as a window's are."""
    return place + side * (place < 0) - side * (place >= side)


@inline
def _describe_window(
    game: Game,
    wrap: bool,
    centre: tuple[int, int],
    delay: int,
    window: NDArray,
    blocked: Any,
    waits: Any,
) -> None:
    """`delay` is the number of moves that the head needs to reach the centre."""
    # Read once: the compiler must assume that each write below may change the game.
    heading, width, height = game.heading, game.width, game.height
    before_tail, per_length = game.clock - game.length, np.float32(1 / game.length)
    for cell in range(window.shape[1]):
        dx, dy = window[heading, cell, 0], window[heading, cell, 1]
        x, y = centre[0] + dx, centre[1] + dy
        if wrap:
            x, y = _round_edge(x, width), _round_edge(y, height)
        # No branches, since the edge and the body lie where the processor cannot guess.
        inside = (np.uint64(x) < np.uint64(width)) & (np.uint64(y) < np.uint64(height))
        entered = game.entered[y & _LAST, x & _LAST]
        # A cell beyond the edge gets a wall's endless wait, and the two are then alike.
        wait = max((entered if inside else rules.WALL_STAMP) - before_tail, 0)
        late = wait > delay + abs(dx) + abs(dy)
        blocked[cell] = max(np.float32(late), np.float32(wait > 0) * GONE_IN_TIME)
        waits[cell] = min(np.float32(wait) * per_length, np.float32(1))


@inline
def _describe_flow(game: Game, wrap: bool, view: Any) -> None:
    """The way that the body runs, toward the head, in each of its cells nearby."""
    heading, head_x, head_y = game.heading, game.head_x, game.head_y
    for cell in range(len(NEAR_WINDOW)):
        x, y = head_x + _NEAR_OFFSETS[heading, cell, 0], head_y + _NEAR_OFFSETS[heading, cell, 1]
        if wrap:
            x, y = _round_edge(x, game.width), _round_edge(y, game.height)
        wait = rules.wait(game, x & _LAST, y & _LAST)
        wait *= rules.on_board(game, x, y) & (wait <= game.length)
        next_x, next_y = rules.segment(game, game.length - wait - 1)
        dx, dy = rules.offset(game, x, y, next_x, next_y) if wrap else (next_x - x, next_y - y)
        right, ahead = turned(game, dx * (wait > 0), dy * (wait > 0))
        view.flow_right[cell], view.flow_ahead[cell] = right, ahead


@inline
def _describe_body(game: Game, empty: Cells, free: Cells, view: Any) -> None:
    """For each part: its perimeter, its cells beside a free one, and the perimeter of the free
    space once that part has gone. They tell what shape the free space is about to take.
    """
    union = free
    for part in range(PARTS):
        cells = empty
        for index in range(part * game.length // PARTS, (part + 1) * game.length // PARTS):
            cells = bitboard.with_cell(cells, *rules.segment(game, game.length - 1 - index))
        size = bitboard.count(cells) + 1
        union |= cells
        view.part_perimeter[part] = bitboard.perimeter(cells) / size - 1.5
        view.part_exposure[part] = bitboard.count(bitboard.neighbours(free) & cells) / size
        if part < PARTS - 1:  # with the last, it would be the whole board
            view.part_union[part] = bitboard.perimeter(union) / (2 * (game.width + game.height)) - 1


@inline
def _describe_moves(game: Game, free: Cells, even: Cells, moves: NDArray) -> int:
    """Returns the distance to the food by the best move."""
    best_food, best_mean = HORIZON, float(HORIZON)
    best_outline = best_pairs = 1 << 20
    for turn in range(3):
        heading = rules.TURNS[game.heading, turn]
        x, y = rules.beside_head(game, heading)
        if rules.collision(game, x, y) != rules.PLAYING:
            continue
        facts, after = moves[turn], after_move.board_after(game, free, even, x, y)
        facts.survives, facts.eats = 1, not after.food
        reachable, pairs = after_move.describe_regions(game, after, facts)
        outline = after_move.describe_shape(after, reachable, facts)
        food, mean = after_move.describe_wave(game, after, facts)
        # Raw for now: they become differences below, once the best is known.
        facts.extra_food_distance, facts.extra_mean_distance = food, mean
        facts.extra_perimeter, facts.extra_pair_distance = outline, pairs
        best_food, best_mean = min(best_food, food), min(best_mean, mean)
        best_outline, best_pairs = min(best_outline, outline), min(best_pairs, pairs)
    for turn in range(3):
        facts = moves[turn]
        if facts.survives:
            facts.extra_food_distance = soft(facts.extra_food_distance - best_food, 2)
            facts.extra_mean_distance = soft(facts.extra_mean_distance - np.float32(best_mean), 2)
            facts.extra_perimeter = (facts.extra_perimeter - best_outline) / 4
            facts.extra_pair_distance = soft(facts.extra_pair_distance - best_pairs, 4)
    return best_food + 1


@kernel
def _describe(
    games: Games, chosen: NDArray, token: NDArray, views: NDArray, moves: NDArray
) -> None:
    for i in chosen:
        game: Game = games[i]
        view, empty = views[i], bitboard.no_cells(token, game.width, game.height)
        wrap = bitboard.wraps(empty)
        free, even = free_and_even(game, empty)
        food_distance = _describe_moves(game, free, even, moves[i])
        head, food = (game.head_x, game.head_y), (game.food_x, game.food_y)
        _describe_window(game, wrap, head, 0, _HEAD_OFFSETS, view.blocked, view.wait)
        _describe_window(
            game, wrap, food, food_distance, _FOOD_OFFSETS, view.food_blocked, view.food_wait
        )
        _describe_flow(game, wrap, view)
        _describe_body(game, empty, free, view)
        describe_places(game, view)


_NAMES = tuple(_input_names())
_NAMES2 = (*_NAMES, *(BEARINGS.names or ()))


def _observe(layout: np.dtype, games: Games) -> NDArray[np.float32]:
    """A won game has no food to describe, and its row is all zeros."""
    # The spare row keeps a lone game's fields strided, or Numba would compile the kernel again.
    rows = np.zeros(len(games) + 1, layout)
    for chosen, token in by_bitboard_size(games):
        _describe(games, chosen, token, rows["view"], rows["moves"])
    if layout.itemsize > _ROW.itemsize:
        describe_bearings(games, rows["bearings"])
    return rows.view(np.float32).reshape(len(rows), -1)[:-1]


def _observe_regions(games: Games) -> NDArray[np.float32]:
    return _observe(_ROW, games)


def _observe_regions2(games: Games) -> NDArray[np.float32]:
    return _observe(_ROW2, games)


REGIONS, REGIONS2 = (
    Observation(name, 1, observe, FixedShape(len(names)), names, bounds=(-32.0, 32.0), turned=True)
    for name, observe, names in (
        ("regions", _observe_regions, _NAMES),
        ("regions2", _observe_regions2, _NAMES2),
    )
)
