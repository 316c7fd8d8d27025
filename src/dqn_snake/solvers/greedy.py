"""Takes the shortest path to the food if it could get away afterwards, and otherwise stalls.

The snake can get away if its head can reach a cell that the body will have left by then: from
there it can follow its own trail for ever.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import MAX_SIDE
from dqn_snake.game import rules
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.policy import Agent
from dqn_snake.game.rules import DX, DY, OPPOSITE, Game
from dqn_snake.game.simulator import Actions, Games

NO_ACTION = -1
_NOWHERE = -1
_WALL = 2**30  # a wait that never ends
_ESCAPES = 2**20  # in a move's rating: worth more than any room


class _Grid(NamedTuple):
    """One board inside a ring of wall, with its cells numbered row by row."""

    wait: NDArray[np.int32]  # steps of the tail until the cell is free
    came_from: NDArray[np.int32]  # in the last flood
    tail_steps: NDArray[np.int32]  # by the time that the flood arrived
    queue: NDArray[np.int32]
    stands_for: NDArray[np.int32]  # the cell itself; in the ring, with wrap, the one opposite


class Greedy(Agent):
    name = "greedy"

    def choose(self, games: Games) -> Actions:
        return choose_safely(games, np.arange(len(games)), np.full(len(games), NO_ACTION))


def choose_safely(games: Games, slots: NDArray[np.int64], wishes: Actions) -> Actions:
    """For these games: the wished action if the snake can get away after it, else greedy's."""
    grid = _Grid(*np.empty((len(_Grid._fields), (MAX_SIDE + 2) ** 2), np.int32))
    actions = wishes.copy()
    _choose(games, slots, grid, actions)
    return actions


@kernel
def _choose(games: Games, slots: NDArray[np.int64], grid: _Grid, actions: Actions) -> None:
    for i in range(len(slots)):
        game = games[slots[i]]
        _load(game, grid)
        if actions[i] == NO_ACTION or _rate(game, grid, actions[i]) < _ESCAPES:
            actions[i] = _toward_food(game, grid)
        if actions[i] == NO_ACTION:
            _load(game, grid)
            actions[i] = _stall(game, grid)


@inline
def _cell(game: Game, x: int, y: int) -> int:
    return (y + 1) * (game.width + 2) + x + 1


@inline
def _beside(game: Game, grid: _Grid, cell: int, action: int) -> int:
    step = cell + DY[action] * (game.width + 2) + DX[action]
    return grid.stands_for[step] if game.wrap else step


@inline
def _load(game: Game, grid: _Grid) -> None:
    for cell in range(_cell(game, game.width, game.height) + 1):
        grid.wait[cell] = _WALL
    for y in range(game.height):
        for x in range(game.width):
            grid.wait[_cell(game, x, y)] = rules.wait(game, x, y)
    if game.wrap:
        for y in range(-1, game.height + 1):
            for x in range(-1, game.width + 1):
                grid.stands_for[_cell(game, x, y)] = _cell(game, *rules.wrapped(game, x, y))


@inline
def _flood(
    game: Game, grid: _Grid, start: int, neck: int, tail_steps: int, goal: int
) -> tuple[int, int]:
    """Spread breadth first as the tail retreats, up to the goal or, with none, a vacated cell.

    Returns the cell where it stopped, or _NOWHERE, and how many cells it reached.
    """
    food = _cell(game, game.food_x, game.food_y)
    for cell in range(_cell(game, game.width, game.height) + 1):
        grid.came_from[cell] = _NOWHERE
    grid.queue[0], grid.came_from[start], grid.tail_steps[start] = start, neck, tail_steps
    done, reached = 0, 1
    while done < reached:
        here = grid.queue[done]
        done += 1
        for action in range(4):
            cell = _beside(game, grid, here, action)
            steps = grid.tail_steps[here] + (cell != food)  # eating holds the tail still
            if grid.came_from[cell] != _NOWHERE or grid.wait[cell] > steps:
                continue
            if cell == grid.came_from[here]:
                continue
            grid.came_from[cell], grid.tail_steps[cell] = here, steps
            if cell == goal or (goal == _NOWHERE and grid.wait[cell] > tail_steps):
                return cell, reached
            grid.queue[reached] = cell
            reached += 1
    return _NOWHERE, reached


@inline
def _toward_food(game: Game, grid: _Grid) -> int:
    """The first action of the shortest path, if that path is safe. Draws the path on the grid."""
    head, food = _cell(game, game.head_x, game.head_y), _cell(game, game.food_x, game.food_y)
    neck = _beside(game, grid, head, OPPOSITE[game.heading]) if game.length > 1 else head
    if _flood(game, grid, head, neck, 0, food)[0] == _NOWHERE:
        return NO_ACTION
    tail_steps = grid.tail_steps[food]
    cell, first, wait = food, food, game.length + tail_steps + 1
    while cell != head:
        grid.wait[cell] = wait
        cell, first, wait = grid.came_from[cell], cell, wait - 1
    if game.length + 1 < game.open_cells:
        way_out, _ = _flood(game, grid, food, grid.came_from[food], tail_steps, _NOWHERE)
        if way_out == _NOWHERE:
            return NO_ACTION
    for action in range(4):
        if _beside(game, grid, head, action) == first:
            return action
    return NO_ACTION


@inline
def _rate(game: Game, grid: _Grid, action: int) -> int:
    """0 for a fatal move, else the room that it leaves, plus _ESCAPES if there is a way out."""
    head = _cell(game, game.head_x, game.head_y)
    cell = _beside(game, grid, head, action)
    if action != rules.direction(game, action) or grid.wait[cell] > 1:
        return 0
    tail_steps = int(cell != _cell(game, game.food_x, game.food_y))
    way_out, room = _flood(game, grid, cell, head, tail_steps, _NOWHERE)
    return room if way_out == _NOWHERE else _ESCAPES + grid.tail_steps[way_out]


@inline
def _stall(game: Game, grid: _Grid) -> int:
    """The safe move that is furthest from its way out, or failing that the roomiest."""
    circling = game.hunger > game.length
    best, best_rating = game.heading, 0
    for action in range(4):
        rating = _rate(game, grid, action)
        if circling and rating >= _ESCAPES:  # any safe move, to shake the body into a new shape
            noise = rules.mix(np.uint64(game.hunger), action) % np.uint64(_ESCAPES)
            rating = _ESCAPES + int(noise)
        if rating > best_rating:
            best, best_rating = action, rating
    return best
