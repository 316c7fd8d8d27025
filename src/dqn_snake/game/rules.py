"""The rules of Snake, for one game held in one NumPy record.

A cell is (x, y) from the top left. The snake starts in the middle row, heading right. Each move
takes the head one cell up, down, left or right; choosing the way back goes straight on. One food
lies on a cell drawn uniformly from the free ones, and eating it adds a cell to the snake. The
head may enter the cell that the tail leaves on the same move. A level adds wall cells, which are
never free, and may move the start. With wrap, a move off one edge enters at the opposite one;
without it, the edge is a wall. A game ends when the head meets a wall or the body, after
`hunger_limit` moves in a row without food, or when the snake fills every cell that is no wall.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import MAX_SIDE
from dqn_snake.game.compiled import inline

UP, DOWN, LEFT, RIGHT = range(4)
LETTERS = "UDLR"
DX = np.array([0, 0, -1, 1])
DY = np.array([-1, 1, 0, 0])
OPPOSITE = np.array([DOWN, UP, RIGHT, LEFT])
# TURNS[heading] holds the actions that turn left, go straight and turn right.
TURNS = np.array([[LEFT, UP, RIGHT], [RIGHT, DOWN, LEFT], [DOWN, LEFT, UP], [UP, RIGHT, DOWN]])

PLAYING, WALL, BODY, STARVED, WON = range(5)
OUTCOMES = {WON: "won", WALL: "wall", BODY: "body", STARVED: "starved"}

TRAIL = MAX_SIDE * MAX_SIDE
NO_FOOD = -1
WALL_STAMP = 2**31 - 1  # in `entered`: later than any clock, so that the cell never comes free

GAME = np.dtype(
    [
        ("stream", np.uint64),  # the key of this game's food stream
        ("width", np.int32),
        ("height", np.int32),
        ("hunger_limit", np.int32),
        ("head_x", np.int32),
        ("head_y", np.int32),
        ("heading", np.int32),
        ("food_x", np.int32),
        ("food_y", np.int32),
        ("length", np.int32),
        ("score", np.int32),
        ("hunger", np.int32),
        ("moves", np.int32),
        ("outcome", np.int32),
        ("ate", np.int32),  # 1 if the last move ate
        ("clock", np.int32),  # how many cells the head has entered
        ("start_length", np.int32),
        ("wrap", np.int32),  # 1 if the edges join
        ("open_cells", np.int32),  # those that are no wall
        # The clock when the head last entered [y, x]. The body is the `length` newest cells,
        # so a move never has to erase the tail.
        ("entered", np.int32, (MAX_SIDE, MAX_SIDE)),
        ("trail", np.int8, (TRAIL, 2)),  # a ring of the cells entered, as (x, y), by clock
    ],
    align=True,
)
Game: TypeAlias = Any  # one record of GAME; inside a kernel its fields are attributes


@inline
def mix(key: np.uint64, value: int) -> np.uint64:
    """Hash a value into a key, with SplitMix64's finaliser."""
    bits = key + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def on_board(game: Game, x: int, y: int) -> bool:
    return (x >= 0) & (x < game.width) & (y >= 0) & (y < game.height)


@inline
def wrapped(game: Game, x: int, y: int) -> tuple[int, int]:
    """With wrap, the cell of the board that (x, y) stands for, however far off. Else (x, y)."""
    if game.wrap and not on_board(game, x, y):
        return x % game.width, y % game.height
    return x, y


@inline
def is_wall(game: Game, x: int, y: int) -> bool:
    """Is any (x, y) a wall cell, or beyond an edge that does not wrap?"""
    x, y = wrapped(game, x, y)
    return not on_board(game, x, y) or game.entered[np.uint64(y), np.uint64(x)] == WALL_STAMP


@inline
def shortest(game: Game, difference: int, side: int) -> int:
    """A difference along a side, or the one round the edge if that is less. A tie is positive."""
    if game.wrap:
        return difference - side * (2 * difference > side) + side * (2 * difference <= -side)
    return difference


@inline
def offset(game: Game, x: int, y: int, to_x: int, to_y: int) -> tuple[int, int]:
    """The shortest (dx, dy) from one cell of the board to another, whatever lies between."""
    return shortest(game, to_x - x, game.width), shortest(game, to_y - y, game.height)


@inline
def wait(game: Game, x: int, y: int) -> int:
    """Moves until the body leaves a cell of the board: 0 if it is free, 1 at the tail, `length` at
    the head, and millions at a wall.
    """
    return max(game.entered[np.uint64(y), np.uint64(x)] - (game.clock - game.length), 0)


@inline
def segment(game: Game, index: int) -> tuple[int, int]:
    """The body's cell `index` places behind the head."""
    slot = (game.clock - index) & (TRAIL - 1)
    return game.trail[slot, 0], game.trail[slot, 1]


@inline
def direction(game: Game, action: int) -> int:
    """The way that an action really takes the head. A lone head has no neck to turn back into."""
    return game.heading if (action == OPPOSITE[game.heading]) & (game.length > 1) else action


@inline
def beside_head(game: Game, heading: int) -> tuple[int, int]:
    return wrapped(game, game.head_x + DX[heading], game.head_y + DY[heading])


@inline
def collision(game: Game, x: int, y: int) -> int:
    """WALL or BODY if moving the head into a `beside_head` cell ends the game, else PLAYING."""
    if not on_board(game, x, y) or game.entered[np.uint64(y), np.uint64(x)] == WALL_STAMP:
        return WALL
    return BODY if wait(game, x, y) > 1 else PLAYING


@inline
def crashes(game: Game, action: int) -> bool:
    x, y = beside_head(game, direction(game, action))
    return collision(game, x, y) != PLAYING


@inline
def enter(game: Game, x: int, y: int) -> None:
    game.clock += 1
    game.head_x, game.head_y = x, y
    game.entered[np.uint64(y), np.uint64(x)] = game.clock
    slot = game.clock & (TRAIL - 1)
    game.trail[slot, 0], game.trail[slot, 1] = x, y


@inline
def clear(game: Game) -> None:
    for y in range(game.height):
        for x in range(game.width):
            game.entered[y, x] = 0
    game.clock = game.score = game.hunger = game.moves = game.ate = 0
    game.open_cells = game.width * game.height
    game.outcome = PLAYING


@inline
def add_wall(game: Game, x: int, y: int) -> None:
    game.entered[y, x] = WALL_STAMP
    game.open_cells -= 1


@inline
def food_draw(game: Game, score: int, attempt: int) -> tuple[int, int]:
    key = mix(mix(game.stream, score), attempt)
    cell = int(np.int64(key % np.uint64(game.width * game.height)))
    return cell % game.width, cell // game.width


@inline
def place_food(game: Game) -> None:
    """Draw cells until one is free.

    Each food has draws of its own, so two agents on one game meet the same food whenever its
    cell is free for both.
    """
    attempt = 0
    while True:
        x, y = food_draw(game, game.score, attempt)
        if wait(game, x, y) == 0:
            game.food_x, game.food_y = x, y
            return
        attempt += 1


@inline
def start(game: Game, head_x: int, head_y: int, walls: NDArray[np.int64]) -> None:
    """Begin a game whose stream, size, start length, hunger limit and wrap are set."""
    clear(game)
    for wall in range(len(walls)):
        add_wall(game, walls[wall, 0], walls[wall, 1])
    game.length, game.heading = game.start_length, RIGHT
    for x in range(head_x - game.length + 1, head_x + 1):
        enter(game, x, head_y)
    place_food(game)


@inline
def move(game: Game, action: int) -> None:
    """Play one move. A crash leaves the body where it was."""
    heading = direction(game, action)
    x, y = beside_head(game, heading)
    game.moves += 1
    game.ate = 0
    game.outcome = collision(game, x, y)
    if game.outcome != PLAYING:
        return
    game.heading = heading
    enter(game, x, y)
    if (x == game.food_x) & (y == game.food_y):
        game.ate, game.hunger = 1, 0
        game.length += 1
        game.score += 1
        if game.length == game.open_cells:
            game.outcome = WON
            game.food_x = game.food_y = NO_FOOD
        else:
            place_food(game)
    else:
        game.hunger += 1
        if game.hunger >= game.hunger_limit:
            game.outcome = STARVED
