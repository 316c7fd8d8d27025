"""The strongest hand-written agent. It keeps to the one-way streets of `streets.py`.

The tree rule: enter a block or a corner only if the body is not in it, or back through the door
by which the body last left it. The occupied blocks then form a tree, and so do the corners, and
no free cell is ever cut off. Crashing is impossible on these streets anyway, so the rule is waived
where the body will soon be gone. At a fork the snake finds the shortest lawful path to the food
through each exit, and takes the one that also leaves the next food nearest on average.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import Game
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.solvers.greedy import NO_ACTION
from dqn_snake.solvers.routed import RoutedAgent
from dqn_snake.solvers.streets import BLOCK, CORNER, NOWHERE, Streets, streets_of

# The rule is waived for body that leaves within this share of the cells plus this of the free ones.
_PATIENCE_BY_CELLS, _PATIENCE_BY_FREE_CELLS = 0.125, 0.25
_LONGEST_DETOUR = 8  # moves that the second exit may cost beyond the first
_NEXT_FOOD_WEIGHT = 1.5  # above 1, since a good shape also helps the foods after it
_TRIES_BY_CELL = 20  # bounds one search
_NEVER = -(2**30)

_STEP = np.dtype(
    [
        ("cell", np.int32),
        ("exits_tried", np.int32),
        # What entering the cell overwrote.
        ("entered", np.int32),
        ("corner_entered", np.int32),
        ("block_entered", np.int32),
    ]
)


class _Sketch(NamedTuple):
    """The body, and a path tried out from its head. Times count moves from now."""

    entered: NDArray[np.int32]  # [cell]: when the head was last there
    group_entered: NDArray[np.int32]  # [group]
    steps: NDArray  # [time], of _STEP
    tried_at: NDArray[np.uint64]  # [cell]: a bit for each time at which the search was there
    best_path: NDArray[np.int32]  # [time]
    arrival: NDArray[np.int32]  # [cell], in the flood from the food
    queue: NDArray[np.int32]


class _Snake(NamedTuple):
    head: int
    neck: int
    food: int
    length: int
    patience: int


class CellTree(RoutedAgent):
    name = "cell-tree"

    def check(self, kind: Rules) -> None:
        super().check(kind)
        if kind.board.width % 2 or kind.board.height % 2:
            raise UserError(
                f"cell-tree cannot play {kind.board}: it divides the board into 2x2 blocks, "
                "so both sides must be even."
            )

    def plan(
        self, board: Board, games: Games, slots: NDArray, actions: Actions, stray: NDArray
    ) -> None:
        sketch = _Sketch(
            entered=np.empty(board.cells, np.int32),
            group_entered=np.empty(board.cells, np.int32),
            steps=np.empty(board.cells + 1, _STEP),
            tried_at=np.empty(board.cells, np.uint64),
            best_path=np.empty(board.cells + 1, np.int32),
            arrival=np.empty(board.cells, np.int32),
            queue=np.empty(board.cells, np.int32),
        )
        _plan(games, slots, streets_of(board), sketch, actions, stray)


@kernel
def _plan(
    games: Games,
    slots: NDArray,
    streets: Streets,
    sketch: _Sketch,
    actions: Actions,
    stray: NDArray,
) -> None:
    for slot in slots:
        game: Game = games[slot]
        stray[slot] = not _load(game, streets, sketch)
        cells = game.width * game.height
        snake = _Snake(
            head=_cell(game, 0),
            neck=_cell(game, 1) if game.length > 1 else NOWHERE,
            food=game.food_y * game.width + game.food_x,
            length=game.length,
            patience=int(
                _PATIENCE_BY_CELLS * cells + _PATIENCE_BY_FREE_CELLS * (cells - game.length)
            ),
        )
        hurry = game.hunger + cells > game.hunger_limit // 2
        kind = _best_exit(streets, sketch, snake, hurry)
        actions[slot] = NO_ACTION if kind == NOWHERE else streets.actions[snake.head, kind]


@inline
def _cell(game: Game, behind: int) -> int:
    x, y = rules.segment(game, behind)
    return y * game.width + x


@inline
def _load(game: Game, streets: Streets, sketch: _Sketch) -> bool:
    """Draw the body. Does all of it run the way of the streets?"""
    for cell in range(len(sketch.entered)):
        sketch.entered[cell] = sketch.group_entered[cell] = _NEVER
    on_streets, last = True, NOWHERE
    for behind in range(game.length - 1, -1, -1):
        cell = _cell(game, behind)
        _mark(streets, sketch, cell, -behind)
        if last != NOWHERE:
            on_streets &= (cell == streets.exits[last, CORNER]) | (
                cell == streets.exits[last, BLOCK]
            )
        last = cell
    return on_streets


@inline
def _mark(streets: Streets, sketch: _Sketch, cell: int, time: int) -> None:
    sketch.entered[cell] = time
    sketch.group_entered[streets.groups[cell, CORNER]] = time
    sketch.group_entered[streets.groups[cell, BLOCK]] = time


@inline
def _advance(streets: Streets, sketch: _Sketch, cell: int, time: int) -> None:
    step = sketch.steps[time]
    step.cell, step.exits_tried, step.entered = cell, 0, sketch.entered[cell]
    step.corner_entered = sketch.group_entered[streets.groups[cell, CORNER]]
    step.block_entered = sketch.group_entered[streets.groups[cell, BLOCK]]
    _mark(streets, sketch, cell, time)


@inline
def _take_back(streets: Streets, sketch: _Sketch, time: int) -> None:
    step = sketch.steps[time]
    sketch.entered[step.cell] = step.entered
    sketch.group_entered[streets.groups[step.cell, CORNER]] = step.corner_entered
    sketch.group_entered[streets.groups[step.cell, BLOCK]] = step.block_entered


@inline
def _is_free(sketch: _Sketch, snake: _Snake, cell: int, time: int) -> bool:
    if cell == NOWHERE or (time == 1 and cell == snake.neck):
        return False
    return sketch.entered[cell] + snake.length <= time


@inline
def _keeps_tree(
    streets: Streets, sketch: _Sketch, snake: _Snake, here: int, kind: int, time: int
) -> bool:
    group = streets.groups[streets.exits[here, kind], kind]
    last_there = sketch.group_entered[group]
    return (
        last_there + snake.length <= time + snake.patience
        or group == streets.groups[here, kind]  # along the rim
        or last_there == sketch.entered[streets.partner[here]]  # back through the same door
    )


@inline
def _may_take(
    streets: Streets, sketch: _Sketch, snake: _Snake, here: int, kind: int, time: int
) -> bool:
    free = _is_free(sketch, snake, streets.exits[here, kind], time)
    return free and _keeps_tree(streets, sketch, snake, here, kind, time)


@inline
def _nearer_exit(streets: Streets, here: int, food: int) -> int:
    """The exit that is nearer to the food on an empty board; of equals, the one to a new block."""
    to_corner, to_block = streets.exits[here, CORNER], streets.exits[here, BLOCK]
    if to_block == NOWHERE or streets.distance[food, to_corner] < streets.distance[food, to_block]:
        return CORNER
    return BLOCK


@inline
def _best_exit(streets: Streets, sketch: _Sketch, snake: _Snake, hurry: bool) -> int:
    """CORNER or BLOCK, or NOWHERE if the body is on both."""
    first = _nearer_exit(streets, snake.head, snake.food)
    second = 1 - first
    may_first = _may_take(streets, sketch, snake, snake.head, first, 1)
    may_second = _may_take(streets, sketch, snake, snake.head, second, 1)
    if may_first != may_second:
        return first if may_first else second
    if not may_first:
        for kind in (first, second):
            if _is_free(sketch, snake, streets.exits[snake.head, kind], 1):
                return kind
        return NOWHERE
    best, best_cost, most_moves = first, np.inf, len(sketch.steps) - 1
    for kind in (first, second):
        moves = _search(streets, sketch, snake, kind, most_moves)
        if moves == NOWHERE:
            continue
        most_moves = min(moves + _LONGEST_DETOUR, most_moves)
        later = 0.0 if hurry else _mean_moves_to_next_food(streets, sketch, snake, moves)
        cost = moves + _NEXT_FOOD_WEIGHT * later
        if cost < best_cost:
            best, best_cost = kind, cost
    return best


@inline
def _search(streets: Streets, sketch: _Sketch, snake: _Snake, first: int, most_moves: int) -> int:
    """The moves of the shortest lawful path through an exit, left in `best_path`, or NOWHERE.

    Depth first, because what is lawful depends on the path so far.
    """
    for cell in range(len(sketch.tried_at)):
        sketch.tried_at[cell] = 0
    shortest, tries_left = NOWHERE, _TRIES_BY_CELL * len(sketch.tried_at)
    _advance(streets, sketch, streets.exits[snake.head, first], 1)
    time = 1
    while time > 0:
        step = sketch.steps[time]
        if step.cell == snake.food:
            shortest, most_moves = time, time - 1
            for earlier in range(1, time + 1):
                sketch.best_path[earlier] = sketch.steps[earlier].cell
        if step.cell == snake.food or step.exits_tried == 2 or tries_left == 0:
            _take_back(streets, sketch, time)
            time -= 1
            continue
        kind = _nearer_exit(streets, step.cell, snake.food) ^ step.exits_tried
        step.exits_tried += 1
        cell = streets.exits[step.cell, kind]
        if (
            _may_take(streets, sketch, snake, step.cell, kind, time + 1)
            and time + 1 + streets.distance[snake.food, cell] <= most_moves
            and _note_first_try(sketch, cell, time + 1)
        ):
            time, tries_left = time + 1, tries_left - 1
            _advance(streets, sketch, cell, time)
    return shortest


@inline
def _note_first_try(sketch: _Sketch, cell: int, time: int) -> bool:
    # Any two ways to a cell differ by a multiple of four moves.
    bit = np.uint64(1) << np.uint64(time // 4 % 64)
    first = (sketch.tried_at[cell] & bit) == 0
    sketch.tried_at[cell] |= bit
    return first


@inline
def _mean_moves_to_next_food(streets: Streets, sketch: _Sketch, snake: _Snake, moves: int) -> float:
    """Play `best_path`, and estimate the moves from its end to a free cell."""
    for time in range(1, moves + 1):
        _advance(streets, sketch, sketch.best_path[time], time)
    fed = _Snake(snake.food, NOWHERE, NOWHERE, snake.length + 1, snake.patience)
    _flood(streets, sketch, fed, moves)
    cells, total = len(sketch.arrival), 0
    for cell in range(cells):
        if sketch.entered[cell] + fed.length <= moves:
            total += min(sketch.arrival[cell] - moves, cells)
    for time in range(moves, 0, -1):
        _take_back(streets, sketch, time)
    return total / max(cells - fed.length, 1)


@inline
def _flood(streets: Streets, sketch: _Sketch, snake: _Snake, now: int) -> None:
    """When could the head first reach each cell? Rough, as it does not draw the paths."""
    for cell in range(len(sketch.arrival)):
        sketch.arrival[cell] = -_NEVER
    sketch.queue[0], sketch.arrival[snake.head] = snake.head, now
    done, reached = 0, 1
    while done < reached:
        here = sketch.queue[done]
        done += 1
        time = sketch.arrival[here] + 1
        for kind in (CORNER, BLOCK):
            cell = streets.exits[here, kind]
            if not _is_free(sketch, snake, cell, time) or sketch.arrival[cell] <= time:
                continue
            own_door = sketch.arrival[streets.partner[here]] < time
            if own_door or _keeps_tree(streets, sketch, snake, here, kind, time):
                sketch.queue[reached], sketch.arrival[cell] = cell, time
                reached += 1
